#include "support/blocks.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <future>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

using testing::ElementsAre;

// From the bottom up.
std::vector<std::string> column(const World& world, std::int64_t x, Layers layers) {
    std::vector<std::string> names;
    for (const BlockId id : blocks_of(world, {{x, layers.low, 0}, {1, layers.high - layers.low, 1}}))
        names.push_back(world.block_types()[id].name);
    return names;
}

TEST(Blocks, APlainRecipeHasGrassOnDirtOnStone) {
    const World world = world_of("[fields]\nheight = '2.5 + x / 2'");
    EXPECT_THAT(column(world, 0, {-2, 4}), ElementsAre("stone", "dirt", "dirt", "dirt", "grass", "air"));
    EXPECT_THAT(column(world, 1, {1, 4}), ElementsAre("dirt", "grass", "air"));
    EXPECT_THAT(column(world, 100000, {50002, 50004}), ElementsAre("grass", "air"));
    EXPECT_THAT(column(world, 0, {-1'000'000'000'000, -999'999'999'999}), ElementsAre("stone"));
}

TEST(Blocks, GroundTooHighOrLowForSoilIsBareRock) {
    for (const std::int64_t height : {-500'000'000'000, 9'000'000L, 500'000'000'000}) {
        const World world = world_of(fmt::format("[fields]\nheight = {}", height));
        EXPECT_THAT(column(world, 0, {height - 1, height + 1}), ElementsAre("stone", "air"));
        EXPECT_THAT(column(world, 0, {8388607, 8388608}), ElementsAre(height > 0 ? "stone" : "air"));
    }
}

TEST(Blocks, TheSeaFillsOpenGroundButNotCavesAndGrowsNoGrass) {
    const World world = world_of(
        "[fields]\nheight = '-2 + x'\nsolid = 'y < height and y != -5'\n[world]\nsea_level = 0\n[[biomes]]\nname = "
        "'all'\n"
        "layers = [{ block = 'grass' }]");
    EXPECT_THAT(column(world, 0, {-5, 1}), ElementsAre("air", "stone", "dirt", "water", "water", "air"));
    EXPECT_THAT(column(world, 2, {-5, 1}), ElementsAre("air", "stone", "stone", "stone", "grass", "air"));
}

TEST(Blocks, ARecipeCanGiveItsOwnWaterLevel) {
    const World world = world_of("[fields]\nheight = 0\nwater_level = 'if(x < 0, 2, -9)'");
    EXPECT_THAT(column(world, -1, {-1, 3}), ElementsAre("sand", "water", "water", "air"));
    EXPECT_THAT(column(world, 1, {-1, 1}), ElementsAre("grass", "air"));
    EXPECT_THAT(error_of("[fields]\nheight = 0\nwater_level = 'y'"), testing::HasSubstr("cannot depend on y"));
}

TEST(Blocks, SoilCoversOnlyTheTopUnlessABiomeAsksForAllSurfaces) {
    const std::string layers = "layers = [{ block = 'moss' }, { block = 'mud', depth = 2 }]\n";
    const World world = world_of(
        "[fields]\nsolid = 'y < 16 or y == 19 or y == 20'\n[[biomes]]\nname = 'all'\nwhen = 'x > 0'\n"
        "surfaces = 'all'\n" +
        layers + "[[biomes]]\nname = 'top'\n" + layers);
    EXPECT_THAT(column(world, 0, {12, 21}),
                ElementsAre("stone", "stone", "stone", "stone", "air", "air", "air", "mud", "moss"));
    EXPECT_THAT(column(world, 1, {12, 21}),
                ElementsAre("stone", "mud", "mud", "moss", "air", "air", "air", "mud", "moss"));
}

TEST(Blocks, TheFirstRuleThatMatchesWinsAndSeesTheBlockAsItWas) {
    const World world = world_of(R"toml(
[fields]
height = 8
[[rules]]
block = "ruby"
when = "y == 0"
[[rules]]
block = "slate"
replace = ["stone", "dirt"]
when = "y < 5"
[[rules]]
block = "brick"
replace = "slate"
[[rules]]
block = "glass"
replace = "air"
when = "y == 40"
)toml");
    EXPECT_THAT(column(world, 0, {-1, 6}), ElementsAre("slate", "ruby", "slate", "slate", "slate", "slate", "dirt"));
    EXPECT_THAT(column(world, 0, {39, 41}), ElementsAre("air", "glass"));
    EXPECT_EQ(checked(world.uniform_block({{0, -64, 0}, {32, 32, 32}})), checked(world.block_id("slate")));
}

TEST(Blocks, ThereAreNoneOutsideTheBoundsWhereFieldsMayBeAnything) {
    const World world =
        world_of("[fields]\nheight = '1 + sqrt(x)'\n[world]\nbounds = { origin = [0, 0], size = [2, 1] }");
    const BlockId grass = checked(world.block_id("grass"));
    const BlockId dirt = checked(world.block_id("dirt"));
    EXPECT_THAT(blocks_of(world, {{-1, 0, 0}, {4, 1, 2}}),
                ElementsAre(kAir, grass, dirt, kAir, kAir, kAir, kAir, kAir));
    EXPECT_EQ(checked(world.uniform_block({{2, -90, 0}, {8, 8, 8}})), kAir);
    EXPECT_EQ(checked(world.uniform_block({{0, -90, 0}, {8, 8, 8}})), std::nullopt);
}

TEST(Blocks, FarFromTheSurfaceAreKnownWithoutBeingMade) {
    const World world = world_of(
        "[fields]\nheight = '-90 + 20 * perlin(period = 90)'\n"
        "solid = 'y < height + 9 * perlin3(period = 30)'\n[world]\nsea_level = 0");
    const auto chunk = [&](std::int64_t y) { return checked(world.uniform_block({{-32, y, 64}, {32, 32, 32}})); };
    EXPECT_EQ(chunk(0), kAir);
    EXPECT_EQ(chunk(-32), kWater);
    EXPECT_EQ(chunk(-96), std::nullopt);
    EXPECT_EQ(chunk(-4096), checked(world.block_id("stone")));
}

TEST(Blocks, SurfaceLayersHoldTheGroundItsSoilAndItsWater) {
    const World world = world_of("[fields]\nheight = 'x'\n[world]\nsea_level = 50");
    EXPECT_EQ(checked(world.surface_layers({0, 0, 32, 32})), (Layers{-4, 51}));
    EXPECT_EQ(checked(world.surface_layers({64, 0, 64, 1})), (Layers{59, 128}));
}

TEST(Blocks, BadRequestsNameTheirCause) {
    const auto error = [](const std::string& height, const BlockBox& box, std::size_t size) {
        std::vector<BlockId> out(size);
        return world_of(fmt::format("[fields]\nheight = '{}'", height)).blocks(box, out).error().message;
    };
    EXPECT_EQ(error("0", {{}, {2, 2, 2}}, 7), "the output holds 7 values, but 8 are needed");
    EXPECT_EQ(error("0", {{}, {2, 0, 2}}, 0), "a box needs at least one block each way, but this is 2 by 0 by 2");
    EXPECT_THAT(error("0", {{INT64_MAX, 0, 0}, {9, 1, 1}}, 9), testing::HasSubstr("x = "));
    EXPECT_EQ(error("sqrt(40 - x)", {{}, {200, 1, 200}}, 40000),
              "the field 'height' is NaN (not a number) at x = 41, z = 0");
}

constexpr Layers kSearched{-48, 64};

// Every part that a block depends on is a field, so that a plain loop can make the same blocks.
std::string random_world(Random& random) {
    return fmt::format(R"toml(
seed = {}
[fields]
height = "{}"
solid = "{}"
thick = "2 + 30 * perlin(period = 25)"
ore = "value3(period = 4) > 0.5"
band = "{}"
[world]
sea_level = {}
y_range = [-48, 64]
[[biomes]]
name = "steep"
when = "slope > 35"
surfaces = "{}"
layers = [{{ block = "grass" }}, {{ block = "clay", depth = "thick" }}]
[[biomes]]
name = "flat"
layers = [{{ block = "grass" }}, {{ block = "sand", depth = 3 }}]
[[rules]]
block = "ruby"
when = "ore"
[[rules]]
block = "slate"
replace = ["stone", "clay", "water"]
when = "band"
)toml",
                       random.whole(0, 9999),
                       random.pick({"40 * perlin(period = 60, octaves = 3)", "12 * sin(x / 9) + mod(z, 7)",
                                    "floor(20 * simplex(period = 70))", "3"}),
                       random.pick({"y < height", "y < height + 14 * perlin3(period = 20)",
                                    "y < height and abs(perlin3(x, 2 * y, z, period = 30)) > 0.07",
                                    "simplex3(period = 40) > 0.3 + abs(y) / 50", "mod(x, 9) < 4 and y < 70"}),
                       random.pick({"mod(y, 11) < 2", "y < height - 25", "mod(z, 5) < 1", "false"}),
                       random.pick({-200.0, -3.5, 0.0, 30.0}), random.pick({"top", "all"}));
}

class NaiveWorld {
  public:
    NaiveWorld(const World& world, const BlockBox& box, bool all_surfaces)
        : world_(world), box_(box), all_surfaces_(all_surfaces) {
        const Grid flat{{.count = box.size.x, .first = box.origin.x}, {.count = box.size.z, .first = box.origin.z}};
        const Grid tall{flat.x, flat.z, Axis{.count = kHigh - kLow, .first = kLow}};
        for (const char* name : {"height", "thick", "biome"}) fields_[name] = samples(checked(world.field(name)), flat);
        for (const char* name : {"solid", "ore", "band"}) fields_[name] = samples(checked(world.field(name)), tall);
    }

    [[nodiscard]] std::vector<BlockId> blocks() const {
        std::vector<BlockId> blocks(box_.volume());
        const std::int64_t columns = box_.size.x * box_.size.z;
        for (std::int64_t column = 0; column < columns; ++column) {
            const std::vector<std::string> names = shaft(column, columns);
            for (std::int64_t y = 0; y < box_.size.y; ++y)
                blocks[y * columns + column] = checked(world_.block_id(names[box_.origin.y + y - kLow]));
        }
        return blocks;
    }

  private:
    static constexpr std::int64_t kLow = -80;
    static constexpr std::int64_t kHigh = 120;

    [[nodiscard]] std::vector<std::string> shaft(std::int64_t column, std::int64_t columns) const {
        const auto holds = [&](const char* name, std::int64_t y) {
            return fields_.at(name)[(y - kLow) * columns + column] != 0;
        };
        const auto wet = [&](std::int64_t y) {
            return static_cast<float>(y) >= fields_.at("height")[column] && static_cast<double>(y) < world_.sea_level();
        };
        const bool steep = fields_.at("biome")[column] == 0;
        const std::int64_t under = steep ? std::lround(fields_.at("thick")[column]) : 3;
        std::vector<std::string> names(kHigh - kLow);
        std::optional<std::int64_t> face;
        for (std::int64_t y = kHigh - 2; y >= kLow; --y) {
            const bool first = !face && y >= kSearched.low && y < kSearched.high && !holds("solid", kSearched.high);
            if (holds("solid", y) && (steep && all_surfaces_ ? !holds("solid", y + 1) : first)) face = y;
            std::string name = wet(y) ? "water" : "air";
            if (holds("solid", y)) name = "stone";
            if (name == "stone" && face && *face - y <= under) name = steep ? "clay" : "sand";
            if (face == y) name = wet(y + 1) ? "dirt" : "grass";
            if (name == "stone" && holds("ore", y)) name = "ruby";
            if ((name == "stone" || name == "clay" || name == "water") && holds("band", y)) name = "slate";
            names[y - kLow] = name;
        }
        return names;
    }

    const World& world_;
    BlockBox box_;
    bool all_surfaces_;
    std::map<std::string, std::vector<float>> fields_;
};

BlockBox random_box(Random& random, std::int64_t widest) {
    const auto place = [&] {
        return random.pick<std::int64_t>({0, -1'000'000'000'000, 5'000'000'000}) + random.whole(-60, 60);
    };
    return {{place(), random.whole(-80, 10), place()},
            {random.whole(1, widest), random.whole(1, 70), random.whole(1, widest)}};
}

TEST(BlockProperties, EqualThoseOfAPlainLoopOverTheFields) {
    for (std::uint64_t trial = 0; trial < trials(60); ++trial) {
        Random random(trial);
        const std::string recipe = random_world(random);
        SCOPED_TRACE(fmt::format("trial {}\n{}", trial, recipe));
        const World world = world_of(recipe);
        const BlockBox box = random_box(random, 14);
        ASSERT_TRUE(blocks_of(world, box) ==
                    NaiveWorld(world, box, recipe.find("\"all\"") != std::string::npos).blocks());
    }
}

TEST(BlockProperties, AreTheSameUnprunedOnEveryInstructionSetAndOnAnyThreads) {
    for (std::uint64_t trial = 0; trial < trials(24); ++trial) {
        Random random(trial);
        const std::string recipe = random_world(random);
        SCOPED_TRACE(fmt::format("trial {}\n{}", trial, recipe));
        const BlockBox box = random_box(random, 50);
        const std::vector<BlockId> unpruned = blocks_of(world_of(recipe, {.optimise = false}), box);
        for (const Simd simd : available_simd())
            ASSERT_TRUE(blocks_of(world_of(recipe, {.simd = simd}), box, {0}) == unpruned);
    }
}

TEST(BlockProperties, APartEqualsTheWholeAndIsCalledUniformOnlyIfItIs) {
    int uniform = 0;
    for (std::uint64_t trial = 0; trial < trials(30); ++trial) {
        Random random(trial);
        const std::string recipe = random_world(random);
        SCOPED_TRACE(fmt::format("trial {}\n{}", trial, recipe));
        const BlockBox box{{-40, -90, -40}, {80, 180, 80}};
        const std::vector<BlockId> whole = blocks_of(world_of(recipe), box);
        const World world = world_of(recipe);
        for (int i = 0; i < 30; ++i) {
            const BlockBox part{{random.whole(-40, 20), random.whole(-90, 70), random.whole(-40, 20)},
                                {random.whole(1, 20), random.whole(1, 20), random.whole(1, 20)}};
            std::vector<BlockId> expected;
            for (BlockPos at = part.origin; at.y < part.end().y; ++at.y) {
                for (at.z = part.origin.z; at.z < part.end().z; ++at.z)
                    expected.insert(expected.end(), &whole[box.index_of(at)], &whole[box.index_of(at)] + part.size.x);
            }
            ASSERT_TRUE(blocks_of(world, part) == expected);
            const std::optional<BlockId> same = checked(world.uniform_block(part));
            if (!same) continue;
            ++uniform;
            ASSERT_EQ(std::ranges::count(expected, *same), std::ssize(expected));
        }
    }
    EXPECT_GT(uniform, 50);
}

// More threads than cores, all waiting on caches that fill one another.
TEST(BlockProperties, AreTheSameWhenManyOfAHostsThreadsAskAtOnce) {
    const BlockBox box{{-100, -8, 60}, {96, 48, 96}};
    const std::vector<BlockId> alone = blocks_of(world_of("extends = 'overworld'"), box);
    const World world = world_of("extends = 'overworld'");
    std::vector<std::future<std::vector<BlockId>>> answers(12);
    for (unsigned i = 0; i < answers.size(); ++i)
        answers[i] = std::async(std::launch::async, [&, i] { return blocks_of(world, box, {i % 2}); });
    for (auto& answer : answers) EXPECT_TRUE(answer.get() == alone);
}

TEST(Spawn, IsOnDryGroundWithRoomToStand) {
    for (const BuiltInRecipe& built_in : built_in_recipes()) {
        SCOPED_TRACE(built_in.name);
        const World world = checked(World::create(checked(Recipe::built_in(built_in.name)), {.seed = Seed(3)}));
        const Position spawn = checked(world.spawn());
        const auto whole = [](double value) { return static_cast<std::int64_t>(std::floor(value)); };
        for (const BlockId block : blocks_of(world, {{whole(spawn.x), whole(spawn.y), whole(spawn.z)}, {1, 2, 1}})) {
            EXPECT_FALSE(world.block_types()[block].solid || world.block_types()[block].liquid);
        }
    }
}

TEST(Spawn, IsOutOfTheWoods) {
    const World world =
        world_of("[fields]\nheight = '10'\n[[scatter]]\nname = 'oak'\nstructure = 'oak'\nwhen = 'x < 200'");
    EXPECT_GT(checked(world.spawn()).x, 200);
}

TEST(Spawn, IsNotOnLava) {
    const World world =
        world_of("[fields]\nheight = '10'\n[[rules]]\nblock = 'lava'\nreplace = 'grass'\nwhen = 'length(x, z) < 150'");
    const Position spawn = checked(world.spawn());
    EXPECT_GT(std::hypot(spawn.x, spawn.z), 149);
    EXPECT_EQ(spawn.y, 10);
}

TEST(Spawn, IsOnAnIslandAndNotInTheVoid) {
    const World world = world_of("[fields]\nsolid = 'perlin3(period = 60) * 60 - abs(y - 40) * 0.7 > 12'");
    const Position spawn = checked(world.spawn());
    EXPECT_EQ(checked(checked(world.field("solid")).at(std::floor(spawn.x), spawn.y - 1, std::floor(spawn.z))), 1);
}

TEST(Spawn, FindsDistantLandOrStandsWhereItIsTold) {
    const std::string isle = "[fields]\nheight = '30 - length(x - 9000, z) / 20'\n[world]\nsea_level = 0\n";
    const Position found = checked(world_of(isle).spawn());
    EXPECT_LT(std::hypot(found.x - 9000, found.z), 600);
    EXPECT_EQ(found.y, std::ceil(30 - std::hypot(found.x - 9000.5, found.z - 0.5) / 20));
    const Position told = checked(world_of(isle + "spawn = [9000, 40]").spawn());
    EXPECT_EQ((std::array{told.x, told.y, told.z}), (std::array{9000.0, 28.0, 40.0}));
    EXPECT_EQ(checked(world_of(isle + "spawn = [1, 64, 2]").spawn()).y, 64);
}

}  // namespace
}  // namespace drumlin::test
