#pragma once

#include <condition_variable>
#include <drumlin/result.hpp>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace drumlin::viewer {

/// Asks for a frame, from any thread.
using Wake = std::function<void()>;

/// A thread for work of which only the latest request matters. Destroying it waits for the job under way.
template <class T>
class Background {
  public:
    using Job = std::function<Result<T>()>;

    explicit Background(Wake wake) : wake_(std::move(wake)) {}

    /// Replaces a job that has not started. One that has still gives its result.
    void request(Job job) {
        const std::lock_guard lock(mutex_);
        next_ = std::move(job);
        changed_.notify_one();
    }

    /// Drops every earlier request and its result.
    void forget() {
        const std::lock_guard lock(mutex_);
        next_ = nullptr;
        result_.reset();
        awaited_ = false;
    }

    /// The newest result, once.
    [[nodiscard]] std::optional<Result<T>> take() {
        const std::lock_guard lock(mutex_);
        return std::exchange(result_, std::nullopt);
    }

    /// Whether `take` has, or will have, something to give.
    [[nodiscard]] bool busy() const {
        const std::lock_guard lock(mutex_);
        return next_ || awaited_ || result_;
    }

  private:
    static Result<T> attempt(const Job& job) try {
        return job();
    } catch (const std::exception& failure) {  // Out of memory or of threads.
        return fail(failure.what());
    }

    void serve(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, stop, [&] { return next_ != nullptr; }) && !stop.stop_requested()) {
            const Job job = std::exchange(next_, nullptr);
            awaited_ = true;
            lock.unlock();
            Result<T> result = attempt(job);
            lock.lock();
            if (std::exchange(awaited_, false)) result_.emplace(std::move(result));
            wake_();
        }
    }

    Wake wake_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    Job next_;
    bool awaited_ = false;
    std::optional<Result<T>> result_;
    std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace drumlin::viewer
