#pragma once

#include <deque>

#include "player/history.hpp"
#include "player/hotbar.hpp"

namespace drumlin::viewer::player {

/// Where the player is, and which way they look.
struct Posture {
    glm::dvec3 feet{0};
    glm::dvec3 eye{0};
    glm::dvec3 direction{0, 0, -1};
};

/// Mines and places blocks.
class Builder {
  public:
    static constexpr double kReach = 12;

    /// The first call. Another world has another history, unless it `has_same_edits`.
    void set_voxels(const VoxelWorld& voxels, bool has_same_edits);
    void set_building(bool building) { building_ = building; }

    /// Finds the block that is aimed at.
    void aim(const Posture& posture, const IsReady& is_ready);
    /// Does what the buttons, undo and redo ask for. An error is for the user, and has changed nothing.
    [[nodiscard]] Result<void> work(const Frame& frame, const Posture& posture, const IsReady& is_ready);
    /// Aims at nothing, and drops what was asked for and not yet done.
    void stand_down();

    [[nodiscard]] bool is_building() const { return building_; }
    /// A button is held, and will repeat.
    [[nodiscard]] bool is_busy() const { return button_.has_value(); }
    [[nodiscard]] const std::optional<RayHit>& aimed() const { return aimed_; }
    [[nodiscard]] Hotbar& hotbar() { return hotbar_; }
    [[nodiscard]] const Hotbar& hotbar() const { return hotbar_; }

  private:
    [[nodiscard]] const BlockType& type_of(BlockId block) const;
    [[nodiscard]] bool is_due(const Frame& frame);
    [[nodiscard]] Result<void> mine(const RayHit& hit);
    [[nodiscard]] Result<void> place(const RayHit& hit, const Posture& posture);
    [[nodiscard]] Result<void> retrace(const IsReady& is_ready);

    std::optional<History> history_;
    Hotbar hotbar_;
    bool building_ = false;
    std::optional<RayHit> aimed_;
    std::optional<Key> button_;
    double until_repeat_ = 0;
    std::deque<History::Way> retracing_;  ///< They wait for chunks that are far away.
};

}  // namespace drumlin::viewer::player
