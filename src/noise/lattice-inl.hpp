// Perlin and value noise. Both blend the corners of a cell one axis at a time, x first, so what a
// grid shares along its later axes is computed once, by the very operations that a point uses.

#if defined(DRUMLIN_NOISE_LATTICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_NOISE_LATTICE_INL
#undef DRUMLIN_NOISE_LATTICE_INL
#else
#define DRUMLIN_NOISE_LATTICE_INL
#endif

#include "noise/cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {

/// Perlin's quintic, whose first two derivatives vanish at 0 and 1.
HWY_INLINE Floats fade(Floats t) { return (t * t * t) * ((t * splat(6.0F) - splat(15.0F)) * t + splat(10.0F)); }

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

template <Kind K, std::size_t N>
struct Lattice : SquareLattice<N> {
    static constexpr std::size_t kDimensions = N;
    static constexpr bool kSloped = K == Kind::perlin;

    static HWY_INLINE Weights weights(Floats fraction, Floats gain) {
        return weights(fraction, fade(fraction) * scaled(gain), scaled(gain));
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
                               DRUMLIN_LAMBDA { return near.part[a] * weight[0] + far.part[a] * weight[1]; };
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

    static HWY_INLINE Layer along(const Crossing& crossing, Floats t, Floats faded) {
        const Floats rest = crossing.rise * faded;
        return {crossing.start, kSloped ? rest + (crossing.slope + crossing.bend * faded) * t : rest};
    }

    /// Blends two edges along z.
    static HWY_INLINE Partial face(const Partial& near, const Partial& far, Floats t, Floats faded) {
        const Layer value = along(cross(near, far), t, faded);
        Partial face{};
        face.value = value.base + value.rest;
        if constexpr (kSloped) face.slope[0] = near.slope[1] + (far.slope[1] - near.slope[1]) * faded;
        return face;
    }

    /// Value noise is too short a formula to gain from two halves.
    struct Prepared {
        Ends ends[1U << (N - 1)];
    };

    static HWY_INLINE void prepare(const Place* place, Prepared& out) {
        unroll<kSloped ? 1U << (N - 1) : 0>([&](auto line) DRUMLIN_LAMBDA { out.ends[line] = ends_of(place, line); });
    }

    static HWY_INLINE Layer complete(const Place* place, const Prepared& at, Floats gain) {
        Floats fraction[N];
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { fraction[a] = place[a].fraction; });
        Within within;
        settle(fraction, nullptr, gain, within);
        return blend_cell(fraction, within, gain, [&](int line, const Weights& x) DRUMLIN_LAMBDA {
            return edge(kSloped ? at.ends[line] : ends_of(place, line), x);
        });
    }

    // For the clustered path.
    static constexpr int kPointsBehind = 0;

    static HWY_INLINE Point point_at(Words keys) { return point_of(draw(keys)); }

    /// The first axis's fade carries the octave's gain.
    struct Within {
        Floats faded[N];
    };

    static HWY_INLINE void settle(const Floats* fraction, const Floats* /*home*/, Floats gain, Within& out) {
        unroll<N>([&](auto a)
                      DRUMLIN_LAMBDA { out.faded[a] = a == 0 ? fade(fraction[a]) * scaled(gain) : fade(fraction[a]); });
    }

    static HWY_INLINE bool among(const Around<Point>& around, const Floats* fraction, const Within& within, Floats gain,
                                 Layer& value) {
        value = blend_cell(fraction, within, gain, [&](int line, const Weights& x) DRUMLIN_LAMBDA {
            return edge(around(0, line % 2, line / 2), around(1, line % 2, line / 2), x);
        });
        return true;
    }

  private:
    static HWY_INLINE Floats scaled(Floats gain) {
        return gain * splat(static_cast<float>(1 / (limits_of(K, N).peak * (kSloped ? kGradientUnit : 0x1p31))));
    }

    static HWY_INLINE Weights weights(Floats fraction, Floats far, Floats both) {
        const Floats near = both - far;
        return {{near, far}, {fraction * near, (fraction - splat(1.0F)) * far}};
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
    static HWY_INLINE Layer blend_cell(const Floats* fraction, const Within& at, Floats gain, const EdgeOf& edge_of) {
        const Weights x = weights(fraction[0], at.faded[0], scaled(gain));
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
