#pragma once

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstddef>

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

}  // namespace drumlin
