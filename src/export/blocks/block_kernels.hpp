#pragma once

// The loops that the formats of blocks run over every block, in SIMD.

#include <array>
#include <cstddef>
#include <cstdint>
#include <drumlin/blocks.hpp>
#include <drumlin/simd.hpp>
#include <span>
#include <vector>

namespace drumlin::exporting {

/// Luanti keeps its nodes in cubes of this side, called mapblocks.
inline constexpr std::int64_t kMapblockSide = 16;
inline constexpr std::size_t kMapblockNodes = kMapblockSide * kMapblockSide * kMapblockSide;

/// They are made and lit in a shaft with this many columns each way.
inline constexpr std::int64_t kShaftSide = 256;
inline constexpr std::size_t kShaftColumns = kShaftSide * kShaftSide;

/// A bit for each block in a layer of a shaft.
struct alignas(64) LayerBits {
    std::array<std::uint64_t, kShaftColumns / 64> words = {};
};

/// Where light can go in a layer of a shaft.
struct LayerOptics {
    /// In a table by block id, these bits put a block in those sets.
    static constexpr std::uint64_t kPasses = 1;
    static constexpr std::uint64_t kSunPasses = std::uint64_t{1} << 16;
    static constexpr std::uint64_t kGlows = std::uint64_t{1} << 32;

    LayerBits passes;
    LayerBits sunlit;
    LayerBits glows;
    /// For each mapblock's square, in 16 bits: those set in some id there, and in all. They are equal if it has one id.
    std::array<std::uint64_t, 64> in_some_id = {};
    std::array<std::uint64_t, 64> in_all_ids = {};
    bool has_sun = false;
    bool has_shade = false;  ///< A block that light passes, out of the sun.
    bool has_glow = false;
};

/// One step of a flood of light in a layer.
struct Flood {
    std::array<const LayerBits*, 3> from;  ///< What the last step lit below, in and above the layer.
    const LayerBits* sources;              ///< What lights itself at this step.
    LayerBits* dark;                       ///< What may yet be lit.
    LayerBits* lit;                        ///< What this step lights, which is no longer dark.
    std::array<LayerBits, 4>* levels;      ///< The bits of each block's level, if they are wanted.
    unsigned level;
};

/// Water from some layer up is another block.
struct FreshWater {
    std::int64_t from;
    BlockId block;
};

struct BlockKernels {
    /// For each block of a row of up to 256 but air, writes `first` plus its place in the row, with its id in the top
    /// byte. Gives how many. `out` needs room for the whole row.
    std::size_t (*list_voxels)(std::span<const BlockId> row, std::uint32_t first, std::uint32_t* out);
    /// Writes `table[block]` for each.
    void (*translate)(std::span<const BlockId> blocks, const std::uint8_t* table, std::uint8_t* out);

    /// `sun` tells where sunlight falls on the layer.
    void (*classify)(const BlockId* layer, const std::uint64_t* table, const LayerBits& sun, LayerOptics& out);
    /// Gives whether it lit anything. Rows wrap round, and the first and last are left alone.
    bool (*flood)(const Flood& step);
    /// Copies the mapblock at `corner` in a shaft as big-endian ids: x fastest, then y, then z from south to north.
    /// `kinds` becomes the ids that occur.
    void (*gather)(const BlockId* corner, FreshWater fresh, std::uint16_t* out, std::vector<BlockId>& kinds);
};

[[nodiscard]] BlockKernels block_kernels(Simd simd);

}  // namespace drumlin::exporting
