#include "field/image.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/image.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "base/maths-inl.hpp"

#ifndef DRUMLIN_FIELD_IMAGE_SHARED
#define DRUMLIN_FIELD_IMAGE_SHARED
namespace drumlin::field {
namespace {

struct Lookup {
    const float* values;
    std::array<std::int32_t, 2> size;
    float low;
    float high;
    ImageEdge edge;
    bool cubic;
};

}  // namespace
}  // namespace drumlin::field
#endif

HWY_BEFORE_NAMESPACE();
namespace drumlin::field::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;
using Ints = hn::Vec<hn::ScalableTag<std::int32_t>>;

/// The four samples round a position on one axis. The second has no weight: the others pull away from it.
struct Taps {
    Ints at[4];
    Floats weight[3];
    Floats nan;
};

// Brings a position to within a sample of one copy of the image, or of two if it is mirrored.
HWY_INLINE Doubles near_image(Doubles position, double size, ImageEdge edge) {
    const double period = edge == ImageEdge::mirror ? 2 * size : size;
    if (edge != ImageEdge::clamp) position = position - hn::Floor(position / splat(period)) * splat(period);
    position = hn::IfThenElse(position > splat(-1.0), position, splat(-1.0));
    return hn::Min(position, splat(period));
}

HWY_INLINE Ints wrapped(Ints index, std::int32_t size, ImageEdge edge) {
    const Ints last = hn::Set(kInt, size - 1);
    if (edge != ImageEdge::clamp) {
        const Ints period = hn::Set(kInt, edge == ImageEdge::mirror ? 2 * size : size);
        index = index + hn::IfThenElseZero(index < hn::Zero(kInt), period);
        index = index - hn::IfThenZeroElse(index < period, period);
        if (edge == ImageEdge::mirror) index = hn::Min(index, period - hn::Set(kInt, 1) - index);
    }
    return hn::Min(hn::Max(index, hn::Zero(kInt)), last);
}

HWY_INLINE Taps taps_at(const Lookup& lookup, std::size_t axis, Doubles lower, Doubles upper) {
    Taps taps;
    taps.nan = join_narrowed(nan_unless_finite(lower), nan_unless_finite(upper));
    lower = near_image(lower, lookup.size[axis], lookup.edge);
    upper = near_image(upper, lookup.size[axis], lookup.edge);
    const Doubles cells[2] = {hn::Floor(lower), hn::Floor(upper)};
    const Ints cell = hn::BitCast(kInt, join_low_bits(cells[0] + splat(kToLowBits), cells[1] + splat(kToLowBits)));
    for (int i = 0; i < 4; ++i) taps.at[i] = wrapped(cell + hn::Set(kInt, i - 1), lookup.size[axis], lookup.edge);

    // Catmull and Rom's spline.
    const Floats t = join_narrowed(lower - cells[0], upper - cells[1]);
    const Floats rest = splat(1.0F) - t;
    const Floats bow = lookup.cubic ? splat(-0.5F) * t * rest : splat(0.0F);
    taps.weight[0] = bow * rest;
    taps.weight[1] = t + bow * (splat(1.0F) - splat(3.0F) * t);
    taps.weight[2] = bow * t;
    return taps;
}

// As differences, so that equal samples give exactly their value.
HWY_INLINE Floats blend(const Floats (&weight)[3], const Floats (&value)[4]) {
    return value[1] +
           (weight[0] * (value[0] - value[1]) + weight[1] * (value[2] - value[1]) + weight[2] * (value[3] - value[1]));
}

HWY_INLINE Floats along_row(const float* values, Ints start, const Taps& across) {
    Floats value[4];
    for (int i = 0; i < 4; ++i) value[i] = hn::GatherIndex(kFloat, values, start + across.at[i]);
    return blend(across.weight, value);
}

HWY_INLINE Floats finish(const Lookup& lookup, Floats value, Floats nan) {
    return hn::Min(hn::Max(value, splat(lookup.low)), splat(lookup.high)) + (nan + splat(0.0F));
}

void image_points(const void* constants, const Operand* in, std::size_t count, void* out) {
    const auto& lookup = *static_cast<const Lookup*>(constants);
    for (std::size_t i = 0; i < count; i += kLanes) {
        const Taps across = taps_at(lookup, 0, load(in[0].at<double>(i)), load(in[0].at<double>(i + kUpperHalf)));
        const Taps down = taps_at(lookup, 1, load(in[1].at<double>(i)), load(in[1].at<double>(i + kUpperHalf)));
        Floats rows[4];
        for (int j = 0; j < 4; ++j)
            rows[j] = along_row(lookup.values, down.at[j] * hn::Set(kInt, lookup.size[0]), across);
        store(finish(lookup, blend(down.weight, rows), across.nan + down.nan), static_cast<float*>(out) + i);
    }
}

// Goes down strips one vector wide, so each row of the image is interpolated across only once.
void image_grid(const Lookup& lookup, const noise::GridJob& job) {
    constexpr std::size_t kRows = 64;
    for (std::size_t top = 0; top < job.count[1]; top += kRows) {
        const std::size_t count = std::min(kRows, job.count[1] - top);
        std::int32_t at[4][kRows];
        float weights[4][kRows];
        for (std::size_t j = 0; j < count; j += kLanes) {
            const double* z = job.coordinates[1] + top + j;
            const Taps down = taps_at(lookup, 1, load(z), load(z + kUpperHalf));
            for (int k = 0; k < 4; ++k) {
                store(down.at[k], at[k] + j);
                store(k < 3 ? down.weight[k] : down.nan, weights[k] + j);
            }
        }
        for (std::size_t i = 0; i < job.count[0]; i += kLanes) {
            const Taps across =
                taps_at(lookup, 0, load(job.coordinates[0] + i), load(job.coordinates[0] + i + kUpperHalf));
            std::int32_t kept_rows[4] = {-1, -1, -1, -1};
            Floats kept[4] = {};
            for (std::size_t j = 0; j < count; ++j) {
                Floats rows[4];
                for (int k = 0; k < 4; ++k) {
                    const std::int32_t row = at[k][j];
                    if (std::exchange(kept_rows[row & 3], row) != row)
                        kept[row & 3] = along_row(lookup.values, hn::Set(kInt, row * lookup.size[0]), across);
                    rows[k] = kept[row & 3];
                }
                const Floats weight[3] = {splat(weights[0][j]), splat(weights[1][j]), splat(weights[2][j])};
                store(finish(lookup, blend(weight, rows), across.nan + splat(weights[3][j])),
                      job.out + (top + j) * job.stride[1] + i, job.count[0] - i);
            }
        }
    }
}

}  // namespace
}  // namespace drumlin::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::field {
namespace {

constexpr int kFinestShift = 3;
constexpr std::array<float, 2> kNoRange{HUGE_VALF, -HUGE_VALF};

void include(std::array<float, 2>& range, const std::array<float, 2>& more) {
    range = {std::min(range[0], more[0]), std::max(range[1], more[1])};
}

class ImageSampler final : public Sampler {
  public:
    ImageSampler(std::shared_ptr<const Pyramid> pyramid, ImageEdge edge, bool cubic, Simd simd)
        : pyramid_(std::move(pyramid)), grid_(DRUMLIN_FOR_SIMD(simd, image_grid)) {
        const Raster& raster = pyramid_->raster();
        lookup_ = {raster.values.data(),
                   {static_cast<std::int32_t>(raster.width), static_cast<std::int32_t>(raster.height)},
                   static_cast<float>(pyramid_->whole().low),
                   static_cast<float>(pyramid_->whole().high),
                   edge,
                   cubic};
        describe(
            {.kernel = DRUMLIN_FOR_SIMD(simd, image_points), .constants = &lookup_, .has_grid = true, .decides = true});
    }

    void grid(const noise::GridJob& job) const override { grid_(lookup_, job); }

    [[nodiscard]] Interval bound(std::span<const Interval> args, bool /*tight*/) const override {
        if (!args[0].finite() || !args[1].finite()) return {lookup_.low, lookup_.high, true};
        std::array<std::int64_t, 2> first{};
        std::array<std::int64_t, 2> last{};
        for (std::size_t axis = 0; axis < 2; ++axis) {
            const double end = lookup_.size[axis] - 1;
            const double from = std::floor(args[axis].low) - 1;
            const double to = std::floor(args[axis].high) + 2;
            const bool wraps = lookup_.edge != ImageEdge::clamp && (from < 0 || to > end);
            first[axis] = static_cast<std::int64_t>(wraps ? 0 : std::clamp(from, 0.0, end));
            last[axis] = static_cast<std::int64_t>(wraps ? end : std::clamp(to, 0.0, end));
        }
        const auto [low, high] = pyramid_->over(first, last);
        if (low == high) return Interval::of(low);
        // The spline's negative weights sum to at most 9/32 over both axes. The rest is for rounding.
        const double reach = (lookup_.cubic ? 0.29 : 1e-5) * (high - low) + 1e-6 * std::max(-low, high) + 1e-37;
        return Interval::of({static_cast<float>(std::max<double>(low - reach, lookup_.low)),
                             static_cast<float>(std::min<double>(high + reach, lookup_.high))});
    }

  private:
    std::shared_ptr<const Pyramid> pyramid_;
    void (*grid_)(const Lookup&, const noise::GridJob&);
    Lookup lookup_{};
};

}  // namespace

Pyramid::Pyramid(std::shared_ptr<const Raster> raster) : raster_(std::move(raster)) {
    const auto add_level = [&](std::int64_t width, std::int64_t height, int shift, const auto& range_at) {
        const std::int64_t side = std::int64_t{1} << shift;
        Level level{divide_up(width, side), {}};
        level.ranges.assign(level.width * divide_up(height, side), kNoRange);
        for (std::int64_t row = 0; row < height; ++row) {
            for (std::int64_t start = 0; start < width; start += side) {
                std::array<float, 2> range = kNoRange;
                for (std::int64_t column = start; column < std::min(start + side, width); ++column)
                    include(range, range_at(row * width + column));
                include(level.ranges[(row >> shift) * level.width + (start >> shift)], range);
            }
        }
        levels_.push_back(std::move(level));
    };
    const float* values = raster_->values.data();
    add_level(raster_->width, raster_->height, kFinestShift, [&](std::int64_t i) {
        return std::array{values[i], values[i]};
    });
    while (levels_.back().ranges.size() > 1) {
        const Level& finer = levels_.back();
        add_level(finer.width, std::ssize(finer.ranges) / finer.width, 1,
                  [&](std::int64_t i) { return finer.ranges[i]; });
    }
}

Range Pyramid::whole() const { return {levels_.back().ranges[0][0], levels_.back().ranges[0][1]}; }

Range Pyramid::over(std::array<std::int64_t, 2> first, std::array<std::int64_t, 2> last) const {
    constexpr std::int64_t kMostSquaresAcross = 6;
    int shift = kFinestShift;
    while (std::max(last[0] - first[0], last[1] - first[1]) >> shift >= kMostSquaresAcross) ++shift;
    const Level& level = levels_[shift - kFinestShift];
    std::array<float, 2> range = kNoRange;
    for (std::int64_t row = first[1] >> shift; row <= last[1] >> shift; ++row) {
        for (std::int64_t column = first[0] >> shift; column <= last[0] >> shift; ++column)
            include(range, level.ranges[row * level.width + column]);
    }
    return {range[0], range[1]};
}

std::unique_ptr<Sampler> make_image(std::shared_ptr<const Pyramid> pyramid, ImageEdge edge, bool cubic, Simd simd) {
    return std::make_unique<ImageSampler>(std::move(pyramid), edge, cubic, simd);
}

}  // namespace drumlin::field
#endif
