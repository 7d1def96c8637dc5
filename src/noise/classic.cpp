#include "noise/classic.hpp"

#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/classic.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "base/maths-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::int64_t> kIndex;
using Indices = hn::Vec<hn::ScalableTag<std::int64_t>>;

// A whole number's low bits. Wrap it before use: that also makes any other input safe.
HWY_INLINE Indices low_bits(Doubles whole) { return hn::BitCast(kIndex, whole + splat(kToLowBits)); }
HWY_INLINE Indices wrap(Indices index, std::int64_t size) { return index & hn::Set(kIndex, size - 1); }

// The decimals are Godot's own, for (1/sqrt(3) - 1) / 2 and (sqrt(3) - 1) / 2.
constexpr double kStretch = -0.211324865405187;
constexpr double kSquish = 0.366025403784439;

HWY_INLINE Doubles open_simplex(const std::int64_t* permutation, Doubles x, Doubles y) {
    const Doubles zero = splat(0.0);
    const Doubles one = splat(1.0);
    const Doubles two = splat(2.0);
    const Doubles stretch = (x + y) * splat(kStretch);
    const Doubles i = hn::Floor(x + stretch);
    const Doubles j = hn::Floor(y + stretch);
    const Doubles squish = (i + j) * splat(kSquish);

    const auto vertex = [&](Doubles di, Doubles dj) DRUMLIN_LAMBDA {
        const Doubles dx = ((x - (i + squish)) - di) - (di + dj) * splat(kSquish);
        const Doubles dy = ((y - (j + squish)) - dj) - (di + dj) * splat(kSquish);
        const Indices column = hn::GatherIndex(kIndex, permutation, wrap(low_bits(i + di), 256));
        const Indices choice = hn::GatherIndex(kIndex, permutation, wrap(column + low_bits(j + dj), 256));
        const auto has = [&](std::int64_t bit) DRUMLIN_LAMBDA {
            return hn::RebindMask(kDouble, hn::TestBit(choice, hn::Set(kIndex, bit)));
        };
        // The gradients are (5, 2), swapped and mirrored.
        const Doubles along_x = hn::IfThenElse(has(2), two, splat(5.0)) * hn::IfThenElse(has(4), hn::Neg(dx), dx);
        const Doubles along_y = hn::IfThenElse(has(2), splat(5.0), two) * hn::IfThenElse(has(8), hn::Neg(dy), dy);
        Doubles falloff = greatest(two - dx * dx - dy * dy, zero);
        falloff = falloff * falloff;
        return falloff * falloff * (along_x + along_y);
    };

    // In reach are the point's own triangle and the one vertex across its nearest side.
    const Doubles u = (x + stretch) - i;
    const Doubles v = (y + stretch) - j;
    const auto lower = u + v <= one;
    const Doubles own = hn::IfThenZeroElse(lower, one);
    const auto across_diagonal =
        hn::Or(hn::And(lower, one - (u + v) <= hn::Min(u, v)), hn::AndNot(lower, two - (u + v) >= hn::Max(u, v)));
    const Doubles side = hn::IfThenElse(u > v, one, hn::Neg(one));
    const Doubles far_i = hn::IfThenElse(across_diagonal, one - own, own + side);
    const Doubles far_j = hn::IfThenElse(across_diagonal, one - own, own - side);
    return (vertex(one, zero) + vertex(zero, one) + vertex(own, own) + vertex(far_i, far_j)) / splat(47.0);
}

void godot(const void* constants, const Operand* in, std::size_t count, void* out) {
    const auto& noise = *static_cast<const GodotNoise*>(constants);
    for (std::size_t i = 0; i < count; i += kDoubleLanes) {
        NarrowFloats x = narrow(load(in[0].at<double>(i))) / hn::Set(kNarrow, noise.period);
        NarrowFloats y = narrow(load(in[1].at<double>(i))) / hn::Set(kNarrow, noise.period);
        NarrowFloats sum = hn::Zero(kNarrow);
        for (const GodotNoise::Octave& octave : noise.octaves) {
            const Doubles value = open_simplex(octave.permutation.data(), widen(x), widen(y));
            sum = sum + narrow(value) * hn::Set(kNarrow, octave.amplitude);
            x = x * hn::Set(kNarrow, noise.lacunarity);
            y = y * hn::Set(kNarrow, noise.lacunarity);
        }
        store(sum / hn::Set(kNarrow, noise.total_amplitude), static_cast<float*>(out) + i);
    }
}

void p5(const void* constants, const Operand* in, std::size_t count, void* out) {
    const auto& noise = *static_cast<const P5Noise*>(constants);
    const auto mix = [](Doubles a, Doubles b, Doubles t) DRUMLIN_LAMBDA { return a + t * (b - a); };
    const auto ease = [](Doubles t)
                          DRUMLIN_LAMBDA { return splat(0.5) * (splat(1.0) - sine_of_turns<1>(t * splat(0.5))); };
    // The table repeats every 4096, so dropping whole repeats keeps even the farthest index exact.
    const auto reduced = [](Doubles t) DRUMLIN_LAMBDA { return t - hn::Floor(t * splat(0x1p-12)) * splat(0x1p12); };
    for (std::size_t i = 0; i < count; i += kDoubleLanes) {
        Doubles x = reduced(hn::Abs(load(in[0].at<double>(i))));
        Doubles y = reduced(hn::Abs(load(in[1].at<double>(i))));
        Doubles sum = splat(0.0);
        for (const double amplitude : noise.amplitudes) {
            const Indices first = low_bits(hn::Floor(x) + hn::Floor(y) * splat(16.0));
            const auto corner = [&](std::int64_t offset) DRUMLIN_LAMBDA {
                return hn::GatherIndex(kDouble, noise.table.data(), wrap(first + hn::Set(kIndex, offset), 4096));
            };
            const Doubles u = ease(x - hn::Floor(x));
            const Doubles v = ease(y - hn::Floor(y));
            sum = sum + splat(amplitude) * mix(mix(corner(0), corner(1), u), mix(corner(16), corner(17), u), v);
            x = x + x;
            y = y + y;
        }
        store(narrow(sum), static_cast<float*>(out) + i);
    }
}

}  // namespace
}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::noise {
namespace {

std::array<std::int64_t, 256> godot_permutation(std::uint32_t seed) {
    auto state = static_cast<std::uint64_t>(static_cast<std::int32_t>(seed));
    const auto advance = [&] { state = state * 6364136223846793005U + 1442695040888963407U; };
    for (int i = 0; i < 3; ++i) advance();
    std::array<std::int64_t, 256> pool{};
    std::iota(pool.begin(), pool.end(), 0);
    std::array<std::int64_t, 256> permutation{};
    for (std::int64_t n = 255; n >= 0; --n) {
        advance();
        // The remainder is of a signed number; other versions of Godot differ here.
        const std::int64_t pick = (static_cast<std::int64_t>(state + 31) % (n + 1) + n + 1) % (n + 1);
        permutation[n] = pool[pick];
        pool[pick] = pool[n];
    }
    return permutation;
}

}  // namespace

GodotNoise::GodotNoise(std::uint32_t seed, int octave_count, float first_period, float persistence, float period_ratio)
    : period(first_period), lacunarity(period_ratio) {
    float amplitude = 1;
    for (int k = 0; k < std::max(octave_count, 1); ++k) {
        octaves.push_back({godot_permutation(seed + 2 * k), amplitude});
        total_amplitude += amplitude;
        amplitude *= persistence;
    }
}

Kernel GodotNoise::kernel(Simd simd) { return DRUMLIN_FOR_SIMD(simd, godot); }

bool GodotNoise::can_reach(double distance) const {
    // Far beyond this, doubles no longer place a point within its triangle, and the range is lost.
    const double finest = std::pow(std::max(lacunarity, 1.0F), static_cast<double>(octaves.size() - 1));
    return distance < 1e37 && distance / period * finest < 1e14;
}

P5Noise::P5Noise(std::uint32_t seed, int octaves, double falloff) {
    for (double& entry : table) {
        seed = seed * 1664525 + 1013904223;
        entry = seed * 0x1p-32;
    }
    for (int k = 0; k < octaves; ++k) amplitudes.push_back(k == 0 ? 0.5 : amplitudes.back() * falloff);
}

Kernel P5Noise::kernel(Simd simd) { return DRUMLIN_FOR_SIMD(simd, p5); }

Range P5Noise::bounds() const { return {0, std::accumulate(amplitudes.begin(), amplitudes.end(), 0.0) * (1 + 1e-6)}; }

}  // namespace drumlin::noise
#endif
