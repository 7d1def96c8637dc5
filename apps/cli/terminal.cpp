#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace drumlin::cli {
namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};
constexpr std::string_view kClearLine = "\r\x1b[K";

std::atomic<int> caught_signal = 0;

void note_signal(int signal) { caught_signal = signal; }

/// A signal that the caller chose to ignore, as nohup does, stays ignored.
void handle_stop_signals(void (*handler)(int)) {
    for (const int signal : kStopSignals) {
        if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

}  // namespace

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

Result<void> print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return {};
    return fail(fmt::format("cannot write to standard output: {}", std::generic_category().message(errno)));
}

void tell(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

ProgressBar::~ProgressBar() {
    if (drawn_ != start_) tell(kClearLine);
}

void ProgressBar::show(double done) {
    constexpr std::chrono::milliseconds kInterval{100};
    constexpr int kWidth = 30;
    const auto now = Clock::now();
    if (!visible_ || now - drawn_ < kInterval || done <= 0) return;
    drawn_ = now;
    const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 - done) / done;
    const std::string bar(static_cast<std::size_t>(done * kWidth), '#');
    tell(fmt::format("{}[{:.<{}}] {:3.0f}%  {:.0f} s left", kClearLine, bar, kWidth, 100 * done, seconds_left));
}

SignalGuard::SignalGuard() {
    handle_stop_signals(note_signal);
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails the write, like a full disk.
}

SignalGuard::~SignalGuard() {
    handle_stop_signals(SIG_DFL);
    if (interrupted()) std::raise(caught_signal);
}

bool SignalGuard::interrupted() { return caught_signal != 0; }

}  // namespace drumlin::cli
