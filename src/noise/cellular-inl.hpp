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

    // For the grid path: the best width of a patch and the widest worth having, in cells.
    static constexpr float kBestPatch = N == 2 ? 1.0F : 0.5F;
    static constexpr float kWidestPatch = 2.0F;
    static constexpr std::size_t kTallies = 4;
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
            tally.other = hn::Min(tally.other, hn::Max(tally.nearest, distance));
        } else if constexpr (K == Kind::cell_value) {
            const FloatMask wins =
                hn::Or(distance < tally.nearest, hn::And(distance == tally.nearest, value < tally.other));
            tally.other = hn::IfThenElse(wins, value, tally.other);
        }
        tally.nearest = hn::Min(tally.nearest, distance);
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

    static HWY_INLINE void gather(const SiteBox<N>& box, Sites<N>& sites) {
        Window<N> window;
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            window.first[a] = std::floor(box.low[a] / kUnit - kReach);
            window.size[a] = std::floor(box.high[a] / kUnit + kReach) - window.first[a] + 1;
        });
        const std::size_t count = window.count();
        Floats farthest[2] = {splat(kFar), splat(kFar)};  // Each lane's least and next least.
        Floats best[N] = {};                              // Where each lane's least is.
        for (std::size_t first = 0; first < count; first += kLanes) {
            Floats index[N];
            Words keys = hn::Zero(kWord);
            window.points(numbers_from(first), index);
            unroll<N>([&](auto a) DRUMLIN_LAMBDA { keys = keys ^ key_of(splat(box.base[a]) + to_words(index[a]), a); });
            Site<N> site = feature_point(keys);
            Floats position[N];
            unroll<N>([&](auto a) DRUMLIN_LAMBDA {
                site.anchor[a] = centre_of(index[a]);
                position[a] = site.anchor[a] + site.detail[a];
            });
            sites.put(first, site);
            // Lanes past the window hold true feature points too, so they need no mask here.
            const Floats far = box.farthest(position);
            unroll<N>([&](auto a)
                          DRUMLIN_LAMBDA { best[a] = hn::IfThenElse(far < farthest[0], position[a], best[a]); });
            farthest[1] = hn::Min(farthest[1], hn::Max(farthest[0], far));
            farthest[0] = hn::Min(farthest[0], far);
        }

        const FloatMask is_least = farthest[0] == hn::MinOfLanes(kFloat, farthest[0]);
        const Floats second = hn::MinOfLanes(kFloat, hn::IfThenElse(is_least, farthest[1], farthest[0]));
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            best[a] = splat(hn::ExtractLane(best[a], hn::FindKnownFirstTrue(kFloat, is_least)));
        });
        for (std::size_t first = 0; first < count; first += kLanes) {
            Floats position[N];
            unroll<N>([&](auto a) DRUMLIN_LAMBDA {
                position[a] = load(sites.anchor[a] + first) + load(sites.detail[a] + first);
            });
            // A site is of no use if two others are nearer to the whole box than it is to any part; or,
            // when only the nearest counts, if the whole box is on the best site's side of their border.
            sites.keep(first, count,
                       kNeedsSecond ? box.nearest(position) <= second
                                    : box.least_lead(position, best) <= splat(1e-3F * kUnit * kUnit));
        }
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
