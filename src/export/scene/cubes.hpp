#pragma once

// The triangles of a box of blocks, with air all around it. All here throws a `Failure`.

#include <drumlin/voxel_mesh.hpp>
#include <map>

#include "export/format.hpp"
#include "export/scene/geometry.hpp"

namespace drumlin::exporting::scene {

/// A kind of block, and the face whose texture is meant: up, down, or south for any side.
using Skin = std::pair<BlockId, Face>;

/// A tinted skin's texture is brightened by this much, since the colours of vertices can only darken it.
inline constexpr float kTintHeadroom = 1.3F;

/// How each kind of block is shown.
class Skins {
  public:
    explicit Skins(const World& world);

    /// Faces that look alike share one.
    [[nodiscard]] Skin of(BlockId block, Face face) const;
    /// How much of the ground's colour it takes, from 0 to 1.
    [[nodiscard]] float tint(Skin skin) const { return looks_[skin.first].tints[slot_of(skin.second)]; }
    [[nodiscard]] Material material(Skin skin, Glb& glb) const;

  private:
    struct Look {
        std::array<Face, 3> faces;
        std::array<float, 3> tints;
    };

    [[nodiscard]] static std::size_t slot_of(Face face) { return face == Face::up ? 1 : face == Face::down ? 2 : 0; }

    const World& world_;
    std::vector<Look> looks_;
};

/// A box of blocks as cubes of some side. A cube is its highest solid block, if it has any.
struct CubeLattice {
    BlockBox box;
    std::int64_t side = 1;

    /// The middle of the box's ground, at a whole number.
    [[nodiscard]] BlockPos centre() const { return {box.origin.x + box.size.x / 2, 0, box.origin.z + box.size.z / 2}; }
    /// Counted from the box's corner.
    [[nodiscard]] BlockBox cubes() const;
    /// Those of the box that some cubes stand for.
    [[nodiscard]] BlockBox blocks_of(const BlockBox& some) const;
};

/// `part` is some of the lattice's cubes, and starts at multiples of 32. No vertex lies on another triangle's side.
[[nodiscard]] std::map<Skin, Patch> mesh_cubes(const Job& job, const Skins& skins, const CubeLattice& lattice,
                                               const BlockBox& part);

/// The chunks of a part of a lattice, and a ring of them in which only the nearest cubes are made.
class CubeChunks {
  public:
    struct Plant {
        BlockPos at;  ///< In the lattice.
        BlockId block;
    };

    CubeChunks(const Job& job, const CubeLattice& lattice, const BlockBox& part);

    /// Counted from the part's corner.
    [[nodiscard]] Neighbourhood around(const ChunkPos& at) const;

    ChunkPos count;             ///< Without the ring.
    std::vector<Plant> plants;  ///< They are air in the chunks.

  private:
    [[nodiscard]] std::size_t index_of(const ChunkPos& at) const;

    std::vector<Chunk> chunks_;
};

}  // namespace drumlin::exporting::scene
