#include "mesh/design.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::viewer::mesh {

bool wants_even_cells(const World& world, double distance) {
    constexpr double kMostCellsAhead = 200;
    return world.view().cell && distance <= kMostCellsAhead * *world.view().cell;
}

Result<Design> Design::create(const World& world, const Profile& profile, double distance) {
    const auto mesher =
        HeightMesher::create(world, {.cell = world.view().cell.value_or(profile.cell), .cells = profile.cells});
    if (!mesher) return tl::unexpected(mesher.error());
    const RingOptions rings{profile.sharpness, wants_even_cells(world, distance) ? 1 : Quadtree::kLevels};
    Design design{world, profile, *mesher, rings, {}};

    // A patch holds at most about this many of a rule's instances along its side.
    constexpr double kMostAcross = 160;
    const double side = design.quadtree().side(0);
    for (const ScatterRule& rule : world.scatter_rules()) {
        const double reach = profile.plant_reach * rule.height * (rule.sizes.low + rule.sizes.high) / 2;
        const double level = std::min(std::round(std::log2(reach / (2 * rings.sharpness * side))),
                                      std::floor(std::log2(kMostAcross * rule.spacing / side)));
        design.plant_levels.push_back(static_cast<int>(std::clamp(level, -3.0, rings.levels - 1.0)));
    }
    design.outer_level = static_cast<int>(std::floor(std::log2(distance / (rings.sharpness * side))));
    return design;
}

double Design::plant_reach(std::size_t rule) const {
    constexpr double kMargin = 0.94;
    if (is_even()) return kWorldLimit;
    return kMargin * 2 * rings.sharpness * std::ldexp(quadtree().side(0), plant_levels[rule]);
}

Detail Design::detail(int level) const {
    // The first picture would otherwise wait for thousands of square kilometres to be eroded.
    const double haste = level == outer_level && world.is_eroded() ? 3 : 1;
    return {level == 0 ? 0 : std::min(haste * quadtree().side(level) / profile.texels, kWorldLimit)};
}

double Design::depth_unit(int level) const { return std::max(4.0, 0.2 * quadtree().side(level) / profile.texels); }

}  // namespace drumlin::viewer::mesh
