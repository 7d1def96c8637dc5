// The tile map as a picture: a square of its tile's colour for each sample.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "export/format.hpp"
#include "export/png_writer.hpp"

namespace drumlin::exporting {
namespace {

Result<void> check_within_bounds(const World& world, const Grid& grid) {
    const std::optional<Area> bounds = world.bounds();
    const auto within = [](const Axis& axis, double first, double length) {
        return axis.position(0) >= first && axis.position(axis.count - 1) < first + length;
    };
    if (!bounds || (within(grid.x, bounds->x, bounds->width) && within(grid.z, bounds->z, bounds->depth))) return {};
    return fail(fmt::format("there are no tiles outside the world's bounds, which are {} x {} from {},{}",
                            bounds->width, bounds->depth, bounds->x, bounds->z),
                "keep --origin and --size within them, or widen the recipe's bounds");
}

Result<void> paint_tiles(const Job& job, std::int64_t side, const Window& window, std::span<std::uint8_t> rgb) {
    const auto under = [&](const Axis& axis, std::int64_t first, std::int64_t count) {
        return axis.slice(first / side, (first + count - 1) / side - first / side + 1);
    };
    const Grid part{under(job.grid.x, window.column, window.width), under(job.grid.z, window.row, window.height)};
    std::vector<std::uint16_t> tiles(part.x.count * part.z.count);
    if (auto sampled = job.world.surface(part, {.tile = tiles}, job.detail, Threads{1}); !sampled) return sampled;

    const std::span<const Swatch> swatches = job.world.tiles();
    auto* out = reinterpret_cast<Color*>(rgb.data());
    for (std::int64_t z = window.row; z < window.row + window.height; ++z) {
        if (z > window.row && z % side != 0) {
            out = std::copy_n(out - window.width, window.width, out);
            continue;
        }
        const std::uint16_t* tile = &tiles[(z / side - window.row / side) * part.x.count];
        std::int64_t left = side - window.column % side;
        for (const Color* end = out + window.width; out != end; ++out) {
            *out = swatches[*tile].color;
            if (--left > 0) continue;
            left = side;
            ++tile;
        }
    }
    return {};
}

Result<Written> export_tiles(const Job& job) {
    const double usual = std::clamp<double>(std::round(job.world.view().tile_pixels.value_or(1)), 1, kMaxTilePixels);
    const int side = job.options.tile_pixels.value_or(static_cast<int>(usual));
    if (side < 1 || side > kMaxTilePixels)
        return fail(fmt::format("a tile must be from 1 to {} pixels a side, not {}", kMaxTilePixels, side));
    const PngShape shape{job.grid.x.count * side, job.grid.z.count * side};
    const auto paint = [&](const Window& window, PngCanvas& canvas) {
        return paint_tiles(job, side, window, canvas.pixels);
    };
    return check_within_bounds(job.world, job.grid)
        .and_then([&] { return check_png_fits(job.output, shape); })
        .and_then([&] { return write_png(job, shape, paint); })
        .map([&] { return Written{.legend = Legend::tiles, .tile_pixels = side}; });
}

}  // namespace

constinit const Format kTilesFormat{
    .about = {.name = "tiles", .extension = ".png", .summary = "the tile map in its tiles' colours, as PNG"},
    .takes = {.detail = true, .tile_pixels = true},
    .write = export_tiles,
};

}  // namespace drumlin::exporting
