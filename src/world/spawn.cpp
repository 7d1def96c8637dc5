// Chooses where a visitor starts: dry, gentle, open ground that is near the middle of the world and has a view.

#include <algorithm>
#include <array>
#include <cmath>

#include "base/float_mode.hpp"
#include "world/errors.hpp"
#include "world/world_state.hpp"

namespace drumlin {
namespace {

constexpr std::int64_t kSide = 49;
constexpr std::int64_t kMiddle = kSide / 2;

/// Up to this step a search is at full detail.
constexpr double kFineStep = 2;
constexpr double kEyeLevel = 2;

/// Heights and water on a square of samples.
struct Lookout {
    Grid grid;
    std::vector<float> height = std::vector<float>(kSide * kSide);
    std::vector<float> water = std::vector<float>(kSide * kSide);

    std::vector<double> shade = std::vector<double>(kSide * kSide);  ///< About the share of the sky that trees hide.

    double lowest;  ///< The height of a column that is empty.

    Lookout(const World& world, double x, double z, double step, double void_height, Threads threads)
        : grid{{x, kSide, step, -kMiddle}, {z, kSide, step, -kMiddle}}, lowest(void_height) {
        const std::span<const ScatterRule> rules = world.scatter_rules();
        std::vector<float> density(rules.size() * height.size());
        or_throw(world.surface(grid, {.height = height, .water_level = water, .density = density},
                               {step > kFineStep ? step : 0}, threads));
        for (std::size_t i = 0; i < density.size(); ++i) {
            const ScatterRule& rule = rules[i / height.size()];
            if (rule.height > kEyeLevel) shade[i % height.size()] += density[i] * 3 * rule.radius * rule.radius;
        }
    }

    // Higher is better. A rise has a view of what lies lower, and water or high ground nearby is worth seeing.
    [[nodiscard]] std::optional<double> score(std::int64_t column, std::int64_t row) const {
        const auto at = [&](std::int64_t dx, std::int64_t dz) {
            return std::clamp<std::int64_t>(row + dz, 0, kSide - 1) * kSide +
                   std::clamp<std::int64_t>(column + dx, 0, kSide - 1);
        };
        const double here = height[at(0, 0)];
        if (here <= water[at(0, 0)] + 0.5 || here == lowest) return {};
        double steepest = 0;
        double overlooked = 0;
        double highest = 0;
        double wet = 0;
        double shaded = shade[at(0, 0)] / 2;
        for (const auto& [dx, dz] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
            steepest = std::max(steepest, std::abs(height[at(dx, dz)] - here) / grid.x.step);
            shaded += shade[at(dx, dz)] / 16;
            for (const std::int64_t reach : {3, 8, 20}) {
                const std::int64_t there = at(reach * dx, reach * dz);
                overlooked += reach < 20 && height[there] < here ? 1.0 / 16 : 0;
                highest = std::max(highest, (height[there] - here) / (grid.x.step * static_cast<double>(reach)));
                if (height[there] < water[there]) wet = 1;
            }
        }
        const auto distance =
            std::sqrt(static_cast<double>((column - kMiddle) * (column - kMiddle) + (row - kMiddle) * (row - kMiddle)));
        return overlooked + 0.4 * wet + 2 * std::min(highest, 0.2) - 3 * std::max(steepest - 0.2, 0.0) -
               3 * std::min(shaded, 0.4) - distance / kMiddle;
    }
};

bool inside(const std::optional<Area>& bounds, double x, double z) {
    return !bounds ||
           (x >= bounds->x && x < bounds->x + bounds->width && z >= bounds->z && z < bounds->z + bounds->depth);
}

/// Where not to look.
struct Unfit {
    double void_height;
    std::vector<Area> pools = {};  ///< Of lava and the like, which only the blocks show.

    [[nodiscard]] bool holds(const world::Place& place) const {
        return std::ranges::any_of(pools, [&](const Area& pool) { return inside(pool, place.x, place.z); });
    }
};

std::optional<world::Place> best_near(const World& world, const world::Place& middle, double step, const Unfit& unfit,
                                      Threads threads) {
    if (std::max(std::abs(middle.x), std::abs(middle.z)) + step * kMiddle > kWorldLimit) return {};
    const Lookout lookout(world, middle.x, middle.z, step, unfit.void_height, threads);
    std::optional<double> best;
    std::optional<world::Place> chosen;
    for (std::int64_t i = 0; i < kSide * kSide; ++i) {
        const world::Place place{lookout.grid.x.position(i % kSide), lookout.grid.z.position(i / kSide)};
        const std::optional<double> score = lookout.score(i % kSide, i / kSide);
        if (score <= best || !inside(world.bounds(), place.x, place.z) || unfit.holds(place)) continue;
        best = score;
        chosen = place;
    }
    return chosen;
}

world::Place middle_of(const std::optional<Area>& bounds) {
    return {bounds ? std::floor(bounds->x + bounds->width / 2) : 0,
            bounds ? std::floor(bounds->z + bounds->depth / 2) : 0};
}

std::optional<world::Place> choose_column(const World& world, const Unfit& unfit, Threads threads) {
    const std::optional<Area> bounds = world.bounds();
    const world::Place middle = middle_of(bounds);
    const double widest = bounds ? std::max(bounds->width, bounds->depth) : 1e6;
    for (double step = bounds ? std::ceil(widest / (kSide + kMiddle)) : 24; step * kMiddle < 4 * widest; step *= 4) {
        std::optional<world::Place> place = best_near(world, middle, step, unfit, threads);
        // A coarse look can miss a stream or a bank.
        for (double finer = step; place && finer > kFineStep;) {
            finer = std::max(std::ceil(finer / 12), kFineStep);
            place = best_near(world, *place, finer, unfit, threads);
        }
        if (place) return place;
    }
    return {};
}

// Stands on the highest block near a column, in the open. Without `stays`, it may step aside from a tree.
Position stand_at(const World& world, world::Place place, bool stays, Threads threads) {
    const std::int64_t reach = stays || std::max(std::abs(place.x), std::abs(place.z)) > kWorldLimit - 8 ? 0 : 6;
    const std::int64_t side = 2 * reach + 1;
    const BlockPos corner{static_cast<std::int64_t>(std::floor(place.x)) - reach, 0,
                          static_cast<std::int64_t>(std::floor(place.z)) - reach};
    const Grid grid{{.count = side, .first = corner.x}, {.count = side, .first = corner.z}};
    const Layers layers = or_throw(world.surface_layers(
        {grid.x.position(0), grid.z.position(0), static_cast<double>(side), static_cast<double>(side)}, threads));
    constexpr std::int64_t kTallest = 8192;
    const std::int64_t tall = std::min(layers.high - layers.low, kTallest);
    const BlockBox box{{corner.x, layers.high - tall, corner.z}, {side, tall, side}};
    std::vector<BlockId> blocks(box.volume());
    std::vector<float> heights(side * side);
    or_throw(world.blocks(box, blocks, threads));
    or_throw(world.surface(grid, {.height = heights}, {}, threads));

    Position best{place.x, heights[reach * side + reach], place.z};
    double least = std::numeric_limits<double>::infinity();
    for (std::int64_t i = 0; i < side * side; ++i) {
        const auto type_at = [&](std::int64_t layer) -> const BlockType& {
            return world.block_types()[blocks[layer * side * side + i]];
        };
        std::int64_t top = tall - 1;
        while (top >= 0 && !type_at(top).solid && !type_at(top).liquid) --top;
        if (top < 0) continue;
        const auto feet = static_cast<double>(box.origin.y + top + 1);
        const auto aside = static_cast<double>(std::abs(i % side - reach) + std::abs(i / side - reach));
        const double cost = aside + (type_at(top).see_through ? 1000 : 0) + 20 * std::abs(feet - std::ceil(heights[i]));
        if (cost >= least) continue;
        least = cost;
        best = stays ? Position{place.x, feet, place.z}
                     : Position{grid.x.position(i % side) + 0.5, feet, grid.z.position(i / side) + 0.5};
    }
    return best;
}

bool is_on_liquid(const World& world, const Position& feet, Threads threads) {
    const auto whole = [](double value) { return static_cast<std::int64_t>(std::floor(value)); };
    std::array<BlockId, 1> under{};
    return world.blocks({{whole(feet.x), whole(feet.y) - 1, whole(feet.z)}, {1, 1, 1}}, under, threads) &&
           world.block_types()[under[0]].liquid;
}

Position choose_spawn(const World& world, double void_height, Threads threads) {
    constexpr std::size_t kMostPools = 7;
    Unfit unfit{void_height};
    std::optional<Position> feet;
    while (const std::optional<world::Place> place = choose_column(world, unfit, threads)) {
        feet = stand_at(world, *place, false, threads);
        if (unfit.pools.size() == kMostPools || !is_on_liquid(world, *feet, threads)) break;
        // Each try keeps twice as far away.
        const double reach = 32U << unfit.pools.size();
        unfit.pools.push_back({place->x - reach, place->z - reach, 2 * reach, 2 * reach});
    }
    return feet ? *feet : stand_at(world, middle_of(world.bounds()), false, threads);
}

}  // namespace

Result<Position> World::spawn(Threads threads) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        const auto& given = state_->resolved.world.spawn;
        if (given && given->y) return Position{given->x, *given->y, given->z};
        const std::optional<Layers> search = world::ground_of(state_->resolved).search;
        const double void_height = search ? static_cast<double>(search->low) : kNoWater;
        return given ? stand_at(*this, {given->x, given->z}, true, threads) : choose_spawn(*this, void_height, threads);
    });
}

}  // namespace drumlin
