#pragma once

#include <cstdint>

#include "base/hash.hpp"

namespace drumlin {

/// A sequence of random numbers that is the same everywhere. Roll it once a statement: the order in which
/// a call's arguments are evaluated differs between compilers.
class Dice {
  public:
    explicit Dice(std::uint64_t seed) : state_(scramble(seed)) {}

    std::uint64_t bits() { return scramble(state_++); }
    /// From 0 up to, but not at, `count`, which is below 2^32.
    std::int64_t below(std::int64_t count) {
        return static_cast<std::int64_t>((bits() >> 32U) * static_cast<std::uint64_t>(count) >> 32U);
    }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(bits() >> 11U) * 0x1p-53;
    }

  private:
    std::uint64_t state_;
};

}  // namespace drumlin
