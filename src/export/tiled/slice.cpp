// One upright plane of blocks as a platform game's map, with those just behind it dimmed.

#include <fmt/core.h>

#include <drumlin/block_textures.hpp>
#include <drumlin/tile_art.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "export/blocks/source.hpp"
#include "export/tiled/tmx.hpp"
#include "tiles/patch.hpp"
#include "voxel/space.hpp"

namespace drumlin::exporting::tiled {
namespace {

/// How many planes of ground show behind the slice.
constexpr std::int64_t kPlanesBehind = 3;
/// How far beyond those a tree that reaches into them is followed, so that no crown hangs in the air.
constexpr std::int64_t kTreeReach = 8;
/// Layers beyond the surface's that a map has by default.
constexpr std::int64_t kRockBelow = 12;
constexpr std::int64_t kSkyAbove = 6;
constexpr Color kUsualSky{156, 208, 240};
constexpr Color kDimmed{158, 166, 190};

enum SliceLayer : std::uint8_t { kBackground, kGround, kLiquid, kPlants, kSliceLayers };

class Slicer {
  public:
    Slicer(const Job& job, const BlockBox& box, const Tileset& tileset)
        : job_(job),
          box_(box),
          types_(job.world.block_types()),
          index_(tileset, names_of(types_)),
          stone_(*job.world.block_id("stone")) {
        for (const BlockType& type : types_) terrains_.push_back(index_.find(type.name));
    }

    /// Rows run down from the top of the box.
    [[nodiscard]] Result<TiledRegion> rows(std::int64_t first, std::int64_t count) const {
        const BlockBox wide{
            {box_.origin.x - 1, box_.end().y - first - count - 1, box_.origin.z - kPlanesBehind - kTreeReach},
            {box_.size.x + 2, count + 2, kPlanesBehind + 1 + 2 * kTreeReach}};
        return planes_of(wide).and_then([&](const Planes& planes) -> Result<TiledRegion> {
            const auto cells = static_cast<std::size_t>(box_.size.x * count);
            TiledRegion region{
                std::vector(kSliceLayers, std::vector<TileRef>(cells)), std::vector<std::uint8_t>(cells), {}, {}};
            const auto salt = static_cast<std::uint32_t>(scramble(job_.world.seed().bits()));
            for (std::size_t cell = 0; cell < cells; ++cell) {
                const std::int64_t x = static_cast<std::int64_t>(cell) % box_.size.x + 1;
                const std::int64_t row = static_cast<std::int64_t>(cell) / box_.size.x + 1;
                const std::int64_t at = row * wide.size.x + x;
                const std::uint32_t luck = tiles::luck_at(salt, wide.origin.x + x, wide.end().y - row);
                const BlockType& type = types_[planes.front[at]];
                region.layers[kBackground][cell] = backing_for(planes, at, wide.size.x, luck);
                if (planes.front[at] == kAir) continue;
                const TileRef tile = tile_for(&planes.front[at], wide.size.x, luck);
                if (tile == 0) return tl::unexpected(index_.lacks("the block", type.name));
                region.layers[type.liquid ? kLiquid : type.solid ? kGround : kPlants][cell] = tile;
                region.blocked[cell] = type.solid ? 1 : 0;
            }
            return region;
        });
    }

  private:
    /// Top row first.
    struct Planes {
        std::vector<BlockId> front;
        std::vector<BlockId> behind;  ///< The nearest solid block.
    };

    [[nodiscard]] Result<Planes> planes_of(const BlockBox& wide) const {
        const BlockBox known = voxel::overlap(wide, voxel::blocks_within({}));
        std::vector<BlockId> blocks;
        if (auto read = read_blocks(job_, known, blocks); !read) return tl::unexpected(read.error());
        // The height is needed only to put a wall behind deep caves, and there may be none outside the bounds.
        const BlockBox inside = voxel::overlap(known, voxel::blocks_within(job_.world.bounds()));
        std::vector<float> heights(std::max<std::int64_t>(inside.size.x, 0));
        const Grid line{{.count = inside.size.x, .first = inside.origin.x}, {.first = box_.origin.z}};
        if (!job_.world.surface(line, {.height = heights}, {}, Threads{1})) std::ranges::fill(heights, kNoWater);

        Planes planes{std::vector<BlockId>(wide.size.x * wide.size.y), std::vector<BlockId>(wide.size.x * wide.size.y)};
        for (std::int64_t i = 0; i < std::ssize(planes.front); ++i) {
            BlockPos at{wide.origin.x + i % wide.size.x, wide.end().y - 1 - i / wide.size.x, box_.origin.z};
            if (!inside.contains(at)) continue;
            planes.front[i] = blocks[known.index_of(at)];
            planes.behind[i] = static_cast<double>(at.y + 4) < heights[at.x - inside.origin.x] ? stone_ : kAir;
            for (at.z = std::max(known.origin.z, at.z - kPlanesBehind); at.z < box_.origin.z; ++at.z) {
                if (types_[blocks[known.index_of(at)]].solid) planes.behind[i] = blocks[known.index_of(at)];
            }
        }
        return add_trees(wide, known, blocks, planes.behind).map([&] { return std::move(planes); });
    }

    /// Fills the gaps in `behind` with the rest of each structure that shows, as far as edits have left it.
    [[nodiscard]] Result<void> add_trees(const BlockBox& wide, const BlockBox& known,
                                         const std::vector<BlockId>& blocks, std::vector<BlockId>& behind) const {
        const BlockBox around = voxel::overlap(
            {{known.origin.x - kTreeReach, 0, known.origin.z}, {known.size.x + 2 * kTreeReach, 1, known.size.z}},
            voxel::blocks_within({}));
        const auto metres = [](std::int64_t count) { return static_cast<double>(count); };
        const Area area{metres(around.origin.x), metres(around.origin.z), metres(around.size.x), metres(around.size.z)};
        const auto show = [&](const BlockBox& box, const auto& belongs) {
            const BlockBox part = voxel::overlap(box, known);
            if (voxel::is_empty(part)) return;
            voxel::for_each_row(part, [&](BlockPos at) {
                for (; at.x < part.end().x; ++at.x) {
                    const BlockId block = blocks[known.index_of(at)];
                    BlockId& seen = behind[(wide.end().y - 1 - at.y) * wide.size.x + at.x - wide.origin.x];
                    if (seen == kAir && types_[block].solid && belongs(at, block)) seen = block;
                }
            });
        };
        return job_.world.scatter(area, Threads{1}).map([&](const std::vector<Instance>& instances) {
            for (const Instance& instance : instances) {
                const Structure* tree = job_.world.structure(instance);
                if (tree == nullptr) continue;
                const BlockPos& foot = instance.anchor;
                const BlockBox box{
                    {foot.x + tree->box.origin.x, foot.y + tree->box.origin.y, foot.z + tree->box.origin.z},
                    tree->box.size};
                if (box.origin.z > box_.origin.z || box.end().z <= box_.origin.z - kPlanesBehind) continue;
                show(box, [&](const BlockPos& at, BlockId block) { return block == tree->blocks[box.index_of(at)]; });
                // It may stand on higher ground than any that shows.
                show({{foot.x - 1, foot.y - kTreeReach, foot.z}, {3, kTreeReach, 1}},
                     [](const BlockPos&, BlockId) { return true; });
            }
        });
    }

    [[nodiscard]] TileRef whole_tile(BlockId block, std::uint32_t luck) const {
        const tiles::Variants& whole = index_.terrains()[terrains_[block]].whole;
        return whole.empty() ? 0 : whole.pick(luck);
    }

    /// An opaque block needs one only where its corners may be rounded off, and there water flows in behind it.
    [[nodiscard]] TileRef backing_for(const Planes& planes, std::int64_t at, std::int64_t stride,
                                      std::uint32_t luck) const {
        bool shows = types_[planes.front[at]].see_through;
        for (const std::int64_t beside : {at - 1, at + 1}) {
            const BlockType& type = types_[planes.front[beside]];
            if (type.liquid && !types_[planes.front[at]].see_through && planes.behind[at] == kAir)
                return whole_tile(planes.front[beside], luck);
            shows |= type.see_through;
        }
        return shows ? tile_for(&planes.behind[at], stride, luck) : 0;
    }

    /// 0 for air, or a block that the tileset lacks. What can be seen through gives the ground an edge.
    [[nodiscard]] TileRef tile_for(const BlockId* here, std::int64_t stride, std::uint32_t luck) const {
        const tiles::WangIndex::Terrain& terrain = index_.terrains()[*here == kAir ? 0 : terrains_[*here]];
        if (terrain.whole.empty()) return 0;
        std::array<std::uint8_t, 9> joined{};
        for (int i = 0; i < 9; ++i) {
            const BlockId other = here[(i / 3 - 1) * stride + i % 3 - 1];
            const BlockType& type = types_[other];
            joined[i] = other == *here || !type.see_through || (type.solid && types_[*here].see_through) ? 1 : 0;
        }
        const unsigned places = terrain.places & tiles::places_with(tiles::rim_about(&joined[4], 3, 0xFF), 1);
        const tiles::Variants* shaped = places == 0 ? &terrain.lone : index_.overlay(terrains_[*here], places);
        return (shaped != nullptr && !shaped->empty() ? *shaped : terrain.whole).pick(luck);
    }

    const Job& job_;
    BlockBox box_;
    std::span<const BlockType> types_;
    tiles::WangIndex index_;
    BlockId stone_;
    std::vector<tiles::TerrainId> terrains_;  ///< By block.
};

Result<BlockBox> slice_box(const Job& job, std::int64_t z) {
    if (job.grid.x.step != 1 || job.options.detail || job.options.cliffs)
        return fail("a slice has a tile for each block, so it cannot take --step, --detail or --cliffs");
    const BlockBox world = voxel::blocks_within(job.world.bounds());
    if (z < world.origin.z || z >= world.end().z)
        return fail(fmt::format("the slice at z = {} is outside the world, which runs from {} to {}", z, world.origin.z,
                                world.end().z - 1));
    Result<BlockBox> box = asked_box(job);
    if (!box) return box;
    if (box->end().x <= world.origin.x || box->origin.x >= world.end().x) return outside_bounds();
    box->origin.z = z;
    box->size.z = 1;
    if (auto fits = check_map_fits(job, box->size.x, box->size.y); !fits) return tl::unexpected(fits.error());
    if (job.grid.y) return box;
    return usual_layers(job, *box)
        .and_then([&](Layers layers) {
            box->origin.y = layers.low - kRockBelow;
            box->size.y = layers.high + kSkyAbove - box->origin.y;
            return check_map_fits(job, box->size.x, box->size.y);
        })
        .and_then([&] { return box; });
}

Result<Written> write_box(const Job& job, const BlockBox& box, const Tileset& tileset) {
    const Slicer slicer(job, box, tileset);
    const MapPlan plan{.width = box.size.x,
                       .height = box.size.y,
                       .tileset = &tileset,
                       .layers = {{"background", true, kDimmed}, {"ground", true}, {"water", true}, {"objects", true}},
                       .backdrop = job.world.view().sky.value_or(kUsualSky),
                       .properties = {{"origin_x", "float", fmt::format("{}", box.origin.x)},
                                      {"seed", "string", job.world.seed().text()},
                                      {"top_y", "float", fmt::format("{}", box.end().y - 1)},
                                      {"z", "float", fmt::format("{}", box.origin.z)}},
                       .share = share_after_layers(job),
                       .rows = [&](std::int64_t first, std::int64_t count) { return slicer.rows(first, count); }};
    return write_map(job, plan).map(
        [&](const std::set<std::string>&) { return Written{.grid = grid_of(box), .legend = Legend::blocks}; });
}

}  // namespace

Result<Written> write_slice(const Job& job, std::int64_t z) {
    return slice_box(job, z).and_then([&](const BlockBox& box) {
        if (job.options.tileset) return write_box(job, box, *job.options.tileset);
        return block_art(job.world).and_then([&](const Tileset& tileset) { return write_box(job, box, tileset); });
    });
}

}  // namespace drumlin::exporting::tiled
