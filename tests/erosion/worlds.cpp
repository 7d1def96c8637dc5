#include "erosion/worlds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace drumlin::test {

std::string Eroding::text() const {
    return fmt::format(R"toml([fields]
land = "1.7 * perlin(period = 4000, octaves = 6) + 0.15"
wide = "1.7 * perlin(period = 160000, octaves = 11) + 0.2"
inland = "1 - length(x + 620 * perlin(period = 1500, octaves = 4), z + 620 * perlin(period = 1500, octaves = 4)) / 1750"
base = "{}"
height = "erode(base{})"
{}
[world]
{}
)toml",
                       base, arguments, fields, sea_level ? fmt::format("sea_level = {}", *sea_level) : "");
}

World Eroding::world(int seed, WorldOptions options) const {
    options.seed = Seed(seed);
    return world_of(text(), options);
}

std::vector<float> samples(const World& world, std::string_view field, const Grid& grid, Detail detail) {
    return samples(checked(world.field(field, detail)), grid);
}

std::vector<float> samples(const World& world, std::string_view field, std::span<const RiverPoint> points) {
    std::vector<double> x;
    std::vector<double> z;
    for (const RiverPoint& point : points) {
        x.push_back(point.x);
        z.push_back(point.z);
    }
    std::vector<float> values(points.size());
    checked(checked(world.field(field)).sample({x, z}, values, {1}));
    return values;
}

RiverPoint on_a_river(const World& world, const Area& area) {
    const std::vector<River> rivers = checked(world.rivers(area, {}, {1}));
    if (rivers.empty()) return {area.x, area.z};
    const auto& points = std::ranges::max_element(rivers, {}, [](const River& r) { return r.points.size(); })->points;
    return points[points.size() / 2];
}

double distance(const RiverPoint& a, const RiverPoint& b) { return std::hypot(a.x - b.x, a.z - b.z); }

}  // namespace drumlin::test
