// Gathers what shading needs, a tile at a time. Slopes come from each pixel's neighbours. Whatever looks further
// (hollows, cast shadows, nearness to land) comes from a coarse lattice that is fixed to the whole map, so tiles
// need only a cheap margin and agree where they meet.

#include <algorithm>
#include <array>
#include <cmath>
#include <drumlin/picture.hpp>
#include <functional>

#include "base/failure.hpp"
#include "base/float_mode.hpp"
#include "picture/canopy.hpp"
#include "picture/palette.hpp"
#include "picture/shade.hpp"

namespace drumlin {
namespace {

using namespace picture;

constexpr std::int64_t kTileWidth = 512;
constexpr std::int64_t kTileHeight = 264;
constexpr std::int64_t kMostDensities = 1 << 21;
constexpr float kSunRise = 0.75F;  ///< How far a sunbeam climbs for each pixel along the diagonal.
/// Relative heights and their scales are kept within this, so that no square overflows.
constexpr double kLimit = 1e6;
constexpr float kFarBelow = -16 * static_cast<float>(kLimit);
/// Lakes and rivers are halfway to their darkest at this depth, in metres.
constexpr double kMurkyDepth = 4;

/// What a map shows.
struct Subject {
    /// Fills heights, water levels and any colours and densities. Throws a `Failure`.
    std::function<void(const Grid&, const Surface&)> sample;
    Simd simd;
    bool has_colors = false;
    const Canopy* canopy = nullptr;
};

/// Relative heights and levels, over the part of a window that lies within the map.
struct Samples {
    Plane heights;
    Plane water;
    Image<Color> colors;
    std::vector<float> densities;  ///< As in `Surface`, with `kSlack`.
};

class Painter {
  public:
    Painter(const Subject& subject, const Grid& map, const MapStyle& style)
        : subject_(subject), map_(map), soft_(style.cover == MapCover::natural) {
        const auto [low, high] = style.heights;
        base_ = std::max(low, style.sea_level.value_or(low));
        const double span = std::max(high - base_, (high - low) / 16);  // Some, even if all is under water.
        per_metre_ = 1 / span;
        const auto limited = [](double value) { return static_cast<float>(std::clamp(value, 1 / kLimit, kLimit)); };
        scale_ = {.sea_level = style.sea_level ? relative(*style.sea_level) : kFarBelow,
                  .per_depth = limited(span / std::max(base_ - low, span / 16)),
                  .murky_depth = limited(kMurkyDepth / span),
                  .per_rise_x = limited(span * style.exaggeration / map.x.step),
                  .per_rise_z = limited(span * style.exaggeration / map.z.step),
                  .relief_on_crowns = static_cast<float>(std::clamp(0.3 + map.x.step / 4, 0.0, 1.0))};
    }

    /// Densities come for every rule at once, so a world with many rules gets lower tiles.
    [[nodiscard]] std::int64_t tile_height() const {
        return std::clamp<std::int64_t>(kMostDensities / kTileWidth / (density_planes() + 1), 1, kTileHeight);
    }

    /// `stride` is the bytes from one row of `rgb` to the next.
    void paint(const Window& tile, std::uint8_t* rgb, std::int64_t stride) const {
        Samples fine = sample(grown(tile, 1, 1), 1, true);
        if (subject_.has_colors && soft_) fine.colors = softened(fine.colors);
        const Plane heights = extended(fine.heights, grown(tile, 1, 1));
        const Surroundings around = surroundings(tile);
        const bool overlaid = subject_.canopy != nullptr;
        const Overlay overlay =
            overlaid ? subject_.canopy->paint(tile, fine.heights.window(), fine.densities) : Overlay({});

        std::array<std::uint8_t, 3 * (kTileWidth + kSlack)> pixels{};
        for (std::int64_t z = tile.row; z < tile.row + tile.height; ++z, rgb += stride) {
            const auto pair = [&](const Plane& plane) {
                return Row::Pair{plane.at(tile.column, z / kCell), plane.at(tile.column, z / kCell + 1)};
            };
            const Row ground{.width = static_cast<std::size_t>(tile.width),
                             .north = heights.at(tile.column, z - 1),
                             .heights = heights.at(tile.column, z),
                             .south = heights.at(tile.column, z + 1),
                             .water = fine.water.at(tile.column, z),
                             .colors = subject_.has_colors ? fine.colors.at(tile.column, z) : nullptr,
                             .overlay = overlaid ? overlay.at(tile.column, z) : nullptr,
                             .overlay_stride = overlay.stride(),
                             .mean = pair(around.mean),
                             .mean_east = pair(around.east),
                             .mean_south = pair(around.south),
                             .shadow = pair(around.shadow),
                             .land = pair(around.land),
                             .blend = static_cast<float>(z % kCell) / kCell};
            shade_row(subject_.simd, scale_, ground, pixels.data());
            std::copy_n(pixels.begin(), 3 * tile.width, rgb);
        }
    }

  private:
    /// As in `Row`, with a row for each cell.
    struct Surroundings {
        Plane mean;
        Plane east;
        Plane south;
        Plane shadow;
        Plane land;
    };

    [[nodiscard]] std::int64_t density_planes() const {
        return subject_.canopy != nullptr ? subject_.canopy->density_planes() : 0;
    }

    [[nodiscard]] Surroundings surroundings(const Window& tile) const {
        const std::int64_t column = tile.column / kCell;
        const std::int64_t row = tile.row / kCell;
        const Window cells{column, row, (tile.column + tile.width - 1) / kCell - column + 2,
                           (tile.row + tile.height - 1) / kCell - row + 2};
        const Window reach = grown(cells, kShadowReach, kBlurReach + 1);
        Samples coarse = sample(reach, kCell, false);

        Plane& dry = coarse.water;
        const std::span heights = coarse.heights.values();
        for (std::size_t i = 0; i < heights.size(); ++i) {
            const float level = std::exchange(dry.values()[i], heights[i] >= dry.values()[i] ? 1.F : 0.F);
            heights[i] = std::max(heights[i], level);
        }
        const Plane top = extended(coarse.heights, reach);
        Plane land = extended(dry, reach);
        for (float& share : land.values()) share = share > 0 ? 1 : 0;
        const Plane mean = blurred(top, grown(cells, 1, 1));
        return {.mean = widened(mean),
                .east = widened(rises(mean, cells, 1, 0)),
                .south = widened(rises(mean, cells, 0, 1)),
                .shadow = widened(shadow_heights(top, cells, kSunRise * kCell / scale_.per_rise_x)),
                .land = widened(blurred(land, cells))};
    }

    [[nodiscard]] float relative(double height) const {
        return static_cast<float>(std::min(std::max((height - base_) * per_metre_, -kLimit), kLimit));
    }

    /// `window` is of the lattice that has every `spacing`-th sample of the map.
    [[nodiscard]] Samples sample(const Window& window, std::int64_t spacing, bool with_cover) const {
        const auto within = [&](const Axis& axis, std::int64_t begin, std::int64_t length) {
            const std::int64_t first = std::max<std::int64_t>(begin, 0);
            const std::int64_t end = std::min(begin + length, (axis.count - 1) / spacing + 1);
            return Axis{.origin = axis.position(0),
                        .count = end - first,
                        .step = axis.step * static_cast<double>(spacing),
                        .first = first};
        };
        const Grid part{.x = within(map_.x, window.column, window.width),
                        .z = within(map_.z, window.row, window.height)};
        const Window inner{part.x.first, part.z.first, part.x.count, part.z.count};
        const std::size_t densities = with_cover ? density_planes() * inner.width * inner.height : 0;
        Samples samples{Plane(inner), Plane(inner), Image<Color>(with_cover && subject_.has_colors ? inner : Window{}),
                        std::vector<float>(densities + kSlack)};
        subject_.sample(part, {.height = samples.heights.values(),
                               .water_level = samples.water.values(),
                               .color = samples.colors.values(),
                               .density = std::span(samples.densities).first(densities)});
        for (float& height : samples.heights.values()) height = relative(height);
        for (float& level : samples.water.values()) level = level == kNoWater ? kFarBelow : relative(level);
        return samples;
    }

    const Subject& subject_;
    const Grid& map_;
    bool soft_;
    double base_;
    double per_metre_;
    Scale scale_;
};

void check_request(const Grid& map, const MapStyle& style, const Window& window, std::size_t bytes) {
    or_throw(sample_count(map));
    if (window.column < 0 || window.width < 1 || window.width > map.x.count - window.column ||  //
        window.row < 0 || window.height < 1 || window.height > map.z.count - window.row) {
        refuse("the window to paint does not lie within the map");
    }
    if (std::cmp_not_equal(bytes, 3 * window.width * window.height))
        refuse("the picture needs three bytes for each pixel");
    const double span = style.heights.high - style.heights.low;
    if (!std::isnormal(span) || span < 0 || !std::isfinite(style.exaggeration + style.sea_level.value_or(0)))
        refuse("a map's style needs finite numbers, and heights that run from lower to higher");
}

void paint_tiles(const Painter& painter, const Window& window, std::span<std::uint8_t> rgb) {
    const std::int64_t rows = painter.tile_height();
    for (std::int64_t z = 0; z < window.height; z += rows) {
        for (std::int64_t x = 0; x < window.width; x += kTileWidth) {
            const Window tile{window.column + x, window.row + z, std::min(kTileWidth, window.width - x),
                              std::min(rows, window.height - z)};
            painter.paint(tile, &rgb[3 * (z * window.width + x)], 3 * window.width);
        }
    }
}

/// Biomes or tiles in their own colours, on dry ground that is level if the world has no height.
void sample_swatches(const World& world, const MapStyle& style, bool has_height, const Grid& grid, const Surface& out) {
    std::vector<std::uint16_t> indexes(out.color.size());
    const bool biomes = style.cover == MapCover::biomes;
    Surface wanted{.height = has_height ? out.height : std::span<float>()};
    (biomes ? wanted.biome : wanted.tile) = indexes;
    or_throw(world.surface(grid, wanted, style.detail, Threads{1}));
    const std::span<const Swatch> swatches = biomes ? world.biomes() : world.tiles();
    std::ranges::transform(indexes, out.color.begin(), [&](std::uint16_t index) {
        return index < swatches.size() ? swatches[index].color : kOutsideBounds;
    });
    std::ranges::fill(out.water_level, kNoWater);
}

}  // namespace

Result<void> paint_map(const World& world, const Grid& map, const MapStyle& style, const Window& window,
                       std::span<std::uint8_t> rgb) {
    const StandardFloatMode mode;
    return catching_failure([&] {
        check_request(map, style, window, rgb.size());
        const Simd simd = world.simd();
        if (style.cover != MapCover::natural) {
            const bool has_height = world.field("height", style.detail).has_value();
            const auto sample = [&](const Grid& grid, const Surface& out) {
                sample_swatches(world, style, has_height, grid, out);
            };
            return paint_tiles(Painter({sample, simd, true}, map, style), window, rgb);
        }
        const auto sample = [&](const Grid& grid, const Surface& out) {
            or_throw(world.surface(grid, out, style.detail, Threads{1}));
        };
        const Canopy canopy(world, map);
        const Subject subject{sample, simd, world.has_colors(), canopy.empty() ? nullptr : &canopy};
        paint_tiles(Painter(subject, map, style), window, rgb);
    });
}

Result<void> paint_map(const Field& field, const Grid& map, const MapStyle& style, const Window& window,
                       std::span<std::uint8_t> rgb) {
    const StandardFloatMode mode;
    const auto sample = [&](const Grid& grid, const Surface& out) {
        or_throw(field.grid(grid, out.height, Threads{1}));
        std::ranges::fill(out.water_level, static_cast<float>(style.sea_level.value_or(kNoWater)));
    };
    return catching_failure([&] {
        check_request(map, style, window, rgb.size());
        paint_tiles(Painter({sample, field.simd()}, map, style), window, rgb);
    });
}

}  // namespace drumlin
