#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/support.hpp"
#include "support/files_in_memory.hpp"

namespace drumlin::test {
namespace {

using testing::HasSubstr;

const char* const kTunable = R"toml(
[params]
relief = { value = 10, min = 0, max = "2 * most", doc = "Metres" }
most = 50
layers = { value = 2, min = 1, step = 1 }
flip = false
style = { value = "hills", choices = ["hills", "flat", "peaks"] }
[fields]
height = "if(flip, -1, 1) * relief * layers + (style in ('flat', 'peaks')) * 1000"
[world]
sea_level = "relief / 2"
bounds = { origin = ["-most", -8], size = ["2 * most", 16] }
)toml";

float height_of(const World& world) { return checked(checked(world.field("height")).at(0, 0)); }

TEST(Params, KeepTheirOrderKindsAndLimits) {
    const World world = world_of(kTunable);
    const std::span<const Param> params = world.params();
    ASSERT_EQ(params.size(), 5);
    EXPECT_EQ(params[0].name, "relief");
    EXPECT_EQ(params[0].max, 100);
    EXPECT_EQ(params[0].doc, "Metres");
    EXPECT_EQ(params[2].step, 1);
    EXPECT_EQ(params[3].value, ParamValue(false));
    EXPECT_EQ(params[4].choices.size(), 3);
    EXPECT_EQ(height_of(world), 20);
}

TEST(Params, AreSetFromValuesOrTextAndReachEveryNumber) {
    const World world = world_of(
        kTunable,
        {.settings = {{"relief", 1.0}, {"relief", "150"}, {"most", 80.0}, {"flip", "true"}, {"style", "flat"}}});
    EXPECT_EQ(height_of(world), 700);
    EXPECT_EQ(world.sea_level(), 75);
    EXPECT_EQ(world.bounds().value_or(Area{}).x, -80);
    EXPECT_EQ(world.bounds().value_or(Area{}).width, 160);
    EXPECT_EQ(world.recipe().params()[0].value, ParamValue(10.0));
}

TEST(Params, RefuseWhatDoesNotFit) {
    const auto error_with = [](const std::string& name, const std::string& text) {
        return error_of(kTunable, {.settings = {{name, text}}});
    };
    EXPECT_EQ(error_with("relief", "101"), "error: the param 'relief' is 101, which is outside its range, 0 to 100\n");
    EXPECT_THAT(error_with("layers", "0"), HasSubstr("below its minimum, 1"));
    EXPECT_THAT(error_with("layers", "1.5"), HasSubstr("not a whole number"));
    EXPECT_THAT(error_with("releif", "1"), HasSubstr("did you mean 'relief'?"));
    EXPECT_THAT(error_with("style", "hils"), HasSubstr("did you mean 'hills'?"));
    EXPECT_THAT(error_with("flip", "maybe"), HasSubstr("must be true or false"));
    for (const char* text : {"", "1,5", "nan", "inf", "3m"})
        EXPECT_THAT(error_with("most", text), HasSubstr("must be a number"));
    EXPECT_THAT(error_of("[params]\na = { value = 9, max = 5 }\n[fields]\nf = 'a'"),
                HasSubstr("2:15: error: the param 'a' is 9"));
    EXPECT_THAT(error_of("[params]\na = 'x'\n[fields]\nf = 'a'"), HasSubstr("must be the same everywhere"));
    EXPECT_THAT(error_of("[params]\na = { value = 'b', choices = ['b'] }\n[fields]\nf = \"a == 'c'\""),
                HasSubstr("not one of the param's choices"));
}

TEST(Seeds, AreDecimalNumbersOrText) {
    const auto bits = [](const std::string& line) { return world_of(line + "\n[fields]\nf = 1").seed().bits(); };
    EXPECT_EQ(bits(""), 0);
    EXPECT_EQ(bits("seed = '010'"), 10);
    EXPECT_EQ(bits("seed = 1_000"), 1000);
    EXPECT_EQ(bits("params.tree_seed = 4\nseed = 9223372036854775808"), std::uint64_t{1} << 63U);
    EXPECT_EQ(bits("seed = -1"), ~std::uint64_t{0});
    EXPECT_EQ(bits("# seed = 5\nseed = 18446744073709551615 # all ones"), ~std::uint64_t{0});
    EXPECT_EQ(bits("seed = '-9223372036854775808'"), std::uint64_t{1} << 63U);
    EXPECT_NE(bits("seed = 'nad labs'"), bits("seed = 'nad labs '"));
    EXPECT_FALSE(Seed::parse("-9223372036854775809"));
    EXPECT_FALSE(Seed::parse("caf\xE9"));
}

TEST(Extends, OverridesByNameAndKeepsTheRest) {
    const FilesInMemory files(
        {{"worlds/base/tunable.toml", std::string("seed = 4\n") + kTunable},
         {"worlds/mine.toml", "extends = 'base/tunable.toml'\n[params]\nrelief = 30\n[fields]\nlayers = 'x + 3'"}});
    const World world = checked(World::create(checked(files.open("worlds/mine.toml"))));
    EXPECT_EQ(height_of(world), 90);
    EXPECT_EQ(world.seed().bits(), 4);
    EXPECT_EQ(world.sea_level(), 15);
    EXPECT_EQ(world.params()[0].max, 100);
    EXPECT_EQ(world.recipe().sources()[1].name, "worlds/base/tunable.toml");
}

TEST(Extends, ABuiltInRecipeGivesTheSameWorld) {
    for (const BuiltInRecipe& built_in : built_in_recipes()) {
        const World own = checked(World::create(checked(Recipe::built_in(built_in.name))));
        const World extended = world_of(fmt::format("extends = '{}'", built_in.name));
        EXPECT_EQ(samples(checked(extended.field("height")), square(-900, 30, 60)),
                  samples(checked(own.field("height")), square(-900, 30, 60)));
        EXPECT_FALSE(built_in.summary.empty());
    }
}

TEST(Extends, ErrorsNameTheRightFile) {
    const FilesInMemory files({{"a.toml", "extends = 'b.toml'"},
                               {"b.toml", "extends = 'a.toml'"},
                               {"c.toml", "extends = 'd.toml'"},
                               {"d.toml", "[fields]\nf = 'oops'"},
                               {"e.toml", "extends = 'gone.toml'"}});
    EXPECT_THAT(render(files.open("a.toml").error()), HasSubstr("b.toml:1:12: error: extending 'a.toml' leads back"));
    EXPECT_THAT(render(files.open("c.toml").error()), HasSubstr("d.toml:2:6:"));
    EXPECT_THAT(render(files.open("e.toml").error()), HasSubstr("e.toml:1:12: error: there is no 'gone.toml'"));
    EXPECT_THAT(error_of("extends = 'overwrld'"), HasSubstr("did you mean 'overworld'?"));
    EXPECT_THAT(error_of(R"(extends = "C:\terrain\new.toml")"), HasSubstr("control character"));
}

TEST(Recipes, OneSavedByNotepadIsOrdinary) {
    const std::string plain = "seed = 7\n[fields]\nheight = '''\n  5 +  # base\n  perlin(period = 9)'''\n";
    std::string notepad = "\xEF\xBB\xBF";
    for (const char c : plain) notepad += c == '\n' ? std::string("\r\n") : std::string(1, c);
    EXPECT_EQ(height_of(world_of(notepad)), height_of(world_of(plain)));
}

}  // namespace
}  // namespace drumlin::test
