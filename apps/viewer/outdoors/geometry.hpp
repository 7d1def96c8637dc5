#pragma once

// Places in the world are doubles. What goes to the graphics card is measured from the eye.

#include <algorithm>
#include <array>
#include <glm/glm.hpp>

#include "scene/scene.hpp"

namespace drumlin::viewer {

/// Vertical, in degrees.
inline constexpr double kFieldOfView = 50;

/// An afternoon sun, low enough to model the relief.
inline constexpr Look kSun{.yaw = 243, .pitch = 23};

/// With its yaw from 0 to 360, and its pitch no more than straight up or down.
[[nodiscard]] inline Look within_limits(const Look& look) {
    return {look.yaw - 360 * std::floor(look.yaw / 360), std::clamp(look.pitch, -90.0, 90.0)};
}

[[nodiscard]] inline glm::dvec3 direction_of(const Look& look) {
    const double yaw = glm::radians(look.yaw);
    const double pitch = glm::radians(look.pitch);
    return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
}

/// Its columns point right, up and backwards.
[[nodiscard]] inline glm::dmat3 axes_of(const Look& look) {
    const glm::dvec3 right = direction_of({look.yaw + 90, 0});
    const glm::dvec3 back = -direction_of(look);
    return {right, glm::cross(back, right), back};
}

/// How far trees may stick out past their patch, in metres.
inline constexpr double kOverhang = 8;

struct Pose {
    glm::dvec3 eye{0};
    Look look = {};
    double field_of_view = kFieldOfView;
};

struct Bounds {
    glm::dvec3 centre{0};
    glm::dvec3 half{0};

    [[nodiscard]] static Bounds between(const glm::dvec3& low, const glm::dvec3& high) {
        return {(low + high) / 2.0, (high - low) / 2.0};
    }
    [[nodiscard]] static Bounds of(const Box& box) {
        return between({box.x.low, box.y.low, box.z.low}, {box.x.high, box.y.high, box.z.high});
    }

    [[nodiscard]] glm::dvec3 low() const { return centre - half; }
    [[nodiscard]] glm::dvec3 high() const { return centre + half; }
    [[nodiscard]] double distance_to(const glm::dvec3& point) const {
        return glm::length(glm::max(glm::abs(point - centre) - half, 0.0));
    }
    /// How far it reaches from its centre along `direction`.
    [[nodiscard]] double reach(const glm::dvec3& direction) const { return glm::dot(half, glm::abs(direction)); }
    [[nodiscard]] Bounds along(const glm::dmat3& axes) const {
        return {centre * axes, {reach(axes[0]), reach(axes[1]), reach(axes[2])}};
    }
    [[nodiscard]] Bounds joined(const Bounds& other) const {
        return between(glm::min(low(), other.low()), glm::max(high(), other.high()));
    }
    [[nodiscard]] bool holds(const Bounds& other) const {
        return glm::all(glm::lessThanEqual(glm::abs(other.centre - centre) + other.half, half));
    }
};

/// What the camera takes in.
class Frustum {
  public:
    Frustum(const Pose& pose, double aspect)
        : eye_(pose.eye),
          axes_(axes_of(pose.look)),
          spread_(glm::dvec2(aspect, 1) * std::tan(glm::radians(pose.field_of_view / 2))) {
        for (int side = 0; side < 4; ++side)
            outward_[side] = glm::normalize((side < 2 ? 1.0 : -1.0) * axes_[side % 2] + spread_[side % 2] * axes_[2]);
    }

    /// `margin` is how far things may stick out of the bounds.
    [[nodiscard]] bool may_see(const Bounds& bounds, double margin) const {
        return std::ranges::all_of(outward_, [&](const glm::dvec3& outward) {
            return glm::dot(bounds.centre - eye_, outward) < bounds.reach(outward) + margin;
        });
    }

    /// From the eye to clip space, with no far plane. Nothing within `clearance` of the eye needs to be drawn.
    [[nodiscard]] glm::mat4 projection(double clearance) const {
        const double near = clearance / glm::length(glm::dvec3(spread_, 1));
        constexpr double kAlmostOne = 1 - 1e-6;
        glm::dmat4 lens(0);
        lens[0][0] = 1 / spread_.x;
        lens[1][1] = 1 / spread_.y;
        lens[2] = {0, 0, -kAlmostOne, -1};
        lens[3][2] = -2 * near;
        return lens * glm::dmat4(glm::transpose(axes_));
    }

    friend bool operator==(const Frustum&, const Frustum&) = default;

  private:
    glm::dvec3 eye_;
    glm::dmat3 axes_;
    glm::dvec2 spread_;
    std::array<glm::dvec3, 4> outward_{};
};

}  // namespace drumlin::viewer
