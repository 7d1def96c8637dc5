#pragma once

#include <cstdint>

namespace drumlin {

/// In sRGB. An array of these is packed, three bytes to a pixel.
struct Color {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;

    friend bool operator==(const Color&, const Color&) = default;
};
static_assert(sizeof(Color) == 3);

}  // namespace drumlin
