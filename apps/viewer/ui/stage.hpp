#pragma once

#include <map>
#include <memory>
#include <optional>

#include "map/camera.hpp"
#include "scenes.hpp"

namespace drumlin::viewer {

/// The views of one world, one of which is showing.
class Stage {
  public:
    Stage(World world, Host host, Settings settings);

    /// Changes view and keeps the place. Nothing else may be called until this has succeeded once.
    [[nodiscard]] Result<void> show(const SceneKind& kind);
    [[nodiscard]] const SceneKind& kind() const { return kind_; }
    [[nodiscard]] const SceneKind& next_kind() const;
    [[nodiscard]] Scene& scene() const { return *scene_; }

    void set_world(const World& world);
    /// Follows `set_world` and `start_afresh`, or precedes the first `show`: the blocks for the voxel view to edit.
    void set_voxels(const VoxelWorld& voxels, bool has_same_edits = false);
    /// Goes to the recipe's own view, start and settings.
    [[nodiscard]] Result<void> start_afresh(const World& world);

    /// Goes there. If another view is showing, the voxel view will find its player as they were.
    void go_to_player(const Place& place);

    /// The user's; the scene's status has those in force.
    [[nodiscard]] const Settings& settings() const { return settings_; }
    void set_settings(const Settings& settings);

    void update(const Frame& frame);
    /// Of the picture, in pixels.
    [[nodiscard]] Pixel size() const { return size_; }
    /// Present while the map is showing.
    [[nodiscard]] std::optional<MapView> map_view() const;

  private:
    /// A view that is not showing. Its scene lasts until the world changes, so that going back is instant.
    struct Parked {
        std::unique_ptr<Scene> scene;
        Place place;
    };

    World world_;
    std::optional<VoxelWorld> voxels_;
    Host host_;
    Settings settings_;
    SceneKind kind_ = {};
    std::unique_ptr<Scene> scene_;
    std::map<View::Form, Parked> parked_;
    Pixel size_ = {1, 1};
};

}  // namespace drumlin::viewer
