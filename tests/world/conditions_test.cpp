// Blocks take conditions apart, and have a path for each form of comparison. Fields do not, so they are the judge.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

// `level` is near the box's y. Past 2^24 a float cannot hold every y.
std::string world_ruled_by(std::string_view condition, std::int64_t level) {
    std::string recipe = fmt::format(R"toml(
[fields]
height = -1e9
level = {}
lift = "level + 9 * perlin(period = 17)"
steps = "level + floor(x / 3) - floor(z / 2)"
holes = "level + 9 * sqrt(perlin(period = 11))"
grain = "value3(period = 5)"
ruled = "{}"
[[rules]]
block = "kind299"
replace = ["water", "air"]
when = "ruled"
)toml",
                                     level, condition);
    for (int i = 0; i < 300; ++i) recipe += fmt::format("[[blocks]]\nname = 'kind{}'\n", i);
    return recipe;
}

std::vector<std::string> forms_of_comparison() {
    std::vector<std::string> forms{"abs(grain) < 0.3",
                                   "abs(grain) < (y - level) / 20",
                                   "abs(y - level) < 5 + 9 * grain",
                                   "grain > 0 and not y < lift or y > holes and perlin3(period = 9) < grain",
                                   "if(y < level, grain, perlin3(period = 9)) > 0.1 and x > 2",
                                   "y == steps or y != floor(lift) and z < 4"};
    for (const std::string_view sides :
         {"y {} level", "y {} level + 0.5", "y {} lift", "y {} steps", "y {} holes", "y {} level + x", "y {} level + z",
          "y {} lift + 9 * grain", "y {} round(lift + 9 * grain)", "y + x {} level + z", "mod(y, 5) {} 2",
          "lift {} steps", "grain {} 0.1", "grain {} sin(x + y)",
          "floor(3 * grain) {} floor(3 * perlin3(period = 7))"}) {
        for (const std::string_view sign : {"<", "<=", ">", ">="})
            forms.push_back(fmt::format(fmt::runtime(sides), sign));
    }
    return forms;
}

TEST(Conditions, EveryFormOfComparisonHoldsForTheBlocksWhereItsFieldDoes) {
    std::size_t turn = 0;
    for (const std::string& form : forms_of_comparison()) {
        for (const std::int64_t level : {-3, (1 << 25) + 6}) {
            SCOPED_TRACE(fmt::format("{} near y = {}", form, level));
            const Simd simd = available_simd()[turn++ / 2 % available_simd().size()];
            const World world = world_of(world_ruled_by(form, level), {.simd = simd});
            const BlockBox box{{-5, level - 19, -3}, {15, 41, 14}};
            std::vector<BlockId> blocks(box.volume());
            checked(world.blocks(box, blocks, {1}));
            const Grid grid{{.count = box.size.x, .first = box.origin.x},
                            {.count = box.size.z, .first = box.origin.z},
                            Axis{.count = box.size.y, .first = box.origin.y}};
            const BlockId ruled = checked(world.block_id("kind299"));
            std::vector<BlockId> expected;
            for (const float holds : samples(checked(world.field("ruled")), grid))
                expected.push_back(holds != 0 ? ruled : kAir);
            ASSERT_TRUE(blocks == expected);
        }
    }
}

TEST(Conditions, PointsInNoOrderOnBlendedGroundEachGetTheirOwnValue) {
    const Field field = checked(world_of(R"toml(
[fields]
depth = "height - y"
[[biomes]]
name = "hill"
when = "perlin(period = 200) > 0"
height = "30 + 9 * perlin(period = 40)"
[[biomes]]
name = "dale"
height = 2
)toml")
                                    .field("depth"));
    Random random(1);
    std::array<std::vector<double>, 3> places;
    for (std::vector<double>& axis : places) {
        for (int i = 0; i < 300; ++i) axis.push_back(random.real(-400, 400) + (i == 7 ? 1e12 : 0));
    }
    auto& [x, z, y] = places;
    std::vector<float> values(x.size());
    checked(field.sample({x, z, y}, values));
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], checked(field.at(x[i], y[i], z[i]))) << i;
    x[9] = std::numeric_limits<double>::quiet_NaN();
    EXPECT_FALSE(field.sample({x, z, y}, values));
}

}  // namespace
}  // namespace drumlin::test
