// What simplex and cellular noise share. Each is made of sites (vertices or feature points) that act on
// the samples near them through terms that depend on one axis each. A formula F supplies:
//
//   kUnit                   the length of a cell, in the units of anchors and boxes
//   Tally, start, add, end  the running result at a sample; adding a site that is too far changes nothing
//   column_terms, row_terms the parts of a site's effect that depend on x, and on the other axes
//   kTileRows, kLinear      how many rows of tallies fit in registers; whether terms have a linear part
//   kPatch, kZone           the widths of the boxes that a grid is cut into
//   window_around           the lattice points whose sites may act in a box, in the order in which a point adds them
//   site_at, position_of    the site that is some lattice steps from a cell's corner, and where it acts from
//   kDeciders               which sites make a sample

#if defined(DRUMLIN_NOISE_SITES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_SITES_INL
#undef DRUMLIN_NOISE_SITES_INL
#else
#define DRUMLIN_NOISE_SITES_INL
#endif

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

/// `within_reach` goes by the formula's `kReachSquared`.
enum class Deciders : std::uint8_t { within_reach, nearest, nearest_two };

/// Of a patch or a zone, in cells.
struct Widths {
    float best;
    float widest;  ///< Past this, samples are taken as points.
};

// Floats that are not negative are in the same order as their bits, and more of a processor's units can compare those.
// One operand may be negative.
HWY_INLINE Floats lesser_by_bits(Floats a, Floats b) {
    return hn::BitCast(kFloat, hn::Min(hn::BitCast(kInt, a), hn::BitCast(kInt, b)));
}
HWY_INLINE Floats greater_by_bits(Floats a, Floats b) {
    return hn::BitCast(kFloat, hn::Max(hn::BitCast(kInt, a), hn::BitCast(kInt, b)));
}

/// A box of samples, relative to some cell. Its corners need only be nearly right.
template <std::size_t N>
struct SiteBox {
    float low[N];
    float high[N];
};

alignas(64) inline constexpr float kLaneNumbers[kMaxLanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

HWY_INLINE Floats numbers_from(std::size_t first) { return load(kLaneNumbers) + splat(static_cast<float>(first)); }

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

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
