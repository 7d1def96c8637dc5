#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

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

}  // namespace
}  // namespace drumlin::test
