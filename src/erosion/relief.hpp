#pragma once

#include "erosion/tile.hpp"

namespace drumlin::erosion {

/// A valley's sides reach this many cells from its floor.
inline constexpr float kValleyCells = 1.8F;

/// This near a river the land is not rounded, m.
inline constexpr float kRiversideWidth = 28;

struct Relief {
    Raster lowering;  ///< As in `Patch`.
    Raster grain;     ///< The height of the finest noise.
};

/// The land on the points of `lattice`: the lowest of the valleys' sides, rounded over `rounding` points where it is
/// gentle, and roughened where it is steep. Ridges arise where valleys meet. Points within `rounding` + 1 of the edge
/// are meaningless.
[[nodiscard]] Relief shape_relief(const Model& model, int level, const Tiles& tiles, const Raster& lattice,
                                  std::size_t rounding);

}  // namespace drumlin::erosion
