#pragma once

#include "field/curve.hpp"

namespace drumlin::field {

enum class PathMeasure : std::uint8_t {
    distance,  ///< To the nearest point of the path.
    along,     ///< From the path's start to that point, following the path; the earliest if several are as near.
};

/// Measures against the line through `points`, each an x and a z. Operands and result are doubles.
[[nodiscard]] std::unique_ptr<Sampler> make_path(const std::vector<Pair>& points, PathMeasure measure, Simd simd);

}  // namespace drumlin::field
