#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

using NewRecipe = InFolder;

TEST_F(NewRecipe, AnExtensionInCapitalsGetsNoSecondOne) {
    succeed("drumlin new HILLS.TOML");
    EXPECT_THAT(snapshot(), ElementsAre(::testing::Key(::testing::EndsWith("HILLS.TOML"))));
}

}  // namespace
}  // namespace drumlin::test
