#pragma once

// Kernels on words that hold a bit for each of 32 layers, one word to a column. They work on whole vectors.

#include <cstdint>
#include <drumlin/blocks.hpp>
#include <drumlin/simd.hpp>

#include "field/node.hpp"

namespace drumlin::field {

/// How the first of two values is compared with the second. Caves and veins are written as |a| < b.
enum class Comparison : std::uint8_t { less, less_equal, greater, greater_equal, size_less };

/// As the first value rises, the comparison comes to hold.
[[nodiscard]] constexpr bool holds_above(Comparison c) {
    return c == Comparison::greater || c == Comparison::greater_equal;
}
/// Its answer changes just past the second value, and not at it.
[[nodiscard]] constexpr bool turns_past(Comparison c) {
    return c == Comparison::less_equal || c == Comparison::greater;
}

/// Stands for `(words[i] & keep) ^ toggle`, so that negating it, or fixing whole layers, touches no word.
struct Bits {
    const std::uint32_t* words = nullptr;  ///< May be null if nothing is kept.
    std::uint32_t keep = 0;
    std::uint32_t toggle = 0;

    [[nodiscard]] Bits operator~() const { return {words, keep, ~toggle}; }
};

/// The values that a comparison reads, layer after layer.
struct Comparands {
    std::array<const void*, 2> data;
    std::array<std::size_t, 2> layer_stride;  ///< In values.
    std::size_t columns;
    Layers bits;  ///< Where the layers go in a word.
};

struct MaskKernels {
    /// Unless `second_varies`, the second has one value to a layer.
    void (*compare)(Comparison comparison, Type type, bool second_varies, const Comparands& in, std::uint32_t* out);
    /// The layers from `first` on whose y compares so with each column's value.
    void (*compare_y)(Comparison comparison, std::int64_t first, Type type, const void* values, std::size_t columns,
                      std::uint32_t* out);
    /// Both keep something.
    void (*both)(Bits a, Bits b, std::size_t columns, std::uint32_t* out);
    /// Gives the layers in which any word has its bit, and then those in which all do.
    std::array<std::uint32_t, 2> (*write)(Bits bits, std::size_t columns, std::uint32_t* out);
};

[[nodiscard]] MaskKernels mask_kernels(Simd simd);

}  // namespace drumlin::field
