#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <drumlin/color.hpp>

namespace drumlin::picture {

/// Colours as 0xRRGGBB, evenly spaced in the square root of height or depth: the eye wants most near the shore.
inline constexpr std::size_t kRampSize = 1024;
using Ramp = std::array<std::int32_t, kRampSize>;

extern const Ramp kLandRamp;  ///< From the lowest ground to the highest, without its snow.
extern const Ramp kSeaRamp;   ///< From the shore to the deepest water.

inline constexpr std::int32_t kSand = 0xe6d8a6;
inline constexpr std::int32_t kRock = 0x8d867d;
inline constexpr std::int32_t kSnow = 0xdde1e8;
inline constexpr std::int32_t kSurf = 0xdcf2ee;
inline constexpr std::int32_t kShallowRiver = 0x58a8c0;
inline constexpr std::int32_t kDeepLake = 0x205788;
inline constexpr Color kOutsideBounds{0x20, 0x24, 0x2a};

}  // namespace drumlin::picture
