#pragma once

#include <string_view>

#include "engine/support.hpp"

namespace drumlin::test {

/// Seas, plains and mountains of up to 280 m, in land masses some 4 km wide.
inline constexpr std::string_view kEndless =
    "70 * land + 20 * perlin(period = 300, octaves = 5) + "
    "210 * smoothstep(0.05, 0.5, land) * smoothstep(-0.3, 0.8, 1.6 * perlin(period = 1400, octaves = 4))";
/// 3.5 km wide and 400 m high, about the origin.
inline constexpr std::string_view kIsland =
    "150 * inland + 44 * perlin(period = 520, octaves = 6) * smoothstep(-0.6, 0, inland) + "
    "245 * smoothstep(0.1, 1.05, inland) * (1 + 0.46 * perlin(period = 900, octaves = 3))";
/// Land masses of 160 km, with ranges of 3,500 m.
inline constexpr std::string_view kContinents =
    "500 * wide + 60 * perlin(period = 6000, octaves = 8) * smoothstep(0, 0.2, wide) + "
    "3200 * smoothstep(0.05, 0.5, wide) * smoothstep(-0.1, 0.8, 1.6 * perlin(period = 50000, octaves = 4))";

/// A recipe with the fields `base` and `height`, which erodes it.
struct Eroding {
    std::string_view base = kEndless;
    std::string arguments = {};  ///< Each after a comma.
    std::optional<double> sea_level = 0;
    std::string fields = {};

    [[nodiscard]] std::string text() const;
    [[nodiscard]] World world(int seed = 1, WorldOptions options = {}) const;
};

[[nodiscard]] inline Area around(double x, double z, double side) { return {x - side / 2, z - side / 2, side, side}; }

[[nodiscard]] std::vector<float> samples(const World& world, std::string_view field, const Grid& grid,
                                         Detail detail = {});
[[nodiscard]] std::vector<float> samples(const World& world, std::string_view field,
                                         std::span<const RiverPoint> points);

/// The middle of the longest river in the area, or the area's corner if it has none.
[[nodiscard]] RiverPoint on_a_river(const World& world, const Area& area);

[[nodiscard]] double distance(const RiverPoint& a, const RiverPoint& b);

}  // namespace drumlin::test
