#pragma once

#include <drumlin/world.hpp>

#include "field/program.hpp"

namespace drumlin::world {

/// Samples as `field::evaluate` does. Where neighbours share work, as on eroded or blended ground, points that come
/// in no order are taken in one that keeps them together.
[[nodiscard]] bool sample_neighbourly(const field::Program& program, const Points& points, std::span<float> out,
                                      Threads threads);

}  // namespace drumlin::world
