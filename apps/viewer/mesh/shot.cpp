#include "mesh/shot.hpp"

#include <limits>

namespace drumlin::viewer::mesh {

double Shot::cull(const Frustum& frustum) {
    std::vector<std::pair<double, const Shown*>> seen;
    for (const Shown& patch : land != nullptr ? land->shown() : std::span<const Shown>()) {
        if (frustum.may_see(patch.bounds, kOverhang) && ground_under(patch) != Clearing::kInner)
            seen.emplace_back(patch.bounds.distance_to(outlook.pose.eye), &patch);
    }
    std::ranges::sort(seen);
    in_view.clear();
    for (const auto& [range, patch] : seen) in_view.push_back(patch);
    return seen.empty() ? std::numeric_limits<double>::infinity() : seen.front().first;
}

Shadows::Needs Shot::shadow_needs(std::span<const Box> props) const {
    Shadows::Needs needs;
    for (const Shown* patch : in_view) needs.add(shadow_map_for(*patch), patch->bounds);
    for (const Box& box : props) {
        const Bounds prop = Bounds::of(box);
        const auto under = std::ranges::find_if(in_view, [&](const Shown* patch) {
            return patch->bounds.distance_to({prop.centre.x, patch->bounds.centre.y, prop.centre.z}) == 0;
        });
        if (under != in_view.end()) needs.add(shadow_map_for(**under), prop);
    }
    return needs;
}

}  // namespace drumlin::viewer::mesh
