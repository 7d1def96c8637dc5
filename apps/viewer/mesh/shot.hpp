#pragma once

#include "mesh/clearing.hpp"
#include "mesh/land.hpp"
#include "outdoors/frame_block.hpp"
#include "outdoors/shadows.hpp"

namespace drumlin::viewer::mesh {

/// What one frame shows of the land.
struct Shot {
    Outlook outlook;
    const Land* land = nullptr;
    const Clearing* clearing = nullptr;
    std::vector<const Shown*> in_view;  ///< Nearest first.

    /// Lists the patches in view, and gives the distance to the nearest, or infinity.
    double cull(const Frustum& frustum);
    /// For the patches in view, and the props that stand on them.
    [[nodiscard]] Shadows::Needs shadow_needs(std::span<const Box> props) const;
    /// Whether the land stands in a sea without end.
    [[nodiscard]] bool has_open_sea() const {
        return land != nullptr && land->design().world.bounds() && land->design().world.sea_level();
    }
    [[nodiscard]] unsigned ground_under(const Shown& patch) const {
        return clearing != nullptr ? clearing->ground_under(patch.bounds) : unsigned{Clearing::kOpen};
    }
};

/// Every two levels of patches share a shadow map.
[[nodiscard]] inline int shadow_map_for(const Shown& patch) { return patch.visible.key.level / 2; }

/// From high up, the usual distance would show only a disc.
[[nodiscard]] inline double reach_from(double altitude, double usual) { return std::clamp(16 * altitude, usual, 1e7); }

}  // namespace drumlin::viewer::mesh
