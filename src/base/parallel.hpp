#pragma once

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>

#include "base/failure.hpp"
#include "base/float_mode.hpp"

namespace drumlin {

/// While it lives, the most threads that the work under way on this thread may call on.
class ThreadAllowance {
  public:
    explicit ThreadAllowance(unsigned threads) : before_(std::exchange(slot(), threads)) {}
    ~ThreadAllowance() { slot() = before_; }
    ThreadAllowance(const ThreadAllowance&) = delete;
    ThreadAllowance& operator=(const ThreadAllowance&) = delete;

    [[nodiscard]] static unsigned current() { return slot(); }

  private:
    static unsigned& slot() {
        thread_local unsigned threads = 1;
        return threads;
    }

    unsigned before_;
};

/// Calls `work(begin, end)` on runs that together cover 0 up to `jobs`, in the standard floating-point mode.
/// `threads` is the most to use: 0 is every core, and 1 the calling thread alone. An exception passes to the caller.
template <class Work>
void share_out(std::size_t jobs, unsigned threads, const Work& work) {
    if (threads == 1 || jobs <= 1) {
        const StandardFloatMode mode;
        const ThreadAllowance allowance(threads == 1 ? ThreadAllowance::current() : threads);
        work(std::size_t{0}, jobs);
        return;
    }
    const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
        const StandardFloatMode mode;
        const ThreadAllowance whole_arena(0);
        work(range.begin(), range.end());
    };
    const tbb::blocked_range<std::size_t> all(0, jobs);
    // While it waits, this thread may run a task of the host's.
    const ThreadAllowance alone(1);
    if (threads == 0 || threads >= static_cast<unsigned>(tbb::this_task_arena::max_concurrency())) {
        tbb::parallel_for(all, run);
    } else {
        tbb::task_arena(static_cast<int>(threads)).execute([&] { tbb::parallel_for(all, run); });
    }
}

/// Likewise from deep inside such work, on the threads that its outermost call was given. The caller may hold locks
/// that `work` does not take: while it waits, it runs nothing else.
template <class Work>
void share_out_within(std::size_t jobs, const Work& work) {
    const unsigned threads = ThreadAllowance::current();
    if (threads == 1 || jobs <= 1) return share_out(jobs, 1, work);
    tbb::this_task_arena::isolate([&] { share_out(jobs, threads, work); });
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
