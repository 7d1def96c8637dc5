// The path for points that may lie anywhere. Each lane hashes its own lattice points.

#if defined(DRUMLIN_NOISE_SCATTERED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_SCATTERED_INL
#undef DRUMLIN_NOISE_SCATTERED_INL
#else
#define DRUMLIN_NOISE_SCATTERED_INL
#endif

#include "noise/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

/// In vectors. A lane's number within a batch fits a byte.
inline constexpr std::size_t kScatteredBatch = std::min<std::size_t>(32, 256 / kLanes);
using BatchPlaces = Places<kScatteredBatch * kLanes>;

/// The caller's points come from main memory, in bursts too short to set off its own prefetcher, and the results
/// go there. So each octave of a batch fetches an even share of both for the next.
template <std::size_t N>
class Prefetches {
  public:
    HWY_INLINE Prefetches(const std::array<Operand, N>& in, const float* out, std::size_t octave, std::size_t octaves)
        : step_(kLanes * sizeof(double) / octaves) {
        constexpr std::size_t kBytes = kScatteredBatch * kLanes * sizeof(double);
        const std::size_t ahead = kBytes + kBytes * octave / octaves;
        for (std::size_t a = 0; a < N; ++a) starts_[a] = reinterpret_cast<std::uintptr_t>(in[a].data) + ahead;
        starts_[N] = reinterpret_cast<std::uintptr_t>(out) + ahead / 2;
    }

    HWY_INLINE void for_vector(std::size_t v) const {
        unroll<N + 1>([&](auto i) DRUMLIN_LAMBDA { prefetch(starts_[i] + v * step_); });
    }

  private:
    std::array<std::uintptr_t, N + 1> starts_;
    std::size_t step_;
};

template <class Formula, class Use>
HWY_INLINE void for_each_value_in(const BatchPlaces* places, std::size_t count, Floats gain, const Use& use) {
    for_each_value<Formula>(
        count, gain, [&](std::size_t i, std::size_t axis) DRUMLIN_LAMBDA { return places[axis].from(i * kLanes); },
        use);
}

/// Takes the short cut everywhere. The lanes that it leaves are then packed together for the whole formula.
template <class Formula, class Use>
HWY_INLINE void for_each_value_by_short_cut(const BatchPlaces* places, std::size_t count, Floats gain, const Use& use) {
    constexpr std::size_t kN = Formula::kDimensions;
    typename Formula::Tally tallies[kScatteredBatch];
    for_each_value_in<typename Formula::ShortCut>(places, count, gain,
                                                  [&](std::size_t i, const auto& tally) DRUMLIN_LAMBDA {
                                                      tallies[i].nearest = tally.nearest;
                                                      tallies[i].other = tally.other;
                                                  });
    alignas(64) float values[kScatteredBatch * kLanes];
    std::uint8_t left[kScatteredBatch * kLanes + kMaxLanes];
    std::size_t left_count = 0;
    for (std::size_t i = 0; i < count; ++i) {
        Place place[kN];
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA { place[a] = places[a].from(i * kLanes); });
        store(Formula::end(tallies[i], gain), values + i * kLanes);
        left_count += list_lanes(bits_of(Formula::ShortCut::unsure(place, tallies[i])), i * kLanes, left + left_count);
    }

    BatchPlaces packed[kN];
    std::fill_n(left + left_count, kMaxLanes, 0);
    for (std::size_t i = 0; i < round_up(left_count, kLanes); ++i) {
        const std::size_t lane = left[i];
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA {
            packed[a].cell[i] = places[a].cell[lane];
            packed[a].fraction[i] = places[a].fraction[lane];
        });
    }
    alignas(64) float found[kScatteredBatch * kLanes];
    for_each_value_in<Formula>(packed, divide_up(left_count, kLanes), gain,
                               [&](std::size_t i, Floats value) DRUMLIN_LAMBDA { store(value, found + i * kLanes); });
    for (std::size_t i = 0; i < left_count; ++i) values[left[i]] = found[i];
    for (std::size_t i = 0; i < count; ++i) use(i, load(values + i * kLanes));
}

template <class Formula>
HWY_INLINE void locate_batch(const Octaves& octaves, std::size_t k, const Block<Formula>& block, std::size_t axis,
                             std::span<const std::uint8_t> numbers, BatchPlaces& out) {
    const Locator locator(octaves, k, axis);
    const auto fill = [&](bool near, bool doubling) DRUMLIN_LAMBDA {
        const Operand in = doubling ? Operand{block.in_cells[axis]} : block.in[axis];
        std::size_t i = 0;
#pragma GCC unroll 2
        for (const std::size_t v : numbers) {
            const Doubles lower = load(in.at<double>(v * kLanes));
            const Doubles upper = load(in.at<double>(v * kLanes) + kUpperHalf);
            out.put(i, near ? locator.near(doubling, lower, upper) : locator.anywhere(lower, upper));
            i += kLanes;
        }
    };
    if (HWY_UNLIKELY(!block.is_near(axis, octaves.frequency[k]))) return fill(false, false);
    octaves.doubling ? fill(true, true) : fill(true, false);
}

/// Adds octave `k` to some vectors of a block, whose results will go to `out`.
template <class Formula>
HWY_NOINLINE void add_scattered(const Octaves& octaves, std::size_t k, Block<Formula>& block,
                                std::span<const std::uint8_t> vectors, const float* out) {
    constexpr std::size_t kN = Formula::kDimensions;
    const Prefetches<kN> prefetches(block.in, out, k, octaves.count);
    const bool folded = octaves.fractal != Fractal::fbm;
    BatchPlaces places[kN];
    for (std::size_t first = 0; first < vectors.size(); first += kScatteredBatch) {
        const std::size_t count = std::min(kScatteredBatch, vectors.size() - first);
        const std::uint8_t* numbers = vectors.data() + first;
        for (std::size_t axis = 0; axis < kN; ++axis)
            locate_batch(octaves, k, block, axis, {numbers, count}, places[axis]);
        const auto use = [&](auto is_folded) DRUMLIN_LAMBDA {
            return [&, is_folded](std::size_t i, const ValueOf<Formula>& value) DRUMLIN_LAMBDA {
                prefetches.for_vector(i);
                add_to(block.sums[numbers[i]], is_folded, value);
            };
        };
        const Floats gain = splat(octaves.weight[k]);
        if constexpr (HasShortCut<Formula>) {
            for_each_value_by_short_cut<Formula>(places, count, gain, use(folded));
        } else if constexpr (std::is_same_v<SumOf<Formula>, LatticeSum>) {
            // These formulas are short enough to feel a test in their loop.
            with_flag(folded,
                      [&](auto flag) DRUMLIN_LAMBDA { for_each_value_in<Formula>(places, count, gain, use(flag)); });
        } else {
            for_each_value_in<Formula>(places, count, gain, use(folded));
        }
    }
}

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
