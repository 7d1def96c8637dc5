#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "field/program.hpp"
#include "field/runner.hpp"

namespace drumlin::field {

/// Upright lines through the world, with all that a program computes from x and z alone. `Conditions` can then
/// be tested on them for the price of what depends on y. Immutable. The program must outlive it.
class Columns {
  public:
    /// More are allowed, but their slabs would not fit the cache.
    static constexpr std::size_t kMost = 1024;

    enum class Layout : std::uint8_t {
        grid,       ///< Every x with every z, x fastest.
        scattered,  ///< Each x with the z of the same index. The nearer they lie, the better they prune.
    };

    /// `given` has the program's given values: for each an array of its type, with one item a column and room for
    /// `kMaxLanes` more.
    Columns(const Program& program, Layout layout, std::span<const double> x, std::span<const double> z,
            std::span<const void* const> given = {});

    [[nodiscard]] const Program& program() const { return *program_; }
    /// Of one layer. Scattered columns make one row.
    [[nodiscard]] const Extent& extent() const { return extent_; }
    [[nodiscard]] std::size_t size() const { return extent_[kX] * extent_[kZ]; }
    [[nodiscard]] std::size_t bytes() const { return room_ + values_.size() * (sizeof(Values) + sizeof(Interval)); }

    /// An input of the program's `tall` tape. It stays in place when its owner is moved.
    struct Values {
        const std::byte* data = nullptr;  ///< Null for y, and for those that the tape does not read.
        Axes axes = 0;
    };
    [[nodiscard]] std::span<const Values> values() const { return values_; }
    /// Likewise. That of y holds any layer that can be tested.
    [[nodiscard]] std::span<const Interval> intervals() const { return intervals_; }

    // These take an output that does not depend on y.
    [[nodiscard]] Interval interval(std::size_t output) const;
    /// Gives each column's value. False if any is NaN or infinite.
    [[nodiscard]] bool read(std::size_t output, float* out) const;
    /// Likewise, but in the output's own type, and unchecked.
    void read_exactly(std::size_t output, void* out) const;

  private:
    struct Scratch;

    void keep(const Scratch& scratch);
    template <class Visit>
    void for_each_run(const Step& step, const Visit& visit) const;

    const Program* program_;
    Extent extent_;
    std::vector<Values> values_;
    std::vector<Interval> intervals_;
    std::size_t room_ = 0;
    std::unique_ptr<Splat[]> memory_;
};

}  // namespace drumlin::field
