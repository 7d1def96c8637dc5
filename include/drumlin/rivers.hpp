#pragma once

// The network of rivers that erode() makes.

#include <cstdint>
#include <vector>

namespace drumlin {

struct RiverPoint {
    double x = 0;
    double z = 0;
    float surface = 0;    ///< The height of the water, which never rises along a river.
    float width = 0;      ///< Metres.
    float catchment = 0;  ///< The square kilometres that drain through here.
};

/// The middle of one stream, going down. Where two meet, the one with the greater catchment goes on.
struct River {
    enum class End : std::uint8_t {
        sea,
        lake,
        river,  ///< Its last point is also a point of a greater river.
        edge,   ///< Its last point is outside the area that was asked for.
    };

    std::vector<RiverPoint> points;  ///< At least two.
    End end = End::edge;
};

}  // namespace drumlin
