#include <gtest/gtest.h>

#include "fuzz/target.hpp"

namespace drumlin::test::fuzz {
namespace {

// A seed that is refused would leave the fuzzer trying the front door.
TEST(Fuzz, EachTargetAcceptsItsSeedsAndSurvivesTheirHalves) {
    for (const Target* target : {&kRecipes, &kPoints, &kVox, &kSaves}) {
        for (const std::string& seed : target->seeds()) {
            SCOPED_TRACE(std::string(target->name) + ": " + seed.substr(0, 200));
            EXPECT_TRUE(target->check(seed));
            EXPECT_NO_THROW(target->check(seed.substr(0, seed.size() / 2)));
        }
        EXPECT_FALSE(target->words().empty());
    }
}

}  // namespace
}  // namespace drumlin::test::fuzz
