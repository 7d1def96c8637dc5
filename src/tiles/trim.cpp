#include "tiles/trim.hpp"

#include <cmath>

#include "base/failure.hpp"
#include "tiles/clipped_grid.hpp"

namespace drumlin::tiles {
namespace {

/// Looks each shape of an overlay up once.
class Shapes {
  public:
    Shapes(const WangIndex& index, TerrainId terrain, const Patch& patch) : patch_(patch) {
        for (unsigned places = 1; places < tiles_.size(); ++places) tiles_[places] = index.overlay(terrain, places);
    }

    void place(unsigned places, std::int64_t x, std::int64_t y, TileLayer& layer) const {
        if (tiles_[places] == nullptr) return;
        layer.resize(patch_.width() * patch_.rows());
        layer[y * patch_.width() + x] = tiles_[places]->pick(patch_.luck(x, y));
    }

  private:
    const Patch& patch_;
    std::array<const Variants*, 256> tiles_{};
};

}  // namespace

TileLayer cover(const WangIndex& index, TerrainId terrain, const Patch& patch,
                const std::vector<std::uint8_t>& inside) {
    TileLayer layer;
    if (terrain == 0) return layer;
    const Shapes shapes(index, terrain, patch);
    const unsigned places = index.terrains()[terrain].places;
    patch.each(0, [&](std::int64_t x, std::int64_t y) {
        shapes.place(places_with(rim_about(&inside[patch.at(x, y)], patch.stride(), places), 1), x, y, layer);
    });
    return layer;
}

std::vector<std::uint8_t> open_water(const Patch& patch, const std::vector<std::uint8_t>& wet, float depth) {
    std::vector<std::uint8_t> open(wet.size());
    const std::int64_t stride = patch.stride();
    patch.each(Patch::kMargin - 1, [&](std::int64_t x, std::int64_t y) {
        const std::int64_t at = patch.at(x, y);
        const bool is_deep = patch.depth.empty() || patch.depth[at] >= depth;
        open[at] = wet[at] & wet[at - 1] & wet[at + 1] & wet[at - stride] & wet[at + stride] & (is_deep ? 1 : 0);
    });
    return open;
}

Relief::Relief(const Patch& patch) : patch_(patch), smooth_(patch.height.size()) {
    const std::int64_t stride = patch.stride();
    patch.each(4, [&](std::int64_t x, std::int64_t y) {
        const float* here = &patch.height[patch.at(x, y)];
        const auto across = [](const float* middle) { return middle[-1] + 2.0 * middle[0] + middle[1]; };
        smooth_[patch.at(x, y)] = (across(here - stride) + 2 * across(here) + across(here + stride)) / 16;
    });
}

std::pair<double, double> Relief::climb_at(std::int64_t at, int reach) const {
    const auto along = [&](std::int64_t stride) {
        return (smooth_[at + reach * stride] - smooth_[at - reach * stride]) / (2 * reach);
    };
    return {along(1), along(patch_.stride())};
}

std::vector<std::uint8_t> Relief::facing(double climb) const {
    std::vector<std::uint8_t> inside(smooth_.size());
    patch_.each(1, [&](std::int64_t x, std::int64_t y) {
        const std::int64_t at = patch_.at(x, y);
        const auto [east, south] = climb_at(at, 1);
        inside[at] = patch_.wet[at] == 0 && (0.6 * east + 0.8 * south) * climb >= climb * climb ? 1 : 0;
    });
    return inside;
}

std::vector<std::uint8_t> Relief::steep_for(double rise) const {
    constexpr double kLeastSlope = 0.4;
    constexpr double kMostTilesApart = 8;
    const double least = std::max(kLeastSlope * patch_.grid.x.step, rise / kMostTilesApart);
    std::vector<std::uint8_t> steep(smooth_.size());
    patch_.each(1, [&](std::int64_t x, std::int64_t y) {
        const std::int64_t at = patch_.at(x, y);
        const auto [east, south] = climb_at(at, 3);  // A wide look leaves few short scraps of cliff.
        const double climb = east * east + south * south;
        if (climb < least * least || patch_.wet[at] != 0) return;
        // One square of four tiles in seven is a way up, unless the ground there is sheer.
        const std::uint32_t luck = luck_at(~patch_.salt, static_cast<std::uint32_t>(patch_.column + x) / 4,
                                           static_cast<std::uint32_t>(patch_.row + y) / 4);
        steep[at] = luck % 7 != 0 || climb > rise * rise ? 1 : 0;
    });
    return steep;
}

std::array<TileLayer, 2> Relief::cliffs(const WangIndex& index, TerrainId terrain, double base, double rise) const {
    constexpr double kMostLevels = 0x1p60;
    std::array<TileLayer, 2> layers;
    if (rise == 0) return layers;
    const Patch& patch = patch_;
    const std::vector<std::uint8_t> steep = steep_for(rise);
    const auto level_at = [&](std::int64_t at) {
        return static_cast<std::int64_t>(
            std::clamp(std::floor((smooth_[at] - base) / rise + 0.5), -kMostLevels, kMostLevels));
    };
    const Shapes shapes(index, terrain, patch);
    patch.each(0, [&](std::int64_t x, std::int64_t y) {
        // Clockwise from the north-west, so that edge i lies between corners i and i + 1.
        const std::array corners{patch.at(x, y), patch.at(x + 1, y), patch.at(x + 1, y + 1), patch.at(x, y + 1)};
        if (steep[corners[0]] + steep[corners[1]] + steep[corners[2]] + steep[corners[3]] < 2) return;
        const std::array levels{level_at(corners[0]), level_at(corners[1]), level_at(corners[2]), level_at(corners[3])};
        const auto [lowest, highest] = std::ranges::minmax(levels);
        for (std::int64_t line = highest; line > std::max(lowest, highest - 2); --line) {
            unsigned places = 0;
            for (unsigned i = 0; i < corners.size(); ++i) {
                const std::int64_t from = corners[i];
                const std::int64_t to = corners[(i + 1) % 4];
                const bool is_high = levels[i] >= line;
                if (is_high) places |= 1U << (2 * i + 7) % 8;
                if (is_high != (levels[(i + 1) % 4] >= line) && (steep[from] & steep[to]) != 0) places |= 1U << 2 * i;
            }
            if ((places & kEdgePlaces) != 0) shapes.place(places, x, y, layers[line & 1]);
        }
    });
    return layers;
}

double usual_slope(const World& world, double step, const Box& limits) {
    constexpr std::int64_t kSide = 48;
    const double spacing = std::clamp((limits.x.high - limits.x.low) / kSide, step, 8 * step);
    const auto about = [&](Range range) {
        return Axis{std::round((range.low + range.high) / 2), kSide, spacing, -kSide / 2};
    };
    std::vector<float> height(kSide * kSide);
    std::vector<float> water(height.size());
    const auto surveyed = catching_failure([&] {
        sample_within(world, {about(limits.x), about(limits.z)}, limits, {.height = height, .water_level = water},
                      {spacing});
    });
    std::vector<double> slopes{0};
    for (std::int64_t i = 0; surveyed && i < kSide * (kSide - 1); ++i) {
        if (i % kSide == kSide - 1 || water[i] > height[i]) continue;
        const double east = height[i + 1] - height[i];
        const double south = height[i + kSide] - height[i];
        slopes.push_back(std::sqrt(east * east + south * south) / spacing);
    }
    std::ranges::sort(slopes);
    return slopes[slopes.size() * 3 / 4];
}

}  // namespace drumlin::tiles
