#pragma once

#include <array>
#include <cstdint>
#include <drumlin/chunk.hpp>
#include <span>
#include <vector>

namespace drumlin::voxel {

inline constexpr std::size_t kPlaneWords = kChunkVolume / 32;

struct alignas(64) DenseChunk {
    std::array<BlockId, kChunkVolume> ids;
};

/// Laid out as `Chunk` documents.
struct Packing {
    std::vector<BlockId> palette;
    std::vector<std::uint32_t> planes;
};

[[nodiscard]] Packing pack(Simd simd, const BlockId* blocks);
void unpack(Simd simd, const Chunk& chunk, BlockId* out);

}  // namespace drumlin::voxel
