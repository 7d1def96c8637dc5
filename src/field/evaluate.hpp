#pragma once

// Runs a program over a request of any size, in tiles and on many threads.
// Positions must be in the world. The result is false if any value is NaN or infinite.

#include <array>
#include <drumlin/grid.hpp>

#include "field/program.hpp"

namespace drumlin::field {

// Each of the program's outputs has an array in `out`. `threads` is the most to use, or 0 for every core.

[[nodiscard]] bool evaluate(const Program& program, const Grid& grid, std::span<float* const> out, unsigned threads);

/// Coordinates are in storage order; one that the program ignores may be null. Here a position may be
/// outside the world, which makes the result false: checking is cheapest while it is in the cache.
[[nodiscard]] bool evaluate(const Program& program, const std::array<const double*, kAxisCount>& coordinates,
                            std::size_t count, std::span<float* const> out, unsigned threads);

/// The first output at one position, which may be NaN or infinite.
[[nodiscard]] float evaluate(const Program& program, double x, double z, double y);

}  // namespace drumlin::field
