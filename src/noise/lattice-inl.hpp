// Perlin and value noise. Both blend the corners of a cell one axis at a time, x first, so what a
// grid shares along its later axes is computed once, by the very operations that a point uses.

#if defined(DRUMLIN_NOISE_LATTICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_LATTICE_INL
#undef DRUMLIN_NOISE_LATTICE_INL
#else
#define DRUMLIN_NOISE_LATTICE_INL
#endif

#include "base/fused-inl.hpp"
#include "noise/cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

/// Perlin's quintic, whose first two derivatives vanish at 0 and 1. About its middle it has only odd powers.
HWY_INLINE Floats fade(Floats t) {
    const Floats u = t - splat(0.5F);
    const Floats square = u * u;
    return fused(fused(fused(square, splat(6.0F), splat(-5.0F)), square, splat(1.875F)), u, splat(0.5F));
}

/// How much the near and far ends of an edge give to a place along x: through their values, and through
/// their slopes. They carry the octave's gain.
struct Weights {
    Floats value[2];
    Floats slope[2];
};

/// The noise on an edge or face of a cell: its value, and its slopes along the axes still to be blended.
struct Partial {
    Floats value;
    Floats slope[2];
};

/// The noise between two of those, at the fraction t: start + rise fade(t) + (slope + bend fade(t)) t.
struct Crossing {
    Floats start;
    Floats rise;
    Floats slope;
    Floats bend;
};

/// A place on a crossing. Its value is start + rise faded + lean t.
template <bool Sloped>
struct Passage {
    Floats start;
    Floats rise;
    Floats faded;
    Floats lean;
    Floats t;

    /// With `first` for the start.
    [[nodiscard]] HWY_INLINE Floats from(Floats first) const {
        const Floats risen = fused(rise, faded, first);
        return Sloped ? fused(lean, t, risen) : risen;
    }
    [[nodiscard]] HWY_INLINE Floats value() const { return from(start); }
};

/// A sum of octaves, in two parts. Starts change only from cell to cell along the last axis; keeping them apart lets a
/// grid add those of all octaves just once.
struct LatticeSum {
    Floats starts;
    Floats rest;
};

template <bool Sloped>
HWY_INLINE LatticeSum add_octave(bool folded, const LatticeSum& sum, const Passage<Sloped>& octave) {
    if (folded) return {sum.starts, add_octave(true, sum.rest, octave.value())};
    return {sum.starts + octave.start, octave.from(sum.rest)};
}

HWY_INLINE Floats finish(Fractal fractal, const LatticeSum& sum) { return finish(fractal, sum.rest + sum.starts); }

template <Kind K, std::size_t N>
struct Lattice : SquareLattice<N> {
    static constexpr std::size_t kDimensions = N;
    static constexpr bool kSloped = K == Kind::perlin;
    static constexpr double kGainUnit = limits_of(K, N).peak * (kSloped ? kGradientUnit : 0x1p31);

    using Sum = LatticeSum;

    static HWY_INLINE Weights weights(Floats fraction, Floats gain) {
        return weights(fraction, fade(fraction) * gain, gain);
    }

    /// What decides a lattice point: its choice of gradient, or its value.
    static HWY_INLINE Words draw(Words keys) { return kSloped ? gradient_choice(hash_of(keys)) : hash_of(keys); }

    /// The draws at the two ends of an edge along x, on the lattice line that `line_keys` names.
    struct Ends {
        Words near;
        Words far;
    };

    static HWY_INLINE Ends ends(Words x_key, Words line_keys) {
        return {draw(x_key ^ line_keys), draw((x_key + splat(kKeyStep[0])) ^ line_keys)};
    }

    /// What a lattice point holds: a gradient, or a value.
    struct Point {
        Floats part[kSloped ? N : 1];
    };

    static HWY_INLINE Point point_of(Words drawn) {
        Point point;
        if constexpr (kSloped) {
            unroll<N>([&](auto a) DRUMLIN_LAMBDA { point.part[a] = gradient<N>(drawn, a); });
        } else {
            point.part[0] = to_floats(drawn);
        }
        return point;
    }

    /// Blends along x.
    static HWY_INLINE Partial edge(const Point& near, const Point& far, const Weights& x) {
        const auto blend = [&](std::size_t a, const Floats* weight)
                               DRUMLIN_LAMBDA { return fused(near.part[a], weight[0], far.part[a] * weight[1]); };
        Partial edge{};
        edge.value = blend(0, kSloped ? x.slope : x.value);
        unroll<kSloped ? N - 1 : 0>([&](auto i) DRUMLIN_LAMBDA { edge.slope[i] = blend(i + 1, x.value); });
        return edge;
    }

    static HWY_INLINE Partial edge(const Ends& ends, const Weights& x) {
        return edge(point_of(ends.near), point_of(ends.far), x);
    }

    static HWY_INLINE Crossing cross(const Partial& near, const Partial& far) {
        const Floats far_start = kSloped ? far.value - far.slope[0] : far.value;
        return {near.value, far_start - near.value, near.slope[0], far.slope[0] - near.slope[0]};
    }

    static HWY_INLINE Passage<kSloped> along(const Crossing& crossing, Floats t, Floats faded) {
        return {crossing.start, crossing.rise, faded, kSloped ? fused(crossing.bend, faded, crossing.slope) : t, t};
    }

    /// Blends two edges along z.
    static HWY_INLINE Partial face(const Partial& near, const Partial& far, Floats t, Floats faded) {
        Partial face{};
        face.value = along(cross(near, far), t, faded).value();
        if constexpr (kSloped) face.slope[0] = fused(far.slope[1] - near.slope[1], faded, near.slope[1]);
        return face;
    }

    /// A place along each axis, faded.
    struct Within {
        Floats faded[N];
    };

    struct Prepared {
        Ends ends[1U << (N - 1)];  ///< Perlin only: value noise has too little else to do in its second half.
        Within within;
    };

    static HWY_INLINE void prepare(const Place* place, Prepared& out) {
        unroll<kSloped ? 1U << (N - 1) : 0>([&](auto line) DRUMLIN_LAMBDA { out.ends[line] = ends_of(place, line); });
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { out.within.faded[a] = fade(place[a].fraction); });
    }

    static HWY_INLINE Passage<kSloped> complete(const Place* place, const Prepared& at, Floats gain) {
        Floats fraction[N];
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { fraction[a] = place[a].fraction; });
        return blend_cell(fraction, at.within, gain, [&](int line, const Weights& x) DRUMLIN_LAMBDA {
            return edge(kSloped ? at.ends[line] : ends_of(place, line), x);
        });
    }

    // For the clustered path.
    static constexpr int kPointsBehind = 0;

    static HWY_INLINE Point point_at(Words keys) { return point_of(draw(keys)); }

    static HWY_INLINE void settle(const Floats* fraction, const Floats* /*home*/, Within& out) {
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { out.faded[a] = fade(fraction[a]); });
    }

    template <class PointAt>
    static HWY_INLINE bool among(const PointAt& around, const Floats* fraction, const Within& within, Floats gain,
                                 Passage<kSloped>& value) {
        value = blend_cell(fraction, within, gain, [&](int line, const Weights& x) DRUMLIN_LAMBDA {
            return edge(around(0, line % 2, line / 2), around(1, line % 2, line / 2), x);
        });
        return true;
    }

  private:
    static HWY_INLINE Weights weights(Floats fraction, Floats far, Floats both) {
        const Floats near = both - far;
        return {{near, far}, {fraction * near, fused_less(fraction, far, far)}};
    }

    static HWY_INLINE Ends ends_of(const Place* place, unsigned line) {
        const auto side = [&](std::size_t a) DRUMLIN_LAMBDA {
            const Words key = key_of(place[a].cell, a);
            return (line >> (a - 1)) % 2 == 0 ? key : key + splat(kKeyStep[a]);
        };
        return ends(key_of(place[0].cell, 0), N == 2 ? side(1) : side(1) ^ side(N - 1));
    }

    /// The cell's edges along x are numbered with z fastest.
    template <class EdgeOf>
    static HWY_INLINE Passage<kSloped> blend_cell(const Floats* fraction, const Within& at, Floats gain,
                                                  const EdgeOf& edge_of) {
        const Weights x = weights(fraction[0], at.faded[0] * gain, gain);
        const auto side = [&](int i) DRUMLIN_LAMBDA {
            if constexpr (N == 2) return edge_of(i, x);
            return face(edge_of(2 * i, x), edge_of(2 * i + 1, x), fraction[1], at.faded[1]);
        };
        return along(cross(side(0), side(1)), fraction[N - 1], at.faded[N - 1]);
    }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
