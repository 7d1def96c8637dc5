// Numbers, as the viewer writes them.

#include "scene/numbers.hpp"

#include <gtest/gtest.h>

namespace drumlin::test {
namespace {

using viewer::distance_text;
using viewer::fixed_text;

TEST(Whereabouts, ZeroHasNoSign) {
    EXPECT_EQ(fixed_text(-0.4, 0), "0");
    EXPECT_EQ(fixed_text(-0.004, 2), "0.00");
    EXPECT_EQ(fixed_text(-0.04, 2), "-0.04");
    EXPECT_EQ(fixed_text(-100, 0), "-100");
}

TEST(Distances, JustShortOfAThousandTheyHaveNoExponent) {
    EXPECT_EQ(distance_text(999.4), "999 m");
    EXPECT_EQ(distance_text(999.7), "1 km");
    EXPECT_EQ(distance_text(1500), "1.5 km");
    EXPECT_EQ(distance_text(999'700), "1000 km");
}

}  // namespace
}  // namespace drumlin::test
