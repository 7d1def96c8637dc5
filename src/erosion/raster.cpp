#include "erosion/raster.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "erosion/raster.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "erosion/shapes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::erosion::HWY_NAMESPACE {
namespace {

void blur_along(const Raster& from, std::size_t radius, std::size_t stride, Raster& to) {
    const Floats scale = splat(1 / static_cast<float>((radius + 1) * (radius + 1)));
    for (std::size_t i = radius * stride; i + radius * stride < from.side * from.side; i += kLanes) {
        // A triangle is the sum of ever wider boxes.
        Floats box = load(&from[i]);
        Floats sum = box;
        for (std::size_t k = 1; k <= radius; ++k) {
            box += load(&from[i - k * stride]) + load(&from[i + k * stride]);
            sum += box;
        }
        store(sum * scale, &to[i]);
    }
}

void resample_rows(const Raster& from, Raster& to) {
    constexpr std::size_t kBand = RowTaps::kMostRows;
    const auto places = [&](double offset, std::size_t first) DRUMLIN_LAMBDA {
        const Floats index = hn::Min(hn::Iota(kFloat, first), splat(static_cast<float>(to.side - 1)));
        return index * splat(to.spacing / from.spacing) + splat(static_cast<float>(offset / from.spacing - 1));
    };
    for (std::size_t band = 0; band < to.side; band += kBand) {
        const std::size_t rows = std::min(kBand, to.side - band);
        const RowTaps down(rows,
                           [&](std::size_t row) DRUMLIN_LAMBDA { return places(to.north - from.north, band + row); });
        for (std::size_t column = 0; column < to.side; column += kLanes) {
            const SplineStrip strip(from, Taps(places(to.west - from.west, column)), down);
            for (std::size_t row = 0; row < rows; ++row)
                store(strip.at(row), &to[(band + row) * to.side + column], to.side - column);
        }
    }
}

void offer_capsules(const Raster& x, const Raster& z, std::span<const Capsule> capsules, float sight, Nearest& out) {
    std::vector<std::int32_t> ranks(x.values.size(), std::numeric_limits<std::int32_t>::min());
    for (std::size_t c = 0; c < capsules.size(); ++c) {
        const Capsule capsule = capsules[c];
        const Ruler ruler(capsule);
        const Ints rank = hn::Set(kInt, capsule.rank);
        const Ints index = hn::Set(kInt, static_cast<std::int32_t>(c));
        const Rect box = capsule.box().grown(capsule.radius + sight + x.spacing / 16);
        for_cells_under(box, x, [&](std::size_t i, auto, auto) DRUMLIN_LAMBDA {
            const Floats gap = ruler.measure(load(&x[i]), load(&z[i])).distance - splat(capsule.radius);
            const Floats least = load(&out.gap[i]);
            const Ints held = load(&ranks[i]);
            const auto wins =
                hn::Or(hn::RebindMask(kInt, gap < least), hn::And(hn::RebindMask(kInt, gap == least), rank < held));
            store(hn::Min(gap, least), &out.gap[i]);
            store(hn::IfThenElse(wins, rank, held), &ranks[i]);
            store(hn::IfThenElse(wins, index, load(&out.index[i])), &out.index[i]);
        });
    }
}

}  // namespace
}  // namespace drumlin::erosion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::erosion {

Raster Raster::around(const Zone& zone, float spacing, std::size_t margin) {
    const auto edge = [&](double position) {
        return static_cast<double>(whole_below(position / spacing) - static_cast<std::int64_t>(margin)) * spacing;
    };
    const auto cells = static_cast<std::size_t>((zone.east - zone.west) / spacing);
    return {edge(zone.west), edge(zone.north), spacing, cells + 2 * margin + 3};
}

Raster Raster::trimmed(std::size_t margin) const {
    const double inset = spacing * static_cast<double>(margin);
    Raster inner(west + inset, north + inset, spacing, side - 2 * margin);
    for (std::size_t row = 0; row < inner.side; ++row)
        std::copy_n(&values[(row + margin) * side + margin], inner.side, &inner[row * inner.side]);
    return inner;
}

// Inserts a knot between each two of a cubic B-spline's.
Raster Raster::subdivided() const {
    const auto between = [](float a, float b) { return (a + b) * 0.5F; };
    const auto at = [](float a, float b, float c) { return (a + c) * 0.125F + b * 0.75F; };
    Raster fine(west + spacing / 2, north + spacing / 2, spacing / 2, 2 * (side - 2));
    std::vector<float> rows(2 * side);
    for (std::size_t row = 0; row + 2 < side; ++row) {
        const float* from = &values[row * side];
        for (std::size_t i = 0; i < side; ++i) {
            rows[i] = between(from[i], from[i + side]);
            rows[side + i] = at(from[i], from[i + side], from[i + 2 * side]);
        }
        for (std::size_t half = 0; half < 2; ++half) {
            const float* in = &rows[half * side];
            float* out = &fine[(2 * row + half) * fine.side];
            for (std::size_t i = 0; i + 2 < side; ++i) {
                out[2 * i] = between(in[i], in[i + 1]);
                out[2 * i + 1] = at(in[i], in[i + 1], in[i + 2]);
            }
        }
    }
    return fine;
}

Raster::Axes Raster::axes() const {
    Axes axes{side, std::vector<double>(2 * side + kMaxLanes)};
    for (std::size_t i = 0; i < side; ++i) {
        axes.both[i] = west + spacing * static_cast<double>(i);
        axes.both[side + i] = north + spacing * static_cast<double>(i);
    }
    return axes;
}

void blur(Raster& raster, std::size_t radius, Simd simd) {
    Raster across = raster.filled(0);
    DRUMLIN_FOR_SIMD(simd, blur_along)(raster, radius, 1, across);
    DRUMLIN_FOR_SIMD(simd, blur_along)(across, radius, raster.side, raster);
}

void resample(const Raster& from, Raster& to, Simd simd) { DRUMLIN_FOR_SIMD(simd, resample_rows)(from, to); }

Nearest find_nearest(const Raster& x, const Raster& z, std::span<const Capsule> capsules, float sight, Simd simd) {
    Nearest nearest{std::vector(x.values.size(), sight), std::vector<std::int32_t>(x.values.size(), -1)};
    DRUMLIN_FOR_SIMD(simd, offer_capsules)(x, z, capsules, sight, nearest);
    return nearest;
}

}  // namespace drumlin::erosion
#endif
