#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <drumlin/blocks.hpp>
#include <drumlin/chunk.hpp>
#include <drumlin/grid.hpp>
#include <drumlin/result.hpp>
#include <drumlin/simd.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace drumlin {

/// The way a face looks: -x, +x, -y, +y, -z, +z.
enum class Face : std::uint8_t { west, east, down, up, north, south };

[[nodiscard]] constexpr BlockPos normal_of(Face face) {
    const int axis = static_cast<int>(face) / 2;
    const std::int64_t sign = static_cast<int>(face) % 2 * 2 - 1;
    return {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

/// A rectangle of equal faces, in two words that a shader can read as they are.
/// Its width and height lie along the other two axes, in order: (y, z), (x, z) or (x, y).
struct Quad {
    /// From bit 0, five bits each: x, y and z of its lowest block in the chunk, width - 1, height - 1. Then the face.
    std::uint32_t shape;
    /// From bit 0: 16 bits of block id, then two bits of occlusion for each corner.
    std::uint32_t look;

    [[nodiscard]] BlockPos lowest() const { return {shape & 31U, shape >> 5U & 31U, shape >> 10U & 31U}; }
    [[nodiscard]] int width() const { return static_cast<int>(shape >> 15U & 31U) + 1; }
    [[nodiscard]] int height() const { return static_cast<int>(shape >> 20U & 31U) + 1; }
    [[nodiscard]] Face face() const { return static_cast<Face>(shape >> 25U); }
    [[nodiscard]] BlockId block() const { return static_cast<BlockId>(look); }
    /// From 0, open, to 3, darkest. Add 1 to `corner` for the far end of the width, and 2 for that of the height.
    [[nodiscard]] int occlusion(int corner) const { return static_cast<int>(look >> (16 + 2 * corner) & 3U); }

    friend bool operator==(const Quad&, const Quad&) = default;
};

struct QuadCorner {
    std::uint8_t x = 0;  ///< From the chunk's origin: 0 to 32.
    std::uint8_t y = 0;
    std::uint8_t z = 0;
    std::uint8_t occlusion = 0;
};

/// Counter-clockwise as seen from outside. Draw the triangles (0, 1, 2) and (0, 2, 3): corners 0 and 2 are the
/// lighter pair, so that a shadow looks the same whichever way it is turned.
[[nodiscard]] std::array<QuadCorner, 4> corners_of(const Quad& quad);

/// Each list is in order of `Face`, and is the same on every machine.
struct ChunkMesh {
    std::vector<Quad> blocks;
    std::vector<Quad> water;  ///< Every liquid. It has no occlusion.
    /// From `VoxelWorld::mesh`: the revision of the edits that it shows.
    std::uint64_t revision = 0;

    [[nodiscard]] bool empty() const { return blocks.empty() && water.empty(); }
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(ChunkMesh) + (blocks.capacity() + water.capacity()) * sizeof(Quad);
    }
};

struct VoxelMeshOptions {
    /// Without it there are fewer quads, and only the six neighbours that share a side are read.
    bool ambient_occlusion = true;
};

/// A chunk and the 26 around it. It does not own them; null is air.
struct Neighbourhood {
    ChunkPos centre;
    std::array<const Chunk*, 27> chunks = {};

    /// Offsets are -1, 0 or 1.
    [[nodiscard]] static constexpr std::size_t index_of(int dx, int dy, int dz) {
        const int index = 13 + dx + 3 * dz + 9 * dy;
        return static_cast<std::size_t>(index);
    }
};

/// Makes quads from chunks that the caller keeps. Immutable and safe to share between threads.
///
/// A block shows a face to air, and to a see-through block of another kind. A liquid shows a face to air, and
/// its top to a plant (see-through, and neither solid nor liquid). Only opaque blocks occlude.
class VoxelMesher {
  public:
    /// No face is made on the outer sides of `bounds`. An id past `types` is opaque.
    [[nodiscard]] static Result<VoxelMesher> create(std::span<const BlockType> types, std::optional<Area> bounds = {},
                                                    std::optional<Simd> simd = {});

    [[nodiscard]] ChunkMesh mesh(const Neighbourhood& around, VoxelMeshOptions options = {}) const;

  private:
    struct State;
    explicit VoxelMesher(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

}  // namespace drumlin
