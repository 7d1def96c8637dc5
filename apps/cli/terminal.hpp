#pragma once

// The program's dealings with its standard streams and signals.

#include <chrono>
#include <cstdio>
#include <drumlin/result.hpp>
#include <string_view>

namespace drumlin::cli {

[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Writes results to standard output.
[[nodiscard]] Result<void> print(std::string_view text);
/// Writes remarks to standard error.
void tell(std::string_view text);

/// Draws on standard error if that is a terminal and the work lasts long enough to need it. Leaves no trace.
class ProgressBar {
  public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void show(double done);

  private:
    using Clock = std::chrono::steady_clock;

    bool visible_ = is_terminal(stderr);
    Clock::time_point start_ = Clock::now();
    Clock::time_point drawn_ = start_;
};

/// While one lives, Ctrl-C and its like only set a flag, so that work can stop tidily.
/// The signal takes its usual effect when the guard goes, which is what a calling shell expects.
class SignalGuard {
  public:
    SignalGuard();
    SignalGuard(const SignalGuard&) = delete;
    SignalGuard& operator=(const SignalGuard&) = delete;
    ~SignalGuard();

    [[nodiscard]] static bool interrupted();
};

}  // namespace drumlin::cli
