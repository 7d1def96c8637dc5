#pragma once

#include <span>
#include <vector>

#include "field/graph.hpp"

namespace drumlin::field {

/// Softens the borders of a map of regions. `region` is flat, and gives a whole number below `widths.size()`.
/// The result has a weight for each region, which is smooth, fades out over about its width in metres, and is
/// exactly 0 beyond. The weights sum to 1. No width counts as less than a tenth of the greatest.
[[nodiscard]] std::vector<NodeId> blend_weights(Graph& graph, NodeId region, std::span<const double> widths);

}  // namespace drumlin::field
