#pragma once

#include <drumlin/grid.hpp>
#include <drumlin/rivers.hpp>
#include <functional>

namespace drumlin::erosion {

class Terrain;

/// As `World::rivers`, for an area within the world. Throws a `Failure` if it is too large for the detail, or is
/// cancelled.
[[nodiscard]] std::vector<River> trace_rivers(const Terrain& terrain, const Area& area, double detail, unsigned threads,
                                              const std::function<bool(double done)>& progress);

}  // namespace drumlin::erosion
