#pragma once

// The loops that an export runs over every sample, in SIMD.

#include <cstdint>
#include <drumlin/grid.hpp>
#include <drumlin/simd.hpp>
#include <span>

namespace drumlin::exporting {

/// The least and greatest of `values`, which are finite and at least one.
[[nodiscard]] Range range_of(Simd simd, std::span<const float> values);

/// Maps `range` onto 0..65535, to the nearest step, and writes two big-endian bytes for each value.
void quantise(Simd simd, std::span<const float> values, Range range, std::span<std::uint8_t> out);

}  // namespace drumlin::exporting
