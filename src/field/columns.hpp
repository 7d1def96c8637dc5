#pragma once

#include <cstdint>
#include <drumlin/blocks.hpp>
#include <functional>
#include <span>
#include <vector>

#include "field/program.hpp"

namespace drumlin::field {

/// Conditions are tested on slabs of this many layers, whose first is a multiple of it.
inline constexpr std::int64_t kSlabLayers = 16;

/// The top of a column that has none.
inline constexpr std::int64_t kNoTop = INT64_MIN;

/// Where a condition holds in a slab.
struct Mask {
    enum class Holds : std::uint8_t { nowhere, everywhere, somewhere };

    Holds holds = Holds::nowhere;
    /// Only for `somewhere`: one bit for each column, from bit 0 on, and whole words for each layer.
    std::vector<std::uint32_t> words = {};

    [[nodiscard]] std::uint32_t word(std::size_t layer, std::size_t index) const {
        if (holds != Holds::somewhere) return holds == Holds::everywhere ? ~0U : 0U;
        return words[layer * (words.size() / kSlabLayers) + index];
    }
    [[nodiscard]] bool at(std::size_t layer, std::size_t column) const {
        return (word(layer, column / 32) >> (column % 32) & 1U) != 0;
    }
};

/// Upright lines through the world, with all that a program computes from x and z alone.
/// Its conditions can then be tested at whole values of y, for the price of what depends on y.
/// Immutable, and safe to share between threads. The program must outlive it.
class Columns {
  public:
    /// More are allowed, but their slabs would not fit the cache.
    static constexpr std::size_t kMost = 1024;

    enum class Layout : std::uint8_t {
        grid,       ///< Every x with every z, x fastest.
        scattered,  ///< Each x with the z of the same index. The nearer they lie, the better they prune.
    };

    /// `given` has the program's given values: for each an array of its type, with one item a column.
    Columns(const Program& program, Layout layout, std::span<const double> x, std::span<const double> z,
            std::span<const void* const> given = {});

    [[nodiscard]] std::size_t size() const { return width_ * depth_; }
    [[nodiscard]] std::size_t bytes() const;

    /// Copies an output that does not depend on y. False if any value is NaN or infinite.
    [[nodiscard]] bool read(std::size_t output, float* out) const;

    /// Likewise, but in the output's own type, and unchecked.
    void read_exactly(std::size_t output, void* out) const;

    /// What bounds alone can tell of some of the outputs, which are conditions.
    void foresee(std::span<const std::size_t> outputs, Layers layers, std::span<Mask::Holds> out) const;

    /// Tests such conditions in the slab that starts at `y`.
    void test(std::span<const std::size_t> outputs, std::int64_t y, std::span<Mask> out) const;

    /// Tests a condition on the slabs that touch `layers`, from the top down, skipping those in which bounds
    /// rule it out. `visit` gets each slab's first y and mask, and returns whether to go on.
    void descend(std::size_t output, Layers layers, const std::function<bool(std::int64_t, Mask&)>& visit) const;

    /// For each column, the highest y in `layers` at which a condition holds, or `kNoTop`.
    /// `keep`, if given, may take each mask that was tested.
    [[nodiscard]] std::vector<std::int64_t> tops(std::size_t output, Layers layers,
                                                 const std::function<void(std::int64_t, Mask&)>& keep = {}) const;

  private:
    struct Scratch;
    const Tape& run_flat(Scratch& scratch, std::size_t output) const;
    const Tape& narrowed(Scratch& scratch, std::span<const std::size_t> outputs) const;
    void test(Scratch& scratch, const Tape& whole, std::int64_t y, std::span<Mask> out) const;

    const Program* program_;
    std::size_t width_;
    std::size_t depth_;
    /// By input of the program's `tall` tape.
    std::vector<std::size_t> offsets_;
    std::vector<Axes> axes_;
    std::vector<Interval> intervals_;
    std::vector<std::byte> values_;
};

}  // namespace drumlin::field
