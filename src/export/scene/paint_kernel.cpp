#include "export/scene/paint_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "export/scene/paint_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dispatch.hpp"
#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::exporting::scene::HWY_NAMESPACE {
using namespace simd::HWY_NAMESPACE;

/// A NaN gives `low`.
HWY_INLINE Floats held(Floats value, float low, float high) {
    return hn::IfThenElse(value > splat(low), hn::IfThenElse(value < splat(high), value, splat(high)), splat(low));
}

HWY_INLINE Words packed(Floats red, Floats green, Floats blue) {
    return to_words(held(red, 0, 255)) | hn::ShiftLeft<8>(to_words(held(green, 0, 255))) |
           hn::ShiftLeft<16>(to_words(held(blue, 0, 255)));
}

/// The ground's normal along the mesh's tangent, bitangent and normal, which are east, north and up on level ground.
HWY_INLINE Words tilt_at(const TexelRow& row, std::size_t i, Floats depth) {
    const auto fall = [&](std::size_t apart) DRUMLIN_LAMBDA {
        return held((load(row.height + i - apart) - load(row.height + i + apart)) / splat(2 * row.step), -1e4F, 1e4F);
    };
    const Floats fx = fall(1);
    const Floats fz = fall(row.stride);
    const Floats nx = load(row.normal[0] + i);
    const Floats ny = load(row.normal[1] + i);
    const Floats nz = load(row.normal[2] + i);
    const Floats flat = hn::Sqrt(nx * nx + ny * ny);
    const Floats whole = hn::Sqrt(nx * nx + ny * ny + nz * nz);
    const Floats in_plane = nx * fx + ny;
    // Far under water nothing shows, and a plain map costs no bytes.
    const Floats seen = held(splat(3.0F) - depth * splat(0.25F), 0, 1);
    const Floats east = seen * (ny * fx - nx) / flat;
    const Floats north = seen * (nz * in_plane / flat - flat * fz) / whole;
    const Floats up = held((in_plane + nz * fz) / whole, 0.1F, 1e9F);
    const Floats scale = splat(127.0F) / hn::Sqrt(east * east + north * north + up * up);
    const Floats zero = splat(128.0F);
    return packed(zero + scale * east, zero + scale * north, zero + scale * up);
}

HWY_INLINE Words color_at(const TexelRow& row, std::size_t i, Floats depth) {
    constexpr std::array<float, 3> kDeepWater{12, 52, 92};
    constexpr std::array<float, 3> kAbsorbed{0.9F, 0.13F, 0.075F};  // In a metre.
    const Floats one = splat(1.0F);
    const float* height = row.height + i;
    // Hollows are darker than crests.
    const Floats around =
        (load(height - 1) + load(height + 1)) + (load(height - row.stride) + load(height + row.stride));
    const Floats bulge = held((load(height) - splat(0.25F) * around) * splat(8 / row.step), -1e3F, 1e3F);
    const Floats light = splat(0.97F) + splat(0.16F) * bulge / (one + hn::Abs(bulge));

    const Floats cover = load(row.canopy[3] + i);
    const Floats per_cover = hn::IfThenElseZero(depth <= splat(0.0F), one / hn::Sqrt(one + cover * cover));
    // Rivers and lakes are shallow, and would hardly show if they were as clear as the sea.
    const Floats murk = depth * (one + splat(3.0F) * held(load(row.water + i) - splat(row.sea), 0, 2));
    const Words bare = load(row.color + i);
    const auto channel = [&](int index, Words bits) DRUMLIN_LAMBDA {
        const Floats ground = light * to_floats(bits & splat(0xFFU));
        const Floats dry = ground + per_cover * (load(row.canopy[index] + i) - cover * ground);
        const Floats dimming = one + splat(0.5F * kAbsorbed[index]) * murk;
        return splat(kDeepWater[index]) + (dry - splat(kDeepWater[index])) / (dimming * dimming);
    };
    return packed(channel(0, bare), channel(1, hn::ShiftRight<8>(bare)), channel(2, hn::ShiftRight<16>(bare)));
}

void paint_row(const TexelRow& given) {
    const TexelRow row = given;  // The stores cannot touch a copy.
    for (std::size_t i = 0; i < row.count; i += kLanes) {
        const Floats depth = held(load(row.water + i) - load(row.height + i), 0, 1e6F);
        store(color_at(row, i, depth), row.color + i);
        store(tilt_at(row, i, depth), row.tilt + i);
    }
}

}  // namespace drumlin::exporting::scene::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::exporting::scene {

void paint_row(Simd simd, const TexelRow& row) { DRUMLIN_FOR_SIMD(simd, paint_row)(row); }

}  // namespace drumlin::exporting::scene
#endif
