#pragma once

#include "player/arrival.hpp"
#include "player/builder.hpp"
#include "player/nearby.hpp"
#include "player/walker.hpp"

namespace drumlin::viewer::player {

/// The voxel view without its picture: keys and buttons in; an eye and edits out. No call waits for generation.
class Player {
  public:
    explicit Player(const Wake& wake, Threads threads = {})
        : threads_(threads), nearby_(wake), scout_(wake), plumb_(wake) {}

    /// Must precede `update`. The player moves into that world, keeping the place, once room has been found in it.
    void set_voxels(const VoxelWorld& voxels, bool has_same_edits);
    /// As `Scene` has these.
    void go_to(const std::optional<Place>& place);
    void turn_to(const Look& look);
    [[nodiscard]] Place place() const;
    void hold(BlockId block);

    /// Without `may_act`, the player only looks around.
    void update(const Frame& frame, bool may_act);

    /// The world that the eye is in. Absent until there is one.
    [[nodiscard]] const std::optional<VoxelWorld>& voxels() const { return voxels_; }
    /// Whether the player is in the latest world, at the latest place asked for.
    [[nodiscard]] bool has_arrived() const { return !destination_ && voxels_ && is_same(*voxels_, *latest_); }
    /// For another thread, which will wake this one.
    [[nodiscard]] bool is_waiting() const { return scout_.busy() || nearby_.is_awaited(); }
    /// The next frame will differ even without input.
    [[nodiscard]] bool is_moving() const { return is_moving_; }
    [[nodiscard]] std::optional<Error> error() const { return error_ ? error_ : nearby_.error(); }
    /// What the user should be told, once.
    [[nodiscard]] std::optional<Error> take_remark() { return std::exchange(remark_, std::nullopt); }

    [[nodiscard]] const Look& look() const { return look_; }
    [[nodiscard]] const Walker& walker() const { return walker_; }
    [[nodiscard]] const Builder& builder() const { return builder_; }

    [[nodiscard]] static std::vector<Row> help();

  private:
    void travel(bool is_still);
    void settle(const Arrival& arrival);
    void turn(const Frame& frame);
    void switch_modes(const Input& input);
    void act(const Frame& frame);
    void watch_fall();
    void look_ahead();
    [[nodiscard]] Intent intent_of(const Input& input) const;
    [[nodiscard]] Posture posture() const;
    [[nodiscard]] Destination here() const;

    Threads threads_;
    std::optional<VoxelWorld> latest_;
    std::optional<VoxelWorld> scouted_;  ///< Where the scout was last sent for this destination.
    std::optional<VoxelWorld> voxels_;
    bool has_strayed_ = false;  ///< Since the last arrival, a world has come that did not have the same edits.
    std::optional<Destination> destination_ = Destination{.needs_look = true};
    std::optional<Error> error_;
    std::optional<Error> remark_;

    Look look_;
    Walker walker_;
    Builder builder_;
    double pace_ = 1;           ///< Of flight.
    double plumbed_depth_ = 0;  ///< How far this fall had gone when ground was last looked for.
    bool has_no_room_ = false;
    bool is_moving_ = false;

    Nearby nearby_;
    Background<Arrival> scout_;
    Background<std::optional<double>> plumb_;
};

}  // namespace drumlin::viewer::player
