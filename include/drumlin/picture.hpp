#pragma once

#include <cstdint>
#include <drumlin/grid.hpp>
#include <drumlin/result.hpp>
#include <drumlin/world.hpp>
#include <optional>
#include <span>

namespace drumlin {

/// What colours a world's ground.
enum class MapCover : std::uint8_t {
    natural,  ///< Its materials, or tints by height if it has no colours; then its water, trees and rocks.
    biomes,   ///< Each biome's own colour, and nothing over it.
    tiles,    ///< Each tile's, likewise.
};

/// Fits a map's colours and light to the size of its relief.
struct MapStyle {
    Range heights = {0, 1};  ///< From the deepest colour to the highest. Heights outside get the colour at that end.
    std::optional<double> sea_level = {};
    double exaggeration = 1;  ///< Slopes are lit as if this many times steeper.
    // These two are for maps of a world. A field brings its own detail.
    MapCover cover = MapCover::natural;
    Detail detail = {};
};

/// Leaves out what is too small to see on a map with this many metres between pixels.
[[nodiscard]] Detail map_detail(double step);

/// A style for a map of the world over the flat grid `map`, from a few thousand samples. It follows the world
/// at large where that leaves the region readable, so that lowland looks low and neighbouring maps match.
/// The detail is `map_detail`'s by default.
[[nodiscard]] Result<MapStyle> choose_map_style(const World& world, const Grid& map, MapCover cover = MapCover::natural,
                                                std::optional<Detail> detail = {});
/// For a map that shows any flat field as if it were dry ground.
[[nodiscard]] Result<MapStyle> choose_map_style(const Field& field, const Grid& map);

/// A rectangle of a picture's pixels, from its top left corner.
struct Window {
    std::int64_t column = 0;
    std::int64_t row = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;
};

/// Paints part of a shaded relief map that has one pixel for each sample of the flat grid `map`.
/// `rgb` must hold exactly three bytes, in sRGB, for each pixel of `window`.
///
/// Trees and rocks are the world's own instances where they are a pixel or more across, and otherwise a tint.
/// A pixel is the same in any window and on any machine. Runs on the calling thread, and samples the ground
/// around the window but never outside `map`; so windows under about 128 pixels a side cost more for each pixel.
[[nodiscard]] Result<void> paint_map(const World& world, const Grid& map, const MapStyle& style, const Window& window,
                                     std::span<std::uint8_t> rgb);
/// The same with `field` for heights, tints for cover, and water below the style's sea level.
[[nodiscard]] Result<void> paint_map(const Field& field, const Grid& map, const MapStyle& style, const Window& window,
                                     std::span<std::uint8_t> rgb);

}  // namespace drumlin
