#include "export/bake/tiling.hpp"

#include <mutex>

#include "export/sequence.hpp"

namespace drumlin::exporting {
namespace {

/// Adds up the progress of tiles that are under way together.
class SharedProgress {
  public:
    SharedProgress(const Progress& progress, Range share, std::int64_t tiles)
        : progress_(progress), share_(share), tiles_(static_cast<double>(tiles)) {}

    /// Moves a tile's `counted` on to `done`. False from the first cancel onwards.
    bool advance(double& counted, double done) {
        const std::lock_guard guard(mutex_);
        done_ += std::max(done - counted, 0.0);
        counted = std::max(done, counted);
        going_ = going_ && (!progress_ || progress_(part_of(share_, 0, std::min(done_ / tiles_, 1.0)).high));
        return going_;
    }

  private:
    const Progress& progress_;
    Range share_;
    double tiles_;
    std::mutex mutex_;
    double done_ = 0;
    bool going_ = true;
};

}  // namespace

Grid Tiling::tile(std::int64_t index) const {
    const auto cut = [&](const Axis& axis, std::int64_t place) {
        const std::int64_t start = place * (side - 1);
        return axis.slice(start, std::min(side, axis.count - start));
    };
    return {.x = cut(whole.x, index % across), .z = cut(whole.z, index / across), .y = whole.y};
}

Result<void> for_each_tile(const Job& job, const Tiling& tiling, std::int64_t first, std::int64_t end, Range share,
                           const TileWork& work) {
    constexpr std::int64_t kSmallSide = 600;  // Such a tile is too few pieces to share out.
    constexpr std::size_t kBytesForEach = std::size_t{8} << 20;
    const bool together =
        tiling.side < kSmallSide || end - first >= 2 * std::int64_t{thread_count(job.options.threads)};
    SharedProgress progress(job.options.progress, share, end - first);

    ExportOptions silent = job.options;
    silent.progress = {};
    if (!together) silent.threads = {1};

    struct Nothing {};
    const auto make = [&](std::int64_t offset, Nothing&) {
        double counted = 0;
        ExportOptions options = silent;
        options.threads = together ? Threads{1} : job.options.threads;
        options.progress = [&](double done) { return progress.advance(counted, done); };
        const Grid grid = tiling.tile(first + offset);
        return work(first + offset, job.over(grid).with(options)).and_then([&]() -> Result<void> {
            if (progress.advance(counted, 1)) return {};
            return cancelled();
        });
    };
    return Sequence(job.with(silent), end - first, kBytesForEach).run<Nothing>(make, [](Nothing&) {
        return Result<void>();
    });
}

}  // namespace drumlin::exporting
