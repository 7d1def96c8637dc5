// Help, check, list and new, and the options that every command takes.

#include <fmt/core.h>

#include <set>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

using Commands = InFolder;

TEST_F(Commands, HelpAndVersion) {
    EXPECT_THAT(succeed("drumlin --help"), HasSubstr("\n  drumlin export island"));
    EXPECT_THAT(succeed("drumlin --version"), ::testing::MatchesRegex("drumlin [0-9]+\\.[0-9]+\\.[0-9]+\n"));
    for (const std::string command : {"view", "render", "export", "sample", "check", "list", "new"}) {
        EXPECT_THAT(succeed("drumlin " + command + " --help"),
                    ::testing::AllOf(HasSubstr("drumlin " + command), HasSubstr("--seed"), HasSubstr("--threads")));
    }
}

TEST_F(Commands, WithNoCommandAndNoDisplayItDrawsAPictureAndSaysSo) {
    write("overworld.png", "precious");
    const Outcome outcome = shell("env -u DISPLAY -u WAYLAND_DISPLAY drumlin");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, ::testing::AnyOf(HasSubstr("no display"), HasSubstr("without the viewer")));
    EXPECT_THAT(outcome.out, HasSubstr("overworld-2.png"));
    EXPECT_EQ(read_png("overworld-2.png").width, 1920);
    EXPECT_EQ(read("overworld.png"), "precious");
}

TEST_F(Commands, BadUsageIsStatusTwo) {
    expect_refusal("drumlin exprot island", 2, "unexpected command 'exprot'");
    expect_refusal("drumlin export island", 2, "--output is required");
    expect_refusal("drumlin export island -o a.png --szie 4", 2, "unexpected option '--szie'");
    expect_refusal("drumlin export island -o a.png --size 4 4", 2, "unexpected argument '4'");
    expect_refusal("drumlin check", 2, "see 'drumlin check --help'");
}

TEST_F(Commands, SeedsAreReadAsTyped) {
    write("hills.toml", kHills);
    const auto heights = [&](const std::string& seed) {
        return succeed("drumlin export --seed " + seed + " hills.toml -o - --format f32 --size 8");
    };
    std::set<std::string> worlds;
    for (const char* seed : {"0", "-2", "-3", "2147483648", "4294967295", "18446744073709551615", "8", "10", "'a b'"}) {
        EXPECT_TRUE(worlds.insert(heights(seed)).second) << seed;
    }
    EXPECT_EQ(heights("010"), heights("10"));
    EXPECT_EQ(heights("-1"), heights("18446744073709551615"));
}

TEST_F(Commands, SettingsRepeatAndLeaveTheRecipeArgumentAlone) {
    write("p.toml", "[params]\na = 1\nb = 1\n" + with_height("10 * a + b"));
    EXPECT_EQ(succeed("echo 0,0 | drumlin sample --set a=9 --set b=-2 --set a=3 p.toml"), "0,0,28\n");
}

TEST_F(Commands, ARecipeSavedByNotepadIsOrdinary) {
    write("my hills.toml", "\xef\xbb\xbf[fields]\r\nheight = \"\"\"x +\r\n 1\"\"\"\r\n");
    EXPECT_EQ(succeed("echo 4,0 | drumlin sample 'my hills.toml'"), "4,0,5\n");
}

TEST_F(Commands, CheckShowsParamsAndFields) {
    write("p.toml", "[params]\nlift = { value = 1, min = 0, max = 9, doc = 'Metres' }\n" + with_height("lift") +
                        "cave = 'y < 3'\n");
    const std::string report = succeed("drumlin check p.toml --set lift=4 --seed moss");
    EXPECT_THAT(report, ::testing::StartsWith("p.toml: ok\nseed: moss\n"));
    EXPECT_THAT(report, ::testing::ContainsRegex("lift = 4 \\(0 to 9\\) +Metres\n"));
    EXPECT_THAT(report, ::testing::ContainsRegex("height +2D, about 4 to 4\n  cave +3D\n"));
}

TEST_F(Commands, CheckShowsWhatCoversTheGround) {
    write("p.toml", with_height("x - 31.5") + R"(
[world]
sea_level = 0
bounds = { origin = [0, 0], size = [128, 128] }
[[biomes]]
name = "west"
when = "x < 64"
color = "#102030"
tile = "stone"
[[biomes]]
name = "nowhere"
when = "x > 500"
tile = "stone"
[[biomes]]
name = "east"
tile = "stone"
[[tiles]]
name = "stone"
color = "#808080"
[[materials]]
name = "moss"
color = "#00ff00"
[[scatter]]
name = "wood"
structure = "oak"
spacing = 9
)");
    const std::string report = succeed("drumlin check p.toml");
    for (const char* line :
         {"0 +west +#102030 +50.0% +33.3%\n", "1 +nowhere +#...... +none +none\n", "2 +east +#...... +50.0% +66.7%\n",
          "materials:\n +0 +moss +#00ff00\n", "0 +stone +#808080 +100.0%\n", "wood +oak, at least 9 m apart\n"}) {
        EXPECT_THAT(report, ::testing::ContainsRegex(line));
    }
}

TEST_F(Commands, ListShowsEveryBuiltInBlock) {
    const std::string list = succeed("drumlin list --blocks");
    const World world = world_of(kRamp);
    for (std::size_t id = 0; const BlockType& block : world.block_types())
        EXPECT_THAT(list, HasSubstr(fmt::format(" {}  {} ", id++, block.name)));
    EXPECT_THAT(list, ::testing::ContainsRegex("water +#......  liquid\n"));
    expect_refusal("drumlin list --blocks --functions", 2, "excludes");
}

TEST_F(Commands, TheSaltThatCheckPrintsSurvivesARename) {
    write("a.toml", with_height("old") + "old = 'perlin(period = 9)'\n");
    const std::string report = succeed("drumlin check a.toml --streams");
    ASSERT_THAT(report, HasSubstr("a.toml:3:8: perlin: salt = "));
    const std::string salt = report.substr(report.find("salt = "));
    write("b.toml", with_height("renamed") + "renamed = \"\"\"perlin(period = 9, " + salt + ")\"\"\"\n");
    EXPECT_EQ(succeed("echo 1,2 | drumlin sample b.toml"), succeed("echo 1,2 | drumlin sample a.toml"));
}

TEST_F(Commands, ListShowsEveryRecipeAndFunction) {
    const std::string recipes = succeed("drumlin list");
    for (const BuiltInRecipe& recipe : built_in_recipes()) {
        EXPECT_THAT(recipes,
                    ::testing::AllOf(HasSubstr(std::string(recipe.name)), HasSubstr(std::string(recipe.summary))));
    }
    const std::string functions = succeed("drumlin list --functions");
    for (const FunctionHelp& function : function_help()) EXPECT_THAT(functions, HasSubstr(function.signature));
}

TEST_F(Commands, NewCopiesEachBuiltInRecipeWhole) {
    for (const BuiltInRecipe& recipe : built_in_recipes()) {
        succeed(fmt::format("drumlin new my-{0} --from {0} && drumlin check my-{0}.toml", recipe.name));
        EXPECT_EQ(read(fmt::format("my-{}.toml", recipe.name)), recipe.text);
    }
    succeed("drumlin new plain.toml");
    EXPECT_EQ(read("plain.toml"), read("my-starter.toml"));
}

TEST_F(Commands, NewWritesTheSeedAndSettingsIntoTheCopy) {
    const std::string fields = with_height("a + b");
    write("p.toml", "# Mine\n[params]\na = 1  # kept\nb = { doc = 'é', value = 2 }\n" + fields);
    succeed(R"(drumlin new q --from p.toml --set a=-5 --set b=0.5 --seed 'say "hi"')");
    EXPECT_EQ(read("q.toml"),
              "# Mine\nseed = \"say \\\"hi\\\"\"\n[params]\na = -5  # kept\nb = { doc = 'é', value = 0.5 }\n" + fields);
    succeed("drumlin new r --from q.toml --seed 18446744073709551615");
    EXPECT_THAT(succeed("drumlin check r.toml"), HasSubstr("seed: 18446744073709551615\n"));
}

TEST_F(Commands, NewChangesJustWhatWasSet) {
    const std::string fields = with_height("b");
    write("p.toml", "seed = 18446744073709551615\n[params]\na = 1\nb = 'a * 2'\n" + fields);
    succeed("drumlin new q --from p.toml --set a=5 --seed 3 && drumlin new r --from p.toml --set a=5 --set b=2");
    EXPECT_EQ(read("q.toml"), "seed = \"3\"\n[params]\na = 5\nb = 'a * 2'\n" + fields);
    EXPECT_EQ(read("r.toml"), "seed = 18446744073709551615\n[params]\na = 5\nb = 2\n" + fields);
}

TEST_F(Commands, CheckTakesHugeBoundsAndRemarksOnAMissingHeight) {
    write("p.toml", "[fields]\nheigth = 'x'\n[world]\nbounds = { origin = [0, 0], size = [2e9, 2e9] }");
    EXPECT_THAT(succeed("drumlin check p.toml"), HasSubstr("no field named 'height'"));
}

TEST_F(Commands, NewNeverReplacesAFileOrWritesABrokenOne) {
    write("mine.toml", kRamp);
    write("child.toml", "extends = 'mine.toml'\n");
    succeed("ln -s nowhere link.toml; mkdir elsewhere");
    expect_refusal("drumlin new mine", 1, "never replaces");
    expect_refusal("drumlin new link", 1, "never replaces");
    expect_refusal("drumlin new other --from ilsand", 1, "island");
    expect_refusal("drumlin new elsewhere/copy --from child.toml", 1, "mine.toml");
}

}  // namespace
}  // namespace drumlin::test
