#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "erosion/worlds.hpp"

namespace drumlin::test {
namespace {

using testing::HasSubstr;

std::string error_in(const std::string& fields) { return error_of("[fields]\n" + fields); }

TEST(ErodeErrors, BadArgumentsAreNamed) {
    for (const auto& [arguments, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {"", "erode() needs its 'base'"},
             {"y", "erode()'s 'base' cannot depend on y"},
             {"x, protect = y > 0", "erode()'s 'protect' cannot depend on y"},
             {"x, scale = 0", "'scale' must be from 100 to 1000000, but is 0"},
             {"x, scale = x", "'scale'"},
             {"x, strength = 9", "'strength' must be from 0.1 to 3, but is 9"},
             {"x, river_width = 0.5", "'river_width' must be from 1 to 50, but is 0.5"},
             {"x, terraces = -1", "'terraces' must be from 0 to 1000, but is -1"},
             {"x, roughness = 5", "'roughness' must be from 0 to 4, but is 5"},
             {"x, river = false", "did you mean 'rivers'?"},
             {"erode(x)", "a recipe can call erode() only once"},
             {"x + river_distance", "depends on itself"},
         }) {
        EXPECT_THAT(error_in(fmt::format("height = 'erode({})'", arguments)), HasSubstr(message));
    }
    EXPECT_THAT(error_of(Eroding{.sea_level = 1e7}.text()), HasSubstr("needs a 'sea_level' within 1000000 of 0"));
    EXPECT_THAT(error_in("height = 'erode(x)'\n[world]\nsea_level = 'at(height, 0, 0)'"),
                HasSubstr("depends on itself"));
}

TEST(ErodeErrors, ChangingItsResultWouldStrandTheWater) {
    for (const char* height : {"land + 1", "max(land, 0)", "at(land, x + 9, z)"}) {
        const std::string error = error_in(fmt::format("land = 'erode(x)'\nheight = '{}'", height));
        EXPECT_THAT(error, HasSubstr(":3:11: error: 'height' changes the result of erode()"));
        EXPECT_THAT(error, HasSubstr("move the change inside"));
        EXPECT_EQ(error_in(fmt::format("land = 'erode(x, rivers = false)'\nheight = '{}'", height)), "");
    }
    EXPECT_THAT(error_in("solid = 'y < erode(x)'"), HasSubstr("name the result 'height'"));
    EXPECT_EQ(error_in("land = 'erode(x)'\nheight = 'land'\nsolid = 'y < land - 2'"), "");
}

TEST(ErodeLanguage, ItReadsTheSeaLevelAndGivesItsValuesWhateverTheOrderOfTheRecipe) {
    const World plain = world_of(R"toml([fields]
height = "erode(40 * perlin(period = 900, salt = 'a') + 20, scale = 1000, river_width = 30, salt = 'b')"
wet = "water_level + river_distance"
[world]
sea_level = 7
)toml");
    const World tangled = world_of(R"toml([fields]
wet = "water_level + river_distance"
height = "worn(40 * perlin(period = 900, salt = 'a') + 20)"
tide = "3 + 4"
[functions]
"worn(land)" = "erode(land, scale = 1000, river_width = 30, salt = 'b')"
[world]
sea_level = "tide"
)toml");
    const Grid grid = square(0, 100, 5);
    EXPECT_EQ(samples(tangled, "wet", grid), samples(plain, "wet", grid));
    EXPECT_EQ(std::ranges::min(samples(tangled, "water_level", grid)), 7);
    EXPECT_GT(std::ranges::max(samples(tangled, "water_level", grid)), 7);
}

TEST(ErodeLanguage, WithoutRiversTheWaterIsTheSeaAlone) {
    for (const std::string height : {"erode(x + 500, rivers = false)", "if(false, erode(x + 500), x)", "x"}) {
        const World world = world_of(fmt::format("[fields]\nheight = '{}'\n[world]\nsea_level = 2", height));
        const Range water = checked(checked(world.field("water_level")).bounds({{-1e9, 1e9}, {-1e9, 1e9}}));
        EXPECT_EQ(std::pair(water.low, water.high), std::pair(2.0, 2.0)) << height;
        EXPECT_TRUE(checked(world.rivers(around(0, 0, 1000))).empty());
    }
    const World plain = world_of("[fields]\nheight = 'water_level'\nf = 'river_distance + catchment + flow'");
    EXPECT_EQ(checked(checked(plain.field("f")).at(0, 0)), 256);
}

TEST(ErodeLanguage, AtAndSlopeReadItElsewhere) {
    const World world = Eroding{kIsland, ", scale = 1000", 0,
                                "moved = 'at(height, z + 3, -x)'\nsummit = 'at(height, 5, 7)'\ns = 'slope'\n"
                                "lost = 'at(height, x * 1e300, z)'"}
                            .world();
    const auto at = [&](const char* name, double x, double z) { return checked(checked(world.field(name)).at(x, z)); };
    EXPECT_EQ(samples(world, "moved", square(10, 20))[21], at("height", 14, -11));
    EXPECT_EQ(samples(world, "summit", square(10, 20))[21], at("height", 5, 7));
    const double rise =
        std::hypot(at("height", 12, 11) - at("height", 10, 11), at("height", 11, 12) - at("height", 11, 10));
    EXPECT_NEAR(samples(world, "s", square(10, 20))[21], std::atan(rise / 2) * 57.29578, 1e-3);
    EXPECT_THAT(checked(world.field("lost")).at(1, 0).error().message, HasSubstr("NaN"));
}

TEST(ErodeLanguage, ABaseThatIsNotFiniteFailsOnlyWhereItIsNot) {
    for (const char* base :
         {"9 * sqrt(x)", "if(x < 0, exp(1000 - x), 1e30 * z)", "if(x < 0, log(0 * x), 3e5 * random(period = 7))"}) {
        const Field height = checked(Eroding{base, ", scale = 100, terraces = 5"}.world().field("height"));
        std::vector<float> values(100 * 100);
        const Result<void> failed = height.grid(square(-50, 100), values);
        ASSERT_FALSE(failed) << base;
        EXPECT_THAT(failed.error().message, HasSubstr("at x = -50, z = -50"));
        EXPECT_TRUE(height.grid(square(0, 100), values)) << base;
    }
}

}  // namespace
}  // namespace drumlin::test
