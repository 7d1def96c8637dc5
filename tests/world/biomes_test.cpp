#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

using testing::ElementsAre;

std::string biome_at(const World& world, double x, double z = 0) {
    std::uint16_t biome = 0;
    checked(world.surface({{x}, {z}}, {.biome = {&biome, 1}}));
    EXPECT_EQ(checked(checked(world.field("biome")).at(x, z)), biome);
    return world.biomes()[biome].name;
}

float value_at(const World& world, std::string_view field, double x, double z = 0) {
    return checked(checked(world.field(field)).at(x, z));
}

const std::string kBands = R"toml(
[fields]
height = "x"
sandy = "biome == 'beach'"
dry = "biome != 'sea'"
either = "biome in ('sea', 'hills')"
sandy_next_door = "at(biome, x + 10, z) == 'beach'"
[[biomes]]
name = "sea"
when = "height < 0"
color = "#00f"
[[biomes]]
name = "beach"
when = "height < 5"
layers = [{ block = "sand" }]
[[biomes]]
name = "hills"
color = "#102030"
)toml";

TEST(Biomes, TheFirstWhoseConditionHoldsWins) {
    const World world = world_of(kBands);
    EXPECT_EQ(biome_at(world, -1), "sea");
    EXPECT_EQ(biome_at(world, 0), "beach");
    EXPECT_EQ(biome_at(world, 5), "hills");
}

TEST(Biomes, CanBeComparedByName) {
    const World world = world_of(kBands);
    const auto along = [&](const char* field) { return samples(checked(world.field(field)), {{-8, 3, 9}, {}}); };
    EXPECT_THAT(along("sandy"), ElementsAre(0, 1, 0));
    EXPECT_THAT(along("dry"), ElementsAre(0, 1, 1));
    EXPECT_THAT(along("either"), ElementsAre(1, 0, 1));
    EXPECT_THAT(along("sandy_next_door"), ElementsAre(1, 0, 0));
}

TEST(Biomes, AreTheMaterialsAndTilesUnlessThoseAreGiven) {
    const World world = world_of(kBands);
    std::array<Color, 3> colors;
    std::array<std::uint16_t, 3> tiles{};
    std::array<float, 9> weights{};
    checked(world.surface({{-8, 3, 9}, {}}, {.tile = tiles, .color = colors, .weights = weights}));
    const Color sand = world.block_types()[checked(world.block_id("sand"))].color;
    EXPECT_THAT(colors, ElementsAre(Color{0, 0, 255}, sand, Color{16, 32, 48}));
    EXPECT_THAT(tiles, ElementsAre(0, 1, 2));
    EXPECT_THAT(weights, ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 1));
    EXPECT_EQ(world.tiles()[1].name, "beach");
}

TEST(Biomes, TheLastOneCanBeTurnedOff) {
    const World world =
        world_of("[fields]\nheight = 0\n[[biomes]]\nname = 'a'\nwhen = 'x < 0'\n[[biomes]]\nname = 'b'\nwhen = false");
    EXPECT_EQ(biome_at(world, 5), "a");
}

TEST(Biomes, APlainRecipeGetsWaterBeachAndLand) {
    const World world = world_of("[fields]\nheight = 'x'\n[world]\nsea_level = 10");
    EXPECT_FALSE(world.has_colors());
    EXPECT_EQ(biome_at(world, 9), "water");
    EXPECT_EQ(biome_at(world, 11), "beach");
    EXPECT_EQ(biome_at(world, 12), "land");
    EXPECT_EQ(biome_at(world_of("[fields]\nheight = 'x'"), -1e6), "land");
}

const std::string kStep = R"toml(
[[biomes]]
name = "low"
when = "x + 0.3 * z < 0"
height = "10 + 0 * sqrt(200 - x - 0.3 * z)"
blend = 60
[[biomes]]
name = "high"
height = 110
blend = 60
[[biomes]]
name = "scarp"
when = "slope > 45"
)toml";

TEST(Blending, GivesEachBiomeItsOwnHeightAwayFromBorders) {
    const World world = world_of(kStep);
    EXPECT_EQ(value_at(world, "height", -60), 10);
    EXPECT_EQ(value_at(world, "height", 60), 110);
    EXPECT_EQ(value_at(world, "height", 5000), 110);  // Where the low one's is NaN.
    EXPECT_NEAR(value_at(world, "height", 0), 60, 6);
}

TEST(Blending, RisesSteadilyOverAboutItsWidth) {
    const Field height = checked(world_of(kStep).field("height"));
    for (const double z : {0.0, 7.3, 41.0}) {
        const std::vector<float> line = samples(height, {{-100 - 0.3 * z, 801, 0.25}, {z}});
        for (std::size_t i = 1; i < line.size(); ++i) {
            ASSERT_GE(line[i], line[i - 1] - 1e-4);
            ASSERT_LT((line[i] - line[i - 1]) / 0.25, 2 * 100.0 / 60);
        }
    }
}

TEST(Blending, KeepsEachBiomesHeightAtCoarseDetail) {
    const Field coarse = checked(world_of(kStep).field("height", {32}));
    const std::vector<float> line = samples(coarse, {{-128, 9, 32}, {}});
    EXPECT_EQ(line.front(), 10);
    EXPECT_EQ(line.back(), 110);
    EXPECT_TRUE(std::ranges::is_sorted(line));
    EXPECT_EQ(checked(coarse.at(0, 0)), line[4]);
}

TEST(Blending, BiomesWithoutAHeightAreLaidOverTheOthers) {
    const World world = world_of(kStep);
    EXPECT_EQ(biome_at(world, -50), "low");
    EXPECT_EQ(biome_at(world, 0), "scarp");
    EXPECT_EQ(biome_at(world, 50), "high");
}

std::string patchwork(Random& random) {
    std::string recipe = fmt::format("seed = {}\n[fields]\npatch = \"cellular(period = {}, output = 'value')\"\n",
                                     random.whole(0, 999), random.pick({20, 150, 900}));
    for (int i = 0; i < 5; ++i) {
        recipe += fmt::format(
            "[[biomes]]\nname = 'b{}'\nwhen = 'patch < {}'\nheight = '{} + 5 * perlin(period = 50)'\nblend = {}\n", i,
            0.4 * i - 0.6, 25 * i, random.pick({8.0, 33.3, 48.0, 200.0}));
    }
    return recipe;
}

TEST(Blending, IsPureAndStaysWithinTheHeightsThatItMixes) {
    for (std::uint64_t trial = 0; trial < 20; ++trial) {
        Random random(trial);
        const std::string recipe = patchwork(random);
        SCOPED_TRACE(recipe);
        const Grid grid = square(random.pick({-70.5, 1e12, -3e9}), 48, random.pick({0.5, 3.0, 17.0}));
        const Field height = checked(world_of(recipe).field("height"));
        const std::vector<float> values = samples(height, grid);
        const Field plain = checked(world_of(recipe, {.simd = Simd::scalar, .optimise = false}).field("height"));
        ASSERT_EQ(values, samples(plain, grid));
        for (std::int64_t i = 0; i < 48; ++i)
            ASSERT_EQ(checked(height.at(grid.x.position(i), grid.z.position(i))), values[i * 49]);
        const Range span{grid.x.position(0), grid.x.position(47)};
        const Range bounds = checked(height.bounds({span, span}));
        for (const float value : values) {
            ASSERT_TRUE(value >= -5.001 && value <= 105.001) << value;
            ASSERT_TRUE(value >= bounds.low && value <= bounds.high) << value;
        }
    }
}

TEST(Blending, LeavesNoCliffWhereManyBiomesMeet) {
    for (std::uint64_t trial = 0; trial < 10; ++trial) {
        Random random(trial);
        const std::string recipe = patchwork(random);
        SCOPED_TRACE(recipe);
        const std::vector<float> values = samples(checked(world_of(recipe).field("height")), square(-30, 512, 0.125));
        // A cliff would be 25 m or more in one step; the narrowest blend spreads 100 m over 64.
        for (std::size_t i = 512; i < values.size(); ++i) ASSERT_LT(std::abs(values[i] - values[i - 512]), 4);
    }
}

TEST(Materials, LaterOnesPaintOverEarlierAndAllSumToOne) {
    const World world = world_of(R"toml(
[fields]
height = 0
[[materials]]
name = "soil"
color = "#000000"
[[materials]]
name = "grass"
color = "#00c800"
weight = "x"
[[materials]]
name = "snow"
color = "#ffffff"
weight = "z"
)toml");
    const auto at = [&](double x, double z) {
        std::array<float, 3> weights{};
        Color color;
        checked(world.surface({{x}, {z}}, {.color = {&color, 1}, .weights = weights}));
        return std::pair(weights, color);
    };
    EXPECT_EQ(at(-3, -3), std::pair(std::array{1.0F, 0.0F, 0.0F}, Color{0, 0, 0}));
    EXPECT_EQ(at(0.5, 0), std::pair(std::array{0.5F, 0.5F, 0.0F}, Color{0, 100, 0}));
    EXPECT_EQ(at(0.5, 0.25), std::pair(std::array{0.375F, 0.375F, 0.25F}, Color{64, 139, 64}));
    EXPECT_EQ(at(9, 9), std::pair(std::array{0.0F, 0.0F, 1.0F}, Color{255, 255, 255}));
}

const std::string kTiles = "[[tiles]]\nname = 'a'\ncolor = '#111'\n[[tiles]]\nname = 'b'\ncolor = '#222'\n";

TEST(Tiles, AFieldPastThePaletteLeavesNoHoleButBoundsDo) {
    const World world =
        world_of("[fields]\ntile = 'x'\n[world]\nbounds = { origin = [-2, 0], size = [6, 1] }\n" + kTiles);
    std::array<std::uint16_t, 8> tiles{};
    checked(world.surface({{-2.5, 8}, {}}, {.tile = tiles}));
    EXPECT_THAT(tiles, ElementsAre(kNoTile, 0, 0, 0, 1, 1, 1, kNoTile));
}

TEST(Tiles, BiomesChooseThemByName) {
    const World world = world_of("[fields]\nheight = 0\n" + kTiles +
                                 "[[biomes]]\nname = 'west'\nwhen = 'x < 0'\ntile = 'b'\n"
                                 "[[biomes]]\nname = 'a'\nwhen = 'x < 1'\n[[biomes]]\nname = 'east'\n");
    std::array<std::uint16_t, 3> tiles{};
    checked(world.surface({{-1, 3}, {}}, {.tile = tiles}));
    EXPECT_THAT(tiles, ElementsAre(1, 0, 2));
    EXPECT_EQ(world.tiles()[2].name, "east");
}

TEST(Surface, IsTheSameInPartsAndOnAnyThreads) {
    const World world = checked(World::create(checked(Recipe::built_in("overworld"))));
    const Grid grid{{-900, 300, 3}, {500, 70, 3}};
    std::vector<Color> whole(std::size_t{300} * 70);
    std::vector<float> heights(whole.size());
    checked(world.surface(grid, {.height = heights, .color = whole}));
    EXPECT_EQ(heights, samples(checked(world.field("height")), grid));
    std::vector<Color> row(41);
    checked(world.surface({grid.x.slice(250, 41), grid.z.slice(65, 1)}, {.color = row}, {}, {1}));
    EXPECT_TRUE(std::ranges::equal(row, std::span(whole).subspan(65 * 300 + 250, 41)));
}

TEST(Surface, RefusesWhatItCannotGive) {
    const auto error = [](const std::string& recipe, const Grid& grid, std::size_t size) {
        std::vector<float> heights(size);
        return world_of(recipe).surface(grid, {.height = heights}).error().message;
    };
    EXPECT_EQ(error("[fields]\nf = 1", square(0, 2), 4), "the recipe has no ground");
    EXPECT_EQ(error("[fields]\nheight = 1", square(0, 2), 5), "the output holds 5 values, but 4 are needed");
    EXPECT_EQ(error("[fields]\nheight = 'sqrt(600 - z)'", square(0, 700), 490000),
              "the field 'height' is NaN (not a number) at x = 0, z = 601");
}

TEST(TopSurface, IsTheHeightOfARecipeWithOnlySolid) {
    const World world = world_of("[fields]\nsolid = 'length(x, y - 100, z) < 30 or y < -20.5'");
    const Field height = checked(world.field("height"));
    const Grid grid = square(-40, 41, 2);
    const std::vector<float> values = samples(height, grid);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const double x = grid.x.position(i % 41);
        const double z = grid.z.position(i / 41);
        const double left = 900 - x * x - z * z;
        ASSERT_NEAR(values[i], left > 0 ? 100 + std::sqrt(left) : -20.5, 1.0 / 256) << x << ' ' << z;
        ASSERT_EQ(values[i], checked(height.at(x, z)));
    }
}

TEST(TopSurface, KeepsWithinTheYRange) {
    const World world = world_of("[fields]\nsolid = 'x > 0'\n[world]\ny_range = [-8, 40]");
    EXPECT_EQ(value_at(world, "height", 1), 40);
    EXPECT_EQ(value_at(world, "height", -1), -8);
}

}  // namespace
}  // namespace drumlin::test
