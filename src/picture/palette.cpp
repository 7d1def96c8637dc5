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
    {0.00, 0x9db86a},
    {0.16, 0x83aa5a},
    {0.30, 0x659650},
    {0.44, 0x548548},
    {0.56, 0x748f52},
    {0.67, 0xa2a068},
    {0.78, 0xa8977a},
    {1.00, 0xa9a29c},
});

constexpr Ramp kSeaRamp = make_ramp({
    {0.00, 0x9fdccd},
    {0.12, 0x68c3c4},
    {0.28, 0x3c9dba},
    {0.48, 0x2876a5},
    {0.72, 0x1e568a},
    {1.00, 0x183f70},
});

}  // namespace drumlin::picture
