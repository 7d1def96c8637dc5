#pragma once

#include <algorithm>
#include <cmath>
#include <drumlin/blocks.hpp>
#include <drumlin/grid.hpp>
#include <optional>

namespace drumlin::world {

/// The columns whose corners lie in the world, and in `bounds` if there are any. It is the one layer at y = 0.
[[nodiscard]] inline BlockBox columns_within(const std::optional<Area>& bounds) {
    const Area area = bounds.value_or(Area{-kWorldLimit, -kWorldLimit, 2 * kWorldLimit + 1, 2 * kWorldLimit + 1});
    const auto edge = [](double at) {
        return static_cast<std::int64_t>(std::ceil(std::clamp(at, -kWorldLimit, kWorldLimit + 1)));
    };
    const BlockPos low{edge(area.x), 0, edge(area.z)};
    return {low, {edge(area.x + area.width) - low.x, 1, edge(area.z + area.depth) - low.z}};
}

}  // namespace drumlin::world
