#pragma once

#include "erosion/tile.hpp"

namespace drumlin::erosion {

/// Holds every tile of the level above that solving `zone` reads.
[[nodiscard]] Zone parent_zone(const Model& model, int level, const Zone& zone);

/// Solves a square of whole cells, with a halo wide enough to make it exact.
[[nodiscard]] Tile solve(const Model& model, int level, const Zone& zone, const Tiles& parents);

}  // namespace drumlin::erosion
