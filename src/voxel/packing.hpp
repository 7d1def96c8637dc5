#pragma once

#include <array>
#include <cstdint>
#include <drumlin/chunk.hpp>
#include <memory>
#include <new>
#include <span>
#include <vector>

namespace drumlin::voxel {

inline constexpr std::size_t kPlaneWords = kChunkVolume / 32;

struct alignas(64) DenseChunk {
    std::array<BlockId, kChunkVolume> ids;
};

/// A chunk of more than one kind, as bit planes of indexes into its palette.
struct Packed {
    /// Words of a plane's four walls, which are kept again so that meshing a neighbour reads little memory.
    static constexpr std::size_t kWallWords = 4 * 32;

    /// The words start a cache line, so that no vector of them lies across two.
    static constexpr std::size_t kLineWords = 16;
    static constexpr std::align_val_t kAlignment{kLineWords * sizeof(std::uint32_t)};
    struct Free {
        void operator()(std::uint32_t* memory) const { ::operator delete(memory, kAlignment); }
    };

    std::size_t bits = 0;
    std::vector<BlockId> palette;
    std::unique_ptr<std::uint32_t[], Free> words;

    /// Null for a uniform chunk.
    [[nodiscard]] static const Packed* of(const Chunk& chunk) { return chunk.packed_.get(); }

    /// Bit x of word `1024 p + 32 y + z` is bit p of that block's index.
    [[nodiscard]] std::span<std::uint32_t> planes() const { return {words.get(), bits * kPlaneWords}; }
    /// 32 words for each plane. Along x, words follow z and bits y; along z, words follow y and bits x.
    [[nodiscard]] std::uint32_t* wall(int axis, bool far) const {
        return &words[bits * (kPlaneWords + 32 * static_cast<std::size_t>(axis + (far ? 1 : 0)))];
    }
};

[[nodiscard]] inline std::span<const std::uint32_t> planes_of(const Chunk& chunk) {
    return chunk.is_uniform() ? std::span<std::uint32_t>() : Packed::of(chunk)->planes();
}

[[nodiscard]] Packed pack(Simd simd, const BlockId* blocks);
void unpack(Simd simd, const Chunk& chunk, BlockId* out);

}  // namespace drumlin::voxel
