#include "blocks/plan.hpp"

#include <algorithm>
#include <cmath>

#include "blocks/picture.hpp"

namespace drumlin::viewer::blocks {
namespace {

constexpr double kLeastHorizon = 16000;
/// A world no wider than this is drawn whole.
constexpr double kSmallWorld = 256;

// clang-format off
constexpr std::array<Spending, 3> kSpendings{{
    {.radius = 96, .chunks_per_frame = 256, .cave_reach = 56, .plant_reach = 56, .leaf_reach = 12,
     .shadow_ends = {12, kWorldLimit}, .shadows = {.pixels = 896, .rest = 6}, .horizon = 24000, .horizon_cell = 4},
    {.radius = 384, .chunks_per_frame = 96, .cave_reach = 96, .plant_reach = 140, .leaf_reach = 120,
     .shadow_ends = {20, 110}, .shadows = {.pixels = 2048, .rest = 1}, .horizon = 40000, .horizon_cell = 4},
    {.radius = 512, .chunks_per_frame = 96, .cave_reach = 96, .plant_reach = 240, .leaf_reach = 200,
     .shadow_ends = {28, 140}, .shadows = {.pixels = 4096, .rest = 0}, .horizon = 40000, .horizon_cell = 2}}};
// clang-format on

}  // namespace

Plan Plan::of(const World* world, const Settings& settings, bool is_afloat) {
    const View view = world != nullptr ? world->view() : View{};
    const std::optional<Area> bounds = world != nullptr ? world->bounds() : std::nullopt;
    const bool is_small = bounds && std::max(bounds->width, bounds->depth) <= kSmallWorld;
    // A recipe's distance is that of its own form.
    const bool is_voxel = view.form == View::Form::voxel;
    const bool has_radius = is_voxel && view.distance;

    Plan plan{.quality = settings.quality.value_or(Quality::low)};
    plan.spending = kSpendings[static_cast<std::size_t>(plan.quality)];
    const double usual = is_small ? 3 * kSmallWorld : plan.spending.radius;
    plan.radius = std::clamp(settings.radius.value_or(has_radius ? *view.distance : usual), kRadii.low, kRadii.high);
    plan.chunks_per_frame = std::max(
        settings.chunks_per_frame.value_or(view.chunks_per_frame.value_or(plan.spending.chunks_per_frame)), 1.0);
    plan.plain_reach = std::min(plan.radius, view.fog.value_or(plan.radius));

    const bool is_plain = is_small || is_afloat || (has_radius && (view.fog || bounds));
    const double far = !is_voxel && view.distance ? std::max(*view.distance, kLeastHorizon) : plan.spending.horizon;
    const double distance = settings.distance.value_or(std::min(far, view.fog.value_or(far)));
    if (!is_plain && distance > plan.radius) plan.horizon = distance;
    plan.horizon_grows = !settings.distance && distance == plan.spending.horizon;
    return plan;
}

bool land_floats(const World& world) {
    constexpr Range kAnywhere{-1e6, 1e6};
    constexpr double kDeep = -1e5;
    const Result<Field> solid = world.field("solid");
    if (!solid || solid->bounds({kAnywhere, kAnywhere, {kDeep, kDeep}}).value_or(Range{0, 1}).high > 0) return false;

    // Whole ground may also have air beneath it, so look for columns that are empty.
    constexpr std::size_t kSide = 16;
    const Area area = world.bounds().value_or(Area{-1000, -1000, 2000, 2000});
    const Grid grid{{area.x, kSide, area.width / kSide}, {area.z, kSide, area.depth / kSide}};
    std::vector<float> values(kSide * kSide);
    if (!world.surface(grid, {.height = values}, {}, {1})) return false;
    std::vector<double> x;
    std::vector<double> y;
    std::vector<double> z;
    for (std::size_t i = 0; i < values.size(); ++i) {
        x.push_back(grid.x.position(static_cast<std::int64_t>(i % kSide)));
        y.push_back(std::ceil(values[i]) - 1);
        z.push_back(grid.z.position(static_cast<std::int64_t>(i / kSide)));
    }
    return solid->sample({x, z, y}, values, {1}) && std::ranges::count(values, 0.0F) > std::ssize(values) / 4;
}

}  // namespace drumlin::viewer::blocks
