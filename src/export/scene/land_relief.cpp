#include "base/failure.hpp"
#include "base/operand.hpp"
#include "export/scene/land.hpp"

namespace drumlin::exporting::scene {
namespace {

/// Moves the samples that lie within a grid to their places among those of the ring, and fills the rest.
template <class T, class Beyond>
void spread_out(std::vector<T>& plane, const Window& have, const Window& wanted, const Beyond& beyond) {
    const std::int64_t stride = wanted.width + 2;
    const std::int64_t rows = wanted.height + 2;
    if (have.width < stride || have.height < rows) {
        std::vector<T> all(stride * rows);
        for (std::int64_t z = 0; z < have.height; ++z)
            std::copy_n(&plane[z * have.width], have.width, &all[(z + have.row + 1) * stride + have.column + 1]);
        const auto extend = [&](std::int64_t at, std::int64_t inward, std::int64_t samples) {
            all[at] = beyond(all[at + inward], all[at + (samples > 1 ? 2 : 1) * inward]);
        };
        for (std::int64_t z = 0; z < rows; ++z) {
            if (have.column == 0) extend(z * stride, 1, have.width);
            if (have.column + have.width == wanted.width) extend(z * stride + stride - 1, -1, have.width);
        }
        for (std::int64_t x = 0; x < stride; ++x) {
            if (have.row == 0) extend(x, stride, have.height);
            if (have.row + have.height == wanted.height) extend((rows - 1) * stride + x, -stride, have.height);
        }
        plane = std::move(all);
    }
    plane.resize(plane.size() + kMaxLanes);
}

}  // namespace

Samples::Samples(const Job& job, const Grid& grid, const Window& window, Wants wants) : stride(window.width + 2) {
    sampled_.column = window.column > 0 ? -1 : 0;
    sampled_.row = window.row > 0 ? -1 : 0;
    sampled_.width = std::min(window.width + 1, grid.x.count - window.column) - sampled_.column;
    sampled_.height = std::min(window.height + 1, grid.z.count - window.row) - sampled_.row;
    const auto count = static_cast<std::size_t>(sampled_.width * sampled_.height);
    height.resize(count);
    water.resize(count);
    color.resize(wants.color ? count : 0);
    density_.resize(wants.density ? count * job.world.scatter_rules().size() : 0);
    const Grid part{grid.x.slice(window.column + sampled_.column, sampled_.width),
                    grid.z.slice(window.row + sampled_.row, sampled_.height)};
    or_throw(job.world.surface(part, {.height = height, .water_level = water, .color = color, .density = density_},
                               job.detail, Threads{1}));
    spread_out(height, sampled_, window, [](float edge, float inner) { return edge + (edge - inner); });
    spread_out(water, sampled_, window, [](float, float) { return kNoWater; });
    if (wants.color) spread_out(color, sampled_, window, [](Color edge, Color) { return edge; });
}

float Samples::density(std::size_t rule, int x, int z) const {
    return density_[(rule * sampled_.height + (z - sampled_.row)) * sampled_.width + (x - sampled_.column)];
}

Window LandPlan::window(std::int64_t tile) const {
    const std::int64_t column = tile % across * kTileCells;
    const std::int64_t row = tile / across * kTileCells;
    return {column, row, std::min<std::int64_t>(kTileCells + 1, grid.x.count - column),
            std::min<std::int64_t>(kTileCells + 1, grid.z.count - row)};
}

Vec3 LandPlan::position(std::int64_t column, float y, std::int64_t row) const {
    const auto along = [](const Axis& axis, std::int64_t index) {
        return static_cast<float>(static_cast<double>(2 * index - (axis.count - 1)) / 2 * axis.step);
    };
    return {along(grid.x, column), y, along(grid.z, row)};
}

Relief::Relief(const Job& job, const LandPlan& plan, std::int64_t tile)
    : window(plan.window(tile)),
      width(static_cast<int>(window.width) - 1),
      depth(static_cast<int>(window.height) - 1),
      samples(job, plan.grid, window, {.density = true}),
      sea_(plan.sea),
      weights_(samples.height.size(), 1) {
    // A budget is best spent where the ground meets water, and is wasted far beneath it.
    constexpr float kOnShores = 4;
    constexpr float kShallow = 1;
    constexpr float kInDepths = 0.5F;
    constexpr float kDeep = 6;
    if (plan.is_bounded) return;
    const auto water_depth = [&](std::size_t i) { return samples.water[i] - samples.height[i]; };
    for (int z = 0; z <= depth; ++z) {
        for (std::size_t i = samples.index(0, z); i <= samples.index(width, z); ++i) {
            const bool is_wet = water_depth(i) > 0;
            const std::array beside{i - 1, i + 1, i - samples.stride, i + samples.stride};
            const bool is_shore =
                std::abs(water_depth(i)) < kShallow ||
                std::ranges::any_of(beside, [&](std::size_t other) { return (water_depth(other) > 0) != is_wet; });
            weights_[i] = water_depth(i) > kDeep ? kInDepths : is_shore ? kOnShores : 1;
        }
    }
}

Point Relief::point(int x, int z) const {
    const std::size_t i = samples.index(x, z);
    return {x, z, samples.water[i] > samples.height[i] && samples.water[i] != sea_};
}

// Douglas and Peucker's method. No point outranks the one that led to it, so any tolerance picks a whole subtree.
void Relief::add_between(const Point& from, const Point& to, float most, std::vector<SidePoint>& points) const {
    const int length = to.x - from.x + to.z - from.z;
    if (length < 2) return;
    const double start = samples.height_at(from);
    const double rise = samples.height_at(to) - start;
    SidePoint worst{{}, 0};
    for (int i = 1; i < length; ++i) {
        const Point here = point(from.x + (to.x > from.x ? i : 0), from.z + (to.z > from.z ? i : 0));
        const auto error = static_cast<float>(std::abs(samples.height_at(here) - (start + rise * i / length)));
        if (error * weight(here.x, here.z) > worst.error) worst = {here, error * weight(here.x, here.z)};
    }
    if (worst.error == 0) return;
    worst.error = std::min(worst.error, most);
    points.push_back(worst);
    add_between(from, worst.point, worst.error, points);
    add_between(worst.point, to, worst.error, points);
}

std::vector<Relief::SidePoint> Relief::side_points() const {
    constexpr float kAny = std::numeric_limits<float>::max();
    std::vector<SidePoint> points;
    for (const int z : {0, depth}) add_between({0, z}, {width, z}, kAny, points);
    for (const int x : {0, width}) add_between({x, 0}, {x, depth}, kAny, points);
    return points;
}

}  // namespace drumlin::exporting::scene
