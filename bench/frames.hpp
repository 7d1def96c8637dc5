#pragma once

// What the benchmarks of the views share.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <glm/vec2.hpp>

#include "memory.hpp"
#include "scene/scene.hpp"

namespace drumlin::bench {

inline const glm::ivec2 kSize(1280, 720);

template <class T>
T checked(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return std::move(*result);
}

inline double milliseconds(clockid_t clock = CLOCK_MONOTONIC) {
    timespec time{};
    clock_gettime(clock, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

inline void print_spread(std::string_view what, std::vector<double> times) {
    std::ranges::sort(times);
    fmt::print("{:<28} median {:.2f} ms, 99% {:.2f} ms, worst {:.2f} ms\n", what, times[times.size() / 2],
               times[times.size() * 99 / 100], times.back());
}

inline std::optional<viewer::Quality> quality_named(std::string_view name) {
    constexpr std::array<std::string_view, 3> kNames{"low", "medium", "high"};
    const auto* found = std::ranges::find(kNames, name);
    return found == kNames.end() ? std::nullopt : std::optional(static_cast<viewer::Quality>(found - kNames.begin()));
}

}  // namespace drumlin::bench
