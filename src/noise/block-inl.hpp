// A block of points, to which the scattered and clustered paths add one octave at a time.

#if defined(DRUMLIN_NOISE_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_BLOCK_INL
#undef DRUMLIN_NOISE_BLOCK_INL
#else
#define DRUMLIN_NOISE_BLOCK_INL
#endif

#include <bit>
#include <cstring>

#include "noise/cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

/// One octave's value, or a sum of them: a `Layer` or plain `Floats`.
template <class Formula>
using SumOf = decltype(Formula::complete(nullptr, {}, Floats{}));

/// A vector's number within its block fits a byte.
inline constexpr std::size_t kBlockVectors = 64;

/// For each byte, the numbers of its set bits in rising order.
inline constexpr auto kSetBits = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        for (unsigned bits = byte, count = 0; bits != 0; bits &= bits - 1)
            table[byte][count++] = static_cast<std::uint8_t>(std::countr_zero(bits));
    }
    return table;
}();

/// Lists `first + lane` for each lane whose bit is set, and gives their number. `out` needs room for `kMaxLanes`.
HWY_INLINE std::size_t list_lanes(unsigned bits, std::size_t first, std::uint8_t* out) {
    std::size_t count = 0;
    for (std::size_t lane = 0; lane < kLanes; lane += 8) {
        const auto byte = static_cast<std::uint8_t>(bits >> lane);
        const std::uint64_t numbers =
            std::bit_cast<std::uint64_t>(kSetBits[byte]) + (first + lane) * 0x0101010101010101;
        std::memcpy(out + count, &numbers, sizeof(numbers));
        count += std::popcount(byte);
    }
    return count;
}

HWY_INLINE void add_to(Floats& sum, bool folded, Floats octave) { sum = add_octave(folded, sum, octave); }

/// Stores only what changes.
HWY_INLINE void add_to(Layer& sum, bool folded, const Layer& octave) {
    const Layer next = add_octave(folded, sum, octave);
    if (!folded) sum.base = next.base;
    sum.rest = next.rest;
}

/// Some consecutive points, and their sums so far.
template <class Formula>
struct Block {
    SumOf<Formula> sums[kBlockVectors];
    std::array<Operand, Formula::kDimensions> in;
    std::size_t size = 0;

    [[nodiscard]] std::size_t vectors() const { return divide_up(size, kLanes); }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
