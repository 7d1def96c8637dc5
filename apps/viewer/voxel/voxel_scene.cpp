#include "voxel/voxel_scene.hpp"

#include <fmt/core.h>

#include "blocks/picture.hpp"
#include "player/player.hpp"
#include "scene/numbers.hpp"

namespace drumlin::viewer {
namespace {

Play::Gait gait_of(const player::Walker& walker) {
    if (walker.is_flying()) return Play::Gait::flying;
    if (walker.is_swimming()) return Play::Gait::swimming;
    return walker.is_on_ground() ? Play::Gait::standing : Play::Gait::falling;
}

class VoxelScene final : public Scene {
  public:
    explicit VoxelScene(const Host& host) : picture_(host), player_(host.wake, host.threads) {}

    void set_world(const World& world) override { without_voxels_ = world; }

    void set_voxels(const VoxelWorld& voxels, bool has_same_edits) override {
        without_voxels_.reset();
        error_.reset();
        player_.set_voxels(voxels, has_same_edits);
        needs_picture_ = true;
    }

    void set_settings(const Settings& settings) override { picture_.set_settings(settings); }
    void go_to(const std::optional<Place>& place) override { player_.go_to(place); }
    void turn_to(const Look& look) override { player_.turn_to(look); }
    [[nodiscard]] Place place() const override { return player_.place(); }

    void update(const Frame& frame) override {
        if (const std::optional<World> world = std::exchange(without_voxels_, std::nullopt)) {
            const Result<VoxelWorld> own = VoxelWorld::create(*world);
            own ? set_voxels(*own, false) : void(error_ = own.error());
        }
        if (error_) return;
        if (frame.input.pressed[Key::g]) paused_ = !paused_;
        // While the last world lingers in the picture, the player would seem to pass through its ground.
        const Status shown = picture_.status();
        player_.update(frame, shown.current || shown.error || paused_);
        follow_player();
        const std::optional<RayHit>& aimed = player_.builder().aimed();
        picture_.update(frame, {.eye = player::position_of(player_.walker().eye()),
                                .look = player_.look(),
                                .paused = paused_,
                                .marker = aimed ? std::optional(aimed->at) : std::nullopt});
        has_just_shown_ = !shown.current && picture_.status().current;
    }

    void draw() override { picture_.draw(); }

    [[nodiscard]] Status status() const override {
        Status status = picture_.status();
        const bool is_behind = without_voxels_ || needs_picture_ || !player_.has_arrived();
        const std::optional<Error> own_error = error_ ? error_ : player_.error();
        if (own_error) status.error = own_error;
        status.loading = (status.loading && pictured_) || player_.is_waiting() || (is_behind && !own_error);
        status.moving = status.moving || player_.is_moving() || has_just_shown_;
        status.current = status.current && !is_behind;
        return status;
    }

    [[nodiscard]] std::vector<Row> statistics() const override {
        const glm::dvec3& feet = player_.walker().feet();
        const ChunkPos chunk = ChunkPos::of(player::block_at(feet));
        std::vector<Row> rows{
            {"Feet", fmt::format("{}, {}, {}", fixed_text(feet.x, 2), fixed_text(feet.y, 2), fixed_text(feet.z, 2))},
            {"In chunk", fmt::format("{}, {}, {}", chunk.x, chunk.y, chunk.z)},
            {"Look", fmt::format("{:.0f}, {}", player_.look().yaw, fixed_text(player_.look().pitch, 0))},
            {"Speed", fmt::format("{:.1f} m/s", glm::length(player_.walker().velocity()))}};
        for (Row& row : picture_.statistics()) rows.push_back(std::move(row));
        return rows;
    }

    [[nodiscard]] std::vector<Row> help() const override {
        std::vector<Row> rows = player::Player::help();
        rows.push_back({"G", "Pause or resume generation"});
        return rows;
    }

    [[nodiscard]] std::optional<Play> play() const override {
        if (!player_.voxels()) return {};
        const player::Builder& builder = player_.builder();
        return Play{.world = player_.voxels()->world(),
                    .hotbar = builder.hotbar().blocks(),
                    .slot = builder.hotbar().slot(),
                    .building = builder.is_building(),
                    .aim = builder.aimed() ? std::optional(builder.aimed()->at) : std::nullopt,
                    .aimed_block = builder.aimed() ? builder.aimed()->block : kAir,
                    .gait = gait_of(player_.walker()),
                    .paused = paused_,
                    .is_ground_drawn = picture_.shows(player::position_of(player_.walker().feet()))};
    }

    void hold(BlockId block) override { player_.hold(block); }
    [[nodiscard]] std::optional<Error> take_remark() override { return player_.take_remark(); }

  private:
    /// The picture gets a world only once the player has room in it, so that the eye is never inside its ground.
    void follow_player() {
        const std::optional<VoxelWorld>& voxels = player_.voxels();
        if (!voxels) return;
        const bool is_new = !pictured_ || !player::is_same(*pictured_, *voxels);
        if (!is_new && !(needs_picture_ && player_.has_arrived())) return;
        picture_.set_world(*voxels);
        pictured_ = voxels;
        needs_picture_ = !player_.has_arrived();
        paused_ = false;
    }

    blocks::Picture picture_;
    player::Player player_;
    std::optional<World> without_voxels_;  ///< Its blocks may yet be given.
    std::optional<VoxelWorld> pictured_;
    std::optional<Error> error_;
    bool needs_picture_ = false;
    bool has_just_shown_ = false;  ///< The player, who has waited for that, needs a frame.
    bool paused_ = false;
};

}  // namespace

Result<std::unique_ptr<Scene>> make_voxel_scene(const Host& host) { return std::make_unique<VoxelScene>(host); }

}  // namespace drumlin::viewer
