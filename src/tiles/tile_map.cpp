#include <algorithm>
#include <cmath>
#include <drumlin/tile_map.hpp>

#include "base/failure.hpp"
#include "base/float_mode.hpp"
#include "tiles/clipped_grid.hpp"

namespace drumlin {
namespace {

using tiles::half_open;

// The cells of an axis that overlap `range`: from the first up to the second.
std::pair<std::int64_t, std::int64_t> cells_within(const Axis& axis, Range range) {
    std::int64_t begin = 0;
    std::int64_t end = axis.count;
    while (begin < end && axis.position(begin + 1) <= range.low) ++begin;
    while (begin < end && axis.position(end - 1) >= range.high) --end;
    return {begin, end};
}

void clear_outside(const Grid& grid, const Box& bounds, std::vector<std::uint16_t>& indexes) {
    const auto [west, east] = cells_within(grid.x, bounds.x);
    const auto [north, south] = cells_within(grid.z, bounds.z);
    for (std::int64_t row = 0; row < grid.z.count; ++row) {
        std::uint16_t* line = &indexes[row * grid.x.count];
        std::fill_n(line, row >= north && row < south ? west : east, kNoTile);
        std::fill(line + east, line + grid.x.count, kNoTile);
    }
}

}  // namespace

Result<TileMap> TileMap::create(const World& world, const TileMapOptions& options) {
    const StandardFloatMode mode;
    return Quadtree::create(options.cell, options.cells, world.bounds()).map([&](const Quadtree& quadtree) {
        return TileMap(world, quadtree, options.layer);
    });
}

Result<TilePage> TileMap::page(const PieceKey& key) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        tiles::check_key(quadtree_, key);
        const Grid grid = quadtree_.grid(key);
        const Box& bounds = quadtree_.bounds();
        TilePage page{key, quadtree_.area(key), std::vector<std::uint16_t>(grid.x.count * grid.z.count)};
        Surface out;
        (layer_ == MapLayer::tiles ? out.tile : out.biome) = page.indexes;
        tiles::sample_within(world_, grid, {half_open(bounds.x), half_open(bounds.z)}, out,
                             tiles::detail_of(quadtree_, key.level));
        clear_outside(grid, bounds, page.indexes);
        return page;
    });
}

}  // namespace drumlin
