#pragma once

#include "erosion/tile.hpp"

namespace drumlin::erosion {

/// How far from a level's nodes the tiles of the level above can matter.
[[nodiscard]] float parent_margin(const Model& model, int level);

/// The streams of the level above, halved until they fit this one, and measured from the corner of `zone`.
/// Those whose floors come within `kJoinCells` of the zone are exact; others may be among them.
[[nodiscard]] std::vector<Reach> inherit(const Model& model, int level, const Zone& zone, const Tiles& parents,
                                         const Lakes& lakes);

/// A node can drain straight to an inherited stream whose floor is this many cells away.
inline constexpr float kJoinCells = 2;

/// Rivers stay this many cells apart, which is more than all the rounding of later levels can close.
inline constexpr float kLeastGap = 1.0F / 32;

inline constexpr std::size_t kNoReach = ~std::size_t{0};

/// Sorts rivers by their starts, and gives for each the index of the one that it flows into, or `kNoReach`.
[[nodiscard]] std::vector<std::size_t> link_up(std::vector<Reach>& rivers);
/// For each river, the greatest of those that flow into it, or `kNoReach`.
[[nodiscard]] std::vector<std::size_t> main_donors(std::span<const Reach> rivers, std::span<const std::size_t> next);

}  // namespace drumlin::erosion
