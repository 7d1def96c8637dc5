// Only exactly rounded operations are used, and a pixel that a stroke misses keeps its bits.

#include "picture/brush.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "picture/brush.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dispatch.hpp"
#include "picture/blend-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::picture::HWY_NAMESPACE {

HWY_INLINE void blend_into(float* values, V value, V share) { store(mix(load(values), value, share), values); }

/// A crown hides the shadows that fell on what is under it.
HWY_INLINE void lay_paint(const Paint& paint, V gain, V cover, float* pixel, std::size_t stride) {
    // Sunlit leaves are yellower, and shaded ones bluer.
    blend_into(pixel + Overlay::kRed * stride, all(paint[0]) * (all(1) + gain * all(1.15F)), cover);
    blend_into(pixel + Overlay::kGreen * stride, all(paint[1]) * (all(1) + gain), cover);
    blend_into(pixel + Overlay::kBlue * stride, all(paint[2]) * (all(1) + gain * all(0.7F)), cover);
    blend_into(pixel + Overlay::kCover * stride, all(1), cover);
    blend_into(pixel + Overlay::kShadow * stride, all(0), cover);
}

/// The pixels from `begin` up to `end`, counted from the stroke's own.
struct Span {
    std::int64_t begin;
    std::int64_t end;
};

Span touched(float from, float to, float reach, std::int64_t first, std::int64_t count) {
    return {std::max(static_cast<std::int64_t>(std::ceil(std::min(from, to) - reach)), first),
            std::min(static_cast<std::int64_t>(std::floor(std::max(from, to) + reach)) + 1, first + count)};
}

void draw_stroke(const Stroke& stroke, std::int64_t column, std::int64_t row, Overlay& overlay) {
    const auto& [from, to, paint, is_shadow] = stroke;
    const Window& window = overlay.window();
    // An edge fades over one pixel, and so nothing is drawn narrower than that: it is drawn fainter.
    const float widest = std::max(from.radius, to.radius);
    const float drawn = std::max(widest, 0.5F);
    const Span columns = touched(from.east, to.east, drawn + 0.501F, window.column - column, window.width);
    const Span rows = touched(from.south, to.south, drawn + 0.501F, window.row - row, window.height);
    const float along_east = to.east - from.east;
    const float along_south = to.south - from.south;
    const float per_length = 1 / (along_east * along_east + along_south * along_south + 1e-6F);
    const V opacity = all(widest * widest / (drawn * drawn + 1 / 12.F));
    const V roundness = all(std::min(widest * 0.5F, 1.F));
    const V sharpness = all(is_shadow ? 1 / std::max(widest * 0.6F, 1.F) : 1);
    const V lanes = hn::Iota(kFloat, 0);

    for (std::int64_t z = rows.begin; z < rows.end; ++z) {
        for (std::int64_t x = columns.begin; x < columns.end; x += kLanes) {
            V east = lanes + all(static_cast<float>(x)) - all(from.east);
            V south = all(static_cast<float>(z) - from.south);
            const V along = unit((east * all(along_east) + south * all(along_south)) * all(per_length));
            east = east - along * all(along_east);
            south = south - along * all(along_south);
            const V radius = hn::Max(mix(all(from.radius), all(to.radius), along), all(0.5F));
            const V distance = hn::Sqrt(east * east + south * south);
            const V cover = unit((radius + all(0.5F) - distance) * sharpness) * opacity;
            float* pixel = overlay.at(column + x, row + z);
            if (is_shadow) {
                blend_into(pixel + Overlay::kShadow * overlay.stride(), all(1), cover);
                continue;
            }
            // Over a whole ball this comes to about nothing, so that a wood's colour is the same at any scale.
            const V per_radius = all(1) / hn::Max(radius, distance);
            const V outward = distance * per_radius;
            const V gain = all(0.1F) - outward * outward * all(0.2F) - (east + south) * per_radius * all(0.17F);
            lay_paint(paint, gain * roundness, cover, pixel, overlay.stride());
        }
    }
}

void draw_strokes(std::span<const Stroke> strokes, std::int64_t column, std::int64_t row, Overlay& overlay) {
    for (const Stroke& stroke : strokes) draw_stroke(stroke, column, row, overlay);
}

/// The share of the ground under things whose areas add up to `area`. They are spaced, so they overlap less than
/// they would by chance.
HWY_INLINE V covered(V area) {
    const V clear = unit(all(1) - area * all(1 / 3.6F));
    return all(1) - clear * clear * clear * mix(all(1), clear, all(0.6F));
}

void draw_tint(const Tint& tint, const float* density, std::int64_t stride, Overlay& overlay) {
    const Window& window = overlay.window();
    const Words lanes = hn::Iota(kWord, 0);
    for (std::int64_t z = 0; z < window.height; ++z) {
        const Words row = splat(tint.salt + (tint.row + static_cast<std::uint32_t>(z)) * 0x9E3779B1U);
        for (std::int64_t x = 0; x < window.width; x += kLanes) {
            const V mean = hn::Max(load(density + z * stride + x), all(0));
            if (hn::AllTrue(kFloat, mean == all(0))) continue;
            Words bits = (lanes + splat(tint.column + static_cast<std::uint32_t>(x))) * splat(0x85EBCA77U) ^ row;
            bits = (bits ^ hn::ShiftRight<15>(bits)) * splat(0x2C1B3C6DU);
            bits = (bits ^ hn::ShiftRight<13>(bits)) * splat(0x297A2D39U);
            const V even = to_floats(bits) * all(0x1p-31F);  // From -1 to 1.
            const V hue = to_floats(hn::ShiftLeft<12>(bits)) * all(0x1p-31F);
            // The fewer there are to a pixel, the more their number varies: most have few, and some have many.
            const V spread = unit(all(0.05F) + all(0.24F) / hn::Sqrt(mean * all(tint.pixel_area) + all(1e-6F)));
            const V count = mean * mix(all(1), all(5) * even * even * even * even, spread);
            const V cover = covered(count * all(tint.crown_area));
            float* pixel = overlay.at(window.column + x, window.row + z);
            lay_paint(tint.paint, hue * spread * all(0.22F), cover, pixel, overlay.stride());
            // Shadows are as large as crowns, and show where they were laid last. Spacing leaves gaps for them.
            const V gaps = cover * (all(1) - cover) * (all(1) - cover);
            const V shadow = covered(count * all(2 * tint.crown_area)) * (all(0.42F) + gaps * all(1.4F));
            blend_into(pixel + Overlay::kShadow * overlay.stride(), all(1), shadow);
        }
    }
}

}  // namespace drumlin::picture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::picture {

void draw_strokes(Simd simd, std::span<const Stroke> strokes, std::int64_t column, std::int64_t row, Overlay& overlay) {
    DRUMLIN_FOR_SIMD(simd, draw_strokes)(strokes, column, row, overlay);
}

void draw_tint(Simd simd, const Tint& tint, const float* density, std::int64_t stride, Overlay& overlay) {
    DRUMLIN_FOR_SIMD(simd, draw_tint)(tint, density, stride, overlay);
}

}  // namespace drumlin::picture
#endif
