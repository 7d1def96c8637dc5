#include "export/blocks/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <drumlin/voxel_world.hpp>
#include <limits>

#include "export/blocks/parts.hpp"
#include "export/sequence.hpp"
#include "voxel/space.hpp"

namespace drumlin::exporting {
namespace {

Layers spanning(Layers a, Layers b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

/// `World::surface_layers`, in parts so that it can be cancelled.
Result<Layers> ground_layers(const Job& job, const BlockBox& columns) {
    constexpr std::int64_t kSide = 256;
    const Parts parts(columns, {kSide, 1, kSide});
    const auto make = [&](std::int64_t index, Layers& layers) {
        const auto [origin, size] = parts[index];
        const Area area{static_cast<double>(origin.x), static_cast<double>(origin.z), static_cast<double>(size.x),
                        static_cast<double>(size.z)};
        return job.world.surface_layers(area, Threads{1}).map([&](Layers found) { layers = found; });
    };
    Layers all{std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::min()};
    const auto take = [&](Layers layers) {
        all = spanning(all, layers);
        return Result<void>{};
    };
    return Sequence(job, parts.count(), sizeof(Layers), {0, kLayersShare}).run<Layers>(make, take).map([&] {
        return all;
    });
}

/// Widens `layers` to the blocks over `columns` that differ from what the world generates.
Result<Layers> with_edits(const Job& job, BlockBox columns, Layers layers) {
    std::vector<BlockId> generated;
    for (const EditedChunk& edit : job.options.edits->edited_chunks()) {
        columns.origin.y = edit.at.origin().y;
        columns.size.y = kChunkSide;
        const BlockBox part = voxel::overlap(columns, edit.at.box());
        if (!edit.blocks || voxel::is_empty(part) || (part.origin.y > layers.low && part.end().y < layers.high))
            continue;
        generated.resize(part.volume());
        if (auto made = job.world.blocks(part, generated, Threads{1}); !made) return tl::unexpected(made.error());
        voxel::for_each_row(part, [&](const BlockPos& row) {
            for (BlockPos at = row; at.x < part.end().x; ++at.x) {
                if (edit.blocks->at(at) != generated[part.index_of(at)])
                    layers = spanning(layers, {at.y - 1, at.y + 2});
            }
        });
    }
    return layers;
}

Result<void> lay_edits_over(const VoxelWorld& edits, const BlockBox& box, std::span<BlockId> blocks) {
    std::vector<BlockId> chunk(kChunkVolume);
    for (const EditedChunk& edit : edits.edited_chunks()) {
        const BlockBox part = voxel::overlap(box, edit.at.box());
        if (!edit.blocks || voxel::is_empty(part)) continue;
        if (auto unpacked = edit.blocks->unpack(chunk); !unpacked) return unpacked;
        voxel::for_each_row(part, [&](const BlockPos& row) {
            std::copy_n(&chunk[edit.at.box().index_of(row)], part.size.x, &blocks[box.index_of(row)]);
        });
    }
    return {};
}

}  // namespace

Result<void> read_blocks(const Job& job, const BlockBox& box, std::vector<BlockId>& blocks, Threads threads) {
    blocks.resize(box.volume());
    const VoxelWorld* edits = job.options.edits;
    if (edits == nullptr) return job.world.blocks(box, blocks, threads);
    if (edits->world().block_types().size() != job.world.block_types().size())
        return fail("the edits belong to another world, which has other blocks");
    // The first looks up each chunk of the box, and the second goes through each edit.
    if (threads.count == 1) return edits->blocks(box, blocks);
    return job.world.blocks(box, blocks, threads).and_then([&] { return lay_edits_over(*edits, box, blocks); });
}

Result<Layers> usual_layers(const Job& job, const BlockBox& box) {
    const BlockBox columns = voxel::overlap({{box.origin.x, 0, box.origin.z}, {box.size.x, 1, box.size.z}},
                                            voxel::blocks_within(job.world.bounds()));
    if (voxel::is_empty(columns)) return Layers{0, 1};
    return ground_layers(job, columns).and_then([&](Layers layers) {
        return job.options.edits == nullptr ? layers : with_edits(job, columns, layers);
    });
}

Result<BlockBox> asked_box(const Job& job) {
    const auto is_whole = [](double number) { return std::floor(number) == number; };
    const Region& region = job.options.region;
    if (region.origin && !(is_whole(region.origin->x) && is_whole(region.origin->z)))
        return fail(fmt::format("blocks lie at whole numbers, so the origin cannot be {},{}", region.origin->x,
                                region.origin->z));
    if (region.y && !(is_whole(region.y->low) && is_whole(region.y->high)))
        return fail(
            fmt::format("blocks lie at whole numbers, so the layers cannot be {},{}", region.y->low, region.y->high));
    const auto first = [](const Axis& axis) { return static_cast<std::int64_t>(std::ceil(axis.position(0))); };
    const Axis y = job.grid.y.value_or(Axis{});
    return BlockBox{{first(job.grid.x), first(y), first(job.grid.z)}, {job.grid.x.count, y.count, job.grid.z.count}};
}

Result<BlockBox> with_layers(const Job& job, BlockBox box) {
    if (job.grid.y) return box;
    return usual_layers(job, box)
        .and_then([&](Layers layers) {
            box.origin.y = layers.low;
            box.size.y = layers.high - layers.low;
            return sample_count(grid_of(box));
        })
        .map([&](std::int64_t) { return box; });
}

Result<std::vector<std::uint64_t>> count_blocks(const Job& job, const BlockBox& box, Range share) {
    constexpr BlockPos kPart{4 * kCube, 16 * kCube, kCube};
    struct Tally {
        std::vector<BlockId> blocks;
        std::vector<std::uint64_t> counts;
    };
    std::vector<std::uint64_t> total(job.world.block_types().size());
    const Parts parts(box, kPart);
    const auto make = [&](std::int64_t index, Tally& tally) {
        tally.counts.assign(total.size(), 0);
        return read_blocks(job, parts[index], tally.blocks).map([&] {
            for (auto run = tally.blocks.begin(); run != tally.blocks.end();) {
                const auto end = std::find_if(run, tally.blocks.end(), [&](BlockId block) { return block != *run; });
                tally.counts[*run] += end - run;
                run = end;
            }
        });
    };
    const auto take = [&](const Tally& tally) {
        std::ranges::transform(total, tally.counts, total.begin(), std::plus<>());
        return Result<void>{};
    };
    return Sequence(job, parts.count(), kPart.x * kPart.y * kPart.z * sizeof(BlockId), share)
        .run<Tally>(make, take)
        .map([&] { return total; });
}

Grid grid_of(const BlockBox& box) {
    const auto axis = [](std::int64_t first, std::int64_t count) {
        return Axis{.origin = static_cast<double>(first), .count = count};
    };
    return {
        .x = axis(box.origin.x, box.size.x), .z = axis(box.origin.z, box.size.z), .y = axis(box.origin.y, box.size.y)};
}

}  // namespace drumlin::exporting
