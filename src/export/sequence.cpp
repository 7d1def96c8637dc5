#include "export/sequence.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "base/float_mode.hpp"

namespace drumlin::exporting {

int thread_count(Threads threads) {
    const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
    return static_cast<int>(threads.count == 0 ? cores : std::min(threads.count, cores));
}

Sequence::Sequence(const Job& job, std::int64_t count, std::size_t bytes_per_piece, Range share)
    : progress_(job.options.progress), share_(share), count_(count), threads_(thread_count(job.options.threads)) {
    // Spare slots let a thread go on while an earlier piece is still being made or written.
    const auto wanted = static_cast<std::size_t>(3 * threads_ - 2);
    slots_ = std::clamp(kMemoryBudget / bytes_per_piece, std::size_t{1}, wanted);
}

Result<void> Sequence::run_slots(const std::function<Result<void>(std::int64_t, std::size_t)>& make,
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
        if (!stopped) made[slot_of(index)] = make(index, slot_of(index));
        return index;
    };
    const auto finish = [&](std::int64_t index) {
        if (stopped) return;
        outcome = made[slot_of(index)].and_then([&] { return take(slot_of(index)); });
        const double done = static_cast<double>(index + 1) / static_cast<double>(count_);
        if (outcome && progress_ && !progress_(part_of(share_, 0, done).high)) outcome = cancelled();
        stopped = !outcome;
    };
    if (threads_ == 1) {
        for (; next < count_ && !stopped; ++next) finish(work(next));
        return outcome;
    }
    tbb::task_arena(threads_).execute([&] {
        using Mode = tbb::filter_mode;
        tbb::parallel_pipeline(slots_, tbb::make_filter<void, std::int64_t>(Mode::serial_in_order, start) &
                                           tbb::make_filter<std::int64_t, std::int64_t>(Mode::parallel, work) &
                                           tbb::make_filter<std::int64_t, void>(Mode::serial_in_order, finish));
    });
    return outcome;
}

}  // namespace drumlin::exporting
