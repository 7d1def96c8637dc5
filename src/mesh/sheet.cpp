#include "mesh/sheet.hpp"

#include "base/operand.hpp"
#include "mesh/sheet_kernels.hpp"
#include "tiles/clipped_grid.hpp"

namespace drumlin::mesh {

void Ruler::lay(const Axis& axis, Range limits) {
    const auto count = static_cast<int>(axis.count);
    positions.resize(count);
    axis.positions(positions.data());
    for (double& position : positions) position = std::clamp(position, limits.low, limits.high);
    first = static_cast<int>(std::ranges::upper_bound(positions, positions.front()) - positions.begin()) - 1;
    last = static_cast<int>(std::ranges::lower_bound(positions, positions.back()) - positions.begin());
    per_distance.assign(count + kMaxLanes, 1);
    // Across a sliver at the bounds, a difference of heights is mostly rounding.
    const double shortest = axis.step / 1024;
    for (int i = 1; i + 1 < count; ++i)
        per_distance[i] = static_cast<float>(1 / std::max(positions[i + 1] - positions[i - 1], shortest));
}

void Sheet::fill(const World& world, const Grid& vertices, const Box& limits, Detail detail, Simd simd) {
    side_ = static_cast<int>(vertices.x.count) + 2;
    const Grid grid{vertices.x.slice(-1, side_), vertices.z.slice(-1, side_)};
    x_.lay(grid.x, limits.x);
    z_.lay(grid.z, limits.z);
    const auto count = static_cast<std::size_t>(side_) * side_;
    const auto room = [count](auto& plane) {
        plane.resize(count + kMaxLanes);
        return std::span(plane).first(count);
    };
    tiles::sample_within(world, grid, limits,
                         {.height = room(height_), .water_level = room(water_level_), .color = room(color_)}, detail);
    derive(simd, {.side = static_cast<std::size_t>(side_),
                  .height = height_.data(),
                  .water_level = water_level_.data(),
                  .per_x = x_.per_distance.data(),
                  .per_z = z_.per_distance.data(),
                  .sink = static_cast<float>(grid.x.step / 2),
                  .normal = room(normal_).data(),
                  .water = room(water_).data()});
}

}  // namespace drumlin::mesh
