#include "picture/palette.hpp"

#include <initializer_list>

namespace drumlin::picture {
namespace {

struct Stop {
    double at;
    std::int32_t colour;
};

/// `stops` ascend from 0 to 1.
constexpr Ramp make_ramp(std::initializer_list<Stop> stops) {
    Ramp ramp{};
    const Stop* from = stops.begin();
    for (std::size_t i = 0; i < kRampSize; ++i) {
        const double at = static_cast<double>(i) / (kRampSize - 1);
        while (at > from[1].at) ++from;
        const auto weight = static_cast<std::int32_t>(256 * (at - from[0].at) / (from[1].at - from[0].at));
        for (const int shift : {0, 8, 16}) {
            const std::int32_t before = from[0].colour >> shift & 0xff;
            const std::int32_t after = from[1].colour >> shift & 0xff;
            ramp[i] |= (before * (256 - weight) + after * weight + 128) / 256 << shift;
        }
    }
    return ramp;
}

}  // namespace

constexpr Ramp kLandRamp = make_ramp({
    {0.00, 0xa6b678},
    {0.16, 0x8fa768},
    {0.32, 0x75945c},
    {0.48, 0x5c7d50},
    {0.61, 0x688255},
    {0.72, 0x888f68},
    {0.82, 0x938d7c},
    {1.00, 0x979490},
});

constexpr Ramp kSeaRamp = make_ramp({
    {0.00, 0x9fdccd},
    {0.12, 0x6cbfc0},
    {0.28, 0x449ab3},
    {0.48, 0x2d759e},
    {0.72, 0x215685},
    {1.00, 0x183f70},
});

}  // namespace drumlin::picture
