#include "blocks/shot.hpp"

namespace drumlin::viewer::blocks {
namespace {

int shadow_map_at(double distance, const Spending& spending) {
    return static_cast<int>(std::ranges::count_if(spending.shadow_ends, [&](double end) { return distance > end; }));
}

}  // namespace

void Shot::cull(const Frustum& frustum) {
    in_view.clear();
    if (terrain == nullptr) return;
    const glm::dvec3& eye = outlook->pose.eye;
    for (const auto& [box, chunk] : terrain->chunks()) {
        if (frustum.may_see(box, 1)) in_view.push_back({.chunk = chunk});
    }
    // Chunks lie all over memory. A loop with no branches fetches many at once.
    for (Seen& seen : in_view) {
        seen.bounds = seen.chunk->facts.bounds;
        seen.is_sunless = seen.chunk->is_sunless;
    }
    std::size_t kept = 0;
    for (Seen seen : in_view) {
        const Bounds& bounds = seen.bounds;
        seen.has_faces_in_view = frustum.may_see(bounds, 0);
        if (!seen.has_faces_in_view && seen.chunk->caps == 0) continue;
        if (!is_in_reach(*seen.chunk, eye) || bounds.distance_to({eye.x, bounds.centre.y, eye.z}) > outlook->reach)
            continue;
        seen.distance = bounds.distance_to(eye);
        seen.shadow_map = shadow_map_at(seen.distance, spending);
        in_view[kept++] = seen;
    }
    in_view.resize(kept);
    std::ranges::sort(in_view, {}, &Seen::distance);
}

Shadows::Needs Shot::shadow_needs(const Frustum& frustum, std::span<const Box> props, double radius) const {
    Shadows::Needs needs;
    for (const Seen& seen : in_view) {
        if (seen.has_faces_in_view && !seen.is_sunless) needs.add(seen.shadow_map, seen.bounds);
    }
    for (const Box& box : props) {
        const Bounds prop = Bounds::of(box);
        const double distance = prop.distance_to(outlook->pose.eye);
        if (distance < radius && frustum.may_see(prop, 0)) needs.add(shadow_map_at(distance, spending), prop);
    }
    return needs;
}

bool Shot::has_liquid() const {
    return std::ranges::any_of(in_view, [](const Seen& seen) {
        return seen.has_faces_in_view && seen.chunk->facts.starts[kLavaRun] < seen.chunk->quads();
    });
}

}  // namespace drumlin::viewer::blocks
