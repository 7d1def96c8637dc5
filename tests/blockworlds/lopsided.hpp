#pragma once

#include <drumlin/world.hpp>
#include <string>

namespace drumlin::test {

/// Ground that rises to the east and the north from a sea, with trees, caves and lava. A pillar of gold stands at
/// x = -21, z = -13 up to y = 29, and a pond at x = 20, z = -5 has its water at y = 27.
inline const std::string kLopsided = R"toml(
[fields]
marked = "x == -21 and z == -13"
basin = "abs(x - 20) <= 1 and abs(z + 5) <= 1"
height = "if(marked, 30, if(basin, 28, clamp(x / 3 - z / 5, -20, 20) + 4 * perlin(period = 23)))"
solid = "y < height and (marked or basin or height < 3 or y < 0 or abs(perlin3(period = 19)) > 0.09)"

[world]
sea_level = 0

[[biomes]]
name = "shore"
when = "height < 2"
layers = [{ block = "sand", depth = 3 }]
[[biomes]]
name = "wood"

[[rules]]
block = "gold_ore"
replace = ["stone", "dirt", "grass"]
when = "marked"
[[rules]]
block = "water"
replace = "grass"
when = "x == 20 and z == -5"
[[rules]]
block = "lava"
when = "y == -26 and abs(perlin(period = 40)) < 0.03"
[[rules]]
block = "glass"
when = "y > -29 and y < -24 and abs(perlin(period = 40)) < 0.2"

[[scatter]]
name = "oak"
when = "height > 4 and not marked and not basin"
structure = "oak"
spacing = 9
[[scatter]]
name = "grass"
when = "height > 2 and not marked and not basin"
block = "tall_grass"
spacing = 3
)toml";

/// The block at each index of an array over `box`.
inline BlockPos place_in(const BlockBox& box, std::size_t index) {
    const auto i = static_cast<std::int64_t>(index);
    return {box.origin.x + i % box.size.x, box.origin.y + i / box.size.x / box.size.z,
            box.origin.z + i / box.size.x % box.size.z};
}

/// The options that export `box`.
inline std::string options_for(const BlockBox& box) {
    const auto pair = [](std::int64_t a, std::int64_t b) { return std::to_string(a) + ',' + std::to_string(b); };
    return " --origin " + pair(box.origin.x, box.origin.z) + " --size " + pair(box.size.x, box.size.z) + " --y " +
           pair(box.origin.y, box.end().y);
}

}  // namespace drumlin::test
