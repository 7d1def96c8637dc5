#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <drumlin/export.hpp>

#include "export/format.hpp"

namespace drumlin {
namespace {

constexpr std::int64_t kDefaultSide = 1024;

/// How many samples lie in [0, length). Lengths such as 2.1 at a step of 0.3 count as the decimals that were typed.
std::int64_t samples_within(double length, double step) {
    constexpr double kRounding = 1e-12;
    constexpr double kTooMany = 0x1p62;  // `sample_count` refuses it.
    return static_cast<std::int64_t>(std::clamp(std::ceil(length / step * (1 - kRounding)), 1.0, kTooMany));
}

/// `count` samples about the middle of `whole` and on its lattice.
Axis centred(const Axis& whole, std::int64_t count) {
    const std::int64_t margin = (whole.count - count) / 2;
    return {.origin = whole.position(margin), .count = count, .step = whole.step};
}

Grid centred_grid(const std::optional<Area>& bounds, const std::optional<Region::Size>& size, double step) {
    Axis x{.origin = 0, .count = 0, .step = step};
    Axis z = x;
    Region::Size usual{kDefaultSide, kDefaultSide};
    if (bounds) {
        x = {.origin = bounds->x, .count = samples_within(bounds->width, step), .step = step};
        z = {.origin = bounds->z, .count = samples_within(bounds->depth, step), .step = step};
        usual = {x.count, z.count};
    }
    const auto [width, depth] = size.value_or(usual);
    return {.x = centred(x, width), .z = centred(z, depth)};
}

}  // namespace

Result<Grid> region_grid(const World& world, const Region& region) {
    const double step = region.step.value_or(1);
    if (!std::isfinite(step) || step <= 0) return fail(fmt::format("the step must be above 0, not {}", step));
    if (const auto& size = region.size; size && (size->width < 1 || size->depth < 1)) {
        return fail(fmt::format("the size must be at least 1 by 1, not {} by {}", size->width, size->depth));
    }
    Grid grid = centred_grid(world.bounds(), region.size, step);
    if (region.origin) {
        grid.x.origin = region.origin->x;
        grid.z.origin = region.origin->z;
    }
    if (const auto& y = region.y) {
        if (!std::isfinite(y->high - y->low) || y->low >= y->high) {
            return fail(fmt::format("there are no layers from y = {} up to {}", y->low, y->high),
                        "the upper end is left out: --y 0,1 is one layer");
        }
        grid.y = Axis{.origin = y->low, .count = samples_within(y->high - y->low, step), .step = step};
    }
    return sample_count(grid).map([&](std::int64_t) { return grid; });
}

Box exporting::ground_in_bounds(const World& world, const Grid& grid) {
    const Area bounds = world.bounds().value_or(Area{-kWorldLimit, -kWorldLimit, 2 * kWorldLimit, 2 * kWorldLimit});
    const auto within = [](const Axis& axis, double first, double length) {
        return Range{std::clamp(axis.position(0), first, first + length),
                     std::clamp(axis.position(axis.count), first, first + length)};
    };
    return {.x = within(grid.x, bounds.x, bounds.width), .z = within(grid.z, bounds.z, bounds.depth)};
}

}  // namespace drumlin
