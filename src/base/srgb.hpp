#pragma once

// Conversions of colours that give the same bits everywhere.

#include <cstdint>
#include <drumlin/color.hpp>
#include <string>

namespace drumlin {

/// A share of light, from a channel in sRGB.
[[nodiscard]] float to_linear(std::uint8_t channel);
/// The nearest channel in sRGB. A NaN gives 0.
[[nodiscard]] std::uint8_t to_srgb(double light);
/// Such as "#4c8a3c".
[[nodiscard]] std::string hex_of(Color color);

}  // namespace drumlin
