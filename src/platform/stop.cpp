#include "platform/stop.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace drumlin::platform {
namespace {

struct Stopping {
    std::mutex finish_mutex;
    std::function<void()> finish;

    std::mutex mutex;
    std::condition_variable changed;
    bool begun = false;
    int busy_threads = 0;
    std::list<std::function<void()>> cleanups;  ///< The newest first.
};

/// Never destroyed, since a signal may come while the program exits.
Stopping& stopping() {
    static auto* const state = new Stopping;
    return *state;
}

thread_local int uninterrupted_depth = 0;

}  // namespace

Uninterrupted::Uninterrupted() {
    if (uninterrupted_depth++ > 0) return;
    Stopping& state = stopping();
    std::unique_lock lock(state.mutex);
    state.changed.wait(lock, [&] { return !state.begun; });
    ++state.busy_threads;
}

Uninterrupted::~Uninterrupted() {
    if (--uninterrupted_depth > 0) return;
    Stopping& state = stopping();
    const std::lock_guard lock(state.mutex);
    if (--state.busy_threads == 0) state.changed.notify_all();
}

Cleanup::~Cleanup() {
    if (!entry_) return;
    const Uninterrupted whole;
    (**entry_)();
    dismiss();
}

void Cleanup::set(std::function<void()> undo) {
    const Uninterrupted whole;
    dismiss();
    const std::lock_guard lock(stopping().mutex);
    entry_ = stopping().cleanups.insert(stopping().cleanups.begin(), std::move(undo));
}

void Cleanup::dismiss() {
    if (!entry_) return;
    const Uninterrupted whole;
    const std::lock_guard lock(stopping().mutex);
    stopping().cleanups.erase(*std::exchange(entry_, std::nullopt));
}

BeforeStop::BeforeStop(std::function<void()> finish) {
    const std::lock_guard lock(stopping().finish_mutex);
    stopping().finish = std::move(finish);
}

BeforeStop::~BeforeStop() {
    const std::lock_guard lock(stopping().finish_mutex);
    stopping().finish = nullptr;
}

void stop() {
    Stopping& state = stopping();
    state.finish_mutex.lock();  // For good.
    if (state.finish) state.finish();
    {
        std::unique_lock lock(state.mutex);
        state.begun = true;
        state.changed.wait(lock, [&] { return state.busy_threads == 0; });
    }
    ++uninterrupted_depth;
    for (const std::function<void()>& undo : state.cleanups) undo();
}

}  // namespace drumlin::platform
