#pragma once

#include <cstdint>
#include <drumlin/blocks.hpp>
#include <functional>
#include <span>
#include <vector>

#include "field/estimate.hpp"

namespace drumlin::field {

/// Conditions are tested on slabs of this many layers, so that a column's answers are one word.
inline constexpr std::int64_t kSlabLayers = 32;

/// The top of a column that has none.
inline constexpr std::int32_t kNoTop = INT32_MIN;

/// The first layer of the slab that holds `y`, where slabs start at 0.
[[nodiscard]] constexpr std::int64_t slab_of(std::int64_t y) { return divide_down(y, kSlabLayers) * kSlabLayers; }

/// Where a condition holds in the layers and rows of a slab that were asked for.
struct Mask {
    std::uint32_t any = 0;  ///< The layers in which it holds for some column.
    std::uint32_t all = 0;  ///< Those in which it holds for each.
    /// One for each column, and room for a vector more. Unspecified unless `any`, and in other rows.
    std::vector<std::uint32_t> words = {};

    [[nodiscard]] std::uint32_t word(std::size_t column) const { return any == 0 ? 0 : words[column]; }
};

enum class Holds : std::uint8_t { nowhere, everywhere, somewhere };

/// Some rows of columns, in the slab that starts at `y`.
struct Slab {
    std::int64_t y;
    std::size_t first_row;
    std::size_t rows;
};

/// Tests outputs of a program, which are conditions, at whole values of y. A comparison is computed only on the
/// layers where bounds and the other comparisons leave it open. Immutable, and safe to share between threads.
class Conditions {
  public:
    /// The columns' values must outlive it.
    Conditions(const Columns& columns, std::span<const std::size_t> outputs);

    [[nodiscard]] std::size_t bytes() const { return circuit_.bytes(); }

    /// What bounds alone can tell of each.
    void foresee(Layers layers, std::span<Holds> out) const;
    /// `wanted` has the layers to test each on.
    void test(const Slab& slab, std::span<const std::uint32_t> wanted, std::span<Mask> out) const;

    // These are for a single condition.
    [[nodiscard]] Holds foresee(Layers layers) const;
    void test(const Slab& slab, std::uint32_t wanted, Mask& out) const { test(slab, {&wanted, 1}, {&out, 1}); }
    /// Gives each column's highest y in `layers` at which it holds, or `kNoTop`. With `keep`, whole slabs are tested,
    /// and it may take each one's mask.
    using Keep = std::function<void(std::int64_t y, Mask& mask)>;
    void tops(Layers layers, std::span<std::int32_t> out, const Keep& keep = {}) const;

  private:
    class Trial;

    /// Calls `visit` with the slabs in `layers` that bounds do not rule out, from the top down, while it returns true.
    bool descend(Layers layers, const std::function<bool(std::int64_t y)>& visit) const;

    Circuit circuit_;
    Extent extent_;
    bool optimised_;
    MaskKernels kernels_;
};

}  // namespace drumlin::field
