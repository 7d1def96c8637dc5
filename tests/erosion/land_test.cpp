#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "erosion/worlds.hpp"

namespace drumlin::test {
namespace {

const Grid kOverTheIsland = square(-2100, 420, 10);

double mean_above(const std::vector<float>& heights, float level) {
    double sum = 0;
    for (const float height : heights) sum += std::max(height - level, 0.0F);
    return sum / static_cast<double>(heights.size());
}

TEST(ErodedLand, KeepsTheCoastTheSeabedAndThePeakAtAnySeaLevel) {
    for (const auto& [seed, sea] : {std::pair{1, 0.0F}, {2, 63.5F}, {3, -2000.0F}}) {
        const std::string lifted = fmt::format("{} + {}", kIsland, sea);
        const World world = Eroding{lifted, "", sea}.world(seed);
        const std::vector<float> base = samples(world, "base", kOverTheIsland);
        const std::vector<float> height = samples(world, "height", kOverTheIsland);
        std::size_t moved = 0;
        for (std::size_t i = 0; i < base.size(); ++i)
            moved += (base[i] < sea ? height[i] != base[i] : height[i] < sea) ? 1 : 0;
        EXPECT_LT(moved * 200, base.size()) << sea;
        EXPECT_NEAR((std::ranges::max(height) - sea) / (std::ranges::max(base) - sea), 1, 0.15) << sea;
        EXPECT_NEAR(mean_above(height, sea) / mean_above(base, sea), 0.62, 0.12) << sea;
    }
}

TEST(ErodedLand, KeepsASteepPeak) {
    for (const double peak : {600.0, 1500.0, 3000.0}) {
        const std::string cone = fmt::format("{} * (1 - length(x, z) / 1800)", peak);
        EXPECT_NEAR(std::ranges::max(samples(Eroding{cone}.world(), "height", square(-400, 100, 8))) / peak, 1, 0.15)
            << peak;
    }
}

TEST(ErodedLand, GroundAtTheVeryLevelOfTheSeaGetsNoLakes) {
    const World world = Eroding{"0"}.world();
    for (const char* field : {"height", "water_level"})
        EXPECT_EQ(std::ranges::count(samples(world, field, square(0, 64, 16)), 0.0F), 64 * 64) << field;
}

TEST(ErodedLand, GreaterStrengthTakesMoreAway) {
    std::vector<double> volumes;
    for (const char* arguments : {", strength = 3", "", ", strength = 0.1"})
        volumes.push_back(mean_above(samples(Eroding{kIsland, arguments}.world(), "height", kOverTheIsland, {16}), 0));
    EXPECT_LT(volumes[0], 0.8 * volumes[1]);
    EXPECT_LT(volumes[1], 0.8 * volumes[2]);
}

TEST(ErodedLand, AFlatBaseWithNoSeaBecomesARollingPlainWithLakesAtAnyHeight) {
    for (const float flat : {0.0F, -500.0F, 9000.0F}) {
        const std::string base = fmt::format("{}", flat);
        const World world = Eroding{base, "", {}}.world();
        const Grid grid = square(-3000, 375, 16);
        const std::vector<float> height = samples(world, "height", grid, {16});
        const std::vector<float> water = samples(world, "water_level", grid, {16});
        EXPECT_NEAR(std::ranges::min(height), flat - 8, 6);
        EXPECT_NEAR(std::ranges::max(height), flat + 15, 12);
        EXPECT_EQ(std::ranges::min(water), kNoWater);
        EXPECT_NEAR(std::ranges::max(water), flat, 10);
        EXPECT_NEAR(static_cast<double>(std::ranges::count(water, kNoWater)) / static_cast<double>(water.size()), 0.9,
                    0.09);
    }
}

TEST(ErodedLand, AWorldOfSeaIsLeftAlone) {
    const World world = Eroding{kEndless, "", 1000}.world();
    EXPECT_EQ(samples(world, "height", square(0, 300)), samples(world, "base", square(0, 300)));
    EXPECT_TRUE(checked(world.rivers(around(0, 0, 1000))).empty());
}

TEST(ErodedLand, ProtectedGroundIsTheBaseAndRiversGoRoundIt) {
    const RiverPoint town = on_a_river(Eroding{kIsland}.world(), around(0, 0, 4000));
    const std::string mask = fmt::format("pad = 'smoothstep(120, 60, length(x - {}, z - {}))'", town.x, town.z);
    const World world = Eroding{kIsland, ", protect = pad", 0, mask}.world();
    const Grid pad{{town.x - 40, 81}, {town.z - 40, 81}};
    EXPECT_EQ(samples(world, "height", pad), samples(world, "base", pad));
    EXPECT_EQ(std::ranges::max(samples(world, "water_level", pad)), 0);
    EXPECT_TRUE(checked(world.rivers(around(town.x, town.z, 100))).empty());
    EXPECT_FALSE(checked(world.rivers(around(town.x, town.z, 800))).empty());

    const World all = Eroding{kIsland, ", protect = 1"}.world();
    EXPECT_EQ(samples(all, "height", pad), samples(all, "base", pad));
}

TEST(ErodedLand, TerracesTurnSlopesIntoBenchesAndCliffs) {
    const auto slopes = [](const char* arguments) {
        std::vector<float> all = samples(Eroding{kIsland, arguments, 0, "s = 'slope'"}.world(), "s", square(-300, 600));
        std::ranges::sort(all);
        return std::pair{all[all.size() / 2], all[all.size() * 19 / 20]};
    };
    const auto [usual, steepest] = slopes("");
    const auto [bench, cliff] = slopes(", terraces = 20");
    EXPECT_LT(bench, usual - 10);
    EXPECT_GT(cliff, steepest + 10);
}

TEST(ErodedLand, RoughnessAndTheBasesOwnDetailShowNearBy) {
    const auto bumpiness = [](std::string_view base, const char* arguments) {
        const std::vector<float> row = samples(Eroding{base, arguments}.world(), "height", {{0, 500}, {0, 1}});
        std::vector<float> bends;
        for (std::size_t i = 2; i < row.size(); ++i) bends.push_back(std::abs(row[i] - 2 * row[i - 1] + row[i - 2]));
        std::ranges::sort(bends);
        return bends[bends.size() / 2];
    };
    const double smooth = bumpiness("60", ", scale = 1000, roughness = 0");
    EXPECT_GT(bumpiness("60", ", scale = 1000"), 1.5 * smooth);
    EXPECT_GT(bumpiness("60 + 0.3 * perlin(period = 3)", ", scale = 1000, roughness = 0"), 3 * smooth);
}

}  // namespace
}  // namespace drumlin::test
