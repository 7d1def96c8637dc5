#pragma once

#include <cmath>
#include <drumlin/grid.hpp>

namespace drumlin {

/// False for a NaN too.
[[nodiscard]] inline bool in_world(double coordinate) { return std::abs(coordinate) <= kWorldLimit; }

/// The error for a coordinate that is not `in_world`.
[[nodiscard]] tl::unexpected<Error> out_of_world(char axis, double coordinate);

/// Fails at the first coordinate that is not `in_world`.
[[nodiscard]] Result<void> check_in_world(double x, double y, double z);

}  // namespace drumlin
