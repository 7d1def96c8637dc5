#pragma once

#include <cmath>
#include <drumlin/grid.hpp>
#include <limits>
#include <optional>
#include <span>

#include "field/node.hpp"

namespace drumlin::field {

/// Every value that a node takes in some region is NaN, if `maybe_nan`, or within `low`..`high`.
/// That holds for the rounded values which the kernels give, not just for the ideal ones.
struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
    bool maybe_nan = true;

    [[nodiscard]] static Interval of(Range range) { return {range.low, range.high, false}; }
    [[nodiscard]] static Interval of(double value) { return std::isnan(value) ? Interval{} : of({value, value}); }

    [[nodiscard]] Range range() const { return {low, high}; }
    [[nodiscard]] double magnitude() const { return std::max(-low, high); }
    [[nodiscard]] bool bounded() const { return magnitude() < std::numeric_limits<double>::infinity(); }
    [[nodiscard]] bool finite() const { return !maybe_nan && bounded(); }
    [[nodiscard]] bool single() const { return !maybe_nan && low == high; }
    [[nodiscard]] bool is(double value) const { return single() && low == value; }
};

/// The interval of a node that is not a constant, an input or a sampler, from those of its arguments.
[[nodiscard]] Interval bound(const Node& node, std::span<const Interval> args);

/// Which argument the node always equals, if any, given their intervals.
[[nodiscard]] std::optional<std::size_t> chosen_argument(Op op, std::span<const Interval> args);

/// Whether narrow intervals for its arguments can make the operation constant or needless.
[[nodiscard]] constexpr bool decides(Op op) {
    return is_comparison(op) || op == Op::min || op == Op::max || op == Op::ease;
}

}  // namespace drumlin::field
