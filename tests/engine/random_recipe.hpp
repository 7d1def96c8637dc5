#pragma once

#include <string>

#include "engine/support.hpp"

namespace drumlin::test {

/// A valid recipe whose field `f` is finite everywhere, though its parts may be NaN or infinite.
/// Over many seeds it uses every function and operator.
[[nodiscard]] std::string random_recipe(Random& random);

/// One call of one of Drumlin's own noises, with random settings and coordinates.
[[nodiscard]] std::string random_noise(Random& random);

/// A grid with layers. It favours far origins, awkward steps, slivers and sizes around a tile's.
[[nodiscard]] Grid random_grid(Random& random);

}  // namespace drumlin::test
