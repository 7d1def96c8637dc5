#pragma once

#include <drumlin/simd.hpp>

#include "field/interval.hpp"

namespace drumlin::field {

/// The elementary kernels for operands of one type, on one instruction set.
struct Kernels {
    /// `select`'s first operand and a comparison's result are always floats.
    Kernel (*of)(Op op);

    /// Writes exactly `count` floats, with -0 as 0. False if any is NaN or infinite.
    bool (*emit)(const Operand& in, std::size_t count, float* out);

    /// The interval of `count` values, at least one; exact if they are finite. Needs no padding.
    Interval (*measure)(const void* values, std::size_t count);

    /// Packs conditions into words, from bit 0 on, with the last word's spare bits clear. Gives how many hold.
    std::size_t (*to_bits)(const float* conditions, std::size_t count, std::uint32_t* words);
};

[[nodiscard]] Kernels kernels_for(Simd simd, Type type);

}  // namespace drumlin::field
