#pragma once

#include <array>
#include <optional>

#include "scene/scene.hpp"

namespace drumlin::viewer {

/// Evenly lighter from one stop to the next, so that it reads in grey and with any colour vision.
inline constexpr std::array<Color, 7> kHeatRamp{{{0x1b, 0x12, 0x3f},
                                                 {0x35, 0x34, 0x83},
                                                 {0x27, 0x66, 0x9b},
                                                 {0x22, 0x96, 0x92},
                                                 {0x63, 0xbf, 0x6e},
                                                 {0xcb, 0xdb, 0x52},
                                                 {0xff, 0xf6, 0xc2}}};

/// Round ends that hold `values`. They stay as `present` while that fits well, so that colours keep their meaning.
[[nodiscard]] Range heat_range(Range values, const std::optional<Range>& present);

}  // namespace drumlin::viewer
