#include <algorithm>
#include <cmath>
#include <drumlin/picture.hpp>
#include <vector>

#include "base/float_mode.hpp"

namespace drumlin {
namespace {

constexpr std::int64_t kSurveySide = 64;
/// The side of the square about the origin that stands for a world without bounds, in metres.
constexpr double kWorldSample = 65536;
/// Ground gentler than this is exaggerated up to it.
constexpr double kLeastSlope = 0.55;
/// Ground steeper than this would be all glare and shadow, and is flattened to it.
constexpr double kMostSlope = 0.9;

/// The plains of an eroded world are lit as the gentle ground that they are.
constexpr double kLeastErodedSlope = 0.3;

struct Survey {
    double low = 0;
    double high = 0;
    double slope = 0;  ///< Rise over run between neighbouring pixels, on the steeper part of the land.
};

double quantile(std::vector<double>& values, double share) {
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// Probes are evenly spread, each with a neighbour after it unless the axis has only one sample.
std::int64_t probe_index(const Axis& axis, std::int64_t probe) {
    const double share = static_cast<double>(probe) / (kSurveySide - 1);
    return static_cast<std::int64_t>(share * static_cast<double>(std::max<std::int64_t>(axis.count - 2, 0)));
}

Result<Survey> survey(const Field& field, const Grid& grid, std::optional<double> sea_level) {
    std::vector<double> xs;
    std::vector<double> zs;
    const auto add = [&](std::int64_t column, std::int64_t row) {
        xs.push_back(grid.x.position(std::min(column, grid.x.count - 1)));
        zs.push_back(grid.z.position(std::min(row, grid.z.count - 1)));
    };
    for (std::int64_t probe = 0; probe < kSurveySide * kSurveySide; ++probe) {
        const std::int64_t column = probe_index(grid.x, probe % kSurveySide);
        const std::int64_t row = probe_index(grid.z, probe / kSurveySide);
        add(column, row);
        add(column + 1, row);
        add(column, row + 1);
    }
    std::vector<float> values(xs.size());
    if (auto sampled = field.sample({.x = xs, .z = zs}, values, Threads{1}); !sampled) {
        return tl::unexpected(sampled.error());
    }

    std::vector<double> heights(values.begin(), values.end());
    std::vector<double> slopes;
    for (std::size_t i = 0; i < heights.size(); i += 3) {
        const double east = (heights[i + 1] - heights[i]) / grid.x.step;
        const double south = (heights[i + 2] - heights[i]) / grid.z.step;
        if (!sea_level || heights[i] >= *sea_level) slopes.push_back(std::sqrt(east * east + south * south));
    }
    return Survey{.low = quantile(heights, 0.002),
                  .high = quantile(heights, 0.999),
                  .slope = slopes.empty() ? 0 : quantile(slopes, 0.85)};
}

Grid world_at_large(const World& world, const Grid& map) {
    const Area area = world.bounds().value_or(Area{-kWorldSample / 2, -kWorldSample / 2, kWorldSample, kWorldSample});
    const auto axis = [](double origin, double length, double step) {
        const auto count = static_cast<std::int64_t>(std::clamp(length / step, 1.0, 0x1p52));
        return Axis{.origin = origin, .count = count, .step = step};
    };
    return {.x = axis(area.x, area.width, map.x.step), .z = axis(area.z, area.depth, map.z.step)};
}

/// The world's measure, unless that would flatten or overflow the region's picture.
double reconcile(double world, double region) {
    return region > 0 ? std::clamp(world, 0.75 * region, 24 * region) : std::max(world, 0.0);
}

MapStyle style_for(const Survey& found, std::optional<double> sea_level) {
    const auto [low, high, slope] = found;
    return {.heights = {low, high > low ? high : low + std::max(1.0, std::abs(low))},
            .sea_level = sea_level,
            .exaggeration = slope > 0 ? std::clamp(slope, kLeastSlope, kMostSlope) / slope : 1};
}

/// Surveys a field of a world. Erosion is solved over a wide area about each probe, so in an eroded world
/// a large grid is probed only as finely as the probes lie, and its true slopes come from its middle.
class Surveyor {
  public:
    Surveyor(const World& world, const Field& field, Detail detail, std::optional<double> sea_level)
        : world_(world), field_(field), detail_(detail), sea_level_(sea_level) {}

    [[nodiscard]] Result<Survey> roughly(const Grid& grid) const {
        if (!world_.is_eroded()) return survey(field_, grid, sea_level_);
        const auto length = [](const Axis& axis) { return static_cast<double>(axis.count) * axis.step; };
        const double spacing = std::max(length(grid.x), length(grid.z)) / kSurveySide;
        return world_.field(field_.name(), {std::max(detail_.metres, spacing / 2)}).and_then([&](const Field& coarse) {
            return survey(coarse, grid, sea_level_);
        });
    }

    [[nodiscard]] Result<Survey> closely(const Grid& grid) const {
        constexpr std::int64_t kLongestSide = 1280;
        if (!world_.is_eroded() || std::max(grid.x.count, grid.z.count) <= kLongestSide)
            return survey(field_, grid, sea_level_);
        const auto middle = [&](const Axis& axis) {
            const std::int64_t count = std::min(axis.count, kLongestSide);
            return axis.slice((axis.count - count) / 2, count);
        };
        return survey(field_, {middle(grid.x), middle(grid.z)}, sea_level_).and_then([&](const Survey& part) {
            return roughly(grid).map([&](const Survey& all) {
                return Survey{std::min(part.low, all.low), std::max(part.high, all.high),
                              std::max(part.slope, all.slope)};
            });
        });
    }

  private:
    const World& world_;
    const Field& field_;
    Detail detail_;
    std::optional<double> sea_level_;
};

Result<MapStyle> style_for_ground(const World& world, const Field& height, Detail detail, const Grid& map) {
    const std::optional<double> sea_level = world.sea_level();
    const Surveyor surveyor(world, height, detail, sea_level);
    return surveyor.closely(map).map([&](const Survey& near) {
        // Only a sea gives heights a meaning beyond the region. A recipe need not have values out there.
        if (!sea_level) return style_for(near, {});
        Survey wide = surveyor.roughly(world_at_large(world, map)).value_or(near);
        if (world.is_eroded()) wide.slope = std::max(near.slope, kLeastErodedSlope);
        const double sea = *sea_level;
        return style_for({.low = wide.low > sea && near.low > sea ? std::min(wide.low, near.low)
                                                                  : sea - reconcile(sea - wide.low, sea - near.low),
                          .high = sea + reconcile(wide.high - sea, near.high - sea),
                          .slope = reconcile(wide.slope, near.slope)},
                         sea_level);
    });
}

}  // namespace

Detail map_detail(double step) { return {step > 1 ? step : 0}; }

Result<MapStyle> choose_map_style(const Field& field, const Grid& map) {
    const StandardFloatMode mode;
    return sample_count(map)
        .and_then([&](std::int64_t) { return survey(field, map, {}); })
        .map([](const Survey& found) { return style_for(found, {}); });
}

Result<MapStyle> choose_map_style(const World& world, const Grid& map, MapCover cover, std::optional<Detail> detail) {
    if (auto count = sample_count(map); !count) return tl::unexpected(count.error());
    const StandardFloatMode mode;
    const Detail chosen = detail.value_or(map_detail(std::min(map.x.step, map.z.step)));
    const Result<Field> height = world.field("height", chosen);
    if (!height && cover == MapCover::natural) return tl::unexpected(height.error());
    return (height ? style_for_ground(world, *height, chosen, map) : MapStyle{}).map([&](MapStyle style) {
        style.cover = cover;
        style.detail = chosen;
        return style;
    });
}

}  // namespace drumlin
