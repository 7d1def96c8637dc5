#pragma once

#include <drumlin/simd.hpp>

#include "base/operand.hpp"

namespace drumlin::noise {

/// Hashes three operands of doubles to a float in [0, 1), or to NaN unless all are finite.
/// Its constants are the stream, a `std::uint64_t`. It reads all 64 bits of each, so it never repeats.
[[nodiscard]] Kernel random_kernel(Simd simd);

}  // namespace drumlin::noise
