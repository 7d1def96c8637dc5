#pragma once

#include <cstddef>

namespace drumlin {

/// Kernels work on whole vectors, so their arrays must have room for a multiple of this many items.
inline constexpr std::size_t kMaxLanes = 16;

/// How many parts of this size it takes to hold `total`.
template <class Whole>
[[nodiscard]] constexpr Whole divide_up(Whole total, Whole part) {
    return (total + part - 1) / part;
}

/// Rounds towards minus infinity. `part` is positive.
template <class Whole>
[[nodiscard]] constexpr Whole divide_down(Whole total, Whole part) {
    return total / part - (total % part < 0 ? 1 : 0);
}

[[nodiscard]] constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
    return divide_up(count, multiple) * multiple;
}

/// A kernel's input: an array, or one value for every sample.
struct Operand {
    const void* data = nullptr;
    /// All ones for an array. Zero for one value, which `data` then holds `kMaxLanes` times.
    std::size_t index_mask = ~std::size_t{0};

    template <class T>
    [[nodiscard]] const T* at(std::size_t index) const {
        return static_cast<const T*>(data) + (index & index_mask);
    }
};

/// Computes `count` results from the operands. `constants` is whatever else the operation needs.
using Kernel = void (*)(const void* constants, const Operand* in, std::size_t count, void* out);

}  // namespace drumlin
