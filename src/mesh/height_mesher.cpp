#include <fmt/format.h>

#include <bit>
#include <limits>

#include "base/choose_simd.hpp"
#include "base/failure.hpp"
#include "base/float_mode.hpp"
#include "base/lease.hpp"
#include "mesh/mesher_state.hpp"
#include "mesh/sheet.hpp"
#include "tiles/clipped_grid.hpp"
#include "world/scatter_sites.hpp"

namespace drumlin {
namespace {

using mesh::Ruler;
using mesh::Sheet;

constexpr int kMostCells = 128;  // Indices have 16 bits.

/// A column or a row of vertices.
struct Line {
    float offset;  ///< From the tile's corner.
    int own;       ///< Its sample in the tile's own sheet.
    int before;    ///< The parent's samples that it lies between. They are the same if it lies on one.
    int after;
};

struct Scratch {
    Sheet own;
    Sheet parent;
    std::vector<Line> columns;
    std::vector<Line> rows;
    std::vector<WaterVertex> water;
};

void list_lines(const Axis& cells, const Ruler& own, const Ruler& parent, std::vector<Line>& lines) {
    lines.clear();
    for (int i = 0; i <= cells.count; ++i) {
        const int sample = own.sample_of(i);
        const double position = own.positions[sample];
        const bool moved = position != cells.position(sample - 1);
        const double offset = moved ? position - cells.position(0) : (sample - 1) * cells.step;
        const int before = sample == own.last ? (i + 1) / 2 : i / 2;
        const int after = sample == own.first ? i / 2 : (i + 1) / 2;
        lines.push_back({static_cast<float>(offset), sample, parent.sample_of(before), parent.sample_of(after)});
    }
}

// Exact if the two are equal, which is what joins one level to the next.
float halfway(float a, float b) { return static_cast<float>((double{a} + b) / 2); }

GroundPoint halfway(const GroundPoint& a, const GroundPoint& b) {
    const auto mean = []<class T>(T p, T q) { return static_cast<T>((p + q) >> 1); };
    return {halfway(a.y, b.y),
            mean(a.normal_x, b.normal_x),
            mean(a.normal_z, b.normal_z),
            {mean(a.color.red, b.color.red), mean(a.color.green, b.color.green), mean(a.color.blue, b.color.blue)}};
}

void assemble(Scratch& scratch, HeightTile& tile) {
    const Sheet& own = scratch.own;
    const Sheet& parent = scratch.parent;
    tile.vertices.resize(scratch.rows.size() * scratch.columns.size());
    scratch.water.resize(tile.vertices.size());
    HeightVertex* vertex = tile.vertices.data();
    WaterVertex* water = scratch.water.data();
    for (const Line row : scratch.rows) {
        for (const Line column : scratch.columns) {
            const int here = row.own * own.side() + column.own;
            // The middle of a parent's cell is on the diagonal that its triangles share.
            const int north_east = row.before * parent.side() + column.after;
            const int south_west = row.after * parent.side() + column.before;
            *vertex++ = {column.offset, row.offset, own.ground(here),
                         halfway(parent.ground(north_east), parent.ground(south_west))};
            *water++ = {own.water(here), halfway(parent.water(north_east), parent.water(south_west))};
        }
    }
}

// Sets the bounds, and keeps the water if any of it shows.
void measure(const std::vector<WaterVertex>& water, HeightTile& tile) {
    float low = std::numeric_limits<float>::max();
    float high = -low;
    bool wet = false;
    for (std::size_t i = 0; i < water.size(); ++i) {
        const HeightVertex& ground = tile.vertices[i];
        low = std::min(low, std::min(ground.own.y, ground.parent.y));
        high =
            std::max(high, std::max(std::max(ground.own.y, ground.parent.y), std::max(water[i].own, water[i].parent)));
        wet = wet || water[i].own > ground.own.y || water[i].parent > ground.parent.y;
    }
    if (wet) tile.water = water;
    const HeightVertex& first = tile.vertices.front();
    const HeightVertex& last = tile.vertices.back();
    tile.bounds = {
        {tile.area.x + first.x, tile.area.x + last.x}, {tile.area.z + first.z, tile.area.z + last.z}, {low, high}};
}

std::vector<Instance> scatter_on(const World& world, const Quadtree& quadtree, const PieceKey& key) {
    std::vector<std::uint32_t> rules;
    for (std::uint32_t i = 0; i < world.scatter_rules().size(); ++i) {
        if (key.level == 0 || world.scatter_rules()[i].height >= quadtree.cell(key.level)) rules.push_back(i);
    }
    // On the sites' lattice, an edge plus a width is exactly the next tile's edge.
    const auto edge = [&](std::int64_t index) {
        const double at = std::clamp(static_cast<double>(index) * quadtree.side(key.level), -kWorldLimit, kWorldLimit);
        return static_cast<double>(world::ticks_in(at)) / world::kTicks;
    };
    const Area area{edge(key.x), edge(key.z), edge(key.x + 1) - edge(key.x), edge(key.z + 1) - edge(key.z)};
    return or_throw(world.scatter_of(rules, area, {1}));
}

}  // namespace

std::size_t HeightTile::bytes() const {
    return sizeof(HeightTile) + vertices.capacity() * sizeof(HeightVertex) + water.capacity() * sizeof(WaterVertex) +
           scatter.capacity() * sizeof(Instance);
}

Result<HeightMesher> HeightMesher::create(const World& world, const HeightMeshOptions& options) {
    const StandardFloatMode mode;
    return catching_failure([&] {
        if (options.cells < 4 || options.cells > kMostCells ||
            !std::has_single_bit(static_cast<unsigned>(options.cells)))
            refuse(fmt::format("the cells along a tile's side must be a power of two from 4 to {}, not {}", kMostCells,
                               options.cells));
        return HeightMesher(std::make_shared<const State>(
            State{world, or_throw(Quadtree::create(options.cell, options.cells, world.bounds())),
                  options.scatter_levels, or_throw(choose_simd(options.simd)), mesh::patterns_for(options.cells)}));
    });
}

const Quadtree& HeightMesher::quadtree() const { return state_->quadtree; }

Result<HeightTile> HeightMesher::tile(const PieceKey& key) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        const Quadtree& quadtree = state_->quadtree;
        tiles::check_key(quadtree, key);
        const Grid cells = quadtree.grid(key);
        const auto fill = [&](Sheet& sheet, int levels_up) {
            const auto vertices = [&](const Axis& axis) {
                return Axis{0, (axis.count >> levels_up) + 1, axis.step * (1 << levels_up), axis.first >> levels_up};
            };
            sheet.fill(state_->world, {vertices(cells.x), vertices(cells.z)}, quadtree.bounds(),
                       tiles::detail_of(quadtree, key.level + levels_up), state_->simd);
        };
        const Lease<Scratch> lease;
        Scratch& scratch = lease.get();
        fill(scratch.own, 0);
        fill(scratch.parent, 1);
        list_lines(cells.x, scratch.own.x(), scratch.parent.x(), scratch.columns);
        list_lines(cells.z, scratch.own.z(), scratch.parent.z(), scratch.rows);

        HeightTile tile;
        tile.key = key;
        tile.area = quadtree.area(key);
        assemble(scratch, tile);
        measure(scratch.water, tile);
        if (key.level < state_->scatter_levels) tile.scatter = scatter_on(state_->world, quadtree, key);
        return tile;
    });
}

}  // namespace drumlin
