#pragma once

#include <cstdint>
#include <drumlin/grid.hpp>
#include <drumlin/result.hpp>
#include <drumlin/world.hpp>
#include <optional>
#include <span>

namespace drumlin {

/// Fits a map's colours and light to the size of its relief.
struct MapStyle {
    Range heights = {0, 1};  ///< From the deepest colour to the highest. Heights outside get the colour at that end.
    std::optional<double> sea_level = {};
    double exaggeration = 1;  ///< Slopes are lit as if this many times steeper.
};

/// A style for a map of `field` over the flat grid `map`, from a few thousand samples. It follows the world
/// at large where that leaves the region readable, so that lowland looks low and neighbouring maps match.
/// Only the field named "height" gets the world's sea.
[[nodiscard]] Result<MapStyle> choose_map_style(const World& world, const Field& field, const Grid& map);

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
/// A pixel is the same in any window and on any machine. Runs on the calling thread, and samples `field`
/// around the window but never outside `map`.
[[nodiscard]] Result<void> paint_map(const Field& field, const Grid& map, const MapStyle& style, const Window& window,
                                     std::span<std::uint8_t> rgb);

}  // namespace drumlin
