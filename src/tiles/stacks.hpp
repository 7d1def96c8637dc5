#pragma once

// The tiles that are piled in one cell to show the terrains that meet there.

#include <set>
#include <string>

#include "tiles/patch.hpp"

namespace drumlin::tiles {

/// The most tiles in a pile: one for each corner.
inline constexpr std::size_t kPile = 4;

/// The terrains of a tile and its eight neighbours, by rows.
using Neighbours = std::array<TerrainId, 9>;

struct Stack {
    /// From the bottom up, and null from where they end.
    std::array<const Variants*, kPile> ground = {};
    std::array<const Variants*, kPile> water = {};
    bool by_corners = false;  ///< Its samples are at its corners, and do not fill it.
};

/// Adds to `missing` if it had to make do with tiles that do not fit.
[[nodiscard]] Stack stack_for(const WangIndex& index, Neighbours around, std::set<std::string>& missing);

/// Changes samples, as Tiled's brush would, where an opaque tileset has no tile for them: it puts a third terrain
/// between two that do not join, and closes diagonal gaps. That uses up all but one sample of the margin.
void mend(const WangIndex& index, Patch& patch, std::set<std::string>& missing);

}  // namespace drumlin::tiles
