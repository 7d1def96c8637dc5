// Tells which sites may act within a box of samples, one site to a lane.
//
// A squared distance is a sum over the axes. So each axis is measured on its own, and boxes that lie in a row share
// their measures along the other axes.

#if defined(DRUMLIN_NOISE_SITES_SIEVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_SITES_SIEVE_INL
#undef DRUMLIN_NOISE_SITES_SIEVE_INL
#else
#define DRUMLIN_NOISE_SITES_SIEVE_INL
#endif

#include <limits>

#include "noise/sites-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

/// One bit for each site.
using Marks = std::uint64_t;
inline constexpr std::size_t kMarkBits = 64;

/// Room for the largest window. A formula's widest patch and its reach on both sides span at most
/// 10 lattice points along an axis in 2D, and 7 in 3D.
template <std::size_t N>
inline constexpr std::size_t kMostSites = round_up(N == 2 ? 10 * 10 : 7 * 7 * 7, kMaxLanes);

template <class Formula>
class Sieve {
  public:
    static constexpr std::size_t kN = Formula::kDimensions;

    /// Squared distances from each site to a span of one axis. Which they are depends on the formula's deciders.
    class Gaps {
      public:
        HWY_INLINE void measure(const float* positions, std::size_t count, float low, float high) {
            for (std::size_t i = 0; i < count; i += kLanes) {
                const Floats before = splat(low) - load(positions + i);
                const Floats beyond = load(positions + i) - splat(high);
                if constexpr (Formula::kDeciders == Deciders::nearest) {
                    put(kToLow, i, before);
                    put(kToHigh, i, beyond);
                } else {
                    put(kLeast, i, greater_by_bits(hn::Max(before, beyond), hn::Zero(kFloat)));
                    if (Formula::kDeciders == Deciders::nearest_two) put(kGreatest, i, hn::Min(before, beyond));
                }
            }
        }

        [[nodiscard]] HWY_INLINE Floats from(std::size_t which, std::size_t i) const { return load(of_[which] + i); }
        [[nodiscard]] HWY_INLINE Floats only(std::size_t which, std::size_t i) const { return splat(of_[which][i]); }

      private:
        HWY_INLINE void put(std::size_t which, std::size_t i, Floats gap) { store(gap * gap, of_[which] + i); }

        alignas(64) float of_[2][kMostSites<kN>];
    };
    using Box = std::array<const Gaps*, kN>;

    /// Writes the marks of `count` sites, a multiple of `kLanes`, and gives their end.
    static HWY_INLINE Marks* sift(const Box& box, std::size_t count, Marks* out) {
        if constexpr (Formula::kDeciders == Deciders::nearest) {
            return sift_by_border(box, count, out);
        } else {
            const Floats reach = reach_in(box, count);
            return mark(count, out, [&](std::size_t i) DRUMLIN_LAMBDA { return total(box, kLeast, i) <= reach; });
        }
    }

  private:
    static constexpr std::size_t kLeast = 0;
    static constexpr std::size_t kGreatest = 1;
    static constexpr std::size_t kToLow = 0;
    static constexpr std::size_t kToHigh = 1;
    static constexpr float kFar = std::numeric_limits<float>::max();

    template <class Part>
    static HWY_INLINE Floats over_axes(const Part& part) {
        return kN == 2 ? part(0) + part(1) : part(0) + part(1) + part(kN - 1);
    }

    static HWY_INLINE Floats total(const Box& box, std::size_t which, std::size_t i) {
        return over_axes([&](std::size_t a) DRUMLIN_LAMBDA { return box[a]->from(which, i); });
    }

    template <class Wanted>
    static HWY_INLINE Marks* mark(std::size_t count, Marks* out, const Wanted& wanted) {
        std::size_t i = 0;
        do {
            Marks marks = 0;
            const std::size_t end = std::min(count, i + kMarkBits);
            do {
                marks |= Marks{bits_of(wanted(i))} << (i % kMarkBits);
            } while ((i += kLanes) < end);
            *out++ = marks;
        } while (HWY_UNLIKELY(i < count));
        return out;
    }

    /// The squared distance from the box past which a site is of no use.
    static HWY_INLINE Floats reach_in(const Box& box, std::size_t count) {
        if constexpr (Formula::kDeciders == Deciders::within_reach) {
            return splat(Formula::kReachSquared);
        } else {
            // Two sites are at least this near to the whole box.
            Floats least = splat(kFar);
            Floats second = splat(kFar);
            for (std::size_t i = 0; i < count; i += kLanes) {
                second = hn::Min(second, hn::Max(least, total(box, kGreatest, i)));
                least = hn::Min(least, total(box, kGreatest, i));
            }
            return hn::MinOfLanes(kFloat, hn::IfThenElse(least == hn::MinOfLanes(kFloat, least), second, least));
        }
    }

    /// A site is never the nearest if the whole box is on another's side of their border. Any other would do, and the
    /// one in the middle of the box rules out the most.
    static HWY_INLINE Marks* sift_by_border(const Box& box, std::size_t count, Marks* out) {
        constexpr std::uint32_t kNumberBits = 511;
        static_assert(kMostSites<kN> <= kNumberBits);
        Words number = to_words(numbers_from(0));
        Words best = splat(~std::uint32_t{0});
        for (std::size_t i = 0; i < count; i += kLanes, number = number + splat(std::uint32_t{kLanes})) {
            const Words distance = hn::BitCast(kWord, total(box, kToLow, i) + total(box, kToHigh, i));
            best = hn::Min(best, hn::AndNot(splat(kNumberBits), distance) | number);
        }
        const std::size_t rival = hn::GetLane(hn::MinOfLanes(kWord, best)) & kNumberBits;
        return mark(count, out, [&](std::size_t i) DRUMLIN_LAMBDA {
            // The difference of two squared distances is linear, so it is least at a corner.
            const Floats least_lead = over_axes([&](std::size_t a) DRUMLIN_LAMBDA {
                return hn::Min(box[a]->from(kToLow, i) - box[a]->only(kToLow, rival),
                               box[a]->from(kToHigh, i) - box[a]->only(kToHigh, rival));
            });
            return least_lead <= splat(1e-3F * Formula::kUnit * Formula::kUnit);  // Room for rounding.
        });
    }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
