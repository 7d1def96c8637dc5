#pragma once

#include <array>

#include "outdoors/shadows.hpp"
#include "scene/scene.hpp"

namespace drumlin::viewer::blocks {

/// What a quality spends on blocks. Distances are in metres. `Profile` has the rest.
struct Spending {
    double radius;
    double chunks_per_frame;
    double cave_reach;                  ///< Buried chunks are loaded this far from the eye.
    double plant_reach;                 ///< Plants have shrunk away by here.
    double leaf_reach;                  ///< Farther leaves have no holes.
    std::array<double, 2> shadow_ends;  ///< A chunk that is farther than one of these reads the next map.
    Shadows::Effort shadows;
    double horizon;       ///< From near the ground.
    double horizon_cell;  ///< The height mesh's finest.
};

/// The settings, with the recipe's or the quality's own for those that are absent.
struct Plan {
    Quality quality = Quality::low;
    Spending spending = {};
    double radius = 0;
    double chunks_per_frame = 0;
    /// How far the height mesh reaches. Absent if the picture ends with the blocks.
    std::optional<double> horizon = {};
    bool horizon_grows = false;  ///< With the eye's height.
    double plain_reach = 0;      ///< Where the picture ends without one.

    /// `settings.quality` must be there. `world` may be null. Land that is afloat has no height mesh.
    [[nodiscard]] static Plan of(const World* world, const Settings& settings, bool is_afloat = false);
};

/// Whether the land hangs in open air, with gaps that have no bottom. A height mesh would draw it as pillars.
[[nodiscard]] bool land_floats(const World& world);

}  // namespace drumlin::viewer::blocks
