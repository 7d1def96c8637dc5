#pragma once

// These read a `VoxelWorld`, edits included, and generate the chunks that they reach: nothing need be loaded.
// They may be called from any thread, and give the same bits on every machine.

#include <array>
#include <cstdint>
#include <drumlin/voxel_world.hpp>
#include <optional>

namespace drumlin {

/// The longest ray, and the longest move or lift along an axis: 2^20 m.
inline constexpr double kMaxReach = 1048576;
/// The sides that a body may have, in metres.
inline constexpr Range kBodySides = {1.0 / 256, 64};

struct Ray {
    enum class Stop : std::uint8_t {
        not_liquid,  ///< At anything but air and liquids.
        solid,
        any,  ///< At anything but air.
    };

    Position origin;
    Position direction;  ///< Of any length but 0.
    double reach = 256;  ///< In metres.
    Stop stop = Stop::not_liquid;
};

struct RayHit {
    BlockPos at;
    BlockId block = kAir;
    /// The face entered: a new block goes at `at` plus its normal. Absent if the ray starts in the block.
    std::optional<Face> face = {};
    double distance = 0;
};

/// The first block that stops the ray, if there is one within its reach and the world's limit.
[[nodiscard]] Result<std::optional<RayHit>> cast_ray(const VoxelWorld& voxels, const Ray& ray);

/// An upright box. It may touch a block without being in it.
struct Body {
    Position feet;  ///< The middle of its base.
    Position size = {0.6, 1.8, 0.6};
};

struct Move {
    Position feet;
    /// Whether a block stopped it along x, y and z: zero those parts of the velocity.
    std::array<bool, 3> blocked = {};
    bool on_ground = false;  ///< It ends with its base on a solid block.
    bool in_liquid = false;  ///< It ends partly in a liquid.
    bool in_solid = false;   ///< It ends partly in a solid block, having started there: see `lift_clear`.
};

/// Sweeps the body along `motion`, in metres. Along an axis on which it meets a solid block it stops, touching,
/// and it slides on along the others. It may leave blocks that it starts in, but enters no new solid one.
[[nodiscard]] Result<Move> move_body(const VoxelWorld& voxels, const Body& body, const Position& motion);

/// The lowest feet, at or up to `reach` metres above the body's, at which it is in no solid block.
[[nodiscard]] Result<std::optional<Position>> lift_clear(const VoxelWorld& voxels, const Body& body,
                                                         double reach = 4096);

/// The blocks that the body is in. A block placed in none of them does not trap it.
[[nodiscard]] Result<BlockBox> blocks_in(const Body& body);

}  // namespace drumlin
