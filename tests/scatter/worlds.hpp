#pragma once

#include <string>
#include <vector>

#include "engine/support.hpp"

namespace drumlin::test {

/// Hills and a sea, often with caves and overhangs, under a few random scatter rules.
struct ScatteredWorld {
    explicit ScatteredWorld(Random& random);

    std::string recipe;
    std::vector<double> clearances;  ///< By rule, as is the next.
    std::vector<bool> in_water;
    /// Somewhere near the origin or very far from it, on whole metres.
    Area area;
};

/// Flat ground at y = 0 with one rule, of which `keys` are the lines.
[[nodiscard]] std::string flat_with(const std::string& keys);

/// The box that holds an area of whole metres, from below its ground to above its structures.
[[nodiscard]] BlockBox box_over(const World& world, const Area& area);

}  // namespace drumlin::test
