#pragma once

#include <cmath>
#include <drumlin/grid.hpp>

namespace drumlin {

/// False for a NaN too.
[[nodiscard]] inline bool in_world(double coordinate) { return std::abs(coordinate) <= kWorldLimit; }

/// The error for a coordinate that is not `in_world`.
[[nodiscard]] tl::unexpected<Error> out_of_world(char axis, double coordinate);

}  // namespace drumlin
