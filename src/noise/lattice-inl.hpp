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

/// How much the near and far sides of a cell give to a place: through their values, and through their slopes.
struct Weights {
    Floats value[2];
    Floats slope[2];
};

HWY_INLINE Weights weights_from(Floats fraction, Floats near, Floats far) {
    return {{near, far}, {fraction * near, (fraction - splat(1.0F)) * far}};
}

/// Perlin's quintic, whose first two derivatives vanish at 0 and 1.
HWY_INLINE Floats fade(Floats t) { return (t * t * t) * ((t * splat(6.0F) - splat(15.0F)) * t + splat(10.0F)); }

HWY_INLINE Weights weights_at(Floats fraction) {
    const Floats far = fade(fraction);
    return weights_from(fraction, splat(1.0F) - far, far);
}

/// The last axis's weights carry the octave's gain.
HWY_INLINE Weights weights_at(Floats fraction, Floats gain) {
    const Floats far = fade(fraction) * gain;
    return weights_from(fraction, gain - far, far);
}

/// The noise on an edge or face of a cell: its value, and its slopes along the axes still to be blended.
struct Partial {
    Floats value;
    Floats slope[2];
};

template <Kind K, std::size_t N>
struct Lattice {
    static constexpr std::size_t kDimensions = N;
    static constexpr bool kSloped = K == Kind::perlin;
    static constexpr auto kScale = static_cast<float>(1 / (limits_of(K, N).peak * (kSloped ? kGradientUnit : 0x1p31)));

    /// Blends along x, on the lattice line that `line_keys` names.
    static HWY_INLINE Partial edge(Words x_key, Words line_keys, const Weights& x) {
        const Words near = hash_of(x_key ^ line_keys);
        const Words far = hash_of((x_key + splat(kKeyStep[0])) ^ line_keys);
        Partial edge{};
        if constexpr (kSloped) {
            edge.value = gradient<N>(near, 0) * x.slope[0] + gradient<N>(far, 0) * x.slope[1];
            unroll<N - 1>([&](auto i) HWY_ATTR {
                edge.slope[i] = gradient<N>(near, i + 1) * x.value[0] + gradient<N>(far, i + 1) * x.value[1];
            });
        } else {
            edge.value = to_floats(near) * x.value[0] + to_floats(far) * x.value[1];
        }
        return edge;
    }

    /// Blends along the next axis.
    static HWY_INLINE Partial blend(const Partial& near, const Partial& far, const Weights& w) {
        Partial blended{};
        if constexpr (kSloped) {
            blended.value = (near.value * w.value[0] + near.slope[0] * w.slope[0]) +
                            (far.value * w.value[1] + far.slope[0] * w.slope[1]);
            blended.slope[0] = near.slope[1] * w.value[0] + far.slope[1] * w.value[1];
        } else {
            blended.value = near.value * w.value[0] + far.value * w.value[1];
        }
        return blended;
    }

    static HWY_INLINE Floats at(const Place* place, Floats gain) {
        const Words x_key = key_of(place[0].cell, 0);
        const Words z_key = key_of(place[1].cell, 1);
        const Weights x = weights_at(place[0].fraction);
        const Weights last = weights_at(place[N - 1].fraction, gain * splat(kScale));
        const auto face = [&](Words y_key, const Weights& z) HWY_ATTR {
            return blend(edge(x_key, z_key ^ y_key, x), edge(x_key, (z_key + splat(kKeyStep[1])) ^ y_key, x), z);
        };
        if constexpr (N == 2) {
            return face(hn::Zero(kWord), last).value;
        } else {
            const Words y_key = key_of(place[2].cell, 2);
            const Weights z = weights_at(place[1].fraction);
            return blend(face(y_key, z), face(y_key + splat(kKeyStep[2]), z), last).value;
        }
    }
};

}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
