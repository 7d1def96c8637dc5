#pragma once

#include <cstdint>
#include <drumlin/simd.hpp>
#include <memory>

#include "field/sampler.hpp"

namespace drumlin::field {

/// Starts as near 0 as `limits` allow, and at each of its steps falls by 1, stays or rises by 1, within them.
struct Walk {
    /// About what a sampler holds for each step.
    static constexpr std::size_t kStepBytes = 20;

    std::size_t steps;
    Range limits;  ///< Whole, and exact as floats.
    std::uint64_t stream;
};

/// Takes a step's number, a whole double, and gives where the walk then is. It stays there beyond either end.
[[nodiscard]] std::unique_ptr<Sampler> make_walk(const Walk& walk, Simd simd);

}  // namespace drumlin::field
