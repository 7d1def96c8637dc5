#pragma once

#include <drumlin/blocks.hpp>
#include <drumlin/simd.hpp>
#include <span>

#include "world/footprint.hpp"

namespace drumlin::world {

/// The blocks of a few rows of a slab, as bit planes: bit y of a column's word in plane p is bit p of that block's id.
/// Changing one kind of block to another then flips bits, 32 layers at a time.
struct Band {
    static constexpr std::size_t kMostRows = 8;
    static constexpr std::size_t kMostColumns = kMostRows * kFootprintSide;
    using Words = std::array<std::uint32_t, kMostColumns>;

    alignas(64) std::array<Words, 16> planes;
    Words changed;     ///< By a rule.
    Words candidates;  ///< Of the kind that was last sought, and not changed.
    /// Sixteen rows for each byte of an id. Row `y / 16 * 8 + y % 8` has that byte of a column's blocks in layers y and
    /// y + 8. A row of padding follows.
    std::array<std::uint16_t, 33 * kMostColumns> pairs;

    std::size_t id_bytes;  ///< 1 if every id is below 256.
    std::int64_t y;        ///< Of its first layer.
    std::size_t first;     ///< Its first column, in the footprint.
    std::size_t columns;
};

/// An array of blocks, from some place in it.
struct BlockArray {
    BlockId* first;
    std::int64_t row_stride;
    std::int64_t layer_stride;
};

/// Arrays of words are over the footprint's columns.
struct SlabKernels {
    /// Rock where `solid` has a bit, and elsewhere water or air. Nothing has been changed.
    void (*fill)(const Footprint& footprint, const std::uint32_t* solid, BlockId rock, Band& band);
    /// Lays soil on that rock. `overhead` counts the solid blocks in a row just above the slab, for a biome that
    /// covers all surfaces.
    void (*cover)(const Survey& survey, const Footprint& footprint, const std::uint32_t* solid,
                  const std::int32_t* overhead, BlockId rock, Band& band);
    void (*seek)(BlockId kind, Band& band);
    /// Changes the candidates that `where` has, by flipping these bits of their ids.
    void (*change)(const std::uint32_t* where, BlockId flips, Band& band);
    /// Writes out `part`, which is measured from the band's corner.
    void (*deliver)(Band& band, const BlockBox& part, BlockArray out);
    void (*deliver_same)(BlockId block, const BlockPos& size, BlockArray out);
};

[[nodiscard]] SlabKernels slab_kernels(Simd simd);

}  // namespace drumlin::world
