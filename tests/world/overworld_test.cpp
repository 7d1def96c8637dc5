// What the default recipe promises.

#include <gtest/gtest.h>

#include <algorithm>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

World overworld(std::uint64_t seed) {
    return checked(World::create(checked(Recipe::built_in("overworld")), {.seed = Seed(seed)}));
}

TEST(Overworld, HasEveryBiomeWithinTenKilometres) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        const World world = overworld(seed);
        std::vector<std::uint16_t> biomes(std::size_t{320} * 320);
        checked(world.surface(square(-10240, 320, 64), {.biome = biomes}, {64}));
        ASSERT_GE(world.biomes().size(), 8);
        for (std::size_t i = 0; i < world.biomes().size(); ++i)
            EXPECT_GT(std::ranges::count(biomes, i), 0) << world.biomes()[i].name << ", seed " << seed;
    }
}

TEST(Overworld, HasCavesOverhangsOresAndForests) {
    const World world = overworld(1);
    const BlockBox box{{-640, -112, -640}, {384, 352, 384}};
    const std::int64_t columns = box.size.x * box.size.z;
    std::vector<BlockId> blocks(box.volume());
    checked(world.blocks(box, blocks));
    const std::vector<float> heights = samples(checked(world.field("height")), square(-640, 384));

    const BlockId stone = checked(world.block_id("stone"));
    std::vector<std::int64_t> counts(world.block_types().size());
    double underground = 0;
    double hollow = 0;
    std::int64_t overhanging = 0;
    for (std::int64_t i = columns; i < std::ssize(blocks); ++i) {
        const std::int64_t y = box.origin.y + i / columns;
        const bool beneath = static_cast<float>(y) < heights[i % columns];
        ++counts[blocks[i]];
        underground += beneath ? 1 : 0;
        hollow += beneath && blocks[i] == kAir ? 1 : 0;
        overhanging += !beneath && blocks[i] == stone && blocks[i - columns] == kAir ? 1 : 0;
    }
    EXPECT_GT(hollow / underground, 0.03);
    EXPECT_LT(hollow / underground, 0.1);
    EXPECT_GT(overhanging, 100);
    for (const char* name : {"coal_ore", "iron_ore", "gold_ore", "diamond_ore", "leaves", "pine_leaves"})
        EXPECT_GT(counts[checked(world.block_id(name))], 1000) << name;
}

TEST(Overworld, CavesDrainNoRiverEvenAtItsMouth) {
    const World world = world_of(
        "extends = 'overworld'\nseed = 1\n[fields]\nsolid = 'y < height and abs(perlin3(period = 30)) > 0.08'");
    constexpr std::int64_t kSide = 600;
    const BlockBox box{{-200, -8, -300}, {kSide, 24, kSide}};
    std::vector<BlockId> blocks(box.volume());
    checked(world.blocks(box, blocks));
    const std::vector<float> distances =
        samples(checked(world.field("river_distance")), {{-200, kSide}, {-300, kSide}});
    int at_sea_level = 0;
    for (std::int64_t i = kSide * kSide; i < std::ssize(blocks) - kSide; ++i) {
        const std::int64_t column = i % (kSide * kSide);
        const bool on_edge = (column + 1) % kSide < 2 || (column / kSide + 1) % kSide < 2;
        if (blocks[i] != kWater || distances[column] > 0 || on_edge) continue;
        ASSERT_NE(blocks[i - kSide * kSide], kAir);
        if (box.origin.y + i / (kSide * kSide) >= 0) continue;
        ++at_sea_level;
        for (const std::int64_t side : {-kSide, kSide, -1L, 1L}) ASSERT_NE(blocks[i + side], kAir);
    }
    EXPECT_GT(at_sea_level, 500);
}

}  // namespace
}  // namespace drumlin::test
