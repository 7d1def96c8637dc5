#include "session/watcher.hpp"

#include <chrono>

#include "platform/files.hpp"

namespace drumlin::viewer {
namespace {

using namespace std::chrono_literals;

constexpr auto kBetweenLooks = 120ms;
/// An editor that is still writing changes the file again within this.
constexpr auto kRest = 40ms;

}  // namespace

Stamp stamp_of(const std::string& path) { return platform::stamp_of(path); }

void Watcher::watch(Stamps files) {
    const std::lock_guard lock(mutex_);
    known_ = std::move(files);
    replaced_.notify_one();
}

bool Watcher::take_change() {
    const std::lock_guard lock(mutex_);
    return std::exchange(changed_, false);
}

void Watcher::serve(const std::stop_token& stop) {
    Stamps last_seen;
    std::unique_lock lock(mutex_);
    while (replaced_.wait(lock, stop, [&] { return !known_.empty(); }) && !stop.stop_requested()) {
        const Stamps before = known_;
        Stamps seen = before;
        lock.unlock();  // A network share can be slow to answer.
        for (auto& [path, stamp] : seen) stamp = stamp_of(path);
        lock.lock();
        if (known_ == before && seen != before && seen == last_seen) {
            known_ = seen;
            changed_ = true;
            wake_();
        }
        last_seen = std::move(seen);
        replaced_.wait_for(lock, stop, last_seen == known_ ? kBetweenLooks : kRest, [] { return false; });
    }
}

}  // namespace drumlin::viewer
