#pragma once

#include <cstddef>
#include <cstdint>
#include <drumlin/color.hpp>
#include <drumlin/simd.hpp>

namespace drumlin::picture {

/// Heights here are relative: 0 has the lowest land colour, and 1 the highest.
struct Scale {
    float sea_level = 0;    ///< Far below every height if there is no sea.
    float per_depth = 1;    ///< Turns a depth into a share of the deepest.
    float murky_depth = 1;  ///< At which a lake is halfway to its darkest.
    float per_rise_x = 1;   ///< Turns the rise from one pixel to the next into the slope that is lit.
    float per_rise_z = 1;
    float relief_on_crowns = 1;  ///< How far crowns are lit as the ground under them is, from 0 to 1.
};

/// One row of pixels and what is known of the ground about each. Every array has `kSlack`.
struct Row {
    std::size_t width = 0;
    const float* north = nullptr;
    const float* heights = nullptr;  ///< With one more at either end.
    const float* south = nullptr;
    const float* water = nullptr;
    const Color* colors = nullptr;   ///< Null for tints by height.
    const float* overlay = nullptr;  ///< A row of an `Overlay`, or null.
    std::size_t overlay_stride = 0;
    /// Each of these has two rows to blend, the second having the weight `blend`.
    struct Pair {
        const float* first;
        const float* second;
    };
    Pair mean = {};       ///< The height of the neighbourhood.
    Pair mean_east = {};  ///< How much that rises from one cell to the next.
    Pair mean_south = {};
    Pair shadow = {};  ///< The height below which the sun is hidden.
    Pair land = {};    ///< The share of the neighbourhood that is dry.
    float blend = 0;
};

/// Writes three bytes for each pixel.
void shade_row(Simd simd, const Scale& scale, const Row& row, std::uint8_t* rgb);

}  // namespace drumlin::picture
