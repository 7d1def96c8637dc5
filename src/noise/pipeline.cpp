// The path for points that may lie anywhere, on processors with registers to spare.
//
// A vector takes all its octaves in turn, with nothing stored between them. An octave is one long chain of dependent
// operations, so three are under way at once: one is located while the last is prepared and the one before completed.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/pipeline.cpp"
#include <hwy/foreach_target.h>

#include "noise/block-inl.hpp"
#include "noise/formulas-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {
namespace {

/// Gives the places of each vector of a block at each octave from `first` on, and then repeats the last vector's.
/// They are right if it is `Far`, or if `stayed_near` and the points of a ragged last vector are near too.
template <class Formula, bool Far, bool Doubling>
class PlaceFeed {
  public:
    static constexpr std::size_t kN = Formula::kDimensions;

    HWY_INLINE PlaceFeed(const Octaves& octaves, std::size_t first, const Block<Formula>& block, const float* out)
        : octaves_(octaves),
          in_(block.in),
          out_(out),
          size_(block.size),
          last_vector_((block.vectors() - 1) * kLanes),
          first_octave_(first),
          octave_(first),
          largest_(hn::Zero(kWord)) {}

    HWY_INLINE void next(Place* place) {
        if (octave_ == first_octave_) fetch();
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA {
            const Locator locator(octaves_, octave_, a);
            place[a] = Far ? locator.anywhere(lower_[a], upper_[a]) : locator.near(Doubling, lower_[a], upper_[a]);
        });
        if (++octave_ == octaves_.count) octave_ = first_octave_;
    }

    [[nodiscard]] HWY_INLINE bool stayed_near() const {
        const auto reach = std::bit_cast<std::uint64_t>(kFixedReach / octaves_.finest());
        return hn::AllTrue(kWord, largest_ < splat(static_cast<std::uint32_t>(reach >> 32U) << 1U));
    }

  private:
    HWY_INLINE void fetch() {
        constexpr std::size_t kAhead = 8 * kLanes;
        Words highest = largest_;
        unroll<kN>([&](auto a) DRUMLIN_LAMBDA {
            const double* at = in_[a].template at<double>(std::min(index_, last_vector_));
            lower_[a] = load(at);
            upper_[a] = load(at + kUpperHalf);
            prefetch_past(at, kAhead);
            prefetch_past(at, kAhead + kUpperHalf);
            const Words high = weave_high_words(lower_[a], upper_[a]);
            highest = hn::Max(highest, high + high);
            if constexpr (Doubling) {
                lower_[a] = lower_[a] * splat(octaves_.frequency[0]);
                upper_[a] = upper_[a] * splat(octaves_.frequency[0]);
            }
        });
        if (index_ + kLanes <= size_) largest_ = highest;
        prefetch_past(out_, index_ + kAhead);
        index_ += kLanes;
    }

    const Octaves& octaves_;
    std::array<Operand, kN> in_;
    const float* out_;
    std::size_t index_ = 0;
    std::size_t size_;
    std::size_t last_vector_;
    std::size_t first_octave_;
    std::size_t octave_;
    Doubles lower_[kN];
    Doubles upper_[kN];
    Words largest_;  ///< Of the coordinates' high words, with their signs shifted out.
};

template <class Formula, bool Far, bool Doubling, bool Folded>
HWY_NOINLINE bool run_pipeline(const Octaves& octaves, std::size_t first, const Block<Formula>& block, float* out) {
    constexpr std::size_t kN = Formula::kDimensions;
    PlaceFeed<Formula, Far, Doubling> feed(octaves, first, block, out);
    Place due[kN];
    Place located[kN];
    typename Formula::Prepared prepared;
    feed.next(due);
    feed.next(located);
    Formula::prepare(due, prepared);
    const std::size_t count = octaves.count;
    const Fractal fractal = Folded ? octaves.fractal : Fractal::fbm;
    for (std::size_t v = 0, vectors = block.vectors(); v < vectors; ++v) {
        SumOf<Formula> sum = first == 0 ? empty_sum<Formula>() : block.sums[v];
        for (std::size_t k = first; k < count; ++k) {
            Place newest[kN];
            typename Formula::Prepared next;
            feed.next(newest);
            Formula::prepare(located, next);
            sum = add_octave(Folded, sum, Formula::complete(due, prepared, splat(octaves.weight[k])));
            prepared = next;
            unroll<kN>([&](auto a) DRUMLIN_LAMBDA {
                due[a] = located[a];
                located[a] = newest[a];
            });
        }
        store(unwoven(finish(fractal, sum)), out + v * kLanes);
    }
    return Far || feed.stayed_near();
}

}  // namespace

template <class Formula>
void finish_by_pipeline(const Octaves& octaves, std::size_t first, const Block<Formula>& block, float* out) {
    // Measuring the points beforehand would wait for memory, so the first stands for them all until they are read.
    const std::size_t ragged = block.size % kLanes;
    const auto is_near = [&](Operand axis) DRUMLIN_LAMBDA {
        const double reach = kFixedReach / octaves.finest();
        return std::abs(*axis.at<double>(0)) < reach / 4 &&
               (ragged == 0 || reach_of({axis.at<double>(block.size - ragged), axis.index_mask}, ragged) < reach);
    };
    bool near = true;
    for (const Operand axis : block.in) near = near && is_near(axis);
    with_flag(octaves.fractal != Fractal::fbm, [&](auto folded) DRUMLIN_LAMBDA {
        const auto run_near =
            octaves.doubling ? run_pipeline<Formula, false, true, folded> : run_pipeline<Formula, false, false, folded>;
        if (!near || !run_near(octaves, first, block, out))
            run_pipeline<Formula, true, false, folded>(octaves, first, block, out);
    });
}

#if HWY_TARGET == HWY_AVX3
template void finish_by_pipeline(const Octaves&, std::size_t, const Block<Lattice<Kind::perlin, 2>>&, float*);
template void finish_by_pipeline(const Octaves&, std::size_t, const Block<Lattice<Kind::perlin, 3>>&, float*);
template void finish_by_pipeline(const Octaves&, std::size_t, const Block<Lattice<Kind::value, 2>>&, float*);
template void finish_by_pipeline(const Octaves&, std::size_t, const Block<Lattice<Kind::value, 3>>&, float*);
template void finish_by_pipeline(const Octaves&, std::size_t, const Block<Simplex<2>>&, float*);
template void finish_by_pipeline(const Octaves&, std::size_t, const Block<Simplex<3>>&, float*);
template void finish_by_pipeline(const Octaves&, std::size_t, const Block<Cellular<Kind::second, 2>>&, float*);
template void finish_by_pipeline(const Octaves&, std::size_t, const Block<Cellular<Kind::difference, 2>>&, float*);
#endif

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
