#pragma once

// For samplers that run a program of their own. `at` can hand them any position, even NaN.

#include <cmath>
#include <drumlin/grid.hpp>
#include <limits>

#include "field/interval.hpp"

namespace drumlin::field {

/// Twice the world, so that a warp or a slope works at its very edge. Such a sampler is NaN beyond it.
inline constexpr double kNestedReach = 2 * kWorldLimit;

[[nodiscard]] inline bool in_reach(double position) { return std::abs(position) <= kNestedReach; }
[[nodiscard]] inline bool in_reach(const Interval& axis) { return !axis.maybe_nan && in_reach(axis.magnitude()); }

/// Copies each run of up to `most` flat points that are in reach to `x` and `z`, and calls `visit(size, out)` for its
/// results. The others get NaN: a program that saw one might spoil the rest of its run.
template <class Visit>
void for_each_run_in_reach(const Operand* in, std::size_t count, std::size_t most, double* x, double* z, float* out,
                           const Visit& visit) {
    for (std::size_t first = 0; first < count;) {
        std::size_t size = 0;
        for (; size < std::min(most, count - first); ++size) {
            x[size] = *in[kX].at<double>(first + size);
            z[size] = *in[kZ].at<double>(first + size);
            if (!in_reach(x[size]) || !in_reach(z[size])) break;
        }
        if (size == 0) {
            out[first++] = std::numeric_limits<float>::quiet_NaN();
        } else {
            visit(size, out + first);
            first += size;
        }
    }
}

}  // namespace drumlin::field
