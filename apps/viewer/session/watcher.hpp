#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "scene/background.hpp"

namespace drumlin::viewer {

/// Differs after any change to the file that a path leads to, or to which file that is. All 0 if there is none.
using Stamp = std::array<std::int64_t, 5>;
using Stamps = std::map<std::string, Stamp>;

[[nodiscard]] Stamp stamp_of(const std::string& path);

/// Notices changes to files. It looks at their paths now and then, which works alike for editors that write in place,
/// rename or delete first, and through links and network shares. With no files it sleeps.
class Watcher {
  public:
    explicit Watcher(Wake wake) : wake_(std::move(wake)) {}

    /// Replaces what is watched. Take each stamp before reading the file, so that no change falls between the two.
    void watch(Stamps files);
    /// True once after a file has changed and then come to rest.
    [[nodiscard]] bool take_change();

  private:
    void serve(const std::stop_token& stop);

    Wake wake_;
    std::mutex mutex_;
    std::condition_variable_any replaced_;
    Stamps known_;
    bool changed_ = false;
    std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace drumlin::viewer
