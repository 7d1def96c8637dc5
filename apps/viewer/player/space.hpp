#pragma once

// The player's measures, and where they may be.

#include <algorithm>
#include <cmath>
#include <drumlin/collision.hpp>
#include <functional>
#include <glm/glm.hpp>

namespace drumlin::viewer::player {

inline constexpr double kEyeHeight = 1.62;
/// A body in solid blocks is lifted this far at most, before it counts as buried.
inline constexpr double kShortLift = 3;
/// All that the player can reach is then inside the world's limit.
inline constexpr double kFarthest = kWorldLimit - kChunkSide;

/// Whether these blocks can be read without waiting for generation.
using IsReady = std::function<bool(const BlockBox&)>;

[[nodiscard]] inline Position position_of(const glm::dvec3& at) { return {at.x, at.y, at.z}; }
[[nodiscard]] inline glm::dvec3 vector_of(const Position& at) { return {at.x, at.y, at.z}; }
[[nodiscard]] inline Body body_at(const glm::dvec3& feet) { return {.feet = position_of(feet)}; }

[[nodiscard]] inline BlockPos block_at(const glm::dvec3& at) {
    const glm::i64vec3 corner(glm::floor(at));
    return {corner.x, corner.y, corner.z};
}

/// The blocks within `margin` of the box that has these two corners.
[[nodiscard]] inline BlockBox blocks_around(const glm::dvec3& a, const glm::dvec3& b, double margin) {
    const BlockPos low = block_at(glm::min(a, b) - margin);
    const BlockPos high = block_at(glm::max(a, b) + margin);
    return {low, {high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1}};
}

/// The nearest place at which a body is wholly over the blocks inside `bounds`, and within the world's limit.
[[nodiscard]] inline glm::dvec3 confined(glm::dvec3 feet, const std::optional<Area>& bounds) {
    const auto within = [](double at, double start, double length) {
        const double half = Body{}.size.x / 2;
        return std::max(std::min(at, std::ceil(start + length) - half), std::ceil(start) + half);
    };
    if (bounds) feet = {within(feet.x, bounds->x, bounds->width), feet.y, within(feet.z, bounds->z, bounds->depth)};
    return glm::clamp(feet, -kFarthest, kFarthest);
}

/// Whether the middle of the body is past the edge, as it is for one that touches the world's side.
[[nodiscard]] inline bool is_outside(const glm::dvec3& feet, const std::optional<Area>& bounds) {
    return glm::distance(confined(feet, bounds), confined(feet, {})) > Body{}.size.x / 2;
}

/// Whether two handles share their edits.
[[nodiscard]] inline bool is_same(const VoxelWorld& a, const VoxelWorld& b) { return &a.world() == &b.world(); }

}  // namespace drumlin::viewer::player
