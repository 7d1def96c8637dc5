#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace drumlin::test {

/// Looks again and again. It gives up only after a minute, which no sound run needs, even on a busy machine.
[[nodiscard]] inline bool comes_true(const std::function<bool()>& holds) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    return true;
}

}  // namespace drumlin::test
