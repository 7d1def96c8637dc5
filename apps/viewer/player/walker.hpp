#pragma once

#include "player/space.hpp"

namespace drumlin::viewer::player {

/// What the keys ask for. Neither direction is longer than 1.
struct Intent {
    glm::dvec3 level{0};  ///< On foot.
    glm::dvec3 free{0};   ///< In water and in flight.
    bool jump = false;
    bool sprint = false;
    double flight_speed = 12;  ///< In metres a second.
};

/// A body that walks, jumps, swims and flies. It moves in fixed steps, so its path does not depend on the frame rate.
/// It collides with the world's blocks, drawn or not, and on foot it keeps inside the world's bounds.
class Walker {
  public:
    static constexpr double kStep = 1.0 / 120;
    /// Of a longer frame, the rest is dropped.
    static constexpr double kLongestFrame = 0.25;

    /// At rest.
    void put(const glm::dvec3& feet, bool is_buried = false);
    void set_flying(bool flying);

    /// Time stands still for it while the blocks that it needs are not ready.
    [[nodiscard]] Result<void> advance(const VoxelWorld& voxels, const Intent& intent, double seconds,
                                       const IsReady& is_ready);

    [[nodiscard]] const glm::dvec3& feet() const { return feet_; }
    /// Between the last two steps, and trailing after a step up.
    [[nodiscard]] glm::dvec3 eye() const { return last_eye_ + (eye_ - last_eye_) * (owed_ / kStep); }
    [[nodiscard]] const glm::dvec3& velocity() const { return velocity_; }
    /// Where it last was not falling.
    [[nodiscard]] const glm::dvec3& take_off() const { return take_off_; }
    [[nodiscard]] bool is_flying() const { return flying_; }
    [[nodiscard]] bool is_swimming() const { return swimming_; }
    [[nodiscard]] bool is_on_ground() const { return on_ground_; }
    /// Too deep in solid blocks to be lifted out. It then stays where it is, unless it flies, which passes through
    /// them.
    [[nodiscard]] bool is_buried() const { return buried_; }
    /// Until the keys or the blocks change, further steps will change nothing.
    [[nodiscard]] bool is_at_rest() const { return at_rest_; }

  private:
    [[nodiscard]] glm::dvec3 next_velocity(const Intent& intent) const;
    [[nodiscard]] Result<Move> sweep(const VoxelWorld& voxels, const glm::dvec3& motion);
    [[nodiscard]] Result<void> step(const VoxelWorld& voxels, const glm::dvec3& velocity, const glm::dvec3& motion);
    [[nodiscard]] Result<void> lift(const VoxelWorld& voxels);

    glm::dvec3 feet_{0};
    glm::dvec3 velocity_{0};
    glm::dvec3 take_off_{0};
    glm::dvec3 eye_{0};
    glm::dvec3 last_eye_{0};
    double sag_ = 0;   ///< Of the eye below its height.
    double owed_ = 0;  ///< Seconds that are less than a step.
    std::uint64_t revision_ = 0;
    bool jump_due_ = false;
    bool flying_ = false;
    bool on_ground_ = false;
    bool wet_ = false;
    bool swimming_ = false;
    bool at_wall_ = false;
    bool buried_ = false;
    bool at_rest_ = false;
};

}  // namespace drumlin::viewer::player
