#include "player/walker.hpp"

#include <utility>

namespace drumlin::viewer::player {
namespace {

// In metres and seconds.
constexpr double kGravity = 28;
constexpr double kFastestFall = 60;
constexpr double kJumpSpeed = 8.6;  // Clears one block and not two.
constexpr double kWalkSpeed = 4.5;
constexpr double kSwimSpeed = 3;
constexpr double kSinkSpeed = 0.6;
constexpr double kSprint = 1.7;
constexpr double kFlightSprint = 4;
constexpr double kChestHeight = 1.1;  // Water that is one block deep is waded.
constexpr double kDeepestSag = 1.2;

/// Closes about `rate` times the gap each second, and the last of it at once, so that motion comes to an end.
glm::dvec3 eased(const glm::dvec3& velocity, const glm::dvec3& goal, double rate) {
    return glm::distance(velocity, goal) < 0.02 ? goal : velocity + (goal - velocity) * (rate * Walker::kStep);
}

bool meets_wall(const Move& move) { return move.blocked[0] || move.blocked[2]; }

}  // namespace

void Walker::put(const glm::dvec3& feet, bool is_buried) {
    const bool flying = flying_;
    *this = {};
    flying_ = flying;
    buried_ = is_buried;
    feet_ = take_off_ = feet;
    eye_ = last_eye_ = feet + glm::dvec3(0, kEyeHeight, 0);
}

void Walker::set_flying(bool flying) {
    flying_ = flying;
    velocity_.y = 0;
    at_rest_ = false;
}

Result<void> Walker::advance(const VoxelWorld& voxels, const Intent& intent, double seconds, const IsReady& is_ready) {
    // A tap may fall in a frame that is too short for a step.
    jump_due_ = jump_due_ || intent.jump;
    if (const std::uint64_t revision = voxels.revision(); std::exchange(revision_, revision) != revision)
        at_rest_ = false;
    at_rest_ = at_rest_ && !jump_due_ && intent.level == glm::dvec3(0) && intent.free == glm::dvec3(0);
    const std::optional<Area> bounds = flying_ ? std::nullopt : voxels.world().bounds();
    for (owed_ += std::min(seconds, kLongestFrame); owed_ >= kStep; owed_ -= kStep) {
        Intent now = intent;
        now.jump = std::exchange(jump_due_, false) || intent.jump;
        const glm::dvec3 velocity = next_velocity(now);
        const glm::dvec3 goal = confined(feet_ + velocity * kStep, bounds);
        const glm::dvec3 before = feet_;
        last_eye_ = eye_;
        at_rest_ = false;
        if (!is_ready(blocks_around(glm::min(feet_, goal), glm::max(feet_, goal) + glm::dvec3(0, kShortLift, 0), 3))) {
            // It may still be steered away from blocks that never come.
            velocity_ = {velocity.x, flying_ ? velocity.y : velocity_.y, velocity.z};
            continue;
        }
        if (Result<void> stepped = step(voxels, velocity, goal - feet_); !stepped) {
            owed_ = 0;
            return stepped;
        }
        sag_ = std::max(sag_ - (1 + 10 * sag_) * kStep, 0.0);
        eye_ = feet_ + glm::dvec3(0, kEyeHeight - sag_, 0);
        if (flying_ || on_ground_ || wet_) take_off_ = feet_;
        const bool is_held = flying_ || on_ground_ || buried_;
        at_rest_ = is_held && feet_ == before && eye_ == last_eye_ && velocity_ == glm::dvec3(0);
    }
    return {};
}

glm::dvec3 Walker::next_velocity(const Intent& intent) const {
    if (flying_) return eased(velocity_, intent.free * intent.flight_speed * (intent.sprint ? kFlightSprint : 1), 9);
    const double haste = intent.sprint ? kSprint : 1;
    if (swimming_) {
        const bool is_idle = intent.free == glm::dvec3(0);
        return eased(velocity_, is_idle ? glm::dvec3(0, -kSinkSpeed, 0) : intent.free * kSwimSpeed * haste, 6);
    }
    glm::dvec3 velocity = eased({velocity_.x, 0, velocity_.z}, intent.level * (wet_ ? kSwimSpeed : kWalkSpeed) * haste,
                                on_ground_ ? 16 : 5);
    // A swimmer pushes off from the bank.
    const bool jumps = intent.jump && (on_ground_ || (wet_ && at_wall_));
    velocity.y = jumps ? kJumpSpeed : std::max(velocity_.y - kGravity * kStep, -kFastestFall);
    return velocity;
}

// Goes up a ledge of one block if that gets it farther.
Result<Move> Walker::sweep(const VoxelWorld& voxels, const glm::dvec3& motion) {
    Result<Move> plain = move_body(voxels, body_at(feet_), position_of(motion));
    if (!plain || !meets_wall(*plain) || flying_ || !(on_ground_ || wet_)) return plain;
    const double rise = std::floor(feet_.y) + 1 - feet_.y;
    const Result<Move> raised = move_body(voxels, body_at(feet_), {0, rise, 0});
    if (!raised || raised->blocked[1]) return plain;
    Result<Move> over = move_body(voxels, {.feet = raised->feet}, {motion.x, 0, motion.z});
    if (!over || !over->on_ground || over->blocked == std::array{plain->blocked[0], false, plain->blocked[2]})
        return plain;
    sag_ = std::min(sag_ + rise, kDeepestSag);
    over->blocked[1] = true;
    return over;
}

Result<void> Walker::step(const VoxelWorld& voxels, const glm::dvec3& velocity, const glm::dvec3& motion) {
    if (Result<void> lifted = lift(voxels); !lifted) return lifted;
    if (buried_) {
        velocity_ = flying_ ? velocity : glm::dvec3(0);
        if (flying_) feet_ += motion;
        return {};
    }
    const Result<Move> move = sweep(voxels, motion);
    if (!move) return tl::unexpected(move.error());
    feet_ = vector_of(move->feet);
    for (int axis = 0; axis < 3; ++axis) velocity_[axis] = move->blocked.at(axis) ? 0 : velocity[axis];
    on_ground_ = move->on_ground;
    wet_ = move->in_liquid;
    at_wall_ = meets_wall(*move);
    return voxels.block(block_at(feet_ + glm::dvec3(0, kChestHeight, 0))).map([&](BlockId block) {
        swimming_ = voxels.world().block_types()[block].liquid;
    });
}

Result<void> Walker::lift(const VoxelWorld& voxels) {
    // One who flies out through the rock would otherwise jump to each cave that they pass under.
    const double reach = buried_ && flying_ ? 0 : kShortLift;
    return lift_clear(voxels, body_at(feet_), reach).map([&](const std::optional<Position>& clear) {
        buried_ = !clear;
        if (!clear || clear->y == feet_.y) return;
        feet_.y = clear->y;
        velocity_.y = sag_ = 0;
        last_eye_ = feet_ + glm::dvec3(0, kEyeHeight, 0);
    });
}

}  // namespace drumlin::viewer::player
