#pragma once

#include <drumlin/world.hpp>
#include <string>

namespace drumlin::cli {

/// At most `side` by `side` samples over the world's bounds, or else over `width` metres about the origin.
[[nodiscard]] Result<Grid> probe_grid(const World& world, double width, std::int64_t side);

/// Full detail, unless that would mean solving erosion about each of the samples.
[[nodiscard]] Detail probe_detail(const World& world, const Grid& grid);

/// What `check` says of a world's biomes, materials, tiles and scatter; nothing if its recipe has none.
[[nodiscard]] Result<std::string> describe_cover(const World& world, Threads threads);

}  // namespace drumlin::cli
