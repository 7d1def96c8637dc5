// Plain rasters, whole and in tiles.

#include <fmt/core.h>

#include <drumlin/export.hpp>

#include "engines/lopsided.hpp"

namespace drumlin::test {
namespace {

namespace fs = std::filesystem;

class Bake : public InFolder {
  protected:
    Bake() { write("hills.toml", kHills); }

    /// By name within the folder.
    static std::map<std::string, std::string> files_in(const fs::path& folder) {
        std::map<std::string, std::string> files;
        for (const auto& entry : fs::directory_iterator(folder)) files[entry.path().filename()] = read(entry);
        return files;
    }

    /// 4 by 3 tiles, the last of each row and column being smaller.
    static std::string bake(const std::string& folder, const std::string& more = "--format png") {
        return fmt::format("drumlin export hills.toml -o {} --origin -70,33 --size 113,80 --tile 33 {}", folder, more);
    }
};
using Rasters = Bake;

TEST_F(Rasters, R16HasThePngsValuesAndExrTheFloats) {
    write("a.toml", kMarkedSlope);
    succeed("for e in png r16 RAW exr tif TIFF; do drumlin export a.toml -o a.$e || exit; done");
    const Png png = read_png("a.png");
    const std::vector<int> words = words_of(read("a.r16"));
    ASSERT_EQ(words.size(), 128 * 64);
    for (std::size_t i = 0; i < words.size(); ++i) ASSERT_EQ(words[i], png.grey(i));
    EXPECT_EQ(read("a.RAW"), read("a.r16"));
    EXPECT_EQ(read("a.TIFF"), read("a.tif"));
    EXPECT_EQ(read_json("a.r16.json", "/range"), read_json("a.png.json", "/range"));
    EXPECT_EQ(read_exr("a.exr", 128), samples_of(kMarkedSlope, lopsided_grid(128, 64)));
}

TEST_F(Rasters, ExrOfAnyShape) {
    for (const auto& [width, depth] : {std::pair{1, 1}, {2, 3}, {1, 9000}, {700, 400}, {20001, 2}}) {
        succeed(fmt::format("drumlin export hills.toml -o a.exr --origin 7,9 --size {},{}", width, depth));
        EXPECT_TRUE(read_exr("a.exr", width) == samples_of(kHills, {{7, width}, {9, depth}})) << width;
    }
    expect_refusal("drumlin export hills.toml -o b.exr --size 600000,1", 1, "an EXR cannot be");
}

// Each row is a stream of its own, and each run has its compressor at another address.
TEST_F(Rasters, CompressedBytesAreTheSameInEveryRun) {
    const std::string command = "drumlin export hills.toml -o - --format exr --size 30,3000";
    const std::string first = succeed(command);
    ASSERT_FALSE(first.empty());
    for (int run = 0; run < 3; ++run) EXPECT_TRUE(succeed(command) == first) << run;
}

TEST_F(Rasters, NoiseThatWillNotShrinkIsStillWritten) {
    const std::string recipe = with_height("perlin(x * 7919.3, z * 104729.7, period = 1.1)");
    write("a.toml", recipe);
    succeed("for e in png r16; do drumlin export a.toml -o a.$e --size 40000,40 || exit; done");
    const Png png = read_png("a.png");
    const std::vector<int> words = words_of(read("a.r16"));
    ASSERT_EQ(words.size(), 40000 * 40);
    for (std::size_t i = 0; i < words.size(); ++i) ASSERT_EQ(words[i], png.grey(i));
}

TEST_F(Rasters, ReadBackThroughImage) {
    write("a.toml", kMarkedSlope);
    const std::vector<float> expected = samples_of(kMarkedSlope, lopsided_grid(128, 64));
    for (const std::string name : {"a.r16", "a.tif"}) {
        write("back.toml", with_height("image('" + name + "')"));
        succeed("drumlin export a.toml -o " + name);
        const auto back =
            floats_of(succeed("drumlin export back.toml -o - --format f32 --origin 1e12,-300 --size 128,64"));
        EXPECT_THAT(back, testing::Pointwise(testing::FloatNear(name == "a.tif" ? 0 : 51.0F / 65535), expected));
    }
}

TEST_F(Rasters, NormalsPointDownhillWithNorthAsGreen) {
    // The ground's normal is (-3, 12, -4) / 13: to the west and the north.
    write("a.toml", with_height("x / 4 + z / 3"));
    for (const Simd simd : available_simd()) {
        succeed(fmt::format("DRUMLIN_SIMD={} drumlin export a.toml -o a.png --format normals --size 19,3 --step 5",
                            name_of(simd)));
        const Png png = read_png("a.png");
        ASSERT_EQ(png.bytes.size(), 19 * 3 * 3);
        for (std::size_t i = 0; i < png.bytes.size(); i += 3)
            ASSERT_THAT(std::span(&png.bytes[i], 3), ElementsAre(98, 167, 245));
    }
}

TEST_F(Bake, TilesAreWindowsOfTheWholeWithOneRange) {
    for (const std::string format : {"png", "normals"}) {
        succeed("drumlin export hills.toml -o whole.png --origin -70,33 --size 113,80 --format " + format);
        succeed(bake(format, "--format " + format));
        EXPECT_EQ(files_in(format).size(), 2 * 12 + 1);
        const Png whole = read_png("whole.png");
        const std::size_t pixel = whole.channels * whole.bit_depth / 8;
        for (std::size_t index = 0; index < 12; ++index) {
            const std::size_t x = index % 4;
            const std::size_t y = index / 4;
            const std::string name =
                fmt::format("{}/{}_x{}_y{}.png", format, format == "png" ? "height" : format, x, y);
            const Png tile = read_png(name);
            ASSERT_EQ(tile.width, x < 3 ? 33 : 17);
            ASSERT_EQ(tile.height, y < 2 ? 33 : 16);
            for (std::size_t row = 0; row < tile.height; ++row) {
                ASSERT_TRUE(std::equal(&tile.bytes[row * tile.width * pixel],
                                       tile.bytes.data() + (row + 1) * tile.width * pixel,
                                       &whole.bytes[((32 * y + row) * 113 + 32 * x) * pixel]))
                    << name;
            }
            EXPECT_EQ(read_json(name + ".json", "/origin"),
                      fmt::format("[{}.0,{}.0]", 32 * static_cast<int>(x) - 70, 32 * y + 33));
            if (format == "png") {
                EXPECT_EQ(read_json(name + ".json", "/range"), read_json("whole.png.json", "/range"));
            }
        }
    }
}

TEST_F(Bake, DefaultSizeIsWholeTilesOverTheBounds) {
    write("a.toml", kMarkedSlope);
    succeed("drumlin export a.toml -o out --format f32 --tile 65");
    EXPECT_EQ(read_json("out/manifest.json", "/size"), "[129,65]");
    EXPECT_EQ(read_json("out/manifest.json", "/pattern"), R"("height_x{x}_y{y}.f32")");
    EXPECT_EQ(floats_of(read("out/height_x1_y0.f32")), samples_of(kMarkedSlope, {{1e12 + 64, 65}, {-300, 65}}));
}

TEST_F(Bake, ShardsAtOnceGiveTheBytesOfOneRun) {
    for (const std::string format : {"png --range -90,90", "r16 --range -90,90", "tiff", "exr", "npy --y 0,2", "csv"}) {
        const std::string options = "--format " + format;
        succeed("rm -rf one a b; " + bake("one", options + " --threads 1"));
        succeed(fmt::format("for i in 1 2 3 4 5; do {} --shard $i/5 & done; wait", bake("a", options)));
        succeed(fmt::format("for i in 1 0; do {} --shard $i/2 || exit; done", bake("b", options)));
        EXPECT_TRUE(files_in("a") == files_in("one")) << format;
        EXPECT_TRUE(files_in("b") == files_in("one")) << format;
    }
    EXPECT_THAT(shell(bake("c", "--format f32 --shard 2/3")).err, HasSubstr("wrote 4 of 12 tiles"));
    EXPECT_THAT(shell(bake("c", "--format f32 --shard 1/100")).err, HasSubstr("wrote 0 of 12 tiles"));
}

TEST_F(Bake, LargeTilesAreTheSameOnAnyThreads) {
    const std::string command = "drumlin export hills.toml --format png --size 1401,701 --tile 701 -o ";
    succeed(command + "a --threads 1 && " + command + "b");
    EXPECT_TRUE(files_in("a") == files_in("b"));
}

TEST_F(Bake, GoesOnFromWhereItWasStopped) {
    const World world = world_of(kHills);
    ExportOptions options{.format = "r16", .region = {.size = {{129, 129}}}, .tile = 33, .threads = {1}};
    ASSERT_TRUE(export_file(world, "whole", options));
    for (const double stop : {0.1, 0.5, 0.9}) {
        options.progress = [&](double done) { return done < stop; };
        EXPECT_EQ(export_file(world, "parts", options).error().message, "the export was cancelled");
        EXPECT_EQ(fs::exists("parts"), stop > 0.1);
    }
    options.progress = {};
    const ExportReport::Tiles tiles = export_file(world, "parts", options).value().tiles.value();
    EXPECT_GT(tiles.kept, 8);
    EXPECT_GT(tiles.written, 0);
    EXPECT_EQ(tiles.kept + tiles.written, 16);
    EXPECT_TRUE(files_in("parts") == files_in("whole"));
}

TEST_F(Bake, GoesOnAfterAKill) {
    const std::string command = "drumlin export hills.toml --format png --size 1025 --tile 65 -o ";
    succeed(command + "whole");
    succeed(command +
            "parts & while kill -0 $! && [ ! -e parts/height_x3_y1.png ]; do sleep 0.005; done; kill -9 $!; wait; rm "
            "-f parts/.drumlin-*");
    EXPECT_THAT(shell(command + "parts").err, HasSubstr("and kept"));
    EXPECT_TRUE(files_in("parts") == files_in("whole"));
}

TEST_F(Bake, RemakesTilesThatAreDamagedOrFromElsewhere) {
    succeed(bake("out") + " && " + bake("other", "--format png --seed 9"));
    const auto whole = files_in("out");
    write("out/height_x0_y0.png", "");
    write("out/height_x1_y0.png.json", "{");
    succeed(
        "cd out; rm height_x2_y0.png height_x3_y0.png.json; cp ../other/height_x0_y1.* .; "
        "for e in png png.json; do cp height_x1_y1.$e height_x2_y1.$e; done");
    EXPECT_THAT(shell(bake("out")).err, HasSubstr("wrote 6 of 12 tiles in out, and kept 6"));
    EXPECT_TRUE(files_in("out") == whole);
}

TEST_F(Bake, APaintedTileIsSetAside) {
    succeed(bake("out"));
    auto expected = files_in("out");
    for (const std::string name : {"changed_height_x1_y0.png", "changed_changed_height_x1_y0.png"}) {
        write("out/height_x1_y0.png", expected[name] = "painted for " + name);
        EXPECT_THAT(shell(bake("out")).err, HasSubstr("warning: 1 of the tiles had been changed"));
        EXPECT_TRUE(files_in("out") == expected);
    }
}

TEST_F(Bake, TheRecipesPathLeavesNoMark) {
    succeed(bake("a") + " && " + bake("b").insert(std::string("drumlin export ").size(), "./"));
    EXPECT_TRUE(files_in("a") == files_in("b"));
}

TEST_F(Bake, AClipSaysHowToStartAgainAndAShardMeasuresOnlyItsTile) {
    write("hills.toml", kRamp);
    const std::string clipping = "--format r16 --range 0,7000 --threads 1";
    const std::string advice = "first delete the tiles and manifest.json in 'out', which have the old range";
    EXPECT_THAT(shell(bake("out", clipping)).err,
                testing::AllOf(HasSubstr("use --range 3230,11242"), HasSubstr(advice)));
    EXPECT_THAT(shell(bake("out", clipping + " --shard 2/3")).err,
                testing::AllOf(HasSubstr("in 'out/height_x0_y1.r16', the range"), HasSubstr("from 6430 to 9662"),
                               HasSubstr(advice)));
    succeed("rm out/* && " + bake("out", "--format r16 --range 3230,11242"));
}

TEST_F(Bake, NeverMixesWorldsOrSettings) {
    succeed("drumlin export hills.toml -o mask.r16 --size 8");
    const std::string recipe = "[params]\nk = 1\n" + with_height("k * x + image('mask.r16')") + "other = 'z'\n";
    write("hills.toml", recipe);
    succeed(bake("out", "--format png") + " && rm out/height_x1_y1.png");
    for (const auto& [options, key] : {std::pair{"--format png --seed 2", "'seed'"},
                                       {"--format png --set k=2", "'params'"},
                                       {"--format png --step 2", "'step'"},
                                       {"--format png --detail 4", "'detail'"},
                                       {"--format png --field other", "'field'"},
                                       {"--format png --range -999,999", "'given_range'"},
                                       {"--format r16", "'format'"}}) {
        expect_refusal(bake("out", options), 1,
                       std::string("holds another bake, whose manifest.json differs in ") + key);
    }
    expect_refusal("drumlin export hills.toml -o out --format png --origin -70,33 --size 113,80 --tile 65", 1,
                   "'tile'");
    expect_refusal("drumlin export hills.toml -o out --format unity --size 33", 1, "not from an earlier unity export");
    EXPECT_THAT(shell("cp hills.toml copy.toml; cd out; drumlin export ../copy.toml -o . --format png --origin -70,33 "
                      "--size 113,80 --tile 33")
                    .err,
                HasSubstr("wrote 1 of 12"));

    write("hills.toml", recipe + "more = '1'\n");
    expect_refusal(bake("out"), 1, "'inputs'");
    write("hills.toml", recipe);
    write("mask.r16", std::string(128, 'a'));
    expect_refusal(bake("out"), 1, "'inputs'");
    fs::remove("out/manifest.json");
    expect_refusal(bake("out"), 1, "is named like a tile");
}

TEST_F(Bake, BadOptions) {
    expect_refusal(bake("out", "--format png --shard 1/2"), 1, "need --range");
    expect_refusal(bake("out", "--format r16 --shard 1/2"), 1, "need --range");
    expect_refusal(bake("out", "--format map"), 1, "cannot take --tile");
    expect_refusal(bake("out", "--format unity --shard 1/2"), 1, "cannot take --shard");
    expect_refusal(bake("out.png", ""), 1, "use -o out --format png");
    expect_refusal(bake("-"), 1, "is not a folder");
    expect_refusal(bake("no/such"), 1, "create its folder first");
    for (const std::string shard : {"3/2", "1/0", "1", "-1/2", "a/b"})
        expect_refusal(bake("out", "--format f32 --shard " + shard), 2, "--shard takes");
    expect_refusal("drumlin export hills.toml -o a.f32 --shard 1/2", 2, "--tile");
    expect_refusal("drumlin export hills.toml -o out --format f32 --tile 1", 2, "--tile takes");
    expect_refusal("drumlin export hills.toml -o out --format f32 --tile 2 --size 1e6", 1, "at most 16777216 tiles");
    write("hills.toml", kRamp);
    expect_refusal(bake("out", "--format png --range 0,1"), 1, "use --range 3230,11242");
}

}  // namespace
}  // namespace drumlin::test
