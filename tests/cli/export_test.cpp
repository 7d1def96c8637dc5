// What exports hold.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <drumlin/export.hpp>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

class Export : public InFolder {
  protected:
    Export() {
        write("ramp.toml", kRamp);
        write("hills.toml", kHills);
    }

    /// Expects each pixel to be the nearest of the 65536 steps over the range in the sidecar.
    static void expect_heights(const std::string& name, const std::vector<float>& heights) {
        const Png png = read_png(name);
        ASSERT_EQ(png.bit_depth, 16);
        ASSERT_EQ(png.bytes.size(), 2 * heights.size());
        const double low = std::stod(read_json(name + ".json", "/range/0"));
        const double high = std::stod(read_json(name + ".json", "/range/1"));
        double worst = 0;
        for (std::size_t i = 0; i < heights.size(); ++i) {
            worst = std::max(worst, std::abs(png.grey(i) - (heights[i] - low) / (high - low) * 65535));
        }
        EXPECT_LE(worst, 0.500001);
    }
};

TEST_F(Export, FloatsRunEastThenSouthFromANegativeOrigin) {
    succeed("drumlin export --origin -500,-2 --size 3,2 --step 2 ramp.toml -o a.f32");
    EXPECT_THAT(floats_of(read("a.f32")), ElementsAre(-700, -698, -696, -500, -498, -496));
    EXPECT_EQ(read_json("a.f32.json", "/shape"), "[2,3]");
    EXPECT_EQ(read_json("a.f32.json", "/origin"), "[-500.0,-2.0]");
    EXPECT_EQ(read_json("a.f32.json", "/step"), "2.0");
}

TEST_F(Export, NpyHasNumPysHeaderAndHalfOpenLayers) {
    write("solid.toml", with_height("0") + "v = 'x + 10 * z + 100 * y'\n");
    succeed("drumlin export solid.toml -o A.NPY --field v --origin 0,0 --size 2,1 --step 2 --y -2,4");
    std::string header("\x93NUMPY\x01\x00\x76\x00", 10);
    header += "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 1, 2), }";
    header.resize(127, ' ');
    EXPECT_EQ(read("A.NPY").substr(0, 128), header + '\n');
    EXPECT_THAT(floats_of(read("A.NPY").substr(128)), ElementsAre(-200, -198, 0, 2, 200, 202));
    EXPECT_THAT(succeed("drumlin export ramp.toml -o - --format npy --size 5,4"), HasSubstr("'shape': (4, 5), }"));
}

TEST_F(Export, RegionDefaultsToTheBoundsOrASquareAboutZero) {
    const auto region = [](const std::string& recipe, const Region& asked) {
        const Grid grid = region_grid(world_of(recipe), asked).value();
        return fmt::format("{},{} {}x{}", grid.x.origin, grid.z.origin, grid.x.count, grid.z.count);
    };
    const std::string bounded = kRamp + "[world]\nbounds = { origin = [10, 20], size = [100, 50] }\n";
    EXPECT_EQ(region(kRamp, {}), "-512,-512 1024x1024");
    EXPECT_EQ(region(kRamp, {.size = {{5, 4}}, .step = 3}), "-6,-6 5x4");
    EXPECT_EQ(region(bounded, {}), "10,20 100x50");
    EXPECT_EQ(region(bounded, {.step = 8}), "10,20 13x7");
    EXPECT_EQ(region(bounded, {.size = {{101, 10}}}), "10,40 101x10");
    EXPECT_EQ(region(bounded, {.origin = {{-1, -2}}}), "-1,-2 100x50");
    EXPECT_EQ(region_grid(world_of(kRamp), {.step = 0.3, .y = {{0, 2.1}}}).value().y->count, 7);
}

TEST_F(Export, EveryShapeEqualsOneCallToTheEngine) {
    // One sample, one column, several strips, and rows too long for one piece.
    for (const auto& [width, depth] : {std::pair{1, 1}, {1, 20'001}, {701, 403}, {1'050'001, 2}}) {
        const std::string command =
            fmt::format("drumlin export hills.toml --origin -7.3,1e9 --step 0.1 --size {},{}", width, depth);
        SCOPED_TRACE(command);
        const auto heights = samples_of(kHills, {.x = {-7.3, width, 0.1}, .z = {1e9, depth, 0.1}});
        succeed(fmt::format("{0} -o a.f32 && {0} -o a.png", command));
        EXPECT_TRUE(floats_of(read("a.f32")) == heights);
        EXPECT_EQ(read_png("a.png").width, width);
        expect_heights("a.png", heights);
    }
}

TEST_F(Export, EverySolidShapeEqualsOneCallToTheEngine) {
    const std::string recipe = kRamp + "v = 'perlin3(period = 30) + y'\n";
    write("solid.toml", recipe);
    // Several layers to a piece, and several pieces to a layer.
    for (const auto& [side, layers] : {std::pair{70, 75}, {2050, 2}}) {
        const Grid grid{.x = {0, side}, .z = {0, side}, .y = Axis{-1, layers}};
        std::vector<float> expected(sample_count(grid).value());
        ASSERT_TRUE(world_of(recipe).field("v").value().grid(grid, expected));
        succeed(fmt::format("drumlin export solid.toml -o a.f32 --field v --origin 0,0 --size {} --y -1,{}", side,
                            layers - 1));
        EXPECT_TRUE(floats_of(read("a.f32")) == expected) << side;
    }
}

TEST_F(Export, BytesDependOnNeitherThreadsNorInstructionSetNorDestination) {
    write("woods.toml", kWoods);
    std::vector<std::string> formats{"tiles --size 613,501",      "points --size 300",
                                     "blocks --size 90,70",       "map --size 613,301 --step 7",
                                     "map --size 300 --step 0.4", "map --size 60 --seeds 1..5"};
    for (const std::string_view format : kFieldFormats) formats.push_back(fmt::format("{} --size 613,501", format));
    for (const std::string& format : formats) {
        const std::string command = "drumlin export woods.toml --format " + format;
        succeed(command + " -o a --threads 1");
        const std::string expected = read("a");
        EXPECT_TRUE(succeed(command + " -o - --threads 64") == expected) << format;
        for (const Simd simd : available_simd()) {
            EXPECT_TRUE(succeed(fmt::format("DRUMLIN_SIMD={} {} -o -", name_of(simd), command)) == expected)
                << format << " on " << name_of(simd);
        }
    }
}

TEST_F(Export, CsvIsBareRowsOfTheShortestText) {
    EXPECT_EQ(succeed("drumlin export ramp.toml -o - --format csv --origin -1,0 --size 3,2"), "-1,0,1\n99,100,101\n");
    write("v.toml", kRamp + "v = 'if(x == 0, 0.1, if(x == 1, 1e6, if(x == 2, -1.5e-9, if(x == 3, 3e30, -0 * x))))'\n" +
                        "w = 'y'\n");
    succeed("drumlin export v.toml -o a.CSV --field v --origin 0,0 --size 5,1");
    EXPECT_EQ(read("a.CSV"), "0.1,1000000,-1.5e-09,3e+30,0\n");
    EXPECT_EQ(succeed("drumlin export v.toml -o - --format csv --field w --size 1,2 --y -1,1"), "-1\n-1\n0\n0\n");
}

TEST_F(Export, CsvOfAnyShapeReadsBackExactly) {
    for (const auto& [width, depth] : {std::pair{1, 20'001}, {701, 403}, {1'050'001, 2}}) {
        const std::string text =
            succeed(fmt::format("drumlin export hills.toml -o - --format csv --origin 0,0 --size {},{}", width, depth));
        std::vector<float> values;
        for (const char* at = text.data(); *at != '\0'; ++at) {
            at = std::from_chars(at, text.data() + text.size(), values.emplace_back()).ptr;
            if (*at != (values.size() % width == 0 ? '\n' : ',')) FAIL() << "after value " << values.size();
        }
        EXPECT_TRUE(values == samples_of(kHills, {.x = {0, width}, .z = {0, depth}})) << width;
    }
}

TEST_F(Export, OnlyAMapTakesItsDetailFromItsStep) {
    const std::string command = "drumlin export hills.toml --origin 0,0 --size 40 --step 64 ";
    const Grid grid{.x = {0, 40, 64}, .z = {0, 40, 64}};
    succeed(fmt::format("{0} -o a.f32 && {0} -o b.f32 --detail 64", command));
    EXPECT_EQ(floats_of(read("a.f32")), samples_of(kHills, grid));
    EXPECT_EQ(read_json("a.f32.json", "/detail"), "0.0");
    std::vector<float> coarse(1600);
    ASSERT_TRUE(world_of(kHills).field("height", Detail{64}).value().grid(grid, coarse));
    EXPECT_EQ(floats_of(read("b.f32")), coarse);
    EXPECT_EQ(read_json("b.f32.json", "/detail"), "64.0");
    EXPECT_EQ(succeed("echo 64,0 | drumlin sample hills.toml --detail 64"), fmt::format("64,0,{}\n", coarse[1]));

    succeed(fmt::format("{0} -o a.png --format map && {0} -o b.png --format map --detail 0", command));
    EXPECT_EQ(read_json("a.png.json", "/detail"), "64.0");
    EXPECT_EQ(read_json("b.png.json", "/detail"), "0.0");
}

TEST_F(Export, PngSpansTheTrueRange) {
    succeed("drumlin export ramp.toml -o a.png --origin -1,0 --size 2,2");
    const Png png = read_png("a.png");
    EXPECT_THAT((std::array{png.grey(0), png.grey(1), png.grey(2), png.grey(3)}), ElementsAre(0, 649, 64886, 65535));
    EXPECT_EQ(read_json("a.png.json", "/range"), "[-1.0,100.0]");
}

TEST_F(Export, FlatPngHasASpanOfOne) {
    write("flat.toml", with_height("7"));
    succeed("drumlin export flat.toml -o a.png --size 40");
    EXPECT_EQ(read_json("a.png.json", "/range"), "[7.0,8.0]");
    EXPECT_THAT(read_png("a.png").bytes, ::testing::Each(0));
}

TEST_F(Export, PngOfNoiseThatWillNotCompressIsWhole) {
    const std::string recipe = with_height("mod(x * x * 7919.123 + z * z * 104729.77 + x * z * 31.4159, 1)");
    write("noise.toml", recipe);
    succeed("drumlin export noise.toml -o a.png --origin 0,0 --size 600");
    expect_heights("a.png", samples_of(recipe, {.x = {0, 600}, .z = {0, 600}}));
}

TEST_F(Export, ARangeThatWouldClipNamesOneThatWorks) {
    const std::string command = "drumlin export hills.toml -o a.png --origin 0,0 --size 700 --range ";
    const auto heights = samples_of(kHills, {.x = {0, 700}, .z = {0, 700}});
    const std::string needed = fmt::format("{},{}", std::ranges::min(heights), std::ranges::max(heights));
    expect_refusal(command + "-1,1000", 1, "use --range " + needed);
    expect_refusal(command + "-1000,1", 1, "use --range " + needed);
    succeed(command + needed);
    succeed(command + "-100,300");
    EXPECT_EQ(read_json("a.png.json", "/range"), "[-100.0,300.0]");
    expect_heights("a.png", heights);
}

TEST_F(Export, SidecarKeepsTheSeedParamsAndRecipeAsText) {
    write("p.toml", "[params]\nlift = 1\nwet = true\n" + with_height("lift"));
    succeed(R"(drumlin export p.toml -o a.png --size 2 --set lift=2.5 --seed 'é "q" \')");
    EXPECT_EQ(read_json("a.png.json", "/seed"), R"("é \"q\" \\")");
    EXPECT_EQ(read_json("a.png.json", "/params"), R"({"lift":2.5,"wet":true})");
    EXPECT_EQ(read_json("a.png.json", "/recipe"), R"("p.toml")");
    EXPECT_THAT(read_json("a.png.json", "/sources/0/text"), HasSubstr(R"(height = \"lift\"\n)"));
}

TEST_F(Export, ProgressRisesToOne) {
    std::vector<double> shares;
    const Progress note = [&](double done) { return shares.push_back(done), true; };
    const auto report = export_file(world_of(kHills), "a.png", {.progress = note});
    ASSERT_TRUE(report);
    EXPECT_EQ(report->bytes, read("a.png").size());
    ASSERT_GT(shares.size(), 4);
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_DOUBLE_EQ(shares.back(), 1);
}

TEST_F(Export, OnlyASummaryGoesToAnErrorStreamThatIsNoTerminal) {
    const Outcome outcome = shell("drumlin export ramp.toml -o a.png --size 2");
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(outcome.err, "wrote a.png and a.png.json: png, 2 x 2 from -1,-1 at step 1, range -101,0\n");
}

}  // namespace
}  // namespace drumlin::test
