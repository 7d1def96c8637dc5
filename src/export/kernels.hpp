#pragma once

// The loops that an export runs over every sample, in SIMD.

#include <bit>
#include <cstdint>
#include <drumlin/color.hpp>
#include <drumlin/grid.hpp>
#include <drumlin/simd.hpp>
#include <span>

namespace drumlin::exporting {

/// The least and greatest of `values`, which are finite and at least one.
[[nodiscard]] Range range_of(Simd simd, std::span<const float> values);

/// Maps `range` onto 0..65535, to the nearest step, and writes two bytes for each value.
void quantise(Simd simd, std::span<const float> values, Range range, std::endian order, std::span<std::uint8_t> out);

/// Three bytes (east, north, up) for each of the heights that are not on their border, in rows of `width`.
void paint_normals(Simd simd, std::span<const float> heights, std::size_t width, double step,
                   std::span<std::uint8_t> rgb);

/// Turns planes of `count` weights that sum to 1 into planes of bytes that sum to exactly 255.
void weights_to_bytes(Simd simd, std::span<const float> weights, std::size_t count, std::span<std::uint8_t> out);

/// Writes over the first plane of weights Terrain3D's control bits: the two heaviest planes, and their blend.
void weights_to_control(Simd simd, std::span<float> weights, std::size_t count);

/// Turns four planes of bytes into pixels of four channels.
void interleave_four(Simd simd, std::span<const std::uint8_t> planes, std::span<std::uint8_t> pixels);

void add_alpha(Simd simd, std::span<const Color> colors, std::uint8_t alpha, std::span<std::uint8_t> rgba);

/// What OpenEXR deflates: the even bytes and then the odd ones, each as its difference from the last, plus 128.
void exr_differences(Simd simd, std::span<const std::uint8_t> bytes, std::span<std::uint8_t> out);

}  // namespace drumlin::exporting
