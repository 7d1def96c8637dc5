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
struct Lattice {
    static constexpr std::size_t kDimensions = N;
    static constexpr bool kSloped = K == Kind::perlin;

    static HWY_INLINE Weights weights(Floats fraction, Floats gain) {
        gain = gain * splat(static_cast<float>(1 / (limits_of(K, N).peak * (kSloped ? kGradientUnit : 0x1p31))));
        const Floats far = fade(fraction) * gain;
        const Floats near = gain - far;
        return {{near, far}, {fraction * near, (fraction - splat(1.0F)) * far}};
    }

    /// The hashes at the two ends of an edge along x, on the lattice line that `line_keys` names.
    struct Ends {
        Words near;
        Words far;
    };

    static HWY_INLINE Ends ends(Words x_key, Words line_keys) {
        return {hash_of(x_key ^ line_keys), hash_of((x_key + splat(kKeyStep[0])) ^ line_keys)};
    }

    /// Blends along x.
    static HWY_INLINE Partial edge(const Ends& ends, const Weights& x) {
        const Words near = ends.near;
        const Words far = ends.far;
        Partial edge{};
        if constexpr (kSloped) {
            edge.value = gradient<N>(near, 0) * x.slope[0] + gradient<N>(far, 0) * x.slope[1];
            unroll<N - 1>([&](auto i) DRUMLIN_LAMBDA {
                edge.slope[i] = gradient<N>(near, i + 1) * x.value[0] + gradient<N>(far, i + 1) * x.value[1];
            });
        } else {
            edge.value = to_floats(near) * x.value[0] + to_floats(far) * x.value[1];
        }
        return edge;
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

    struct Prepared {
        Ends ends[1U << (N - 1)];
        Weights x;
        Floats fraction[N - 1];
        Floats faded[N - 1];
    };

    static HWY_INLINE void prepare(const Place* place, Floats gain, Prepared& out) {
        Words key[N];
        unroll<N>([&](auto a) DRUMLIN_LAMBDA { key[a] = key_of(place[a].cell, a); });
        unroll<1U << (N - 1)>([&](auto line) DRUMLIN_LAMBDA {
            const auto side = [&](std::size_t a) DRUMLIN_LAMBDA {
                return (line >> (a - 1)) % 2 == 0 ? key[a] : key[a] + splat(kKeyStep[a]);
            };
            out.ends[line] = ends(key[0], N == 2 ? side(1) : side(1) ^ side(N - 1));
        });
        out.x = weights(place[0].fraction, gain);
        unroll<N - 1>([&](auto a) DRUMLIN_LAMBDA {
            out.fraction[a] = place[a + 1].fraction;
            out.faded[a] = fade(place[a + 1].fraction);
        });
    }

    static HWY_INLINE Layer complete(const Prepared& at, Floats /*gain*/) {
        const auto side = [&](std::size_t i) DRUMLIN_LAMBDA {
            if constexpr (N == 2) return edge(at.ends[i], at.x);
            return face(edge(at.ends[2 * i], at.x), edge(at.ends[2 * i + 1], at.x), at.fraction[0], at.faded[0]);
        };
        return along(cross(side(0), side(1)), at.fraction[N - 2], at.faded[N - 2]);
    }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
