#pragma once

#include <cstdint>
#include <drumlin/voxel_mesh.hpp>
#include <vector>

namespace drumlin::voxel {

/// What a block is to the mesher. Sets of these are their bitwise or.
enum Matter : std::uint8_t { kNothing = 1, kLiquid = 2, kPlant = 4, kGlass = 8, kOpaque = 16 };

struct MeshRules {
    std::vector<Matter> matter;  ///< By id.
    BlockBox bounds;
    Simd simd = Simd::scalar;

    [[nodiscard]] Matter matter_of(BlockId id) const { return id < matter.size() ? matter[id] : kOpaque; }
};

/// No chunk of `around` may be null.
[[nodiscard]] ChunkMesh mesh(const MeshRules& rules, const Neighbourhood& around, VoxelMeshOptions options);

}  // namespace drumlin::voxel
