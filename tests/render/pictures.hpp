#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "engine/support.hpp"
#include "render.hpp"

namespace drumlin::test {

/// Ground of one colour.
inline std::string painted(std::string_view height, std::string_view color = "#e00000") {
    return fmt::format("[fields]\nheight = '{}'\n[[materials]]\nname = 'paint'\ncolor = '{}'\n", height, color);
}

inline bool is_red(Color color) { return color.red > color.green + 20 && color.red > color.blue + 20; }
inline bool is_green(Color color) { return color.green > color.red + 20 && color.green > color.blue + 20; }
inline bool is_blue(Color color) { return color.blue > color.red + 15; }

inline Color middle(const Image& image) { return image.pixels[image.height / 2 * image.width + image.width / 2]; }

inline int difference(Color a, Color b) {
    return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)});
}

/// The share of the pixels in a band of rows that pass the test. The band is in fractions of the height, from the top.
inline double share(const Image& image, bool (*test)(Color), Range band = {0, 1}) {
    const auto row = [&](double part) { return image.pixels.begin() + std::lround(part * image.height) * image.width; };
    return double(std::count_if(row(band.low), row(band.high), test)) / double(row(band.high) - row(band.low));
}

}  // namespace drumlin::test
