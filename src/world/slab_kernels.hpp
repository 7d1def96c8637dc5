#pragma once

#include <drumlin/blocks.hpp>
#include <drumlin/simd.hpp>
#include <span>

#include "world/footprint.hpp"

namespace drumlin::world {

inline constexpr std::size_t kSlabRows = field::kSlabLayers * kFootprintSide;
inline constexpr std::size_t kSlabBlocks = kSlabRows * kFootprintSide;

/// A rule, with a word for each row of the slab that tells where its condition holds.
struct Replacement {
    const recipe::Ground::Rule* rule;
    const std::uint32_t* words;
};

/// Work on the blocks of one slab of a footprint.
struct SlabKernels {
    /// Rock where `solid` has a bit, and elsewhere water or air. `water` is null, or holds for each column the
    /// first layer with water, and then for each the first above it.
    void (*fill)(const std::uint32_t* solid, const std::int16_t* water, BlockId rock, BlockId* out);

    /// Changes each block by the first rule that applies to it.
    void (*replace)(std::span<const Replacement> rules, BlockId* blocks);
};

[[nodiscard]] SlabKernels slab_kernels(Simd simd);

}  // namespace drumlin::world
