#include "base/srgb.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace drumlin {
namespace {

/// The light of each channel, less `offset`.
std::array<double, 256> lights_at(double offset) {
    std::array<double, 256> lights{};
    for (std::size_t i = 0; i < lights.size(); ++i) {
        const double share = (static_cast<double>(i) - offset) / 255;
        const double square = (share + 0.055) / 1.055 * ((share + 0.055) / 1.055);
        // The power of 2.4 is the square times its fifth root, by Newton's method: libm's bits vary.
        double root = 1;
        for (int step = 0; step < 16; ++step) root = (4 * root + square / (root * root * root * root)) / 5;
        lights[i] = share <= 0.04045 ? share / 12.92 : square * root;
    }
    return lights;
}

}  // namespace

float to_linear(std::uint8_t channel) {
    static const auto lights = lights_at(0);
    return static_cast<float>(lights[channel]);
}

std::uint8_t to_srgb(double light) {
    static const auto thresholds = lights_at(0.5);
    if (!(light > 0)) return 0;
    return static_cast<std::uint8_t>(std::ranges::upper_bound(thresholds, light) - thresholds.begin() - 1);
}

std::string hex_of(Color color) { return fmt::format("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue); }

}  // namespace drumlin
