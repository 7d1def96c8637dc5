// Tiles whose sides are not powers of two.

#include <gtest/gtest.h>

#include <cmath>
#include <drumlin/height_mesh.hpp>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

World dotted(const std::string& spacing) {
    return world_of("[fields]\nheight = 0\n[[scatter]]\nname = 'dot'\nspacing = " + spacing);
}

// Fourteen sides of 6.4 m and one more come to a little over 96 m.
TEST(OddCells, AnInstanceOnABorderIsInOneTile) {
    const World world = dotted("0.1");
    const HeightMesher mesher = checked(HeightMesher::create(world, {.cell = 0.2, .scatter_levels = 1}));
    std::size_t listed = 0;
    for (std::int64_t z = 0; z < 10; ++z) listed += checked(mesher.tile({14, z})).scatter.size();
    EXPECT_EQ(listed, checked(world.scatter({89.6015625, 0, 6.3984375, 64})).size());
}

TEST(OddCells, ATileAcrossTheWorldsLimitHasItsScatter) {
    const HeightMesher mesher = checked(HeightMesher::create(dotted("8"), {.cell = 3, .scatter_levels = 1}));
    const auto last = static_cast<std::int64_t>(std::floor(kWorldLimit / 96));
    for (const std::int64_t x : {last, -last - 1}) EXPECT_FALSE(checked(mesher.tile({x, 0})).scatter.empty());
}

}  // namespace
}  // namespace drumlin::test
