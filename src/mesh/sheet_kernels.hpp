#pragma once

#include <cstddef>
#include <cstdint>
#include <drumlin/simd.hpp>

namespace drumlin::mesh {

/// Squares of `side` by `side` samples. Every array has room for `kMaxLanes` more items than it needs.
struct Planes {
    std::size_t side;
    const float* height;
    const float* water_level;
    const float* per_x;  ///< For each column: 1 over the distance between the columns on either side.
    const float* per_z;
    float sink;  ///< How far under the ground the water of a dry place may lie.

    std::uint32_t* normal;  ///< x in the low half and z in the high, in 32767ths.
    float* water;
};

/// Writes `normal` and `water` for all but the outermost samples.
void derive(Simd simd, const Planes& planes);

}  // namespace drumlin::mesh
