// The built-in recipes that follow well-known tutorials, and the function that one of them needs.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "scatter/worlds.hpp"
#include "support/blocks.hpp"

namespace drumlin::test {
namespace {

using testing::HasSubstr;

constexpr std::array kClassics{"tilemap", "tilemap-fine", "flyover", "random-walk", "chunks", "infinite"};

World built_in(std::string_view name, const WorldOptions& options = {}) {
    return checked(World::create(checked(Recipe::built_in(name)), options));
}

Grid grid_over(const World& world) {
    const Area area = world.bounds().value_or(Area{0, 0, 100, 100});
    return {{area.x, std::llround(area.width)}, {area.z, std::llround(area.depth)}};
}

std::vector<float> values_of(const World& world, std::string_view field) {
    return samples(checked(world.field(field)), grid_over(world));
}

std::string palette_of(const World& world) {
    std::string text;
    for (const auto& [name, color] : world.tiles())
        text += fmt::format("{:02x}{:02x}{:02x} ", color.red, color.green, color.blue);
    return text;
}

TEST(RandomWalk, StepsByOneAndDipsByOneWithinItsLimits) {
    const Field walk = field_of("random_walk(rows = 3000, low = -4, high = 6)");
    const std::vector<float> cells = samples(walk, {{.origin = -5, .count = 3010}, {.origin = -30, .count = 60}});
    std::map<float, int> steps;
    std::set<float> bases;
    float last = 0;
    for (std::int64_t x = -5; x < 3005; ++x) {
        std::set<float> row;
        for (std::size_t z = 0; z < 60; ++z) row.insert(cells[z * 3010 + x + 5]);
        const float base = *row.rbegin();
        ASSERT_EQ(row, (std::set{std::max(base - 1, -4.0F), base}));
        ASSERT_TRUE(base == last || x == -5 || (x > 0 && x < 3000));
        ++steps[base - std::exchange(last, base)];
        bases.insert(base);
    }
    EXPECT_EQ(bases, (std::set<float>{-4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6}));
    ASSERT_EQ(steps.size(), 3);
    for (const float step : {-1.0F, 1.0F}) EXPECT_NEAR(steps[step], 1000.0 * 10 / 11, 90);
    EXPECT_LE(std::abs(checked(walk.at(1e12, -1e12)) - last), 1);
}

TEST(RandomWalk, HasExactBounds) {
    for (std::uint64_t trial = 0; trial < trials(100); ++trial) {
        Random random(trial);
        const Field walk = field_of(fmt::format("random_walk(rows = {})", random.whole(1, 300)), {.seed = Seed(trial)});
        const Axis x{random.real(-20, 250), random.whole(1, 200)};
        const auto [low, high] = std::ranges::minmax(samples(walk, {x, {0, 40}}));
        const Range bounds = checked(walk.bounds({{x.origin, x.position(x.count - 1)}, {0, 39}}));
        ASSERT_EQ(std::pair(bounds.low, bounds.high), (std::pair<double, double>(low, high))) << trial;
    }
}

TEST(RandomWalk, StatesItsLimits) {
    EXPECT_THAT(error_of(recipe_for("random_walk(rows = 1e9)")), HasSubstr("1000000"));
    EXPECT_THAT(error_of(recipe_for("random_walk(low = 3, high = 2)")), HasSubstr("high"));
}

TEST(ClassicRecipes, EveryParamIsDescribedAndWorksAtBothEnds) {
    for (const char* name : kClassics) {
        const World usual = built_in(name);
        for (const Param& param : usual.params()) {
            SCOPED_TRACE(fmt::format("{} of {}", param.name, name));
            EXPECT_FALSE(param.doc.empty());
            if (!std::holds_alternative<double>(param.value)) continue;
            for (const double end : {param.min.value(), param.max.value()}) {
                const World world = built_in(name, {.settings = {{param.name, end}}});
                const Position spawn = checked(world.spawn());
                EXPECT_GE(spawn.y,
                          checked(checked(world.field("height")).at(std::floor(spawn.x), std::floor(spawn.z))));
            }
        }
    }
}

TEST(ClassicRecipes, TilemapIsGodotsOwn) {
    const std::string recorded = project_file("tests/data/godot_tile_maps.csv");
    for (const std::string seed : {"nad labss", "nadlabs", "地形"}) {
        const Seed parsed = checked(Seed::parse(seed));
        const std::vector<float> tiles = values_of(built_in("tilemap", {.seed = parsed}), "tile");
        ASSERT_EQ(tiles.size(), 128 * 75);
        for (std::size_t row = 0; row < 75; ++row) {
            std::string line = fmt::format("\n{},{},{},", seed, static_cast<std::int32_t>(parsed.classic_bits()), row);
            for (std::size_t x = 0; x < 128; ++x) line += fmt::format("{}", tiles[row * 128 + x]);
            ASSERT_NE(recorded.find(line + "\n"), std::string::npos) << line;
        }
    }
}

TEST(ClassicRecipes, TileMapsMultiplyIn64Bits) {
    for (const char* name : {"tilemap", "tilemap-fine"}) {
        // In 32 bits this product would round up to 2.
        const std::vector<float> noises = values_of(built_in(name), "noise");
        const auto at = std::ranges::max_element(noises) - noises.begin();
        const double noise = noises[at];
        EXPECT_EQ(values_of(built_in(name, {.settings = {{"multiplier", (2 - 1e-12) / noise}}}), "tile")[at], 1)
            << name;
    }
}

TEST(ClassicRecipes, TileMapsHaveTheirPalettesNoHolesAndWaterOnWaterTiles) {
    EXPECT_EQ(palette_of(built_in("tilemap")), "3f48cc 22b14c b97a57 ffffff ");
    EXPECT_EQ(palette_of(built_in("tilemap-fine")),
              "3f48cc 00a2e8 fff200 b5e61d 22b14c b97a57 835136 7f7f7f 5f5f5f ffffff ");
    EXPECT_EQ(values_of(built_in("tilemap-fine"), "tile").size(), 320 * 151);
    for (const auto& [name, wet, pixels] : {std::tuple{"tilemap", 1, 8}, {"tilemap-fine", 2, 4}}) {
        const World world = built_in(name, {.settings = {{"multiplier", 30.0}}});
        EXPECT_EQ(world.view().tile_pixels, pixels);
        const Grid grid = grid_over(world);
        const std::vector<float> raw = values_of(world, "tile");
        ASSERT_GT(std::ranges::max(raw), world.tiles().size());
        std::vector<std::uint16_t> tiles(raw.size());
        std::vector<std::uint16_t> biomes(raw.size());
        checked(world.surface(grid, {.biome = biomes, .tile = tiles}));
        EXPECT_EQ(biomes, tiles);
        const std::vector<BlockId> sea = blocks_of(world, {{0, -1, 0}, {grid.x.count, 1, grid.z.count}});
        for (std::size_t i = 0; i < raw.size(); ++i) {
            ASSERT_EQ(tiles[i], std::min<float>(raw[i], world.tiles().size() - 1));
            ASSERT_EQ(sea[i] == kWater, tiles[i] < wet);
        }
        EXPECT_FALSE(World::create(world.recipe(), {.settings = {{"period", 0.0}}}));
    }
}

TEST(ClassicRecipes, FlyoverNeitherMirrorsNorRepeatsUnlessAskedTo) {
    for (const std::string source : {"drumlin", "p5"}) {
        const Field height = checked(built_in("flyover", {.settings = {{"source", source}}}).field("height"));
        EXPECT_EQ(checked(height.at(250, 150)) == checked(height.at(250, -150)), source == "p5");
        EXPECT_EQ(checked(height.at(250, 150)) == checked(height.at(250, 150 + 25600)), source == "p5");
        const auto [low, high] = std::ranges::minmax(samples(height, square(0, 100, 20)));
        EXPECT_TRUE(low >= -100 && low < -50 && high > 50 && high <= 100) << low << " to " << high;
    }
    const float p5 = checked(field_of("p5_noise()").at(0.6, 1.4));
    EXPECT_NEAR(checked(checked(built_in("flyover", {.settings = {{"source", "p5"}}}).field("height")).at(60, 140)),
                200 * p5 - 100, 1e-4);
    const View view = built_in("flyover").view();
    EXPECT_TRUE(view.form == View::Form::mesh && view.wireframe && view.cell == 20 && view.pitch == -30 &&
                view.sky == Color{});
    EXPECT_DOUBLE_EQ(view.speed.value(), 600);
}

TEST(ClassicRecipes, RandomWalkHasAsManyTreesAsItsFrequency) {
    const auto trees = [](const Setting& setting) {
        return checked(built_in("random-walk", {.settings = {setting}}).scatter({0, 0, 100, 100}));
    };
    const std::vector<Instance> few = trees({"frequency", 1.0 / 25});
    const std::vector<Instance> many = trees({"frequency", 1.0 / 10});
    EXPECT_NEAR(few.size(), 400, 50);
    EXPECT_NEAR(many.size(), 1000, 30);
    EXPECT_TRUE(std::ranges::includes(
        many, few, {}, [](const Instance& it) { return std::pair(it.z, it.x); },
        [](const Instance& it) { return std::pair(it.z, it.x); }));
    EXPECT_TRUE(trees({"trees", false}).empty());

    const std::vector<float> whole = values_of(built_in("random-walk"), "height");
    EXPECT_EQ(values_of(built_in("random-walk", {.settings = {{"size_x", 40.0}, {"size_z", 1.0}}}), "height"),
              std::vector(whole.begin(), whole.begin() + 40));
    EXPECT_NE(values_of(built_in("random-walk", {.seed = Seed(1)}), "height"), whole);
}

TEST(ClassicRecipes, ChunksAreGrassOnDirtWithWaterToTheThreshold) {
    const World world = built_in("chunks");
    const std::vector<float> heights = values_of(world, "height");
    ASSERT_EQ(heights.size(), 96 * 96);
    EXPECT_TRUE(std::ranges::min(heights) < 39 && std::ranges::max(heights) > 60);
    const std::vector<BlockId> blocks = blocks_of(world, {{0, 0, 0}, {96, 101, 96}});
    const BlockId grass = checked(world.block_id("grass"));
    const BlockId dirt = checked(world.block_id("dirt"));
    std::vector<BlockId> expected;
    for (int y = 0; y <= 100; ++y) {
        for (const float height : heights) {
            const BlockId open = y < 39 ? kWater : kAir;
            expected.push_back(y >= height ? open : y + 1 == height && height >= 39 ? grass : dirt);
        }
    }
    EXPECT_TRUE(blocks == expected);
    EXPECT_EQ(values_of(built_in("chunks", {.settings = {{"chunk_size", 8.0}, {"map_size", 12.0}}}), "height"),
              heights);
}

TEST(ClassicRecipes, InfiniteIsFlooredUnlessSmoothAndDropsThePlayerIn) {
    const World world = built_in("infinite");
    EXPECT_TRUE(world.seed().bits() == 99 && !world.bounds());
    EXPECT_EQ(checked(world.spawn()).y, 64);
    std::vector<float> smooth = values_of(built_in("infinite", {.settings = {{"smooth", true}}}), "height");
    EXPECT_EQ(
        smooth,
        samples(checked(world_of("seed = 99\n[fields]\nhills = '42 * perlin(period = 64) + 21 * perlin(period = 32)'")
                            .field("hills")),
                square(0, 100)));
    for (float& height : smooth) height = std::floor(height);
    EXPECT_EQ(smooth, values_of(world, "height"));
}

}  // namespace
}  // namespace drumlin::test
