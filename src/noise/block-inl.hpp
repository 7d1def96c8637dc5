// A block of points, to which the scattered and clustered paths add one octave at a time.

#if defined(DRUMLIN_NOISE_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_BLOCK_INL
#undef DRUMLIN_NOISE_BLOCK_INL
#else
#define DRUMLIN_NOISE_BLOCK_INL
#endif

#include <bit>
#include <cstring>

#include "noise/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

// On NEON, `{}` leaves a vector uninitialised.
template <class Formula>
HWY_INLINE SumOf<Formula> empty_sum() {
    if constexpr (std::is_same_v<SumOf<Formula>, LatticeSum>) {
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
            } else if constexpr (Count <= 4 && kLanes == 16) {
#if HWY_TARGET == HWY_AVX3
                halved[i] = fold(Floats{_mm512_shuffle_f32x4(a.raw, b.raw, 0b10'00'10'00)},
                                 Floats{_mm512_shuffle_f32x4(a.raw, b.raw, 0b11'01'11'01)});
#endif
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
template <bool Sloped>
HWY_INLINE void add_to(LatticeSum& sum, bool folded, const Passage<Sloped>& octave) {
    const LatticeSum next = add_octave(folded, sum, octave);
    if (!folded) store(next.starts, reinterpret_cast<float*>(&sum.starts));
    store(next.rest, reinterpret_cast<float*>(&sum.rest));
}

/// At least the size of the largest of `count` numbers; infinite or NaN if one of them is.
/// Each vector goes to `use(i, values)` on the way.
template <class Use>
HWY_INLINE double reach_of(Operand in, std::size_t count, const Use& use) {
    // Without their signs, the high words are in the same order as the numbers.
    Words highest = hn::Zero(kWord);
    std::size_t i = 0;
    const auto read = [&]() DRUMLIN_LAMBDA {
        const Doubles lower = load(in.at<double>(i));
        const Doubles upper = load(in.at<double>(i) + kUpperHalf);
        use(i, lower);
        use(i + kUpperHalf, upper);
        return weave_high_words(lower, upper);
    };
    for (; i + kLanes <= count; i += kLanes) {
        const Words high = read();
        highest = hn::Max(highest, high + high);
    }
    if (i < count) read();
    std::uint64_t bits = std::uint64_t{hn::GetLane(hn::MaxOfLanes(kWord, highest))} << 31U;
    for (; i < count; ++i) bits = std::max(bits, std::bit_cast<std::uint64_t>(*in.at<double>(i)) << 1U >> 1U);
    return std::bit_cast<double>(bits | 0xFFFF'FFFF);
}

HWY_INLINE double reach_of(Operand in, std::size_t count) {
    return reach_of(in, count, [](std::size_t /*i*/, Doubles /*values*/) DRUMLIN_LAMBDA {});
}

/// Takes each of `count` items through three steps. A formula is one long chain of dependent operations, so the steps
/// of three items share a turn of the loop. The first two steps also meet up to two items past the end.
template <class Found, class Prepared, class Find, class Prepare, class Complete>
HWY_INLINE void pipeline(std::size_t count, const Find& find, const Prepare& prepare, const Complete& complete) {
    Found due;
    Found found;
    Prepared prepared;
    find(0, due);
    find(1, found);
    prepare(0, due, prepared);
    for (std::size_t i = 0; i < count; ++i) {
        Found newest;
        Prepared next;
        find(i + 2, newest);
        prepare(i + 1, found, next);
        complete(i, due, prepared);
        due = found;
        found = newest;
        prepared = next;
    }
}

/// Some consecutive points, and their sums so far.
template <class Formula>
struct Block {
    static constexpr std::size_t kN = Formula::kDimensions;

    SumOf<Formula> sums[kBlockVectors];  ///< With their lanes woven.
    /// The points in cells of the first octave, if the octaves are `doubling`. The rest is room for a `pipeline`.
    alignas(64) double in_cells[kN][(kBlockVectors + 2) * kLanes];
    std::array<Operand, kN> in;
    std::array<double, kN> reach;
    std::size_t size = 0;

    /// Whether the points seem close enough to their neighbours to share the lattice points of some octave.
    [[nodiscard]] HWY_INLINE bool is_close(const Octaves& octaves) const {
        constexpr std::size_t kFewestVectors = 8;
        const auto is_short = [&](std::size_t v) DRUMLIN_LAMBDA {
            double length = 0;
            for (const Operand& axis : in)
                length += std::abs(axis.at<double>(v * kLanes)[kLanes - 1] - *axis.at<double>(v * kLanes));
            return length * octaves.coarsest() < 1;
        };
        return size >= kFewestVectors * kLanes && (is_short(0) || is_short(1));
    }

    /// Fills in `reach` and `in_cells`.
    HWY_INLINE void read(const Octaves& octaves) {
        const Doubles frequency = splat(octaves.frequency[0]);
        for (std::size_t a = 0; a < kN; ++a) {
            const auto scale = [&, to = in_cells[a]](std::size_t i, Doubles values)
                                   DRUMLIN_LAMBDA { store(values * frequency, to + i); };
            reach[a] = octaves.doubling ? reach_of(in[a], size, scale) : reach_of(in[a], size);
        }
    }

    HWY_INLINE void clear_sums() {
        for (std::size_t v = 0, count = vectors(); v < count; ++v) sums[v] = empty_sum<Formula>();
    }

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
