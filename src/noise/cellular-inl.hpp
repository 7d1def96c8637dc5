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
struct Cellular : SquareLattice<N> {
    static constexpr std::size_t kDimensions = N;
    static constexpr float kUnit = 0x1p32F;  // So that a hash is a displacement as it stands.
    static constexpr bool kNeedsSecond = K == Kind::second || K == Kind::difference;

    static constexpr double kGainUnit = 1;

    using Sum = Floats;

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

    /// The hashes of the cells up to `Cells` away, by y, z and x.
    template <int Cells>
    struct Hashes {
        static constexpr std::size_t kWidth = 2 * Cells + 1;
        Words of[N == 3 ? kWidth : 1][kWidth][kWidth];
    };
    using Prepared = Hashes<1>;

    template <int Cells>
    static HWY_INLINE void prepare(const Place* place, Hashes<Cells>& out) {
        constexpr std::size_t kWidth = 2 * Cells + 1;
        Words key[N][kWidth];
        unroll<N * kWidth>([&](auto i) DRUMLIN_LAMBDA {
            constexpr std::size_t kAxis = i / kWidth;
            const auto step = static_cast<std::uint32_t>(i % kWidth - Cells);
            key[kAxis][i % kWidth] = key_of(place[kAxis].cell, kAxis) + splat(step * kKeyStep[kAxis]);
        });
        for (std::size_t y = 0; y < std::size(out.of); ++y) {
            for (std::size_t z = 0; z < kWidth; ++z) {
                const Words row_keys = N == 3 ? key[1][z] ^ key[N - 1][y] : key[1][z];
                unroll<kWidth>([&](auto x) DRUMLIN_LAMBDA { out.of[y][z][x] = site_hash(key[0][x] ^ row_keys); });
            }
        }
    }

    static HWY_INLINE Floats complete(const Place* place, const Prepared& at, Floats gain) {
        Floats fraction[N];
        Floats nan = hn::Zero(kFloat);
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            fraction[a] = place[a].fraction;
            nan = nan + nan_unless_finite(fraction[a]);
        });
        Tally tally = search(fraction, at);
        if (HWY_UNLIKELY(!settled_nearby(tally, fraction))) tally = search_widely(place);
        return end(tally, gain) + nan;
    }

    static constexpr bool kShortCut = !kNeedsSecond;

    /// A formula that tallies only the cells that meet at each lane's nearest corner.
    struct ShortCut {
        static constexpr std::size_t kDimensions = N;

        struct Prepared {
            Floats to_anchor[N][2];
            Words hash[1U << N];
        };

        static HWY_INLINE void prepare(const Place* place, Prepared& out) {
            Words key[N];
            unroll<N>([&](auto a) DRUMLIN_LAMBDA {
                const Floats fraction = place[a].fraction;
                const Words step = hn::VecFromMask(kWord, hn::RebindMask(kWord, fraction < splat(0.5F)));  // -1 or 0.
                const Floats back = hn::BitCast(kFloat, step) & splat(kUnit);
                unroll<2>([&](auto i) DRUMLIN_LAMBDA {
                    out.to_anchor[a][i] = (centre_of(splat(float{i})) - back) - fraction * splat(kUnit);
                });
                key[a] = key_of(place[a].cell + step, a);
            });
            unroll<1U << N>([&](auto corner) DRUMLIN_LAMBDA {
                const auto side = [&](std::size_t a) DRUMLIN_LAMBDA {
                    return (corner >> a) % 2 == 0 ? key[a] : key[a] + splat(kKeyStep[a]);
                };
                out.hash[corner] = site_hash(side(0) ^ (N == 2 ? side(1) : side(1) ^ side(N - 1)));
            });
        }

        static HWY_INLINE Tally complete(const Place* /*place*/, const Prepared& at, Floats /*gain*/) {
            Tally tally = start();
            unroll<1U << N>([&](auto corner) DRUMLIN_LAMBDA {
                Floats to_anchor[N];
                unroll<N>([&](auto a) DRUMLIN_LAMBDA { to_anchor[a] = at.to_anchor[a][(corner >> a) % 2]; });
                const Site<N> site = site_of(at.hash[corner]);
                add(tally, column_terms(site, to_anchor[0]), row_terms(site, to_anchor), site.value);
            });
            return tally;
        }

        /// Where another cell may matter. A lane that is not finite is among them: it has found nothing, or NaN.
        static HWY_INLINE FloatMask unsure(const Place* place, const Tally& tally) {
            const auto off_centre = [&](std::size_t a)
                                        DRUMLIN_LAMBDA { return hn::Abs(place[a].fraction - splat(0.5F)); };
            Floats least = off_centre(0);
            unroll<N - 1>([&](auto a) DRUMLIN_LAMBDA { least = hn::Min(least, off_centre(a + 1)); });
            return hn::Not(tally.nearest < squared((least + splat(0.4999F)) * splat(kUnit)));
        }
    };

    // For the clustered path.
    static constexpr int kPointsBehind = 1;

    struct Point {
        Floats detail[N];
        Floats value;
    };

    static HWY_INLINE Point point_at(Words keys) {
        const Site<N> site = feature_point(keys);
        Point point;
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { point.detail[a] = site.detail[a]; });
        point.value = site.value;
        return point;
    }

    struct Within {};

    static HWY_INLINE void settle(const Floats* /*fraction*/, const Floats* /*home*/, Within& /*out*/) {}

    static HWY_INLINE bool among(const Around<Point>& around, const Floats* fraction, const Within& /*at*/, Floats gain,
                                 Floats& value) {
        const Tally tally = search_with<1>(fraction, [&](int x, int z, int y) DRUMLIN_LAMBDA {
            const Point& point = around(x, z, y);
            Site<N> site{};
            unroll<N>([&](auto a) DRUMLIN_LAMBDA { site.detail[a] = point.detail[a]; });
            site.value = point.value;
            return site;
        });
        value = end(tally, gain);
        return settled_nearby(tally, fraction);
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

    static HWY_INLINE Words site_hash(Words keys) { return stir(hash_of(keys)); }
    static HWY_INLINE Site<N> feature_point(Words keys) { return site_of(site_hash(keys)); }

    static HWY_INLINE Site<N> site_of(Words hash) {
        Site<N> site{};
        site.detail[0] = to_floats(hash);
        site.detail[1] = to_floats(hn::ShiftLeft < N == 2 ? 16 : 10 > (hash));
        if constexpr (N == 3) site.detail[2] = to_floats(hn::ShiftLeft<21>(hash));
        if constexpr (K == Kind::cell_value) site.value = to_floats(stir(hash));
        return site;
    }

    /// Tallies `site_at(x, z, y)` for every cell up to `Cells` away.
    template <int Cells, class SiteAt>
    static HWY_INLINE Tally search_with(const Floats* fraction, const SiteAt& site_at) {
        constexpr std::size_t kWidth = 2 * Cells + 1;
        constexpr int kLayers = N == 3 ? Cells : 0;
        Floats to_anchor[N][kWidth];
        unroll<N * kWidth>([&](auto i) DRUMLIN_LAMBDA {
            const auto step = static_cast<float>(static_cast<int>(i % kWidth) - Cells);
            to_anchor[i / kWidth][i % kWidth] = centre_of(splat(step)) - fraction[i / kWidth] * splat(kUnit);
        });
        Tally tally = start();
        for (int y = -kLayers; y <= kLayers; ++y) {
            for (int z = -Cells; z <= Cells; ++z) {
                const Floats row[3] = {to_anchor[0][0], to_anchor[1][z + Cells], to_anchor[N - 1][y + Cells]};
                unroll<kWidth>([&](auto x) DRUMLIN_LAMBDA {
                    const Site<N> site = site_at(static_cast<int>(x) - Cells, z, y);
                    add(tally, column_terms(site, to_anchor[0][x]), row_terms(site, row), site.value);
                });
            }
        }
        return tally;
    }

    template <int Cells>
    static HWY_INLINE Tally search(const Floats* fraction, const Hashes<Cells>& hashes) {
        return search_with<Cells>(fraction, [&](int x, int z, int y) DRUMLIN_LAMBDA {
            return site_of(hashes.of[N == 3 ? y + Cells : 0][z + Cells][x + Cells]);
        });
    }

    static HWY_NOINLINE Tally search_widely(const Place* place) {
        Floats fraction[N];
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { fraction[a] = place[a].fraction; });
        Hashes<2> hashes;
        prepare(place, hashes);
        return search(fraction, hashes);
    }

    /// Whether, after a search of the cells next to each lane's own, none beyond them could matter.
    static HWY_INLINE bool settled_nearby(const Tally& tally, const Floats* fraction) {
        Floats margin = splat(1.0F);
        unroll<N>([&](auto a)
                      DRUMLIN_LAMBDA { margin = hn::Min(margin, hn::Min(fraction[a], splat(1.0F) - fraction[a])); });
        return hn::AllFalse(kFloat, deciding(tally) > squared((margin + splat(0.9999F)) * splat(kUnit)));
    }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
