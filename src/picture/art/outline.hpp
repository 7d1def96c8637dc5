#pragma once

#include <array>
#include <cstdint>

#include "picture/art/canvas.hpp"

namespace drumlin::art {

/// How many ways each shape of edge is drawn.
inline constexpr unsigned kEdgeVariants = 3;
inline constexpr unsigned kAllCorners = 15;
inline constexpr double kHalf = kSide / 2.0;

/// The places of a rim for corners that are bits 0 to 3, clockwise from the north-west.
[[nodiscard]] constexpr unsigned corner_places(unsigned corners) {
    return (corners & 1U) << 7U | (corners & 2U) | (corners & 4U) << 1U | (corners & 8U) << 2U;
}

/// The winding edge of an area that holds some of a tile's corners. It leaves the tile at the middle of a side, and so
/// meets that of any neighbour.
struct Outline {
    unsigned corners = kAllCorners;
    std::uint64_t seed = 0;
    double winding = 2;  ///< About the most that it strays, in pixels.

    /// About how many pixels a point lies within the area. Beyond the tile, the edge runs straight on.
    [[nodiscard]] double depth(double x, double y) const;
    /// That of a pixel's middle.
    [[nodiscard]] double at(int x, int y) const { return depth(x + 0.5, y + 0.5); }
};

/// The one that water, its shore and its depths share.
[[nodiscard]] inline Outline water_outline(unsigned corners, unsigned variant) {
    return {corners, variant * 16 + corners, 2};
}

}  // namespace drumlin::art
