#include "terminal.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

namespace drumlin::cli {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

}  // namespace

Result<void> print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return {};
    return fail(fmt::format("cannot write to standard output: {}", std::generic_category().message(errno)));
}

void tell(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void ProgressBar::show(double done) {
    constexpr std::chrono::milliseconds kInterval{100};
    constexpr int kWidth = 30;
    const auto now = Clock::now();
    if (!visible_ || now - drawn_ < kInterval || done <= 0) return;
    const platform::Uninterrupted whole;
    if (drawn_ == start_) erase_.set([] { tell(kClearLine); });
    drawn_ = now;
    const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 - done) / done;
    const std::string bar(static_cast<std::size_t>(done * kWidth), '#');
    tell(fmt::format("{}[{:.<{}}] {:3.0f}%  {:.0f} s left", kClearLine, bar, kWidth, 100 * done, seconds_left));
}

}  // namespace drumlin::cli
