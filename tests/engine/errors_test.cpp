// The wording of an error is part of the product, so these pin it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

void expect_errors(const std::vector<std::pair<std::string, std::string>>& cases, bool whole_recipes = false) {
    for (const auto& [text, expected] : cases)
        EXPECT_THAT(error_of(whole_recipes ? text : recipe_for(text)), HasSubstr(expected)) << text;
}

TEST(RecipeErrors, MisspeltFunctionPointsAtTheNearestRealOne) {
    EXPECT_EQ(error_of("[fields]\nheight = 'perlni(period = 9)'\n"),
              "test.toml:2:11: error: there is no function named 'perlni'\n"
              "  2 | height = 'perlni(period = 9)'\n"
              "    |           ^~~~~~\n"
              "help: did you mean 'perlin'?\n");
}

TEST(RecipeErrors, HabitsFromOtherToolsAreTranslated) {
    expect_errors({{"lerp(1, 2, x)", "help: write mix(a, b, t)"},
                   {"sign(x)", "help: write ((value > 0) - (value < 0))"},
                   {"perlin(frequency = 0.01)", "help: give its 'period' in metres"},
                   {"simplex(period = 9, amplitude = 3)", "help: multiply it, as in 40 * simplex(...)"},
                   {"cellular(x, y, z, period = 9)", "help: cellular3() takes x, y and z"}});
    expect_errors({{"fields.height = 'x'\nworld.bounds = 4096", "its keys are 'origin' and 'size'"},
                   {"fields.height = 'x'\nbiomes = [{ name = 'a', layers = ['sand'] }]", "a layer must be a table"}},
                  true);
}

TEST(RecipeErrors, TheSeaLevelCanBeReadAndIsNotIgnoredInTheWrongTable) {
    const World world = world_of("params.tide = 3\nfields.height = 'x - sea_level'\nworld.sea_level = '2 * tide'");
    EXPECT_EQ(checked(checked(world.field("height")).at(10, 0)), 4);
    expect_errors({{"fields.height = 'sea_level'", "this world has no sea"},
                   {"[fields]\nheight = 'x'\nsea_level = 0", "help: move it under [world]"},
                   {"params.sea_level = 0\nfields.height = 'x'", R"(add sea_level = "sea_level" under [world])"},
                   {"fields.height = 'x'\nworld.sea_level = 'sea_level'", "depends on itself"}},
                  true);
}

TEST(RecipeErrors, ColumnsSurviveEveryWayOfWritingAString) {
    expect_errors({{"\xEF\xBB\xBF"
                    "fields.f = 'oops'\r\n",
                    "test.toml:1:13: error: there is no param or field named 'oops'\n  1 | fields.f = 'oops'\n"},
                   {"[fields]\r\nf = \"\"\"\r\n  1 +\r\n  oops\"\"\"\r\n", "test.toml:4:3:"},
                   {"[fields]\nf = '''\n1 + # é\n oops'''", "test.toml:4:2:"},
                   {"[fields]\nf = \"\"\"1 + \\\n\n    oops\"\"\"", "test.toml:4:5:"},
                   {"[fields]\nf = \"\\t\\u0031 + value(period = 1, salt = \\\"é\\\") + oops\"", "test.toml:2:51:"},
                   {"fields = { \"a\" = '1', f = 'a + oops' }", "test.toml:1:32:"}},
                  true);
}

TEST(RecipeErrors, ALongLineIsShownAroundTheMistakeAndControlCharactersAreNot) {
    const std::string error = error_of(recipe_for(repeated("1 + ", 50'000) + "oops" + repeated(" + 1", 50'000)));
    EXPECT_THAT(error, HasSubstr("1 + oops + 1"));
    EXPECT_LT(error.size(), 500);
    EXPECT_THAT(error_of("\"\\u001b[2J\" = 1"), HasSubstr("no key named '?[2J'"));
}

TEST(RecipeErrors, SyntaxMistakesAreExplained) {
    expect_errors({{"", "expected a value, but the expression ends"},
                   {"1 +", "2:9: error: expected a value"},
                   {"(1 + 2", "2:6: error: this bracket is never closed"},
                   {"1 + 2)", "expected an operator, but found ')'"},
                   {"x ^ 2", "write pow(a, b)"},
                   {"x % 2", "write mod(a, b)"},
                   {"x > 1 && x < 2", "write 'and'"},
                   {"0 < x < 1", "comparisons cannot be chained"},
                   {"x = 1", "write == to compare"},
                   {"2x", "a product needs its *"},
                   {"0,5", "decimal mark is a point"},
                   {"1e999", "not a usable number"},
                   {"'open", "this quote is never closed"},
                   {"1 \xE2\x88\x92 x", "word processors"}});
}

TEST(RecipeErrors, CallsThatDoNotFitAreExplained) {
    expect_errors({{"perlin(period = 9, octavs = 2)", "did you mean 'octaves'?"},
                   {"perlin()", "perlin() needs its 'period'"},
                   {"path_distance([[0, 0]], 5)", "takes 2 coordinates or none"},
                   {"terrace(x, 1, 7)", "'ramp' must be from 0 to 1"},
                   {"perlin(100)", "takes 2 coordinates or none"},
                   {"perlin(x, z, 100)", "its other arguments need their names"},
                   {"perlin(period = 1, period = 2)", "'period' is given twice"},
                   {"abs(1, 2)", "too many arguments"},
                   {"mix(a = 1, 2, 3)", "cannot follow a named one"},
                   {"perlin", "it is a function"},
                   {"perlin(period = 9, fractal = ridged)", "text needs quotes, as in 'ridged'"},
                   {"perlin(period = 9, fractal = 'rigded')", "did you mean 'ridged'?"}});
}

TEST(RecipeErrors, SettingsOutOfRangeAreRefused) {
    expect_errors({{"perlin(period = 0)", "2:22: error: 'period' must be more than 0, but is 0"},
                   {"godot_noise(period = 0)", "more than 0"},
                   {"perlin(period = 9, octaves = 476)", "'octaves' must be from 1 to 32, but is 476"},
                   {"godot_noise(octaves = 10)", "from 0 to 9"},
                   {"perlin(period = 9, octaves = 2.5)", "must be a whole number"},
                   {"perlin(period = x)", "must be the same everywhere"},
                   {"perlin(period = 0 / 0)", "must be a finite number"},
                   {"terrace(x, 0)", "'step' must be more than 0"},
                   {"curve(x, [[1, 0], [1, 2]])", "inputs must rise"},
                   {"curve(x, [1, 2])", "must be a list of pairs"},
                   {"path_distance([[x, 0]])", "must be the same everywhere"}});
}

TEST(RecipeErrors, TypesAreChecked) {
    expect_errors({{"x and true", "2:6: error: expected a condition, but this is a number"},
                   {"if(1, 2, 3)", "expected a condition"},
                   {"not x", "expected a condition"},
                   {"1 + 'two'", "expected a number, but this is text"},
                   {"abs([1])", "this is a list"},
                   {"'a' == 1", "must be text in quotes"},
                   {"if(x > 0, 'a', 'b')", "expected a number"}});
    expect_errors(
        {{"[fields]\nheight = 'y'", "'height' cannot depend on y"}, {"[fields]\nsolid = 'y'", "expected a condition"}},
        true);
}

TEST(RecipeErrors, UnknownKeysAndWrongShapesAreRefused) {
    const std::string fields = "\n[fields]\nheight = 1";
    expect_errors({{"[feilds]\na = 1", "1:2: error: a recipe has no key named 'feilds'"},
                   {"sead = 1" + fields, "did you mean 'seed'?"},
                   {"[world]\nsealevel = 0" + fields, "did you mean 'sea_level'?"},
                   {"[params]\na = { value = 1, mx = 2 }" + fields, "did you mean 'max'?"},
                   {"height = '1'", "put the line [fields] above it"},
                   {fields + "\nseed = 4", "belongs at the top"},
                   {"", "has no fields"},
                   {"[world]\nsea_level = false" + fields, "for no sea, leave it out"},
                   {"extends = 'overworld'\n[params]\nreleif = 3", "did you mean 'relief'?"},
                   {"fields = 3", "'fields' must be a table"},
                   {"[fields]\na = [1]", "or an expression in quotes"},
                   {"[fields]\nx = 1", "'x' is a coordinate"},
                   {"[fields]\n'my-field' = 1", "cannot be a name"},
                   {"[params]\nheight = 1" + fields, "both a param and a field"},
                   {"[fields]\nheight = 2 * x", "need quotes"},
                   {"[functions]\nf(a) = 'a'" + fields, "name and arguments need quotes"},
                   {"[functions]\n'f(a)' = 'b'" + fields, "no param or field named 'b'"},
                   {"[world]\nbounds = { origin = [0, 0], size = [0, 5] }" + fields, "must be more than 0"},
                   {"[world]\nbounds = { origin = [2e12, 0], size = [5, 5] }" + fields, "past the limit"},
                   {"seed = 1.5" + fields, "must be a whole number, or text"},
                   {"seed = 18446744073709551616" + fields, "does not fit in 64 bits"},
                   {"[fields]\na = nan", "must be finite"},
                   {std::string("\xFF\xFE[\0f\0", 6), "save it as UTF-8"},
                   {"# caf\xE9" + fields, "save the file as UTF-8"}},
                  true);
}

TEST(RecipeErrors, CyclesAreSpeltOut) {
    expect_errors(
        {{"[fields]\na = 'b + 1'\nb = 'c'\nc = 'a'", "2:6: error: 'a' depends on itself, in a cycle: a -> b -> c -> a"},
         {"[fields]\nheight = 'x + slope'",
          "2:15: error: 'height' depends on itself, in a cycle: height -> slope -> height"},
         {"[functions]\n'f(a)' = 'g(a)'\n'g(a)' = 'f(a)'\n[fields]\nh = 1",
          "f() calls itself, so it would expand without bound: f() -> g() -> f()"}},
        true);
}

TEST(RecipeErrors, AMistakeInAFunctionNamesTheCall) {
    EXPECT_THAT(
        error_of("[functions]\n'n(p)' = 'perlin(period = p)'\n[fields]\nf = 'n(5) + n(0)'"),
        StartsWith(
            "test.toml:2:27: error: 'period' must be more than 0, but is 0 (in the call of n() at test.toml:4:13)"));
}

TEST(RecipeLimits, NestingStopsAtTwoHundred) {
    EXPECT_EQ(error_of(recipe_for(repeated("abs(", 200) + "x" + repeated(")", 200))), "");
    expect_errors({{repeated("abs(", 201) + "x" + repeated(")", 201), "nested more than 200 deep"},
                   {repeated("(", 400'000), "nested more than 200 deep"},
                   {repeated("-", 400'000) + "1", "nested more than 200 deep"},
                   {repeated("not ", 100'000) + "true", "nested more than 200 deep"}});
    std::string chain = "[fields]\nf = 'f0(x)'\n[functions]\n'f300(a)' = 'a'\n";
    for (int i = 0; i < 300; ++i) chain += fmt::format("'f{}(a)' = 'f{}(a)'\n", i, i + 1);
    expect_errors({{chain, "nested more than 200 deep"},
                   {repeated("a.", 100'000) + "b = 1", "nested more than 200 deep"},
                   {"[" + repeated("a.", 100'000) + "b]", "nested more than 200 deep"},
                   {"a = " + repeated("[", 100'000), "nested more than 200 deep"}},
                  true);
}

TEST(RecipeLimits, SizeAndExpansionAreBounded) {
    std::string doubling = "[fields]\nf = 'f0(x)'\n[functions]\n'f60(a)' = 'a'\n";
    for (int i = 0; i < 60; ++i) doubling += fmt::format("'f{0}(a)' = 'f{1}(a) + f{1}(a + 1)'\n", i, i + 1);
    expect_errors({{doubling, "2:6: error: the recipe expands to more than"},
                   {recipe_for(repeated("slope(", 40) + "x * z" + repeated(")", 40)), "expands to more than"},
                   {recipe_for("1") + "#" + std::string(kMaxRecipeBytes, 'a'), "larger than 1 MB"}},
                  true);
}

TEST(RecipeLimits, LongSumsAndLongChainsOfFieldsAreOrdinary) {
    EXPECT_EQ(checked(field_of("x" + repeated(" + 1", 100'000)).at(5, 0)), 100'005);
    std::string chain = "[fields]\nf30000 = 'x'\n";
    for (int i = 0; i < 30'000; ++i) chain += fmt::format("f{} = 'f{} + 1'\n", i, i + 1);
    EXPECT_EQ(samples(checked(world_of(chain).field("f0")), square(5, 3))[1], 30'006);
}

}  // namespace
}  // namespace drumlin::test
