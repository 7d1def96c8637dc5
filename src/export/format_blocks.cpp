// Block ids for NumPy, shaped (y, z, x). The world is cheapest to make a column at a time, and the file runs a layer
// at a time. So a file is written out of order, and a stream gets as many whole layers at once as memory allows.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/operand.hpp"
#include "export/format.hpp"
#include "export/sequence.hpp"

namespace drumlin::exporting {
namespace {

/// The world makes whole cubes of this side, so boxes are cut where those meet.
constexpr std::int64_t kCube = 32;
constexpr std::int64_t kWidestStrip = 4096;
/// The blocks that a thread makes at once, unless a strip needs more: about what the cache holds.
constexpr std::int64_t kUsualBlocks = 1 << 19;
/// A thread keeps to one strip for this many layers, and so finds its columns already surveyed.
constexpr std::int64_t kTallestStrip = 512;
constexpr std::int64_t kMostStreamedBlocks = std::int64_t{1} << 26;
/// Roughly how much of the time goes on finding the layers, for the progress bar.
constexpr double kFirstPassShare = 0.3;

/// The cuts along one axis. Unless a single part holds it all, they are at multiples of `side`.
struct Cuts {
    std::int64_t origin;
    std::int64_t size;
    std::int64_t side;

    [[nodiscard]] std::int64_t count() const {
        return size <= side ? 1 : divide_down(origin + size - 1, side) - divide_down(origin, side) + 1;
    }
    [[nodiscard]] std::int64_t start(std::int64_t part) const {
        if (part == count()) return origin + size;
        return std::max((divide_down(origin, side) + part) * side, origin);
    }
};

/// A box cut into smaller ones, which are numbered x fastest, then z, then y.
class Parts {
  public:
    Parts(const BlockBox& box, const BlockPos& most)
        : x_{box.origin.x, box.size.x, most.x},
          y_{box.origin.y, box.size.y, most.y},
          z_{box.origin.z, box.size.z, most.z} {}

    [[nodiscard]] std::int64_t count() const { return x_.count() * y_.count() * z_.count(); }
    [[nodiscard]] BlockBox operator[](std::int64_t index) const {
        const BlockPos part{index % x_.count(), index / x_.count() / z_.count(), index / x_.count() % z_.count()};
        const BlockPos low{x_.start(part.x), y_.start(part.y), z_.start(part.z)};
        return {low, {x_.start(part.x + 1) - low.x, y_.start(part.y + 1) - low.y, z_.start(part.z + 1) - low.z}};
    }

  private:
    Cuts x_;
    Cuts y_;
    Cuts z_;
};

using Blocks = std::vector<BlockId>;

Result<void> make_blocks(const World& world, const BlockBox& box, Threads threads, Blocks& blocks) {
    blocks.resize(box.volume());
    return world.blocks(box, blocks, threads);
}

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
            done = make_blocks(job.world, slabs[i], Threads{1}, blocks).and_then([&] {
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
                         Blocks& blocks) { return make_blocks(job.world, parts[index], job.options.threads, blocks); },
                     [&](const Blocks& blocks) { return job.output.write(std::as_bytes(std::span(blocks))); });
}

/// `World::surface_layers`, in parts so that it can be cancelled.
Result<Layers> find_layers(const Job& job, const Box& ground) {
    constexpr std::int64_t kSide = 256;
    const auto edge = [](double position) { return static_cast<std::int64_t>(std::ceil(position)); };
    const BlockPos low{edge(ground.x.low), 0, edge(ground.z.low)};
    const BlockBox columns{low, {edge(ground.x.high) - low.x, 1, edge(ground.z.high) - low.z}};
    if (columns.volume() == 0) return Layers{0, 1};
    const Parts parts(columns, {kSide, 1, kSide});
    const auto make = [&](std::int64_t index, Layers& layers) {
        const auto [origin, size] = parts[index];
        const Area area{static_cast<double>(origin.x), static_cast<double>(origin.z), static_cast<double>(size.x),
                        static_cast<double>(size.z)};
        return job.world.surface_layers(area, Threads{1}).map([&](Layers found) { layers = found; });
    };
    Layers all{std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::min()};
    const auto take = [&](Layers layers) {
        all = {std::min(all.low, layers.low), std::max(all.high, layers.high)};
        return Result<void>{};
    };
    return Sequence(job, parts.count(), sizeof(Layers), {0, kFirstPassShare}).run<Layers>(make, take).map([&] {
        return all;
    });
}

/// The job's grid on the lattice of blocks, with its layers.
Result<Grid> block_grid(const Job& job) {
    Grid grid = job.grid;
    const auto is_whole = [](double number) { return std::floor(number) == number; };
    const Region& region = job.options.region;
    if (region.origin && !(is_whole(region.origin->x) && is_whole(region.origin->z)))
        return fail(fmt::format("blocks lie at whole numbers, so the origin cannot be {},{}", region.origin->x,
                                region.origin->z));
    if (region.y && !(is_whole(region.y->low) && is_whole(region.y->high)))
        return fail(
            fmt::format("blocks lie at whole numbers, so the layers cannot be {},{}", region.y->low, region.y->high));
    grid.x.origin = std::ceil(grid.x.origin);
    grid.z.origin = std::ceil(grid.z.origin);
    if (grid.y) return grid;
    return job.output.check_room(grid.x.count * grid.z.count * sizeof(BlockId))
        .and_then([&] { return find_layers(job, ground_in_bounds(job.world, grid)); })
        .map([&](Layers layers) {
            grid.y = Axis{.origin = static_cast<double>(layers.low), .count = layers.high - layers.low};
            return grid;
        });
}

Result<Written> write(const Job& job) {
    const Result<Grid> grid = block_grid(job);
    if (!grid) return tl::unexpected(grid.error());
    const auto first = [](const Axis& axis) { return static_cast<std::int64_t>(axis.origin); };
    const BlockBox whole{{first(grid->x), first(*grid->y), first(grid->z)},
                         {grid->x.count, grid->y->count, grid->z.count}};
    const std::string header = npy_header("<u2", *grid);
    const Range share{job.grid.y ? 0 : kFirstPassShare, 1};
    return sample_count(*grid)
        .and_then([&](std::uint64_t count) { return job.output.reserve(header.size() + count * sizeof(BlockId)); })
        .and_then([&] { return job.output.write(header); })
        .and_then([&] {
            return job.output.target() ? write_file(job, whole, header.size(), share) : write_stream(job, whole, share);
        })
        .map([&] { return Written{.grid = *grid, .legend = Legend::blocks}; });
}

}  // namespace

constinit const Format kBlocksFormat{
    .about = {.name = "blocks",
              .extension = ".npy",
              .summary = "16-bit block ids for NumPy, shaped (y, z, x), with 0 for air"},
    .takes = {.step = false, .y = true},
    .write = write,
};

}  // namespace drumlin::exporting
