#pragma once

#include <drumlin/simd.hpp>
#include <memory>
#include <vector>

#include "field/sampler.hpp"

namespace drumlin::field {

using Pair = std::array<double, 2>;

/// The function through `points`, whose first numbers rise strictly; it is level beyond the first and last.
/// Between them it is straight, or else a smooth cubic that never overshoots (Fritsch and Butland, 1984).
/// Its operand and result are both of `type`.
[[nodiscard]] std::unique_ptr<Sampler> make_curve(const std::vector<Pair>& points, bool smooth, Type type, Simd simd);

}  // namespace drumlin::field
