#pragma once

#include <drumlin/save.hpp>

#include "scene/scene.hpp"

namespace drumlin::viewer {

[[nodiscard]] inline Place place_of(const Player& player) {
    return {.x = player.x,
            .z = player.z,
            .y = player.y,
            .look = Look{player.yaw, player.pitch},
            .stance = Stance{player.flying, player.building, player.block, player.hotbar}};
}

/// Nothing unless it is where the voxel view's player stands.
[[nodiscard]] inline std::optional<Player> player_at(const Place& place) {
    if (!place.stance || !place.y || !place.look) return {};
    const auto& [flying, building, block, hotbar] = *place.stance;
    return Player{place.x, *place.y, place.z, place.look->yaw, place.look->pitch, flying, building, block, hotbar};
}

}  // namespace drumlin::viewer
