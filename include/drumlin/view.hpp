#pragma once

#include <cstdint>
#include <drumlin/color.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace drumlin {

struct Atlas;
struct Tileset;

/// How a recipe asks to be shown. None of it changes the world, and what is absent is left to whoever draws it.
struct View {
    enum class Form : std::uint8_t { map, mesh, voxel };

    std::optional<Form> form = {};
    std::optional<double> distance = {};          ///< How far to draw, in metres.
    std::optional<double> tile_pixels = {};       ///< A tile's side on the map.
    std::optional<double> cell = {};              ///< Metres between the height mesh's vertices.
    std::optional<double> speed = {};             ///< Of the automatic flight, in metres a second.
    std::optional<double> pitch = {};             ///< Degrees above the horizon.
    std::optional<double> chunk_size = {};        ///< The side of the chunk bounds that are drawn, in blocks.
    std::optional<double> chunks_per_frame = {};  ///< The most that may appear in one frame.
    bool wireframe = false;
    std::optional<Color> sky = {};
    std::optional<double> fog = {};        ///< The distance at which things fade into the sky, in metres.
    std::vector<std::string> hotbar = {};  ///< The names of the blocks on the number keys.
    std::shared_ptr<const Atlas> atlas = {};
    std::shared_ptr<const Tileset> tileset = {};
};

}  // namespace drumlin
