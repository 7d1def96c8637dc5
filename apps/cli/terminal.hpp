#pragma once

// The program's dealings with its standard streams.

#include <chrono>
#include <cstdio>
#include <drumlin/result.hpp>
#include <string_view>

#include "platform/process.hpp"
#include "platform/stop.hpp"

namespace drumlin::cli {

using platform::is_terminal;

/// Writes results to standard output.
[[nodiscard]] Result<void> print(std::string_view text);
/// Writes remarks to standard error.
void tell(std::string_view text);

/// Draws on standard error if that is a terminal and the work lasts long enough to need it. Leaves no trace.
class ProgressBar {
  public:
    void show(double done);

  private:
    using Clock = std::chrono::steady_clock;

    bool visible_ = is_terminal(stderr);
    Clock::time_point start_ = Clock::now();
    Clock::time_point drawn_ = start_;
    platform::Cleanup erase_;
};

}  // namespace drumlin::cli
