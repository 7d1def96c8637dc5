// Reading recipes that are huge, or roundabout, or short of memory.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <drumlin/files.hpp>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

TEST(Loading, WantOfMemoryIsStillToldApartAtTheNameOfAFile) {
    struct Starved final : Assets {
        [[nodiscard]] Result<std::string> read(const std::string& /*path*/, std::size_t /*max_bytes*/) const override {
            return tl::unexpected(Error{.message = "no room", .out_of_memory = true});
        }
        [[nodiscard]] const Decoders* decoders() const override { return &standard_decoders(); }
    };
    const Starved files;
    for (const char* text : {"extends = 'a.toml'", "[fields]\nheight = \"image('a.png')\""}) {
        const Result<Recipe> recipe = Recipe::parse({"r.toml", text}, &files);
        ASSERT_FALSE(recipe) << text;
        EXPECT_TRUE(recipe.error().out_of_memory) << text;
        EXPECT_TRUE(recipe.error().location) << text;
    }
    EXPECT_FALSE(Recipe::parse({"r.toml", "extends = 'out of memory'"}).error().out_of_memory);
}

// At these sizes, a quadratic cost is most of a minute, or tens of gigabytes.
TEST(Loading, ManyUnknownKeysOrAHugeOneAreRefusedAtOnce) {
    const std::string start = "[fields]\nheight = 0\n[world]\n";
    std::string many = start;
    for (int key = 0; key < 100'000; ++key) many += fmt::format("k{}=0\n", key);
    EXPECT_THAT(error_of(many), ::testing::HasSubstr("[world] has no key named 'k0'"));
    const std::string huge = start + repeated("k", 500'000) + " = [" + repeated("0,", 100'000) + "]";
    EXPECT_NE(error_of(huge).find("[world] has no key named 'kkk"), std::string::npos);
}

TEST(Loading, RiverValuesWaitForAnErodeWithinAFunction) {
    const World world = world_of(R"-([functions]
"weathered(a)" = "worn(a)"
"worn(a)" = "erode(a, rivers = false)"
[fields]
wet = "catchment"
land = "weathered(200 * perlin(period = 3000))"
)-");
    EXPECT_GT(samples(checked(world.field("wet")), square(10, 1))[0], 0);
}

TEST(Loading, ABiomesLayersAreCheckedEvenWithoutAGround) {
    const std::string start = "[[biomes]]\nname = 'a'\n";
    EXPECT_EQ(error_of(start + "layers = [{ block = 'sand' }]"), "");
    EXPECT_THAT(error_of(start + "layers = [{ blok = 'sand' }]"), ::testing::HasSubstr("did you mean 'block'?"));
}

}  // namespace
}  // namespace drumlin::test
