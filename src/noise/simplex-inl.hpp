// Simplex noise: each vertex of a triangular or tetrahedral lattice adds a gradient that fades with distance.
//
// The lattice point (i, j[, k]) lies at (i, j[, k]) - (i + j[ + k]) / (N + 3). In 3D that is the usual lattice, and in
// 2D it is within 3% of it. Being rational, it repeats every 3 periods along each axis. So a cell here is 3 periods
// wide, each axis is located on its own, and a vertex is a whole number of small units from any cell's corner.

#if defined(DRUMLIN_NOISE_SIMPLEX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_SIMPLEX_INL
#undef DRUMLIN_NOISE_SIMPLEX_INL
#else
#define DRUMLIN_NOISE_SIMPLEX_INL
#endif

#include <cmath>

#include "base/fused-inl.hpp"
#include "noise/sites-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

template <std::size_t N>
struct Simplex {
    static constexpr std::size_t kDimensions = N;
    static constexpr float kPeriod = N + 3;
    static constexpr float kUnit = 3 * kPeriod;
    static constexpr auto kReachSquared = static_cast<float>(kSimplexReachSquared * kPeriod * kPeriod);

    static constexpr double kCubed = kPeriod * kPeriod * kPeriod;
    static constexpr double kGainUnit = limits_of(Kind::simplex, N).peak * kGradientUnit * kCubed * kCubed * kCubed;

    using Sum = Floats;

    // For the grid path.
    static constexpr Widths kPatch = N == 2 ? Widths{1.0F, 1.25F} : Widths{0.7F, 0.8F};
    static constexpr Widths kZone = N == 2 ? Widths{0.06F, 0.28F} : Widths{0.04F, 0.34F};
    static constexpr Deciders kDeciders = Deciders::within_reach;
    static constexpr std::size_t kTileRows = 4;
    static constexpr bool kLinear = true;

    using Tally = Floats;

    static HWY_INLINE Tally start() { return hn::Zero(kFloat); }

    static HWY_INLINE Terms column_terms(const Site<N>& site, Floats to_anchor) {
        return {to_anchor * to_anchor, site.detail[0] * to_anchor};
    }

    static HWY_INLINE Terms row_terms(const Site<N>& site, const Floats* to_anchor) {
        Terms terms{fused_from(to_anchor[1], to_anchor[1], splat(kReachSquared)), site.detail[1] * to_anchor[1]};
        if constexpr (N == 3) {
            terms = {fused_from(to_anchor[2], to_anchor[2], terms.square),
                     fused(site.detail[2], to_anchor[2], terms.linear)};
        }
        return terms;
    }

    static HWY_INLINE void add(Tally& sum, const Terms& column, const Terms& row, Floats /*value*/) {
        // A NaN that is dropped here comes back through the linear terms.
        Floats falloff = row.square - lesser_by_bits(column.square, row.square);
        falloff = falloff * falloff;
        sum = fused(falloff * falloff, column.linear + row.linear, sum);
    }

    static HWY_INLINE Floats end(const Tally& sum, Floats gain) { return sum * gain; }

    /// The corners of a point's simplex.
    struct Prepared {
        Words hash[N + 1];
        Floats to_anchor[N + 1][N];
    };

    static HWY_INLINE void prepare(const Place* place, Prepared& out) {
        Words cell[N];
        Floats fraction[N];
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            cell[a] = place[a].cell;
            fraction[a] = place[a].fraction;
        });
        Floats index[N];
        Floats within[N];
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            index[a] = hn::Floor(on_lattice(fraction, a));
            within[a] = on_lattice(fraction, a) - index[a];
        });
        Floats anchor[N];
        Words key[N];
        place_vertex(cell, index, anchor, key);

        const Order order{within[0] >= within[1], within[0] >= within[N - 1], within[1] >= within[N - 1]};
        unroll<N + 1>([&](auto corner) DRUMLIN_LAMBDA {
            constexpr std::size_t kCorner = decltype(corner)::value;
            Words keys = hn::Zero(kWord);
            unroll<N>([&](auto a) DRUMLIN_LAMBDA {
                const auto stepped = [&](auto from, auto to) DRUMLIN_LAMBDA {
                    return kCorner == 0 ? from : kCorner == N ? to : order.choose(kCorner, a, from, to);
                };
                const Floats moved =
                    kCorner == 0 ? anchor[a] : anchor[a] + stepped(splat(-float{kCorner}), splat(kPeriod - kCorner));
                out.to_anchor[corner][a] = moved - fraction[a] * splat(kUnit);
                keys = keys ^ stepped(key[a], key[a] + splat(kKeyStep[a]));
            });
            out.hash[corner] = hash_of(keys);
        });
    }

    static HWY_INLINE Floats complete(const Place* /*place*/, const Prepared& at, Floats gain) {
        Tally sum = splat(-0.0F);  // Adding to this costs nothing, and a sum of octaves drops the sign.
        unroll<N + 1>([&](auto corner) DRUMLIN_LAMBDA {
            Site<N> site{};
            choose_gradient(at.hash[corner], site);
            add(sum, column_terms(site, at.to_anchor[corner][0]), row_terms(site, at.to_anchor[corner]), site.value);
        });
        return end(sum, gain);
    }

    // For the clustered path. A home is the first corner of a skewed square or cube.
    static constexpr bool kClusters = N == 2;  // Eight corners cost as much as finding four.
    static constexpr int kPointsBehind = 0;

    struct Point {
        Floats gradient[N];
    };

    /// A position in cells, as steps along the lattice. Targets round it differently, which can only change the choice
    /// between corners that are out of reach.
    template <class T>
    static HWY_INLINE T on_lattice(const T* position, std::size_t axis) {
        if constexpr (std::is_same_v<T, Floats>) {
            return N == 2 ? hn::MulAdd(position[axis], splat(4.0F), position[1 - axis])
                          : hn::MulAdd(position[axis], splat(3.0F), total(position));
        } else if constexpr (std::is_same_v<T, Words>) {
            return hn::ShiftLeft<2>(position[axis]) +
                   (N == 2 ? position[1 - axis] : position[(axis + 1) % N] + position[(axis + 2) % N]);
        } else {
            return 3 * position[axis] + total(position);
        }
    }

    static HWY_INLINE Point point_at(Words keys) {
        Point point;
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { point.gradient[a] = gradient<N>(gradient_choice(hash_of(keys)), a); });
        return point;
    }

    struct Within {
        Floats anchor[N];
    };

    static HWY_INLINE void settle(const Floats* /*fraction*/, const Floats* home, Within& out) {
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { out.anchor[a] = anchor_of(home, a); });
    }

    /// Adds every corner, of which those outside a lane's own simplex give it nothing.
    static HWY_INLINE bool among(const Around<Point>& around, const Floats* fraction, const Within& at, Floats gain,
                                 Floats& value) {
        Tally sum = start();
        unroll<1U << N>([&](auto corner) DRUMLIN_LAMBDA {
            constexpr int kStep[3] = {corner % 2, corner / 2 % 2, corner / 4};
            Site<N> site{};
            Floats to_anchor[N];
            unroll<N>([&](auto a) DRUMLIN_LAMBDA {
                site.detail[a] = around(kStep[0], kStep[1], kStep[2]).gradient[a];
                const float moved = kPeriod * kStep[a] - total(kStep);
                to_anchor[a] = (corner == 0 ? at.anchor[a] : at.anchor[a] + splat(moved)) - fraction[a] * splat(kUnit);
            });
            add(sum, column_terms(site, to_anchor[0]), row_terms(site, to_anchor), site.value);
        });
        value = end(sum, gain);
        return true;
    }

    static HWY_INLINE Window<N> window_around(const SiteBox<N>& box) {
        Window<N> window;
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            // Skewing stretches a vertex's reach to at most one step of the lattice.
            window.first[a] = std::ceil((box.low[a] + total(box.low) / 3) / kPeriod - 1);
            window.size[a] = std::floor((box.high[a] + total(box.high) / 3) / kPeriod + 1) - window.first[a] + 1;
        });
        return window;
    }

    static HWY_INLINE Site<N> site_at(const Words* cell, const Floats* index) {
        Words key[N];
        Site<N> site{};
        place_vertex(cell, index, site.anchor, key);
        choose_gradient(hash_of(N == 2 ? key[0] ^ key[1] : key[0] ^ key[1] ^ key[N - 1]), site);
        return site;
    }

    static HWY_INLINE Floats position_of(const Site<N>& site, std::size_t axis) { return site.anchor[axis]; }

  private:
    /// A simplex's corners step along the axes in turn, from the one that the point is farthest along.
    struct Order {
        FloatMask x_before_z;
        FloatMask x_before_y;
        FloatMask z_before_y;

        /// `to` where the corner, which is not the first or last, has stepped along the axis; elsewhere `from`.
        template <class V>
        [[nodiscard]] HWY_INLINE V choose(std::size_t corner, std::size_t axis, V from, V to) const {
            const auto where = [&](FloatMask mask) DRUMLIN_LAMBDA {
                return hn::IfThenElse(hn::RebindMask(hn::DFromV<V>{}, mask), to, from);
            };
            const auto unless = [&](FloatMask mask) DRUMLIN_LAMBDA {
                return hn::IfThenElse(hn::RebindMask(hn::DFromV<V>{}, mask), from, to);
            };
            if (N == 2) return axis == 0 ? where(x_before_z) : unless(x_before_z);
            if (axis == 0) return where(corner == 1 ? hn::And(x_before_z, x_before_y) : hn::Or(x_before_z, x_before_y));
            if (axis == 2)
                return unless(corner == 1 ? hn::Or(x_before_y, z_before_y) : hn::And(x_before_y, z_before_y));
            return corner == 1 ? where(hn::AndNot(x_before_z, z_before_y)) : unless(hn::AndNot(z_before_y, x_before_z));
        }
    };

    template <class T>
    static HWY_INLINE T total(const T* parts) {
        return N == 2 ? parts[0] + parts[1] : parts[0] + parts[1] + parts[N - 1];
    }

    static HWY_INLINE Floats anchor_of(const Floats* index, std::size_t axis) {
        // Small whole numbers are never rounded, so fusing changes no bit.
        return hn::MulSub(index[axis], splat(N == 2 ? kPeriod - 1 : kPeriod), N == 2 ? index[1 - axis] : total(index));
    }

    /// The position and keys of the vertex that is `index` lattice steps from the corner of `cell`.
    static HWY_INLINE void place_vertex(const Words* cell, const Floats* index, Floats* anchor, Words* key) {
        unroll<N>([&](auto a) DRUMLIN_LAMBDA {
            anchor[a] = anchor_of(index, a);
            key[a] = key_of(on_lattice(cell, a) + to_words(index[a]), a);
        });
    }

    static HWY_INLINE void choose_gradient(Words hash, Site<N>& site) {
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { site.detail[a] = gradient<N>(gradient_choice(hash), a); });
    }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
