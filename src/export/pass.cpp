#include "export/pass.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <limits>

#include "base/float_mode.hpp"
#include "base/operand.hpp"
#include "export/kernels.hpp"

namespace drumlin::exporting {
namespace {

// A piece should stay in the cache, yet the engine needs several rows to repay its set-up for each column,
// and several layers to repay what does not depend on y.
constexpr std::int64_t kUsualSamples = 1 << 17;
constexpr std::int64_t kMostFlatSamples = 1 << 20;
constexpr std::int64_t kMostSolidSamples = 1 << 22;
constexpr std::int64_t kUsualRows = 32;
constexpr std::int64_t kUsualLayers = 32;
/// Narrower rows count as this wide, since filters and shading add samples at their ends.
constexpr std::int64_t kLeastWidth = 16;
constexpr std::size_t kMemoryBudget = std::size_t{160} << 20;

std::int64_t layer_count(const Grid& grid) { return grid.y ? grid.y->count : 1; }

Piece largest_piece(const Grid& grid) {
    const std::int64_t width = std::max(grid.x.count, kLeastWidth);
    if (width > kMostFlatSamples) return {.window = {.width = kMostFlatSamples, .height = 1}};

    if (layer_count(grid) > 1 && grid.z.count <= kMostSolidSamples / width) {
        const std::int64_t area = width * grid.z.count;
        const std::int64_t layers = std::min(std::max(kUsualSamples / area, kUsualLayers), kMostSolidSamples / area);
        return {.window = {.width = grid.x.count, .height = grid.z.count}, .layers = layers};
    }
    const std::int64_t rows = std::min(std::max(kUsualSamples / width, kUsualRows), kMostFlatSamples / width);
    return {.window = {.width = grid.x.count, .height = std::min(rows, grid.z.count)}};
}

int thread_count(Threads threads) {
    const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
    return static_cast<int>(threads.count == 0 ? cores : std::min(threads.count, cores));
}

}  // namespace

Result<void> sample_piece(const Job& job, const Piece& piece, std::vector<float>& samples) {
    const Window& window = piece.window;
    Grid part{.x = job.grid.x.slice(window.column, window.width), .z = job.grid.z.slice(window.row, window.height)};
    if (job.grid.y) part.y = job.grid.y->slice(piece.layer, piece.layers);
    samples.resize(static_cast<std::size_t>(window.width * window.height * piece.layers));
    return job.field.grid(part, samples, Threads{1});
}

Pass::Pass(const Job& job, std::size_t bytes_per_sample, Range share)
    : job_(job),
      share_(share),
      largest_(largest_piece(job.grid)),
      across_(divide_up(job.grid.x.count, largest_.window.width)),
      down_(divide_up(job.grid.z.count, largest_.window.height)),
      count_(across_ * down_ * divide_up(layer_count(job.grid), largest_.layers)),
      threads_(thread_count(job.options.threads)) {
    const std::int64_t rows = largest_.window.height + 1;  // Picture filters read the row above.
    const auto samples = static_cast<std::size_t>(largest_.window.width * rows * largest_.layers);
    // Spare slots let a thread go on while an earlier piece is still being made or written.
    const auto wanted = static_cast<std::size_t>(3 * threads_ - 2);
    slots_ = std::clamp(kMemoryBudget / (samples * bytes_per_sample), std::size_t{1}, wanted);
}

Piece Pass::piece(std::int64_t index) const {
    const std::int64_t column = index % across_ * largest_.window.width;
    const std::int64_t row = index / across_ % down_ * largest_.window.height;
    const std::int64_t layer = index / across_ / down_ * largest_.layers;
    return {.window = {.column = column,
                       .row = row,
                       .width = std::min(largest_.window.width, job_.grid.x.count - column),
                       .height = std::min(largest_.window.height, job_.grid.z.count - row)},
            .layer = layer,
            .layers = std::min(largest_.layers, layer_count(job_.grid) - layer)};
}

Result<void> Pass::run_slots(const std::function<Result<void>(const Piece&, std::size_t)>& make,
                             const std::function<Result<void>(std::size_t)>& take) const {
    std::vector<Result<void>> made(slots_);
    Result<void> outcome;
    std::atomic<bool> stopped = false;
    std::int64_t next = 0;

    // Pieces leave in order and at most `slots_` are under way, so no two of those share a slot.
    const auto slot_of = [&](std::int64_t index) { return static_cast<std::size_t>(index) % slots_; };
    const auto start = [&](tbb::flow_control& control) {
        if (next == count_ || stopped) control.stop();
        return next++;
    };
    const auto work = [&](std::int64_t index) {
        const StandardFloatMode mode;
        if (!stopped) made[slot_of(index)] = make(piece(index), slot_of(index));
        return index;
    };
    const auto finish = [&](std::int64_t index) {
        if (stopped) return;
        outcome = made[slot_of(index)].and_then([&] { return take(slot_of(index)); });
        const double done = static_cast<double>(index + 1) / static_cast<double>(count_);
        const Progress& progress = job_.options.progress;
        if (outcome && progress && !progress(share_.low + (share_.high - share_.low) * done)) {
            outcome = fail("the export was cancelled");
        }
        stopped = !outcome;
    };
    tbb::task_arena(threads_).execute([&] {
        using Mode = tbb::filter_mode;
        tbb::parallel_pipeline(slots_, tbb::make_filter<void, std::int64_t>(Mode::serial_in_order, start) &
                                           tbb::make_filter<std::int64_t, std::int64_t>(Mode::parallel, work) &
                                           tbb::make_filter<std::int64_t, void>(Mode::serial_in_order, finish));
    });
    return outcome;
}

Result<Range> measure_range(const Job& job, Range share) {
    struct Buffers {
        std::vector<float> samples;
        Range range;
    };
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    Range whole{kInfinity, -kInfinity};
    const auto make = [&](const Piece& piece, Buffers& buffers) {
        return sample_piece(job, piece, buffers.samples).map([&] {
            buffers.range = range_of(job.field.simd(), buffers.samples);
        });
    };
    const auto take = [&](const Buffers& buffers) {
        whole = {std::min(whole.low, buffers.range.low), std::max(whole.high, buffers.range.high)};
        return Result<void>{};
    };
    return Pass(job, sizeof(float), share).run<Buffers>(make, take).map([&] { return whole; });
}

}  // namespace drumlin::exporting
