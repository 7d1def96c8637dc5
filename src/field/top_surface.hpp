#pragma once

#include <drumlin/blocks.hpp>

#include "field/graph.hpp"

namespace drumlin::field {

/// The height at which a condition last holds, going up through `layers`, or their foot if it never does.
/// It lies above the highest whole y that passes, by at most 1, and is found to 1/256.
[[nodiscard]] NodeId top_surface(Graph& graph, NodeId condition, Layers layers);

}  // namespace drumlin::field
