#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <drumlin/simd.hpp>

namespace drumlin::exporting::scene {

/// A row of texels. Every array has room for a vector past the last. Words hold red in their low byte.
struct TexelRow {
    std::size_t count;
    std::size_t stride;  ///< Between rows of heights, which are read one further each way.
    float step;
    float sea;
    const float* height;
    const float* water;
    std::array<const float*, 3> normal;  ///< The mesh's, of any length.
    std::array<const float*, 4> canopy;  ///< Its colour times its cover, and its cover.
    std::uint32_t* color;                ///< The bare ground's on entry, and the texture's on return.
    std::uint32_t* tilt;                 ///< The normal map's.
};

void paint_row(Simd simd, const TexelRow& row);

}  // namespace drumlin::exporting::scene
