#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "scatter/worlds.hpp"

namespace drumlin::test {
namespace {

// A small area samples the ground at each site, and a large one reads whole footprints.
TEST(Scatter, NothingStandsPastTheHighestBlockInAnAreaOfAnySize) {
    for (const char* height : {"1e7", "-1e7"}) {
        const World world = world_of(
            fmt::format("[fields]\nheight = '{}'\n[[scatter]]\nname = 'it'\nblock = 'flower'\nspacing = 1\n", height));
        for (const double side : {16.0, 64.0})
            EXPECT_EQ(checked(world.scatter({0, 0, side, side})).size(), 0U) << height << ", " << side;
    }
}

TEST(Scatter, LongChainsOfClearancesAreFollowed) {
    const auto clearance_of = [](std::uint32_t rule) { return 1 + 0.5 * (rule % 4); };
    const auto with = [&](double share) {
        std::string recipe = "[fields]\nheight = 0\n";
        for (std::uint32_t rule = 0; rule < 150; ++rule)
            recipe += fmt::format("[[scatter]]\nname = 's{}'\nspacing = 20\nclearance = {}\n", rule,
                                  share * clearance_of(rule));
        return world_of(recipe);
    };
    std::vector<Instance> standing;
    for (const Instance& it : checked(with(0).scatter({-64, -64, 128, 128}))) {
        const auto keeps_away = [&](const Instance& other) {
            const double x = it.x - other.x;
            const double z = it.z - other.z;
            return x * x + z * z < clearance_of(other.rule) * clearance_of(other.rule);
        };
        if (std::ranges::none_of(standing, keeps_away)) standing.push_back(it);
    }
    const World world = with(1);
    for (const Area& area : {Area{-24, -24, 48, 48}, {-20, 3, 16, 16}, {5, -20, 3, 40}}) {
        std::vector<Instance> expected = standing;
        std::erase_if(expected, [&](const Instance& it) {
            return it.x < area.x || it.x >= area.x + area.width || it.z < area.z || it.z >= area.z + area.depth;
        });
        EXPECT_EQ(checked(world.scatter(area)), expected) << area.x << ", " << area.z;
    }
}

}  // namespace
}  // namespace drumlin::test
