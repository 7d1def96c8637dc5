#include "check_cover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "commands.hpp"

namespace drumlin::cli {
namespace {

/// The side of the square that stands for a world without bounds, in metres.
constexpr double kSurveyWidth = 32768;
constexpr std::int64_t kSurveySide = 128;

/// How many samples of a survey fell on each biome and tile.
struct Census {
    std::vector<std::size_t> biomes;
    std::vector<std::size_t> dry_biomes;
    std::vector<std::size_t> tiles;
};

Result<Census> take_census(const World& world, const Grid& grid, Threads threads) {
    const auto count = static_cast<std::size_t>(grid.x.count * grid.z.count);
    const bool has_height = world.field("height").has_value();
    std::vector<float> heights(has_height ? count : 0);
    std::vector<float> water(heights.size());
    std::vector<std::uint16_t> biomes(count);
    std::vector<std::uint16_t> tiles(count);
    const Surface out{.height = heights, .water_level = water, .biome = biomes, .tile = tiles};
    return world.surface(grid, out, probe_detail(world, grid), threads).map([&] {
        Census census;
        census.biomes.resize(world.biomes().size());
        census.dry_biomes.resize(world.biomes().size());
        census.tiles.resize(world.tiles().size());
        for (std::size_t i = 0; i < count; ++i) {
            ++census.biomes[biomes[i]];
            if (!has_height || heights[i] >= water[i]) ++census.dry_biomes[biomes[i]];
            if (tiles[i] != kNoTile) ++census.tiles[tiles[i]];
        }
        return census;
    });
}

/// Each count as a share of them all.
std::vector<std::string> shares(const std::vector<std::size_t>& counts) {
    const auto total = static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
    std::vector<std::string> texts;
    texts.reserve(counts.size());
    for (const std::size_t count : counts) {
        const double percent = count == 0 ? 0 : 100 * static_cast<double>(count) / total;
        texts.push_back(fmt::format("  {:>6}", count == 0      ? "none"
                                               : percent < 0.1 ? "<0.1%"
                                                               : fmt::format("{:.1f}%", percent)));
    }
    return texts;
}

std::string describe(std::span<const Swatch> swatches, const std::vector<std::vector<std::string>>& columns) {
    std::string text;
    for (std::size_t i = 0; i < swatches.size(); ++i) {
        text += fmt::format("  {:<2} {:<16}  {}", i, swatches[i].name, hex_of(swatches[i].color));
        for (const std::vector<std::string>& column : columns) text += column[i];
        text += '\n';
    }
    return text;
}

bool same(std::span<const Swatch> first, std::span<const Swatch> second) {
    return std::ranges::equal(first, second,
                              [](const Swatch& a, const Swatch& b) { return a.name == b.name && a.color == b.color; });
}

std::string describe_colors(const World& world, const Census& census) {
    const std::string where =
        world.bounds() ? "within the bounds" : fmt::format("in {:.0f} km about the origin", kSurveyWidth / 1000);
    std::string text = fmt::format("biomes, with their shares of everything and of dry land, {}:\n", where) +
                       describe(world.biomes(), {shares(census.biomes), shares(census.dry_biomes)});
    text += same(world.materials(), world.biomes())  ? "materials: as the biomes\n"
            : same(world.materials(), world.tiles()) ? "materials: as the tiles\n"
                                                     : "materials:\n" + describe(world.materials(), {});
    const bool tiles_are_biomes = same(world.tiles(), world.biomes()) && census.tiles == census.biomes;
    return text + (tiles_are_biomes ? "tiles: as the biomes\n"
                                    : "tiles, with their shares:\n" + describe(world.tiles(), {shares(census.tiles)}));
}

std::string describe_scatter(const World& world) {
    std::string text = world.scatter_rules().empty() ? "" : "scatter:\n";
    for (const ScatterRule& rule : world.scatter_rules()) {
        const std::string what = !rule.structure.empty() ? rule.structure : rule.radius > 0 ? "a block" : "points";
        text += fmt::format("  {:<16}  {}, at least {:g} m apart\n", rule.name, what, rule.spacing);
    }
    return text;
}

}  // namespace

Result<Grid> probe_grid(const World& world, double width, std::int64_t side) {
    const std::optional<Area> area = world.bounds();
    const double step = std::ceil((area ? std::max(area->width, area->depth) : width) / static_cast<double>(side));
    return region_grid(world, {.size = area ? std::nullopt : std::optional(Region::Size{side, side}), .step = step});
}

Detail probe_detail(const World& world, const Grid& grid) { return {world.is_eroded() ? grid.x.step / 2 : 0}; }

Result<std::string> describe_cover(const World& world, Threads threads) {
    if (!world.has_colors()) return describe_scatter(world);
    return probe_grid(world, kSurveyWidth, kSurveySide)
        .and_then([&](const Grid& grid) { return take_census(world, grid, threads); })
        .map([&](const Census& census) { return describe_colors(world, census) + describe_scatter(world); });
}

}  // namespace drumlin::cli
