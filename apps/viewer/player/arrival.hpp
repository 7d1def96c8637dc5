#pragma once

// Finds where the player can be. All of it generates blocks, so it is not for the drawing thread.

#include "player/space.hpp"
#include "scene/scene.hpp"

namespace drumlin::viewer::player {

struct Destination {
    /// Without one, where a visitor starts. Without a y, on the ground or the water.
    std::optional<Place> place = {};
    std::optional<bool> flying = {};  ///< By default, as the recipe says.
    bool needs_look = false;
    /// The world that the player had this place in. They arrive below the surface only if they were below it there.
    std::optional<World> from = {};
    bool is_still = false;  ///< Time will not pass: a fall is over at once, and only the eye needs room.
};

struct Arrival {
    glm::dvec3 feet{0};
    bool flying = false;
    Look look = {};
    bool is_buried = false;  ///< There is no room here or above.
};

[[nodiscard]] Result<Arrival> arrive(const VoxelWorld& voxels, const Destination& destination, Threads threads);

/// The top of the first block under the feet, liquids included, unless there is none for kilometres.
[[nodiscard]] Result<std::optional<double>> ground_under(const VoxelWorld& voxels, const glm::dvec3& feet);

/// The speed of the player's flight, if the recipe has them start in it.
[[nodiscard]] std::optional<double> starting_flight(const View& view);

}  // namespace drumlin::viewer::player
