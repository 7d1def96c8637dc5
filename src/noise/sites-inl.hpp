// What simplex and cellular noise share. Each is made of sites (vertices or feature points) that act on
// the samples near them through terms that depend on one axis each. A formula F supplies:
//
//   kUnit                   the length of a cell, in the units of anchors and boxes
//   Tally, start, add, end  the running result at a sample; adding a site that is too far changes nothing
//   column_terms, row_terms the parts of a site's effect that depend on x, and on the other axes
//   kTallies, kLinear       how many tallies to keep in registers; whether terms have a linear part
//   gather                  the sites that may act within a box, in the order in which a point adds them

#if defined(DRUMLIN_NOISE_SITES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_SITES_INL
#undef DRUMLIN_NOISE_SITES_INL
#else
#define DRUMLIN_NOISE_SITES_INL
#endif

#include <bit>

#include "noise/cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

template <std::size_t N>
struct Site {
    Floats anchor[N];  ///< Exact, and relative to some cell.
    Floats detail[N];  ///< A gradient, or a displacement from the anchor.
    Floats value;
};

/// Up to two numbers that a site gives to a column or a row of samples.
struct Terms {
    Floats square;
    Floats linear;
};

/// A box of samples, relative to the cell `base`. Its corners need only be nearly right.
template <std::size_t N>
struct SiteBox {
    std::uint32_t base[N];
    float low[N];
    float high[N];

    /// The squared distance from each position to the box.
    [[nodiscard]] HWY_INLINE Floats nearest(const Floats* position) const {
        Floats sum = hn::Zero(kFloat);
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            const Floats gap = hn::Max(hn::Max(splat(low[a]) - position[a], position[a] - splat(high[a])), splat(0.0F));
            sum = sum + gap * gap;
        });
        return sum;
    }

    [[nodiscard]] HWY_INLINE Floats farthest(const Floats* position) const {
        Floats sum = hn::Zero(kFloat);
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            const Floats gap = hn::Max(splat(high[a]) - position[a], position[a] - splat(low[a]));
            sum = sum + gap * gap;
        });
        return sum;
    }

    /// The least, over the box, of the squared distance to each position less that to `rival`.
    [[nodiscard]] HWY_INLINE Floats least_lead(const Floats* position, const Floats* rival) const {
        Floats sum = hn::Zero(kFloat);
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            const Floats apart = rival[a] - position[a];
            const Floats both = rival[a] + position[a];
            sum = sum + hn::Min(apart * (splat(2 * low[a]) - both), apart * (splat(2 * high[a]) - both));
        });
        return sum;
    }
};

/// The most lattice points that `gather` may have to look at: a formula's widest patch and its reach
/// on both sides span at most 7 along an axis.
template <std::size_t N>
inline constexpr std::size_t kMaxSites = N == 2 ? 7 * 7 : 7 * 7 * 7;

/// A block of lattice points, numbered with x fastest.
template <std::size_t N>
struct Window {
    float first[N];
    float size[N];

    [[nodiscard]] HWY_INLINE std::size_t count() const {
        return static_cast<std::size_t>(size[0] * size[1] * (N == 3 ? size[N - 1] : 1));
    }

    HWY_INLINE void points(Floats number, Floats* index) const {
        unroll<N - 1>([&](auto a) DRUMLIN_LAMBDA {
            const Floats rest = hn::Floor((number + splat(0.5F)) * splat(1 / size[a]));
            index[a] = number - rest * splat(size[a]) + splat(first[a]);
            number = rest;
        });
        index[N - 1] = number + splat(first[N - 1]);
    }
};

alignas(64) inline constexpr float kLaneNumbers[kMaxLanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

HWY_INLINE Floats numbers_from(std::size_t first) { return load(kLaneNumbers) + splat(static_cast<float>(first)); }

template <std::size_t N>
struct Sites {
    static constexpr std::size_t kRoom = round_up(kMaxSites<N>, kMaxLanes);

    alignas(64) float anchor[N][kRoom];
    float detail[N][kRoom];
    float value[kRoom];
    std::size_t kept[kRoom];  ///< The numbers of those that matter, in rising order.
    std::size_t kept_count;

    HWY_INLINE void put(std::size_t first, const Site<N>& site) {
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            store(site.anchor[a], anchor[a] + first);
            store(site.detail[a], detail[a] + first);
        });
        store(site.value, value + first);
    }

    /// Keeps the wanted ones of the sites from `first`, of `count` in all.
    HWY_INLINE void keep(std::size_t first, std::size_t count, FloatMask wanted) {
        std::uint8_t bytes[8] = {};
        hn::StoreMaskBits(kFloat, wanted, bytes);
        unsigned bits = (bytes[0] | bytes[1] << 8U) & ((1U << std::min(count - first, kLanes)) - 1);
        for (; bits != 0; bits &= bits - 1) kept[kept_count++] = first + std::countr_zero(bits);
    }

    [[nodiscard]] HWY_INLINE Site<N> only(std::size_t number) const {
        Site<N> site;
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            site.anchor[a] = splat(anchor[a][number]);
            site.detail[a] = splat(detail[a][number]);
        });
        site.value = splat(value[number]);
        return site;
    }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
