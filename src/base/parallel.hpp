#pragma once

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <cstddef>
#include <mutex>
#include <optional>

#include "base/failure.hpp"
#include "base/float_mode.hpp"

namespace drumlin {

/// Calls `work(begin, end)` on runs that together cover 0 up to `jobs`, in the standard floating-point mode.
/// `threads` is the most to use: 0 is every core, and 1 the calling thread alone. An exception passes to the caller.
template <class Work>
void share_out(std::size_t jobs, unsigned threads, const Work& work) {
    const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
        const StandardFloatMode mode;
        work(range.begin(), range.end());
    };
    const tbb::blocked_range<std::size_t> all(0, jobs);
    if (threads == 1 || jobs <= 1) {
        run(all);
    } else if (threads == 0 || threads >= static_cast<unsigned>(tbb::this_task_arena::max_concurrency())) {
        tbb::parallel_for(all, run);
    } else {
        tbb::task_arena(static_cast<int>(threads)).execute([&] { tbb::parallel_for(all, run); });
    }
}

/// Calls `work(i)` for each i below `jobs`, likewise. Of the jobs that throw a `Failure`, the first one's passes on.
template <class Work>
void share_out_in_order(std::size_t jobs, unsigned threads, const Work& work) {
    std::mutex mutex;
    std::optional<Failure> first_failure;
    std::atomic<std::size_t> wanted = jobs;
    share_out(jobs, threads, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < std::min(end, wanted.load()); ++i) {
            try {
                work(i);
            } catch (Failure& failure) {
                const std::lock_guard lock(mutex);
                if (i > wanted) continue;
                wanted = i;
                first_failure = std::move(failure);
            }
        }
    });
    if (first_failure) throw Failure(std::move(*first_failure));
}

}  // namespace drumlin
