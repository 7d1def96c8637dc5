#pragma once

#include <cstddef>
#include <cstdint>
#include <drumlin/simd.hpp>

namespace drumlin::picture {

/// Every array below has room for this many more values past its end, so that kernels need no tail loop.
inline constexpr std::size_t kSlack = 64;

/// Heights here are relative: 0 has the lowest land colour, and 1 the highest.
struct Scale {
    float sea_level = 0;   ///< Far below every height if there is no sea.
    float per_depth = 1;   ///< Turns a depth into a share of the deepest.
    float per_rise_x = 1;  ///< Turns the rise from one pixel to the next into the slope that is lit.
    float per_rise_z = 1;
};

/// One row of pixels and what is known of the ground about each.
struct Row {
    std::size_t width = 0;
    const float* north = nullptr;
    const float* heights = nullptr;  ///< With one more at either end.
    const float* south = nullptr;
    /// Each of these has two rows to blend, the second having the weight `blend`.
    struct Pair {
        const float* first;
        const float* second;
    };
    Pair mean = {};    ///< The height of the neighbourhood.
    Pair shadow = {};  ///< The height below which the sun is hidden.
    Pair land = {};    ///< The share of the neighbourhood that is dry.
    float blend = 0;
};

/// Writes three bytes for each pixel.
void shade_row(Simd simd, const Scale& scale, const Row& row, std::uint8_t* rgb);

}  // namespace drumlin::picture
