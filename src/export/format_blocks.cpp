// Block ids for NumPy, shaped (y, z, x). The world is cheapest to make a column at a time, and the file runs a layer
// at a time. So a file is written out of order, and a stream gets as many whole layers at once as memory allows.

#include <algorithm>
#include <bit>

#include "export/blocks/parts.hpp"
#include "export/blocks/source.hpp"
#include "export/format.hpp"
#include "export/sequence.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::int64_t kWidestStrip = 4096;
/// The blocks that a thread makes at once, unless a strip needs more: about what the cache holds.
constexpr std::int64_t kUsualBlocks = 1 << 19;
/// A thread keeps to one strip for this many layers, and so finds its columns already surveyed.
constexpr std::int64_t kTallestStrip = 512;
constexpr std::int64_t kMostStreamedBlocks = std::int64_t{1} << 26;

using Blocks = std::vector<BlockId>;

/// Puts each run of `part` that is unbroken in the file at its place after `start`.
Result<void> place(const Blocks& blocks, const BlockBox& part, const BlockBox& whole, std::uint64_t start,
                   Output& output) {
    const bool whole_rows = part.size.x == whole.size.x;
    const std::int64_t rows = whole_rows ? part.size.z * (part.size.z == whole.size.z ? part.size.y : 1) : 1;
    for (std::int64_t row = 0; row < part.size.z * part.size.y; row += rows) {
        const BlockPos first{part.origin.x, part.origin.y + row / part.size.z, part.origin.z + row % part.size.z};
        const std::span run = std::span(blocks).subspan(row * part.size.x, rows * part.size.x);
        if (auto written = output.write_at(start + whole.index_of(first) * sizeof(BlockId), std::as_bytes(run));
            !written)
            return written;
    }
    return {};
}

Result<void> write_file(const Job& job, const BlockBox& whole, std::uint64_t start, Range share) {
    const std::int64_t width = std::min(whole.size.x, kWidestStrip);
    const std::int64_t rows =
        std::max<std::int64_t>(kUsualBlocks / (std::max(width, kCube) * kCube * kCube), 1) * kCube;
    const Parts strips(whole, {kWidestStrip, kTallestStrip, rows});
    const auto make = [&](std::int64_t index, Blocks& blocks) {
        const Parts slabs(strips[index], {kWidestStrip, kCube, rows});
        Result<void> done;
        for (std::int64_t i = 0; done && i < slabs.count(); ++i) {
            done = read_blocks(job, slabs[i], blocks).and_then([&] {
                return place(blocks, slabs[i], whole, start, job.output);
            });
        }
        return done;
    };
    return Sequence(job, strips.count(), width * rows * kCube * sizeof(BlockId), share)
        .run<Blocks>(make, [](const Blocks&) { return Result<void>{}; });
}

/// The largest parts that follow each other in the file: some layers, some rows of one, or some of a row.
BlockPos streamed_part(const BlockPos& size) {
    const auto fitting = [](std::int64_t each) {
        return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(kMostStreamedBlocks / each)));
    };
    const std::int64_t area = size.x * size.z;
    if (area <= kMostStreamedBlocks) return {size.x, fitting(area), size.z};
    return size.x <= kMostStreamedBlocks ? BlockPos{size.x, 1, fitting(size.x)} : BlockPos{kMostStreamedBlocks, 1, 1};
}

Result<void> write_stream(const Job& job, const BlockBox& whole, Range share) {
    const Parts parts(whole, streamed_part(whole.size));
    // One part is under way at a time, and the threads share it.
    return Sequence(job, parts.count(), kMemoryBudget, share)
        .run<Blocks>([&](std::int64_t index,
                         Blocks& blocks) { return read_blocks(job, parts[index], blocks, job.options.threads); },
                     [&](const Blocks& blocks) { return job.output.write(std::as_bytes(std::span(blocks))); });
}

Result<Written> export_blocks(const Job& job) {
    const Result<BlockBox> whole =
        job.output.check_room(job.grid.x.count * job.grid.z.count * sizeof(BlockId)).and_then([&] {
            return block_box(job);
        });
    if (!whole) return tl::unexpected(whole.error());
    const std::string header = npy_header("<u2", grid_of(*whole));
    const Range share = share_after_layers(job);
    return job.output.reserve(header.size() + whole->volume() * sizeof(BlockId))
        .and_then([&] { return job.output.write(header); })
        .and_then([&] {
            return job.output.target() ? write_file(job, *whole, header.size(), share)
                                       : write_stream(job, *whole, share);
        })
        .map([&] { return Written{.grid = grid_of(*whole), .legend = Legend::blocks}; });
}

}  // namespace

constinit const Format kBlocksFormat{
    .about = {.name = "blocks",
              .extension = ".npy",
              .summary = "16-bit block ids for NumPy, shaped (y, z, x), with 0 for air"},
    .takes = {.step = false, .y = true},
    .write = export_blocks,
};

}  // namespace drumlin::exporting
