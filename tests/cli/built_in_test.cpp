// Where the built-in recipes have land and sea.

#include <gmock/gmock.h>

#include <algorithm>
#include <drumlin/export.hpp>

namespace drumlin::test {
namespace {

/// The built-in recipe's heights over its default region, at a coarse step and the detail to suit it.
std::vector<float> survey(std::string_view name, std::uint64_t seed, const Region& region) {
    const World world = World::create(Recipe::built_in(name).value(), {.seed = Seed(seed)}).value();
    const Grid grid = region_grid(world, region).value();
    std::vector<float> heights(sample_count(grid).value());
    EXPECT_TRUE(world.field("height", {grid.x.step}).value().grid(grid, heights));
    return heights;
}

double dry_share(const std::vector<float>& heights) {
    return static_cast<double>(std::ranges::count_if(heights, [](float height) { return height > 0; })) /
           static_cast<double>(heights.size());
}

TEST(BuiltInRecipes, TheIslandHasSeaAllRoundOnEverySeed) {
    constexpr std::size_t kSide = 128;
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
        SCOPED_TRACE(seed);
        const auto heights = survey("island", seed, {.step = 32});
        ASSERT_EQ(heights.size(), kSide * kSide);
        EXPECT_GT(dry_share(heights), 0.15);
        for (std::size_t i = 0; i < kSide; ++i) {
            ASSERT_LT(std::max({heights[i], heights[i * kSide], heights.rbegin()[i], heights.rbegin()[i * kSide]}), 0);
        }
    }
}

TEST(BuiltInRecipes, TheOverworldHasLandAtItsOriginAndSeaFurtherOutOnEverySeed) {
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
        SCOPED_TRACE(seed);
        EXPECT_GT(dry_share(survey("overworld", seed, {.size = {{32, 32}}, .step = 32})), 0.25);
        EXPECT_THAT(dry_share(survey("overworld", seed, {.size = {{64, 64}}, .step = 512})),
                    ::testing::AllOf(::testing::Gt(0.3), ::testing::Lt(0.8)));
    }
}

}  // namespace
}  // namespace drumlin::test
