#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "scatter/worlds.hpp"

namespace drumlin::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(ScatterRules, MistakesHaveAPlaceAndAWayOut) {
    for (const auto& [keys, place, words] : std::vector<std::array<const char*, 3>>{
             {"spaceing = 3", ":5:1:", "did you mean 'spacing'?"},
             {"structure = 'oaks'", ":5:", "did you mean 'oak'?"},
             {"block = 'tall_gras'", ":5:", "did you mean 'tall_grass'?"},
             {"block = 'air'", ":5:", "cannot place air"},
             {"structure = 'oak'\nblock = 'log'", ":6:1:", "choose its blocks with 'trunk' and 'leaves'"},
             {"leaves = 'snow'", ":5:1:", "add one, as in structure"},
             {"spacing = 0.01", ":5:11:", "must be from 0.1 to 1000000"},
             {"spacing = 'x'", ":5:12:", "'spacing'"},
             {"spacing = 1\nclearance = 5000", ":6:13:", "at most 32 times the spacing"},
             {"density = 30", ":5:11:", "a smaller 'spacing'"},
             {"when = 'y < 3'", ":5:", "add surfaces = \"all\""},
             {"when = 'height'", ":5:9:", "condition"},
             {"surfaces = 'al'", ":5:", "did you mean 'all'?"},
             {"size = [2, 1]", ":5:", "cannot fall"},
             {"size = [1, 2, 3]", ":5:", "must be two numbers"},
             {"structure = 'oak'\nsize = 9", ":6:8:", "from 0.25 to 4"},
             {"variants = 1.5", ":5:12:", "whole number"},
             {"color = 'green'", ":5:", "is not a colour"},
         }) {
        EXPECT_THAT(error_of(flat_with(keys)), AllOf(HasSubstr(place), HasSubstr(words)));
    }
}

TEST(ScatterRules, ChooseTheirBlocksAndLookLikeThem) {
    const auto block_names = [](const World& world) {
        std::set<std::string> names;
        for (const BlockId block : world.structure({})->blocks) names.insert(world.block_types()[block].name);
        names.erase("air");
        return names;
    };
    using Names = std::set<std::string>;
    EXPECT_EQ(block_names(world_of(flat_with("structure = 'oak'"))), (Names{"log", "leaves"}));
    EXPECT_EQ(block_names(world_of(flat_with("structure = 'boulder'\nblock = 'granite'"))), Names{"granite"});
    EXPECT_EQ(block_names(world_of(flat_with("structure = 'boulder'\ncap = 'moss'"))), (Names{"stone", "moss"}));
    EXPECT_EQ(block_names(world_of(flat_with("block = 'flower'"))), Names{"flower"});
    const World snowy = world_of(flat_with("structure = 'conifer'\ntrunk = 'log'\nleaves = 'snow'"));
    EXPECT_EQ(block_names(snowy), (Names{"log", "snow"}));
    EXPECT_EQ(snowy.scatter_rules()[0].color, snowy.block_types()[checked(snowy.block_id("snow"))].color);
    EXPECT_EQ(world_of(flat_with("")).scatter_rules()[0].radius, 0);
}

TEST(ScatterRules, FollowParamsAndTheSeedButNotEachOther) {
    const std::string recipe = flat_with("spacing = 'gap'\n[params]\ngap = 5");
    const Area area{0, 0, 60, 60};
    const std::vector<Instance> alone = checked(world_of(recipe).scatter(area));
    EXPECT_EQ(world_of(recipe, {.settings = {{"gap", 9.0}}}).scatter_rules()[0].spacing, 9);
    EXPECT_NE(checked(world_of(recipe, {.seed = Seed(1)}).scatter(area)), alone);
    const World both = world_of(recipe + "[[scatter]]\nname = 'other'\nspacing = 5\n");
    EXPECT_EQ(checked(both.scatter_of(std::array{0U}, area)), alone);
    EXPECT_NE(checked(both.scatter_of(std::array{1U}, area))[0].x, alone[0].x);
}

}  // namespace
}  // namespace drumlin::test
