#include "mesh/camera.hpp"

#include <cmath>

namespace drumlin::viewer::mesh {
namespace {

constexpr double kEyeHeight = 1.7;
constexpr double kLeastCruise = 30;
constexpr double kLongestStep = 0.02;  // Seconds.

/// From -180 to 180.
double wrapped(double degrees) { return std::remainder(degrees, 360); }

/// Degrees a second that turn a flight back when it strays towards the bounds.
double homeward_turn(const Pose& pose, const Area& bounds, double speed) {
    const glm::dvec2 home(bounds.x + bounds.width / 2 - pose.eye.x, bounds.z + bounds.depth / 2 - pose.eye.z);
    const double radius = std::min(bounds.width, bounds.depth) / 2;
    const double urge = glm::smoothstep(0.5, 1.0, glm::length(home) / radius);
    const double off_course = wrapped(glm::degrees(std::atan2(home.x, -home.y)) - pose.look.yaw);
    return urge * std::clamp(off_course / 45, -1.0, 1.0) * glm::degrees(2.5 * speed / radius);
}

}  // namespace

void Camera::set_pose(const Pose& pose) {
    pose_.eye = pose.eye;
    set_look(pose.look);
    lift_ = 0;
    climb_ = 0;
    cruise_.reset();
}

void Camera::set_look(const Look& look) { pose_.look = within_limits(look); }

void Camera::update(const Frame& frame, const Surroundings& around) {
    if (frame.input.pressed[Key::space]) flying_ = !flying_;
    if (!flying_) cruise_.reset();
    steer(frame);
    // After a long stall, the ground ahead is not loaded.
    const double seconds = flying_ ? std::min(frame.seconds, 1.0) : 0;
    const int steps = static_cast<int>(std::ceil(seconds / kLongestStep));
    for (int step = 0; step < steps; ++step) fly(seconds / steps, around);
    pose_.eye = glm::clamp(pose_.eye, -kWorldLimit, kWorldLimit);
    keep_above_ground(around);
}

void Camera::steer(const Frame& frame) {
    constexpr double kKeyTurn = 70;  // Degrees a second.
    const Input& input = frame.input;
    const double seconds = std::min(frame.seconds, 0.25);
    const glm::dvec2 keys(input.held.axis(Key::left, Key::right), input.held.axis(Key::down, Key::up));
    const glm::dvec2 turn =
        kKeyTurn * seconds * keys + 2 * kFieldOfView / frame.height * glm::dvec2(input.drag.x, -input.drag.y);
    set_look({pose_.look.yaw + turn.x, pose_.look.pitch + turn.y});
    pace_ = std::clamp(pace_ * std::pow(1.25, input.scroll), 1.0 / 16, 32.0);

    const glm::dmat3 axes = axes_of(pose_.look);
    const glm::dvec3 wish = double(input.held.axis(Key::a, Key::d)) * axes[0] +
                            double(input.held.axis(Key::w, Key::s)) * axes[2] +
                            glm::dvec3(0, input.held.axis(Key::q, Key::e), 0);
    const bool pushed = glm::length(wish) > 0;
    steered_ = pushed || keys != glm::dvec2(0) || turn != glm::dvec2(0);
    if (!pushed) return;
    const double speed = pace_ * (input.held[Key::shift] ? 5 : 1) * (12 + 0.8 * std::min(altitude_, 1e5));
    pose_.eye += speed * seconds * glm::normalize(wish);
    cruise_.reset();
}

void Camera::fly(double seconds, const Surroundings& around) {
    const double usual = std::clamp(0.5 * cruise_.value_or(altitude_), 20.0, 2000.0);
    const double speed = pace_ * around.flight_speed.value_or(usual);
    if (around.bounds)
        set_look({pose_.look.yaw + seconds * homeward_turn(pose_, *around.bounds, speed), pose_.look.pitch});
    const glm::dvec3 velocity = speed * direction_of({pose_.look.yaw, 0});

    constexpr int kProbes = 16;
    constexpr double kSecondsAhead = 6;
    std::optional<double> highest;
    for (int probe = 0; probe <= kProbes; ++probe)
        highest = std::max(highest, around.height_under(pose_.eye + kSecondsAhead * probe / kProbes * velocity));
    pose_.eye += seconds * velocity;
    if (!highest) return;
    if (!cruise_ && around.settled) cruise_ = std::max(pose_.eye.y - *highest, kLeastCruise);
    if (!cruise_) return;

    // It rises briskly and sinks lazily, so that it does not trace every hill.
    const double shortfall = *highest + *cruise_ - pose_.eye.y;
    const bool is_close = shortfall > *cruise_ / 2;
    climb_ += (shortfall / (is_close ? 1.5 : 8) - climb_) * -std::expm1(-seconds / 0.7);
    pose_.eye.y += seconds * climb_;
}

void Camera::keep_above_ground(const Surroundings& around) {
    const std::optional<double> ground = around.height_under(pose_.eye);
    lift_ = ground ? std::max(*ground + kEyeHeight - pose_.eye.y, 0.0) : 0;
    if (around.settled || is_moving()) pose_.eye.y += std::exchange(lift_, 0);
    altitude_ = std::max(pose().eye.y - ground.value_or(0), kEyeHeight);
}

std::vector<Row> Camera::help() {
    return {{"Drag, arrows", "Look around"}, {"W A S D", "Move"},
            {"E, Q", "Rise, sink"},          {"Shift", "Move faster"},
            {"Wheel", "Change the speed"},   {"Space", "Start or stop the automatic flight"}};
}

}  // namespace drumlin::viewer::mesh
