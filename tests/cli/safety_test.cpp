// Bad input, and the promise that a failed export harms nothing.

#include <fmt/core.h>

#include <csignal>
#include <drumlin/export.hpp>
#include <sstream>

#include "cli/harness.hpp"
#include "support/vox_files.hpp"

namespace drumlin::test {
namespace {

namespace fs = std::filesystem;

/// Starts with an older export in the folder, which no refusal may touch.
class Safety : public InFolder {
  protected:
    Safety() {
        write("hills.toml", kHills);
        write("old.png", "older picture");
        write("old.png.json", R"({"drumlin": "older")");
    }

    void expect_bad_recipe(const std::string& recipe, const std::string& message) const {
        write("bad.toml", recipe);
        expect_refusal("drumlin export bad.toml -o new.f32", 1, message);
        expect_refusal("drumlin export bad.toml -o old.png", 1, message);
        expect_refusal("drumlin check bad.toml", 1, message);
    }

    void expect_bad_options(const std::string& options, int status, const std::string& message) const {
        expect_refusal("drumlin export hills.toml -o old.png " + options, status, message);
    }
};

TEST_F(Safety, UnknownKey) { expect_bad_recipe(kRamp + "[world]\nsea_levle = 0\n", "did you mean 'sea_level'?"); }

TEST_F(Safety, UnknownFunction) { expect_bad_recipe(with_height("perlni(period = 9)"), "bad.toml:2:11: error: "); }

TEST_F(Safety, CycleAmongFields) { expect_bad_recipe(with_height("a") + "a = 'height + 1'\n", "itself"); }

TEST_F(Safety, TypeError) { expect_bad_recipe(with_height("1 + 'ridged'"), "number"); }

TEST_F(Safety, PeriodZero) { expect_bad_recipe(with_height("perlin(period = 0)"), "period"); }

TEST_F(Safety, TooManyOctaves) { expect_bad_recipe(with_height("perlin(period = 9, octaves = 476)"), "from 1 to 32"); }

TEST_F(Safety, NanResult) { expect_bad_recipe(with_height("sqrt(x)"), "'height'"); }

TEST_F(Safety, RecipeOverOneMegabyte) { expect_bad_recipe(kRamp + '#' + std::string(kMaxRecipeBytes, 'a'), "MB"); }

TEST_F(Safety, DeepNesting) {
    expect_bad_recipe(with_height(std::string(201, '(') + 'x' + std::string(201, ')')), "200");
}

TEST_F(Safety, FunctionsThatExpandWithoutBound) {
    expect_bad_recipe(with_height("f(x)") + "[functions]\n'f(a)' = 'f(a) + 1'\n", "itself");
    std::string doubling = with_height("f40(x)") + "[functions]\n'f0(a)' = 'sin(a)'\n";
    for (int i = 1; i <= 40; ++i) doubling += fmt::format("'f{0}(a)' = 'f{1}(a) + f{1}(a * 1.{0})'\n", i, i - 1);
    expect_bad_recipe(doubling, "expands to more than");
}

TEST_F(Safety, BadParams) {
    write("hills.toml", "[params]\nrelief = { value = 1, min = 0, max = 600 }\n" + with_height("relief"));
    expect_bad_options("--set relief=601", 1, "600");
    expect_bad_options("--set releif=1", 1, "did you mean 'relief'?");
    expect_bad_options("--set relief", 2, "NAME=VALUE");
}

TEST_F(Safety, MissingRecipeOrField) {
    expect_refusal("drumlin export nowhere.toml -o old.png", 1, "nowhere.toml");
    expect_bad_options("--field heigth", 1, "did you mean 'height'?");
}

TEST_F(Safety, PositionPastTheLimit) {
    expect_bad_options("--origin 2e12,0", 1, "past the limit");
    expect_bad_options("--origin 0,1099511627776 --size 2", 1, "past the limit");
    succeed("drumlin export hills.toml -o edge.png --format map --origin -1099511627776,1099511627767 --size 10");
}

TEST_F(Safety, SizeThatCannotFit) {
    expect_bad_options("--size 100000000 --format f32", 1, "it needs at least 40.0 PB");
    expect_bad_options("--size 1000000000", 1, "it needs at least");
    expect_bad_options("--size 1000000000 --format map", 1, "it needs at least");
    for (const std::string format : {"csv", "tiles", "blocks", "blocks --y 0,1"})
        expect_bad_options("--size 1000000000 --format " + format, 1, "it needs at least");
    expect_bad_options("--size 2147483648,1", 1, "the longest side allowed is 2147483647");
    expect_bad_options("--size 9223372036854775807", 1, "at most");
    expect_bad_options("--format npy --y 0,1e300", 1, "at most");
}

TEST_F(Safety, MalformedOptions) {
    for (const std::string size : {"0", "-4", "1.5", "4,", "4,4,4", "4x4", "99999999999999999999"}) {
        expect_bad_options("--size " + size, 2, "--size takes one or two whole numbers above 0");
    }
    for (const std::string option :
         {"--step 0", "--step nan", "--origin 5", "--origin inf,0", "--range 5,5", "--y 4,0", "--threads -1",
          "--detail -1", "--detail inf", "--tile-pixels 0", "--tile-pixels 257", "--tile-pixels 1.5"}) {
        expect_bad_options(option, 2, option.substr(0, option.find(' ')) + " takes");
    }
    expect_bad_options("--seed 18446744073709551616", 1, "seed");
    expect_bad_options("--format jpeg", 2, "there is no format named 'jpeg'");
    expect_refusal("drumlin export hills.toml -o a.jpg", 2, "cannot tell the format");
    expect_refusal("drumlin export hills.toml -o -", 2, "--format");
}

TEST_F(Safety, OptionsThatAFormatCannotTake) {
    expect_bad_options("--y 0,4", 1, "these formats can: f32, npy");
    expect_bad_options("--format npy --range 0,4", 1, "these formats can: png, map");
    for (const char* pair :
         {"tiles --field height", "points --field height", "blocks --field height", "blocks --step 2",
          "blocks --detail 4", "points --detail 4", "points --y 0,4", "tiles --y 0,4", "csv --range 0,4",
          "png --seeds 1..2", "map --tile-pixels 2", "csv --json"}) {
        std::string format;
        std::string option;
        std::istringstream(pair) >> format >> option;
        expect_bad_options(fmt::format("--format {}", pair), 1,
                           fmt::format("the {} format cannot take {}", format, option));
    }
    expect_bad_options("--format map --field biome --range 0,4", 1, "cannot take --range");
    write("hills.toml", kRamp + "solid = 'y < height'\n");
    expect_bad_options("--format npy --field solid", 1, "add --y LOW,HIGH");
}

TEST_F(Safety, NanNamesTheFirstPositionInEveryFormatAndOnAnyThreads) {
    const std::string recipe = with_height("sqrt(if((z == 301 and x == 1501) or z > 301, -1, 1))");
    write("hills.toml", recipe);
    const std::string first = world_of(recipe).field("height").value().at(1501, 301).error().message;
    for (const std::string_view format : kFieldFormats) {
        for (const int threads : {1, 8}) {
            expect_bad_options(fmt::format("--origin 0,0 --size 2000 --format {} --threads {}", format, threads), 1,
                               first);
        }
    }
}

// A world that has something to write in that format.
std::string recipe_for(std::string_view format) {
    return format == "rivers" ? "[fields]\nheight = 'erode(40 + 90 * perlin(period = 900), river_width = 50)'" : kWoods;
}

TEST_F(Safety, FullDisk) {
    for (const ExportFormat& format : export_formats()) {
        if (format.is_folder) continue;
        write("hills.toml", recipe_for(format.name));
        const char* region = format.name == "blocks"   ? "--size 64"
                             : format.name == "tiles"  ? "--step 20"
                             : format.name == "rivers" ? "--step 3"
                                                       : "";
        const std::string command = fmt::format("drumlin export hills.toml --format {} {} -o ", format.name, region);
        const bool is_tmx = format.name == "tmx";  // It writes its images first, and takes no device.
        expect_refusal(command + "/dev/full", 1, is_tmx ? "cannot go to a stream" : "the disk is full");
        // The limit stands in for a disk that fills up part of the way through.
        expect_refusal("ulimit -f 100; " + command + "old.png", 1,
                       is_tmx ? "cannot write 'old" : "cannot write 'old.png'");
    }
    expect_refusal("drumlin list >/dev/full", 1, "cannot write to standard output");
}

TEST_F(Safety, FailingToWriteTheSidecarKeepsTheOlderExport) {
    write("hills.toml", kHills + '#' + std::string(5000, 'a'));
    expect_refusal("ulimit -f 2; drumlin export hills.toml -o old.png --size 2", 1, "cannot write 'old.png.json'");
    fs::create_directory("new.png.json");
    expect_refusal("drumlin export hills.toml -o new.png", 1, "names a folder");
}

TEST_F(Safety, CancellingLeavesNothing) {
    const auto before = snapshot();
    std::vector<ExportOptions> exports{{.seeds = std::vector<Seed>(3)}};
    for (const ExportFormat& format : export_formats()) {
        if (!format.is_folder) exports.push_back({.format = std::string(format.name)});
    }
    for (ExportOptions& options : exports) {
        options.region.size = {300, 300};
        options.progress = [](double done) { return done < 0.8; };
        EXPECT_EQ(export_file(world_of(recipe_for(options.format)), "old.png", options).error().message,
                  "the export was cancelled");
        EXPECT_EQ(snapshot(), before);
    }
}

TEST_F(Safety, InterruptingLeavesNothing) {
    // Hours of work, stopped once the program has its output open.
    write("slow.toml", with_height("cellular3(x, perlin(period = 9), z, period = 9, octaves = 12)"));
    for (const int signal : {SIGINT, SIGTERM}) {
        expect_refusal(fmt::format(R"(env --default-signal drumlin export slow.toml -o old.png --size 30000 &
                                      while kill -0 $! && ! ls -l /proc/$!/fd | grep -q /scratch/; do sleep 0.01; done
                                      kill -{} $!; wait $!)",
                                   signal),
                       128 + signal, "");
    }
}

TEST_F(Safety, OutputIsNeverAnInput) {
    write("child.toml", "extends = 'hills.toml'\n");
    fs::create_symlink("hills.toml", "soft.f32");
    fs::create_hard_link("hills.toml", "hard.f32");
    fs::create_symlink("hills.toml", "beside.f32.json");
    for (const std::string output : {"child.toml", "./hills.toml", "soft.f32", "hard.f32", "beside.f32"}) {
        expect_refusal("drumlin export child.toml --format f32 -o " + output, 1, "an input of this export");
    }
}

TEST_F(Safety, PathsThatCannotBeWritten) {
    fs::create_directory("folder.png");
    fs::create_symlink("loop.png", "loop.png");
    expect_refusal("drumlin export hills.toml -o folder.png", 1, "names a folder");
    expect_refusal("drumlin export hills.toml -o missing/a.png", 1, "create its folder first");
    expect_refusal("drumlin export hills.toml -o loop.png", 1, "cannot write 'loop.png'");
}

TEST_F(Safety, ReplacingAFileKeepsLinksToItAndItsPermissions) {
    fs::permissions("old.png", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_directory("links");
    fs::create_symlink("../old.png", "links/a.png");
    succeed("drumlin export hills.toml -o links/a.png --size 3");
    EXPECT_TRUE(fs::is_symlink("links/a.png"));
    EXPECT_EQ(read_png("old.png").width, 3);
    EXPECT_EQ(read_json("old.png.json", "/size"), "[3,3]");
    EXPECT_EQ(fs::status("old.png").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Safety, PipesAndDevicesAreWrittenDirectlyWithNoSidecar) {
    const std::string command = "drumlin export hills.toml --size 300 --format png -o ";
    succeed("mkfifo pipe");
    const auto before = snapshot();
    const std::string expected = succeed(command + "-");
    EXPECT_TRUE(succeed(command + "pipe & cat pipe; wait $!") == expected);
    EXPECT_TRUE(succeed("printf start; " + command + "/dev/stdout") == "start" + expected);
    EXPECT_THAT(shell(command + "/dev/null").err, HasSubstr("wrote /dev/null: png"));
    EXPECT_TRUE(fs::is_fifo("pipe"));
    EXPECT_EQ(snapshot(), before);
}

TEST_F(Safety, AnImageThatOutgrowsMemoryIsRefused) {
    write("flat.toml", with_height("0"));
    succeed("drumlin export flat.toml -o big.png --size 12000 --range 0,1 --threads 1");
    write("r.toml", with_height("image('big.png')"));
    expect_refusal("ulimit -v 500000; drumlin check r.toml --threads 1", 1,
                   "there is not enough memory to read 'big.png'");
}

TEST_F(Safety, AnOversizedVoxIsRefusedUnderAMemoryCap) {
    write("r.toml", kHills + "[[scatter]]\nname = 'hut'\nstructure = 'big.vox'\n");
    const std::string command = "ulimit -v 500000; drumlin check r.toml --threads 1";
    write("big.vox", vox::vox_file(vox::model({2000, 2000, 2000}, {0, 0, 0, 1})));
    expect_refusal(command, 1, "2000");
    fs::resize_file("big.vox", std::uintmax_t{1} << 30U);
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("big.vox"), HasSubstr("MB")));
}

TEST_F(Safety, AnExportThatWasEditedIsNotReplaced) {
    for (const std::string name : {"a.tmx", "a.png", "a.r16", "a.tif", "a.exr", "a.vox", "a.schem"}) {
        const std::string command = "drumlin export hills.toml --size 8 -o " + name;
        succeed(fmt::format("{0} --seed 2 && {0} && echo >>{1}", command, name));
        expect_refusal(command, 1, "cannot write '" + name + "': it has been changed since it was exported");
        succeed(fmt::format("rm {} && {}", name, command));
    }
}

TEST_F(Safety, ASidecarReplacesOnlyAnother) {
    write("old.png.json", R"({"author": "me"})");
    expect_bad_options("", 1, "cannot write 'old.png.json': it is already there, and not from an export");
    write("old.png.json",
          R"({"drumlin": )" + std::string(200'000, '[') + std::string(200'000, ']') + R"(, "format": ""})");
    succeed("drumlin export hills.toml -o old.png --size 2");
    EXPECT_EQ(read_json("old.png.json", "/size"), "[2,2]");
}

TEST_F(Safety, ATilesetThatOtherMapsMayUseIsNotRemoved) {
    succeed("for map in a b; do drumlin export hills.toml --size 8 -o $map.tmx || exit; done");
    succeed("drumlin export hills.toml --size 8 -o a.tmx --tileset b-tiles.tsx");
    EXPECT_TRUE(fs::exists("a-tiles.tsx"));
    EXPECT_TRUE(fs::exists("a-tiles.png"));
}

TEST_F(Safety, BlocksOutsideTheBoundsAreRefused) {
    write("hills.toml", kHills + "bounds = { origin = [0, 0], size = [64, 64] }\n");
    for (const std::string options :
         {"vox --origin 0,64", "schem --origin -8,0", "schem --origin 5000,0 --y 0,4", "tmx --slice z=3 --origin 64,0"})
        expect_bad_options("--size 8 --format " + options, 1, "the region lies outside the recipe's bounds");
    succeed("drumlin export hills.toml -o a.vox --size 8 --origin -7,63");
}

}  // namespace
}  // namespace drumlin::test
