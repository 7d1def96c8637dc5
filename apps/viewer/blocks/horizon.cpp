#include "blocks/horizon.hpp"

namespace drumlin::viewer::blocks {

void Horizon::update(const World& world, const Plan& plan, const glm::dvec3& eye,
                     const std::optional<Frustum>& only_view) {
    if (!plan.horizon) {
        loader_.reset();
        world_.reset();
        altitude_ = 0;
        return;
    }
    if (!loader_) loader_.emplace(host_);
    const std::pair wanted(plan.quality, only_view);
    if (!world_ || !is_same_world(*world_, world) || made_for_ != wanted) {
        world_ = world;
        made_for_ = wanted;
        Profile profile = profile_of(plan.quality);
        profile.cell = plan.spending.horizon_cell;
        // The lens is wider than the mesh view's, and the blocks need most of the triangles.
        profile.tolerance *= 3;
        auto design = mesh::Design::create(world, profile, *plan.horizon);
        if (design) design->only_view = only_view;
        loader_->set_design(std::move(design));
    }
    const auto find_altitude = [&] {
        const mesh::Land* land = loader_->land();
        return land != nullptr ? std::max(eye.y - land->height_under(eye).value_or(eye.y), 0.0) : 0;
    };
    altitude_ = find_altitude();
    reach_ = plan.horizon_grows ? mesh::reach_from(altitude_, *plan.horizon) : *plan.horizon;
    loader_->update(eye, altitude_, reach_);
    is_displaced_ = find_altitude() != altitude_;
}

const mesh::Land* Horizon::land_of(const World& world) const {
    const mesh::Land* land = loader_ ? loader_->land() : nullptr;
    return land != nullptr && is_same_world(land->design().world, world) ? land : nullptr;
}

}  // namespace drumlin::viewer::blocks
