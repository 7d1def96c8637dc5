#pragma once

#include <drumlin/blocks.hpp>
#include <drumlin/simd.hpp>
#include <span>

#include "world/footprint.hpp"

namespace drumlin::world {

inline constexpr std::size_t kSlabRows = field::kSlabLayers * kFootprintSide;
inline constexpr std::size_t kSlabBlocks = kSlabRows * kFootprintSide;

/// A bit for each block of a slab, and a word for each row.
using SlabBits = std::array<std::uint32_t, kSlabRows>;

/// Work on the blocks of one slab of a footprint.
struct SlabKernels {
    /// Rock where `solid` has a bit, and elsewhere water or air. `water` is null, or holds for each column the
    /// first layer with water, and then for each the first above it.
    void (*fill)(const std::uint32_t* solid, const std::int16_t* water, BlockId rock, BlockId* out);

    /// Sets the bit of each block that is `sought`, and leaves the other bits.
    void (*find)(const BlockId* blocks, BlockId sought, SlabBits& found);

    void (*paint)(const SlabBits& where, BlockId block, BlockId* blocks);
};

[[nodiscard]] SlabKernels slab_kernels(Simd simd);

}  // namespace drumlin::world
