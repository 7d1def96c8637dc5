#pragma once

#include <algorithm>
#include <drumlin/tileset.hpp>
#include <drumlin/world.hpp>

namespace drumlin::art {

/// How many pixels a sprite reaches south of its foot.
[[nodiscard]] inline int foot_room(int cell_pixels) { return std::clamp(cell_pixels / 4, 1, 16); }

/// Some tiles for each scatter rule that has anything to see, with its name. They suit a map whose cells are `step`
/// metres and `cell_pixels` wide. Null if there is no such rule.
[[nodiscard]] std::shared_ptr<const Tileset> sprites_for(const World& world, double step, int cell_pixels);

}  // namespace drumlin::art
