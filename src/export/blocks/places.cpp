#include "export/blocks/places.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "export/blocks/parts.hpp"
#include "export/blocks/source.hpp"
#include "voxel/space.hpp"

namespace drumlin::exporting {
namespace {

/// The search for a spawn looks far and wide, and a fault out there is no reason to refuse an export.
std::optional<BlockPos> spawn_block(const Job& job) {
    const Result<Position> feet = job.world.spawn(job.options.threads);
    if (!feet) return {};
    const auto whole = [](double at) {
        return static_cast<std::int64_t>(std::floor(std::clamp(at, -kWorldLimit, kWorldLimit)));
    };
    return BlockPos{whole(feet->x), whole(feet->y), whole(feet->z)};
}

BlockPos middle_of(const BlockBox& box) {
    return {box.origin.x + box.size.x / 2, box.origin.y + box.size.y / 2, box.origin.z + box.size.z / 2};
}

std::int64_t steps_between(const BlockPos& a, const BlockPos& b) { return std::abs(a.x - b.x) + std::abs(a.z - b.z); }

struct Foothold {
    /// The first is best.
    enum class Ground : std::uint8_t { firm, leafy, wet, none };

    BlockPos feet;
    Ground ground = Ground::none;
};

/// The blocks of some columns, over the whole height of an export.
struct ColumnPatch {
    std::span<const BlockType> types;
    BlockBox box;
    std::vector<BlockId> blocks = {};

    [[nodiscard]] const BlockType& type_at(const BlockPos& at) const {
        return types[box.contains(at) ? blocks[box.index_of(at)] : kAir];
    }
    [[nodiscard]] bool is_open(const BlockPos& at) const { return !type_at(at).solid && !type_at(at).liquid; }

    /// Where one lands by falling from `from`.
    [[nodiscard]] Foothold landing(BlockPos from) const {
        using Ground = Foothold::Ground;
        for (; from.y > box.origin.y; --from.y) {
            const BlockPos under{from.x, from.y - 1, from.z};
            if (is_open(under)) continue;
            const BlockType& type = type_at(under);
            return {from, type.liquid ? Ground::wet : type.see_through ? Ground::leafy : Ground::firm};
        }
        return {from, Ground::none};
    }
};

/// Columns all over `box`, the nearest to `target` first.
std::vector<BlockPos> places_to_try(const BlockBox& box, const BlockPos& target) {
    constexpr std::int64_t kAcross = 12;
    std::vector<BlockPos> places{target};
    for (std::int64_t i = 0; i < kAcross * kAcross; ++i) {
        places.push_back({box.origin.x + (box.size.x - 1) * (i % kAcross) / (kAcross - 1), 0,
                          box.origin.z + (box.size.z - 1) * (i / kAcross) / (kAcross - 1)});
    }
    std::ranges::stable_sort(places, {}, [&](const BlockPos& place) { return steps_between(place, target); });
    return places;
}

}  // namespace

Result<BlockBox> columns_to_visit(const Job& job, std::int64_t side) {
    const Region& region = job.options.region;
    return asked_box(job).and_then([&](const BlockBox& asked) -> Result<BlockBox> {
        const BlockBox world = voxel::blocks_within(job.world.bounds());
        if (asked.end().x <= world.origin.x || asked.origin.x >= world.end().x || asked.end().z <= world.origin.z ||
            asked.origin.z >= world.end().z)
            return outside_bounds();
        if (region.size) return asked;
        BlockBox box{asked.origin, {std::min(asked.size.x, side), asked.size.y, std::min(asked.size.z, side)}};
        if (region.origin || (job.world.bounds() && box.size == asked.size)) return box;

        const BlockPos middle = spawn_block(job).value_or(middle_of(asked));
        const BlockBox limits = job.world.bounds() ? asked : voxel::blocks_within({});
        const auto first = [](std::int64_t about, std::int64_t size, std::int64_t low, std::int64_t high) {
            const std::int64_t step = size < 4 * kCube ? 1 : kCube;
            return std::clamp(divide_down(about - size / 2 + step / 2, step) * step, low, high - size);
        };
        box.origin.x = first(middle.x, box.size.x, limits.origin.x, limits.end().x);
        box.origin.z = first(middle.z, box.size.z, limits.origin.z, limits.end().z);
        return box;
    });
}

Result<BlockPos> standing_place(const Job& job, const BlockBox& box) {
    using Ground = Foothold::Ground;
    std::optional<BlockPos> spawn = spawn_block(job);
    if (spawn && !box.contains({spawn->x, box.origin.y, spawn->z})) spawn.reset();
    const BlockPos target = spawn.value_or(middle_of(box));

    Foothold best{{target.x, box.origin.y, target.z}};
    ColumnPatch patch{job.world.block_types(), {}};
    for (const BlockPos& place : places_to_try(box, target)) {
        const BlockPos corner = ChunkPos::of(place).origin();
        const BlockBox part = voxel::overlap(box, {{corner.x, box.origin.y, corner.z}, {kCube, box.size.y, kCube}});
        if (patch.box.volume() > 0 && part.origin == patch.box.origin) continue;
        patch.box = part;
        if (auto read = read_blocks(job, part, patch.blocks); !read) return tl::unexpected(read.error());

        // A recipe's own spawn may be in a cave.
        if (spawn && part.contains(target) && patch.is_open(target) &&
            patch.is_open({target.x, target.y + 1, target.z})) {
            if (const Foothold below = patch.landing(target); below.ground == Ground::firm) return below.feet;
        }
        const auto rank = [&](const Foothold& hold) {
            return std::pair(hold.ground, steps_between(hold.feet, target));
        };
        for (std::int64_t i = 0; i < part.size.x * part.size.z; ++i) {
            const Foothold hold =
                patch.landing({part.origin.x + i % part.size.x, part.end().y, part.origin.z + i / part.size.x});
            if (rank(hold) < rank(best)) best = hold;
        }
        if (best.ground == Ground::firm) break;
    }
    return best.feet;
}

}  // namespace drumlin::exporting
