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

    /// A quicker test that all of them are finite and no larger than `limit`. False proves nothing.
    bool (*surely_within)(const void* values, std::size_t count, double limit);
};

[[nodiscard]] Kernels kernels_for(Simd simd, Type type);

}  // namespace drumlin::field
