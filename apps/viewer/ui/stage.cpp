#include "ui/stage.hpp"

#include <algorithm>

namespace drumlin::viewer {

Stage::Stage(World world, Host host, Settings settings)
    : world_(std::move(world)), host_(std::move(host)), settings_(std::move(settings)) {}

Result<void> Stage::show(const SceneKind& kind) {
    if (scene_ && kind.form == kind_.form) return {};
    Parked& next = parked_[kind.form];
    if (!next.scene) {
        Result<std::unique_ptr<Scene>> made = kind.make(host_);
        if (!made) return tl::unexpected(made.error());
        next.scene = std::move(*made);
        next.scene->set_world(world_);
        if (voxels_) next.scene->set_voxels(*voxels_, false);
    }
    next.scene->set_settings(settings_);
    if (scene_) {
        // The view keeps its own zoom or bearing, and its height too if the place is the same.
        const Place here = scene_->place();
        Place there = next.place;
        const bool is_on_foot = kind.form == View::Form::voxel && !(there.stance && there.stance->flying);
        if (there.x != here.x || there.z != here.z) {
            there.y = is_on_foot ? std::nullopt : here.y;
            if (is_on_foot) there.look.reset();  // The old one may face a wall.
        }
        there.x = here.x;
        there.z = here.z;
        next.scene->go_to(there);
        parked_[kind_.form] = {std::move(scene_), here};
    }
    scene_ = std::move(next.scene);
    kind_ = kind;
    return {};
}

const SceneKind& Stage::next_kind() const {
    const std::span<const SceneKind> kinds = scene_kinds();
    const auto present = std::ranges::find(kinds, kind_.form, &SceneKind::form);
    return kinds[static_cast<std::size_t>(present - kinds.begin() + 1) % kinds.size()];
}

void Stage::set_world(const World& world) {
    // Of the panel's slider and the recipe's own, the one that moved last holds.
    Settings settings = settings_;
    if (world.view().distance != world_.view().distance) settings.radius.reset();
    if (world.view().chunks_per_frame != world_.view().chunks_per_frame) settings.chunks_per_frame.reset();
    set_settings(settings);
    const std::optional<Look> look = scene_->place().look;
    const std::optional<double> pitch = world.view().pitch;
    if (look && pitch && pitch != world_.view().pitch) scene_->turn_to({look->yaw, *pitch});
    world_ = world;
    voxels_.reset();
    scene_->set_world(world);
    for (auto& [form, parked] : parked_) parked.scene.reset();
}

void Stage::set_voxels(const VoxelWorld& voxels, bool has_same_edits) {
    voxels_ = voxels;
    if (scene_) scene_->set_voxels(voxels, has_same_edits);
    for (auto& [form, parked] : parked_) {
        if (parked.scene) parked.scene->set_voxels(voxels, has_same_edits);
        if (!has_same_edits) parked.place.y.reset();  // The ground may have moved.
    }
}

Result<void> Stage::start_afresh(const World& world) {
    set_settings({.quality = settings_.quality, .show_bounds = settings_.show_bounds});
    set_world(world);
    Result<void> shown = show(choose_scene({}, world));
    scene_->go_to({});
    for (auto& [form, parked] : parked_) parked.place = {};
    return shown;
}

void Stage::go_to_player(const Place& place) {
    scene_->go_to(place);
    if (kind_.form != View::Form::voxel) parked_[View::Form::voxel].place = place;
}

void Stage::set_settings(const Settings& settings) {
    if (std::exchange(settings_, settings) != settings) scene_->set_settings(settings);
}

void Stage::update(const Frame& frame) {
    size_ = {static_cast<double>(frame.width), static_cast<double>(frame.height)};
    scene_->update(frame);
}

std::optional<MapView> Stage::map_view() const {
    const Place place = scene_->place();
    if (kind_.form != View::Form::map || !place.metres_per_pixel) return {};
    return MapView{place.x, place.z, *place.metres_per_pixel, static_cast<int>(size_.x), static_cast<int>(size_.y)};
}

}  // namespace drumlin::viewer
