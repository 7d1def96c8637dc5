#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <drumlin/simd.hpp>
#include <optional>

namespace drumlin {

/// The default if none is wanted.
[[nodiscard]] inline Result<Simd> choose_simd(std::optional<Simd> wanted) {
    if (!wanted) return default_simd();
    const std::vector<Simd> sets = available_simd();
    if (std::ranges::find(sets, *wanted) == sets.end())
        return fail(fmt::format("the instruction set {} is not available here", name_of(*wanted)));
    return *wanted;
}

}  // namespace drumlin
