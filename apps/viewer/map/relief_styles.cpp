#include "map/relief_styles.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::viewer {
namespace {

/// Heights are fitted at this step, in metres, and all finer pages are lit alike.
constexpr double kFinestSurvey = 16;
constexpr double kSurveySamples = 1024;
/// An eroded world is surveyed only once, and at this detail: anything finer or wider costs more than the first pages.
constexpr double kErodedDetail = 64;
constexpr double kMostMisfit = 2.5;

bool is_near(double a, double b) { return a <= kMostMisfit * b && b <= kMostMisfit * a; }

bool still_suits(const MapStyle& old, const MapStyle& fresh) {
    const double span = old.heights.high - old.heights.low;
    return is_near(span, fresh.heights.high - fresh.heights.low) && is_near(old.exaggeration, fresh.exaggeration) &&
           std::abs(fresh.heights.low + fresh.heights.high - old.heights.low - old.heights.high) < 2 * span;
}

}  // namespace

ReliefStyles::ReliefStyles(World world, const Position& middle, const ReliefStyles* tuned_from)
    : world_(std::move(world)),
      middle_(middle),
      lasting_(tuned_from != nullptr ? tuned_from->lasting_ : std::make_shared<Fitted>()) {}

Result<MapStyle> ReliefStyles::at(double step, const Grid& fallback) {
    double survey = kFinestSurvey;
    while (survey < step) survey *= 4;
    const std::lock_guard lock(own_.mutex);
    return fit(kFinestSurvey, fallback).map([&](MapStyle style) {
        // Slopes between samples lessen as the samples spread.
        style.exaggeration = world_.is_eroded() ? style.exaggeration * std::sqrt(std::max(step / kErodedDetail, 1.0))
                                                : fit(survey, fallback).value_or(style).exaggeration;
        style.detail = map_detail(step);
        return style;
    });
}

Result<MapStyle> ReliefStyles::fit(double step, const Grid& fallback) {
    if (const auto known = own_.styles.find(step); known != own_.styles.end()) return known->second;
    const Grid grid = survey_grid(step);
    const Detail detail = map_detail(std::max(grid.x.step, world_.is_eroded() ? kErodedDetail : 0));
    Result<MapStyle> fresh = choose_map_style(world_, grid, MapCover::natural, detail);
    if (!fresh) fresh = choose_map_style(world_, fallback);
    if (!fresh) return fresh;

    const std::lock_guard lock(lasting_->mutex);
    MapStyle& lasting = lasting_->styles.try_emplace(step, *fresh).first->second;
    if (!still_suits(lasting, *fresh)) lasting = *fresh;
    lasting.sea_level = fresh->sea_level;
    return own_.styles[step] = lasting;
}

Grid ReliefStyles::survey_grid(double step) const {
    if (const std::optional<Area> bounds = world_.bounds()) {
        const double longest = std::max(bounds->width, bounds->depth);
        const double within = std::max(std::min(step, std::max(longest / 128, 1.0)), longest / (1 << 28));
        const auto axis = [&](double origin, double length) {
            return Axis{origin, std::max<std::int64_t>(static_cast<std::int64_t>(length / within), 1), within};
        };
        return {axis(bounds->x, bounds->width), axis(bounds->z, bounds->depth)};
    }
    // Snapped, so that a small move does not change the colours of the next world.
    const double half = kSurveySamples / 2 * step;
    const auto axis = [&](double middle) {
        const double snapped = std::clamp(std::round(middle / half) * half, half - kWorldLimit, kWorldLimit - half);
        return Axis{snapped - half, static_cast<std::int64_t>(kSurveySamples), step};
    };
    return {axis(middle_.x), axis(middle_.z)};
}

}  // namespace drumlin::viewer
