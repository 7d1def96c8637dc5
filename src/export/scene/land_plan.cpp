// Each tile is asked how many triangles it would need at each of a ladder of tolerances. The answer is exact for its
// sides, which it must share, and a guess for the rest, which then gets what was guessed and makes the best of it.

#include <fmt/core.h>

#include <bit>

#include "export/scene/land.hpp"
#include "export/scene/run.hpp"

namespace drumlin::exporting::scene {
namespace {

constexpr std::int64_t kUsualTriangles = 500'000;
constexpr std::int64_t kMostSamplesAcross = 256 * kTileCells + 1;
/// With half of a vertex.
constexpr double kBytesATriangle = 12 + 48.0 / 2;

/// Tolerances run from 0, and then in quarter octaves from a millimetre, to one that nothing exceeds.
constexpr int kRungs = 128;
constexpr unsigned kRungShift = 21;
constexpr std::int32_t kFirstRung = (std::bit_cast<std::int32_t>(0x1p-10F) >> kRungShift) - 1;

float tolerance_of(int rung) {
    if (rung == kRungs - 1) return std::numeric_limits<float>::infinity();
    return rung == 0 ? 0 : std::bit_cast<float>((kFirstRung + rung) << kRungShift);
}

/// The first whose tolerance it does not exceed.
int rung_for(float error) {
    if (error <= 0) return 0;
    return std::clamp(((std::bit_cast<std::int32_t>(error) - 1) >> kRungShift) + 1 - kFirstRung, 1, kRungs - 1);
}

/// How far a sample is off the surface through the coarser lattice that lacks it.
float surplus_at(const Relief& relief, int x, int z) {
    const int reach = (x | z) & -(x | z);
    const int dx = (x & reach) != 0 ? std::min(reach, relief.width - x) : 0;
    const int dz = (z & reach) != 0 ? std::min(reach, relief.depth - z) : 0;
    const auto at = [&](int east, int south) { return relief.samples.height_at({x + east, z + south}); };
    const auto off_line = [&](int east, int south) {
        return std::abs(at(0, 0) - (at(-east, -south) + at(east, south)) / 2);
    };
    return (off_line(dx, dz) + off_line(dx, -dz)) / 2;
}

/// Triangles at each rung.
using Ladder = std::array<std::uint32_t, kRungs>;

struct TileNeeds {
    Ladder sides{};
    Ladder inside{};
    /// Whether there is water at the sea's level, and at any other.
    bool has_sea = false;
    bool has_inland_water = false;
    bool has_dry_hollow = false;  ///< Ground below the sea's level that it does not fill.
};

/// From how many points each rung is the first to leave out.
void accumulate_down(Ladder& ladder, std::uint32_t least) {
    for (int rung = kRungs - 1; rung >= 0; --rung) least += std::exchange(ladder[rung], least);
}

struct Surveyed {
    TileNeeds needs;
    std::vector<double> instances;
};

Surveyed survey_tile(const Job& job, const LandPlan& plan, std::int64_t tile) {
    const Relief relief(job, plan, tile);
    const Samples& samples = relief.samples;
    const auto sea = static_cast<float>(job.world.sea_level().value_or(kNoWater));
    Surveyed result{{}, std::vector<double>(job.world.scatter_rules().size())};
    TileNeeds& needs = result.needs;
    for (const auto& [point, error] : relief.side_points()) ++needs.sides[rung_for(error)];
    for (int z = 0; z <= relief.depth; ++z) {
        for (int x = 0; x <= relief.width; ++x) {
            const float water = samples.water[samples.index(x, z)];
            const float ground = samples.height_at({x, z});
            const bool is_inland = water > ground && water != sea;
            needs.has_sea |= water > ground && water == sea;
            needs.has_inland_water |= is_inland;
            needs.has_dry_hollow |= ground < sea && water < sea;
            // A point makes two triangles, and a wet one about three more.
            if (!relief.is_on_side(x, z))
                needs.inside[rung_for(relief.weight(x, z) * surplus_at(relief, x, z))] += is_inland ? 5 : 2;
            for (std::size_t rule = 0; rule < result.instances.size(); ++rule)
                result.instances[rule] += samples.density(rule, x, z);
        }
    }
    accumulate_down(needs.sides, 2);
    accumulate_down(needs.inside, 0);
    return result;
}

/// Whatever the tile does with its inside, its sides fit in this: each of their triangles may have water above it.
std::uint32_t sides_cost(const TileNeeds& needs, const LandPlan& plan, int rung) {
    return needs.sides[rung] * (needs.has_inland_water || (needs.has_sea && !plan.sea) ? 2 : 1);
}

void share_budget(std::span<const TileNeeds> tiles, std::uint64_t budget, LandPlan& plan) {
    const auto total_at = [&](int side_rung, int rung) {
        std::uint64_t total = plan.sea ? 2 : 0;
        for (const TileNeeds& tile : tiles) total += sides_cost(tile, plan, side_rung) + tile.inside[rung];
        return total;
    };
    if (const std::uint64_t least = total_at(kRungs - 1, kRungs - 1); least > budget) {
        refuse(fmt::format("this region needs at least {} triangles, not {}", least, budget),
               "allow more --triangles, or use fewer samples at a larger --step");
    }
    const int finest = rung_for(plan.slightest_error());
    int rung = finest;
    while (total_at(rung, rung) > budget) ++rung;
    // The sides cannot be refined later, so they may have half of what is left over.
    int side_rung = rung;
    while (side_rung > std::max(finest, rung - 6) && 2 * total_at(side_rung - 1, rung) <= budget + total_at(rung, rung))
        --side_rung;
    plan.tolerance = tolerance_of(side_rung);
    // The rest goes to each tile by what it would want next. If none wants more, by its size.
    const auto wish_of = [&](const TileNeeds& tile) -> std::uint64_t {
        return rung == finest ? tile.inside[rung] + tile.sides[rung] : tile.inside[rung - 1] - tile.inside[rung] + 1;
    };
    std::uint64_t wishes = 0;
    for (const TileNeeds& tile : tiles) wishes += wish_of(tile);
    const std::uint64_t spare = std::min(budget - total_at(side_rung, rung), 4 * wishes + 4096);
    for (const TileNeeds& tile : tiles) {
        const auto inside = static_cast<std::uint32_t>(tile.inside[rung] + spare * wish_of(tile) / wishes);
        plan.allowances.push_back({sides_cost(tile, plan, side_rung) + inside, tile.inside[rung]});
    }
}

}  // namespace

LandPlan plan_land(const Job& job, const Grid& grid) {
    const auto [shorter, longer] = std::minmax({grid.x.count, grid.z.count});
    if (shorter < 2 || longer > kMostSamplesAcross) {
        refuse(fmt::format("a height mesh has from 2 to {} samples a side, not {} by {}", kMostSamplesAcross,
                           grid.x.count, grid.z.count));
    }
    const std::int64_t budget = job.options.triangles.value_or(kUsualTriangles);
    check_glb_size(kBytesATriangle * static_cast<double>(std::min(budget, 2 * (shorter - 1) * (longer - 1))));
    const auto tiles_along = [](const Axis& axis) { return (axis.count - 2) / kTileCells + 1; };
    LandPlan plan{grid, tiles_along(grid.x), tiles_along(grid.z), job.options.max_error.has_value()};
    // A little within the bound, for the rounding of positions.
    plan.tolerance = static_cast<float>(std::min(job.options.max_error.value_or(0), 1e30) * (1 - 1e-6));
    plan.instances.resize(job.world.scatter_rules().size());

    std::vector<TileNeeds> tiles;
    const int bound_rung = std::min(rung_for(plan.tolerance), kRungs - 2);
    double likely_bytes = 0;
    run_tiles<Surveyed>(
        job, plan.across * plan.down, std::size_t{1} << 20U, {0, kPlanningShare},
        [&](std::int64_t tile) { return survey_tile(job, plan, tile); },
        [&](const Surveyed& tile) {
            tiles.push_back(tile.needs);
            for (std::size_t rule = 0; rule < plan.instances.size(); ++rule)
                plan.instances[rule] += tile.instances[rule] * grid.x.step * grid.z.step;
            if (plan.is_bounded) check_glb_size(likely_bytes += kBytesATriangle * tile.needs.inside[bound_rung]);
        });
    if (std::ranges::any_of(tiles, &TileNeeds::has_sea) && std::ranges::none_of(tiles, &TileNeeds::has_dry_hollow))
        plan.sea = job.world.sea_level();
    if (!plan.is_bounded) share_budget(tiles, budget, plan);
    for (std::size_t tile = plan.allowances.size(); tile < tiles.size(); ++tile)
        plan.allowances.push_back({std::numeric_limits<std::int32_t>::max(), tiles[tile].inside[bound_rung]});
    return plan;
}

}  // namespace drumlin::exporting::scene
