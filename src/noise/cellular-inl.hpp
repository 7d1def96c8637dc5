// Cellular (Worley) noise. Each cell holds one feature point, anywhere within it, so that no lattice shows.
// The nearest two are then always within two cells, and nearly always within one.

#if defined(DRUMLIN_NOISE_CELLULAR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_CELLULAR_INL
#undef DRUMLIN_NOISE_CELLULAR_INL
#else
#define DRUMLIN_NOISE_CELLULAR_INL
#endif

#include <cmath>
#include <limits>

#include "noise/sites-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

template <Kind K, std::size_t N>
struct Cellular {
    static constexpr std::size_t kDimensions = N;
    static constexpr float kUnit = 0x1p32F;  // So that a hash is a displacement as it stands.
    static constexpr bool kNeedsSecond = K == Kind::second || K == Kind::difference;

    // For the grid path.
    static constexpr Widths kPatch = N == 2 ? Widths{3.0F, 4.0F} : Widths{2.0F, 2.4F};
    static constexpr Widths kZone = N == 2 ? Widths{0.5F, 1.5F} : Widths{0.3F, 2.0F};
    static constexpr Deciders kDeciders = kNeedsSecond ? Deciders::nearest_two : Deciders::nearest;
    static constexpr std::size_t kTileRows = K == Kind::nearest ? 4 : 2;
    static constexpr bool kLinear = false;

    struct Tally {
        Floats nearest;  ///< A squared distance.
        Floats other;    ///< The second of those, or the nearest point's value.
    };

    static HWY_INLINE Tally start() { return {splat(kFar), splat(kFar)}; }

    static HWY_INLINE Terms column_terms(const Site<N>& site, Floats to_anchor) {
        return {squared(to_anchor + site.detail[0]), hn::Zero(kFloat)};
    }

    static HWY_INLINE Terms row_terms(const Site<N>& site, const Floats* to_anchor) {
        Floats square = squared(to_anchor[1] + site.detail[1]);
        if constexpr (N == 3) square = square + squared(to_anchor[2] + site.detail[2]);
        return {square, hn::Zero(kFloat)};
    }

    /// The order of the sites does not matter: ties go to the lesser value.
    static HWY_INLINE void add(Tally& tally, const Terms& column, const Terms& row, Floats value) {
        const Floats distance = column.square + row.square;
        if constexpr (kNeedsSecond) {
            tally.other = lesser_by_bits(tally.other, greater_by_bits(tally.nearest, distance));
        } else if constexpr (K == Kind::cell_value) {
            const FloatMask wins =
                hn::Or(distance < tally.nearest, hn::And(distance == tally.nearest, value < tally.other));
            tally.other = hn::IfThenElse(wins, value, tally.other);
        }
        tally.nearest = lesser_by_bits(tally.nearest, distance);
    }

    static HWY_INLINE Floats end(const Tally& tally, Floats gain) {
        if constexpr (K == Kind::cell_value) return tally.other * (gain * splat(0x1p-31F));
        Floats distance = hn::Sqrt(deciding(tally));
        if constexpr (K == Kind::difference) distance = distance - hn::Sqrt(tally.nearest);
        return distance * (gain * splat(2 / (kReach * kUnit))) - gain;
    }

    struct Prepared {
        Place place[N];
    };

    static HWY_INLINE void prepare(const Place* place, Floats /*gain*/, Prepared& out) {
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { out.place[a] = {place[a].cell, place[a].fraction}; });
    }

    static HWY_INLINE Floats complete(const Prepared& at, Floats gain) {
        const Place* place = at.place;
        Tally tally = start();
        search<1>(place, tally);

        Floats margin = splat(1.0F);
        Floats nan = hn::Zero(kFloat);
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            margin = hn::Min(margin, hn::Min(place[a].fraction, splat(1.0F) - place[a].fraction));
            nan = nan + nan_unless_finite(place[a].fraction);
        });
        const Floats searched = squared((margin + splat(0.9999F)) * splat(kUnit));
        if (HWY_UNLIKELY(!hn::AllFalse(kFloat, deciding(tally) > searched))) tally = search_widely(place);
        return end(tally, gain) + nan;
    }

    static HWY_INLINE Window<N> window_around(const SiteBox<N>& box) {
        Window<N> window;
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            window.first[a] = std::floor(box.low[a] / kUnit - kReach);
            window.size[a] = std::floor(box.high[a] / kUnit + kReach) - window.first[a] + 1;
        });
        return window;
    }

    static HWY_INLINE Site<N> site_at(const Words* cell, const Floats* index) {
        Words keys = hn::Zero(kWord);
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { keys = keys ^ key_of(cell[a] + to_words(index[a]), a); });
        Site<N> site = feature_point(keys);
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { site.anchor[a] = centre_of(index[a]); });
        return site;
    }

    static HWY_INLINE Floats position_of(const Site<N>& site, std::size_t axis) {
        return site.anchor[axis] + site.detail[axis];
    }

  private:
    static constexpr float kFar = std::numeric_limits<float>::max();
    /// The greatest distance that can decide the result, in cells.
    static constexpr auto kReach = static_cast<float>(limits_of(kNeedsSecond ? Kind::second : Kind::nearest, N).peak);

    static HWY_INLINE Floats squared(Floats value) { return value * value; }
    static HWY_INLINE Floats centre_of(Floats index) { return (index + splat(0.5F)) * splat(kUnit); }
    static HWY_INLINE Floats deciding(const Tally& tally) { return kNeedsSecond ? tally.other : tally.nearest; }

    static HWY_INLINE Site<N> feature_point(Words keys) {
        const Words hash = stir(hash_of(keys));
        Site<N> site{};
        site.detail[0] = to_floats(hash);
        site.detail[1] = to_floats(hn::ShiftLeft < N == 2 ? 16 : 10 > (hash));
        if constexpr (N == 3) site.detail[2] = to_floats(hn::ShiftLeft<21>(hash));
        if constexpr (K == Kind::cell_value) site.value = to_floats(stir(hash));
        return site;
    }

    /// Adds every cell up to `Cells` away.
    template <int Cells>
    static HWY_INLINE void search(const Place* place, Tally& tally) {
        constexpr std::size_t kWidth = 2 * Cells + 1;
        Floats to_anchor[N][kWidth];
        Words key[N][kWidth];
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            const Words own = key_of(place[a].cell, a);
            unroll<kWidth>([&](auto i) DRUMLIN_LAMBDA {
                const int step = static_cast<int>(i) - Cells;
                to_anchor[a][i] = centre_of(splat(static_cast<float>(step))) - place[a].fraction * splat(kUnit);
                key[a][i] = own + splat(static_cast<std::uint32_t>(step) * kKeyStep[a]);
            });
        });
        for (std::size_t y = 0; y < (N == 3 ? kWidth : 1); ++y) {
            for (std::size_t z = 0; z < kWidth; ++z) {
                const Words row_keys = N == 3 ? key[1][z] ^ key[N - 1][y] : key[1][z];
                const Floats row[3] = {to_anchor[0][0], to_anchor[1][z], to_anchor[N - 1][y]};
                unroll<kWidth>([&](auto x) DRUMLIN_LAMBDA {
                    const Site<N> site = feature_point(key[0][x] ^ row_keys);
                    add(tally, column_terms(site, to_anchor[0][x]), row_terms(site, row), site.value);
                });
            }
        }
    }

    static HWY_NOINLINE Tally search_widely(const Place* place) {
        Tally tally = start();
        search<2>(place, tally);
        return tally;
    }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
