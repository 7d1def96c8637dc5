#include "export/pass.hpp"

#include <algorithm>
#include <limits>

#include "base/operand.hpp"
#include "export/kernels.hpp"

namespace drumlin::exporting {
namespace {

// A piece should stay in the cache, yet the engine needs several rows to repay its set-up for each column,
// and several layers to repay what does not depend on y.
constexpr std::int64_t kUsualSamples = 1 << 17;
constexpr std::int64_t kMostFlatSamples = 1 << 20;
constexpr std::int64_t kMostSolidSamples = 1 << 22;
constexpr std::int64_t kUsualLayers = 32;
/// Narrower rows count as this wide, since filters and shading add samples at their ends.
constexpr std::int64_t kLeastWidth = 16;

std::int64_t layer_count(const Grid& grid) { return grid.y ? grid.y->count : 1; }

/// For formats that keep many values for each sample.
constexpr std::int64_t kMostPieceBytes = 32 << 20;

Piece largest_piece(const Grid& grid, const Plan& plan) {
    const std::int64_t width = std::max(grid.x.count, kLeastWidth);
    if (width > kMostFlatSamples) return {.window = {.width = kMostFlatSamples, .height = 1}};

    if (layer_count(grid) > 1 && grid.z.count <= kMostSolidSamples / width) {
        const std::int64_t area = width * grid.z.count;
        const std::int64_t layers = std::min(std::max(kUsualSamples / area, kUsualLayers), kMostSolidSamples / area);
        return {.window = {.width = grid.x.count, .height = grid.z.count}, .layers = layers};
    }
    const auto bytes = static_cast<std::int64_t>(std::max<std::size_t>(plan.bytes_per_sample, 1));
    const std::int64_t most_rows =
        std::max<std::int64_t>(std::min(kMostFlatSamples, kMostPieceBytes / bytes) / width, 1);
    const std::int64_t rows = std::min(std::max(kUsualSamples / width, plan.rows), most_rows);
    return {.window = {.width = grid.x.count, .height = std::min(rows, grid.z.count)}};
}

}  // namespace

Result<void> sample_piece(const Job& job, const Piece& piece, std::vector<float>& samples) {
    const Window& window = piece.window;
    Grid part = window_of(job.grid, window);
    if (job.grid.y) part.y = job.grid.y->slice(piece.layer, piece.layers);
    samples.resize(static_cast<std::size_t>(window.width * window.height * piece.layers));
    return job.field->grid(part, samples, Threads{1});
}

Pass::Pass(const Job& job, const Grid& grid, const Plan& plan)
    : grid_(grid),
      largest_(largest_piece(grid, plan)),
      across_(divide_up(grid.x.count, largest_.window.width)),
      down_(divide_up(grid.z.count, largest_.window.height)),
      // Picture filters read the row above.
      sequence_(job, across_ * down_ * divide_up(layer_count(grid), largest_.layers),
                largest_.window.width * (largest_.window.height + 1) * largest_.layers * plan.bytes_per_sample,
                plan.share) {}

Piece Pass::piece(std::int64_t index) const {
    const std::int64_t column = index % across_ * largest_.window.width;
    const std::int64_t row = index / across_ % down_ * largest_.window.height;
    const std::int64_t layer = index / across_ / down_ * largest_.layers;
    return {.window = {.column = column,
                       .row = row,
                       .width = std::min(largest_.window.width, grid_.x.count - column),
                       .height = std::min(largest_.window.height, grid_.z.count - row)},
            .layer = layer,
            .layers = std::min(largest_.layers, layer_count(grid_) - layer)};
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
            buffers.range = range_of(job.field->simd(), buffers.samples);
        });
    };
    const auto take = [&](const Buffers& buffers) {
        whole = {std::min(whole.low, buffers.range.low), std::max(whole.high, buffers.range.high)};
        return Result<void>{};
    };
    return Pass(job, job.grid, {.bytes_per_sample = sizeof(float), .share = share}).run<Buffers>(make, take).map([&] {
        return whole;
    });
}

}  // namespace drumlin::exporting
