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

// On NEON, `{}` leaves a vector uninitialised.
template <class Formula>
HWY_INLINE SumOf<Formula> empty_sum() {
    if constexpr (std::is_same_v<SumOf<Formula>, Layer>) {
        return {hn::Zero(kFloat), hn::Zero(kFloat)};
    } else {
        return hn::Zero(kFloat);
    }
}

/// A formula with a `ShortCut`: a cheaper one whose tally is right for most lanes.
template <class Formula>
concept HasShortCut = Formula::kShortCut;

/// Whether the steps of a formula for three vectors fit in registers together.
template <class Formula>
inline constexpr bool kPipelined = kManyRegisters && sizeof(typename Formula::Prepared) <= 16 * sizeof(Floats) &&
                                   !HasShortCut<Formula>;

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

/// Lane i is all the lanes of `vectors[i]`, combined in some order by `fold`.
template <std::size_t Count, class Fold>
HWY_INLINE Floats fold_each(const Floats (&vectors)[Count], [[maybe_unused]] const Fold& fold) {
    if constexpr (Count == 1) {
        return vectors[0];
    } else {
        Floats halved[Count / 2];
#if HWY_TARGET != HWY_SCALAR
        unroll<Count / 2>([&](auto i) DRUMLIN_LAMBDA {
            const Floats a = vectors[2 * i];
            const Floats b = vectors[2 * i + 1];
            if constexpr (Count == 2 && kLanes == 8) {
                halved[i] = fold(hn::ConcatLowerLower(kFloat, b, a), hn::ConcatUpperUpper(kFloat, b, a));
            } else {
                const Doubles lower = hn::BitCast(kDouble, a);
                const Doubles upper = hn::BitCast(kDouble, b);
                halved[i] = fold(hn::BitCast(kFloat, weave_low_words(lower, upper)),
                                 hn::BitCast(kFloat, weave_high_words(lower, upper)));
            }
        });
#endif
        return fold_each(halved, fold);
    }
}

HWY_INLINE void add_to(Floats& sum, bool folded, Floats octave) { sum = add_octave(folded, sum, octave); }

/// Stores only what changes. Assigning would have GCC keep a copy on the stack as well.
HWY_INLINE void add_to(Layer& sum, bool folded, const Layer& octave) {
    const Layer next = add_octave(folded, sum, octave);
    if (!folded) store(next.base, reinterpret_cast<float*>(&sum.base));
    store(next.rest, reinterpret_cast<float*>(&sum.rest));
}

/// At least the size of the largest of `count` numbers; infinite or NaN if one of them is.
HWY_INLINE double reach_of(Operand in, std::size_t count) {
    // Without their signs, the high words are in the same order as the numbers.
    Words highest = hn::Zero(kWord);
    std::size_t i = 0;
    for (; i + kLanes <= count; i += kLanes) {
        const Words high = weave_high_words(load(in.at<double>(i)), load(in.at<double>(i) + kUpperHalf));
        highest = hn::Max(highest, high + high);
    }
    std::uint64_t bits = std::uint64_t{hn::GetLane(hn::MaxOfLanes(kWord, highest))} << 31U;
    for (; i < count; ++i) bits = std::max(bits, std::bit_cast<std::uint64_t>(*in.at<double>(i)) << 1U >> 1U);
    return std::bit_cast<double>(bits | 0xFFFF'FFFF);
}

/// Some consecutive points, and their sums so far.
template <class Formula>
struct Block {
    SumOf<Formula> sums[kBlockVectors];  ///< With their lanes `woven`.
    std::array<Operand, Formula::kDimensions> in;
    std::array<double, Formula::kDimensions> reach;
    std::size_t size = 0;

    [[nodiscard]] std::size_t vectors() const { return divide_up(size, kLanes); }
    /// Whether `kToFixed` can take an axis as it stands, with no whole cells set apart.
    [[nodiscard]] bool is_near(std::size_t axis, double frequency) const {
        return reach[axis] * frequency < kFixedReach;
    }
};

/// Adds the octaves from `first` on to a block's sums, which are not read if that is 0, and writes the results.
/// pipeline.cpp has it for each formula that is `kPipelined`.
template <class Formula>
void finish_by_pipeline(const Octaves& octaves, std::size_t first, const Block<Formula>& block, float* out);

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
