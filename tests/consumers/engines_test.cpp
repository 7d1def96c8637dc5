// GDAL, OpenEXR and assimp read the rasters and models, and the engines' scripts run against stand-ins.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "engines/lopsided.hpp"

namespace drumlin::test {
namespace {

class EngineConsumers : public InFolder {
  protected:
    EngineConsumers() { write("a.toml", kMarkedSlope); }

    /// One band, as GDAL reads it, north row first.
    std::vector<float> gdal_band(const std::string& name, int band = 1) const {
        const Outcome outcome =
            shell(fmt::format("gdal_translate -q -of ENVI -ot Float32 -b {} {} band.bin", band, name));
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.err, "");
        return floats_of(read("band.bin"));
    }

    /// Tells GDAL the shape of a bare 16-bit file.
    static void describe_raw(const std::string& name, int width, int depth) {
        write(name + ".hdr",
              fmt::format("ENVI\nsamples = {}\nlines = {}\nbands = 1\ndata type = 12\nbyte order = 0\n", width, depth));
    }

    /// Expects 16-bit `levels` to stand for the heights of `grid`, the highest of which is on the marked corner.
    static void expect_heights(const std::vector<float>& levels, const std::string& sidecar, const Grid& grid) {
        const std::vector<double> range = rows_of(read_json(sidecar, "/range")).at(0);
        const double step = (range[1] - range[0]) / 65535;
        const std::vector<float> heights = samples_of(kMarkedSlope, grid);
        ASSERT_EQ(levels.size(), heights.size());
        EXPECT_GT(levels.front(), 64000);
        for (std::size_t i = 0; i < levels.size(); ++i)
            ASSERT_NEAR(range[0] + levels[i] * step, heights[i], 0.51 * step);
    }

    std::vector<std::vector<double>> lines(const std::string& start) const {
        return rows_of(succeed(fmt::format("grep '^{} ' scene.txt", start)));
    }

    void expect_oaks(const std::string& start, const Area& area, double tolerance,
                     const std::function<std::vector<double>(const Instance&)>& row_of) const {
        const std::vector<Instance> oaks = world_of(kMarkedSlope).scatter_of(std::array{1U}, area).value();
        const auto rows = lines(start);
        ASSERT_GT(oaks.size(), 20);
        ASSERT_EQ(rows.size(), oaks.size());
        for (const Instance& oak : oaks)
            EXPECT_THAT(rows, testing::Contains(testing::Pointwise(testing::DoubleNear(tolerance), row_of(oak))));
    }
};

TEST_F(EngineConsumers, GdalReadsPngAndR16) {
    succeed("drumlin export a.toml -o a.png && drumlin export a.toml -o a.r16");
    describe_raw("a.r16", 128, 64);
    for (const std::string name : {"a.png", "a.r16"})
        expect_heights(gdal_band(name), name + ".json", lopsided_grid(128, 64));
}

TEST_F(EngineConsumers, GdalFindsATiffsSamplesWhereTheyAreInTheWorld) {
    succeed("drumlin export a.toml -o a.tif --step 0.25");
    EXPECT_TRUE(gdal_band("a.tif") == samples_of(kMarkedSlope, lopsided_grid(512, 256, 0.25)));
    const std::string about = succeed("gdalinfo a.tif 2>&1");
    EXPECT_THAT(about, HasSubstr("Origin = (999999999999.875000000000000,300.125000000000000)"));
    EXPECT_THAT(about, HasSubstr("Pixel Size = (0.250000000000000,-0.250000000000000)"));
    EXPECT_THAT(about, HasSubstr("metre"));
    EXPECT_EQ(succeed("gdallocationinfo -valonly -geoloc a.tif 1000000000000 300"), "45\n");
    EXPECT_EQ(succeed("gdallocationinfo -valonly -geoloc a.tif 1000000000100 268"), "22\n");
}

TEST_F(EngineConsumers, GdalJoinsABakesTilesIntoTheWhole) {
    succeed("drumlin export a.toml -o out --format tiff --tile 33 && gdalbuildvrt -q all.vrt out/*.tif");
    EXPECT_TRUE(gdal_band("all.vrt") == samples_of(kMarkedSlope, lopsided_grid(129, 65)));
}

// The header and the first rows of 6 GB are enough.
TEST_F(EngineConsumers, GdalReadsABigTiff) {
    succeed("drumlin export a.toml -o - --format tiff --origin 1e12,-300 --size 40000 | head -c 8000000 >big.tif");
    EXPECT_THAT(succeed("gdalinfo big.tif"), HasSubstr("Size is 40000, 40000"));
    EXPECT_EQ(succeed("gdallocationinfo -valonly big.tif 39000 16"), "9746\n");
}

// Debian's GDAL has no driver for EXR, so the format's own library rewrites it with another method.
TEST_F(EngineConsumers, OpenExrReadsExr) {
    succeed("drumlin export a.toml -o a.exr && drumlin export a.toml -o out --format terrain3d --tile 64");
    const auto rewritten = [&](const std::string& name) {
        succeed(fmt::format("exrmaketiled -z none {} again.exr", name));
        return read_exr("again.exr", 128);
    };
    for (const std::string name : {"a.exr", "out/height.exr"})
        EXPECT_TRUE(rewritten(name) == samples_of(kMarkedSlope, lopsided_grid(128, 64)));
    const std::vector<float> control = rewritten("out/control.exr");
    EXPECT_TRUE(std::ranges::equal(control, read_exr("out/control.exr", 128), [](float a, float b) {
        return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
    }));
    EXPECT_EQ(std::bit_cast<std::uint32_t>(control.front()) >> 27U, 4);
    EXPECT_EQ(gdal_band("out/color.png", 1).front(), 255);
    EXPECT_EQ(gdal_band("out/color.png", 2).front(), 0);
}

TEST_F(EngineConsumers, GdalReadsUnitysAndUnrealsRasters) {
    succeed(
        "drumlin export a.toml -o unreal --format unreal --origin 1e12,-300 && drumlin export a.toml -o unity --format "
        "unity");
    expect_heights(gdal_band("unreal/heightmap.png"), "unreal/manifest.json", lopsided_grid(127, 64));
    for (const std::string name : {"unreal/weight_unnamed.png", "unity/splat1_0_0.png"}) {
        const std::vector<float> corner = gdal_band(name);
        EXPECT_EQ(corner.front(), 255);
        EXPECT_EQ(*std::max_element(corner.begin() + std::ssize(corner) / 4, corner.end()), 0);
    }
    describe_raw("unity/height_0_0.raw", 65, 65);
    const std::vector<float> from_south = gdal_band("unity/height_0_0.raw");
    std::vector<float> from_north;
    for (auto row = from_south.end(); row != from_south.begin(); row -= 65)
        from_north.insert(from_north.end(), row - 65, row);
    expect_heights(from_north, "unity/manifest.json", lopsided_grid(65, 65));
}

TEST_F(EngineConsumers, AssimpReadsEveryModelAndFindsItsTextures) {
    succeed("drumlin export a.toml -o out --format unity");
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator("out/models")) {
        if (entry.path().extension() != ".obj") continue;
        const std::string stem = entry.path().stem();
        const std::string about = succeed("assimp info " + entry.path().string());
        EXPECT_THAT(about, testing::ContainsRegex("Faces: +[1-9]"));
        if (stem != "water") {
            EXPECT_THAT(about, HasSubstr(stem + ".png"));
            EXPECT_GT(read_png("out/models/" + stem + ".png").width, 0);
        }
        ++count;
    }
    EXPECT_EQ(count, 5);
}

TEST_F(EngineConsumers, TheUnityScriptBuildsTheWorld) {
    succeed("mkdir Assets; drumlin export a.toml -o 'Assets/My land' --format unity --tile 33");
    succeed("drumlin export a.toml -o Assets/Other --format unity --seed 3");
    succeed("mcs -warnaserror -out:editor.exe " DRUMLIN_SOURCE_DIR
            "/tests/consumers/stand_ins/Unity.cs Assets/*/Editor/*.cs");
    const std::string run =
        R"sh(mono editor.exe "$(sed 's|.*choose ||; s| > |/|g; s|\.$||' Assets/My*/how-to-import.txt)" >scene.txt)sh";
    succeed(run + " && " + run + " && test -f 'Assets/My land/Terrain 1/terrain_3_1.asset'");

    // Unity's origin is the middle of the map, and its z runs north.
    const World world = world_of(kMarkedSlope);
    const Field height = world.field("height").value();
    const auto heights = lines("height");
    ASSERT_EQ(heights.size(), 8 * 33 * 33);
    for (const auto& at : heights) ASSERT_NEAR(at[1], height.at(1e12 + 64 + at[0], -268 - at[2]).value(), 0.001);
    const auto weights = lines("weights");
    ASSERT_GT(weights.size(), 200);
    for (const auto& row : weights) {
        std::vector<float> expected(5);
        ASSERT_TRUE(world.surface({{1e12 + 64 + row[0]}, {-268 - row[1]}}, {.weights = expected}));
        ASSERT_THAT(std::vector(row.begin() + 2, row.end()),
                    testing::Pointwise(testing::DoubleNear(1.01 / 255), expected));
    }
    expect_oaks("tree tmp_oak", {1e12, -300, 128, 64}, 0.01, [](const Instance& oak) {
        return std::vector<double>{oak.x - 1e12 - 64, oak.y, -268 - oak.z, oak.turn, oak.size};
    });
    EXPECT_EQ(succeed("grep ^object scene.txt"), "object water 0 0 0 0 1\nobject hen <b>\"& 36 20.625 22 30 2\n");
}

TEST_F(EngineConsumers, TheUnrealScriptPlacesTheScenery) {
    succeed("drumlin export a.toml -o out --format unreal --origin 1e12,-300");
    succeed("PYTHONPATH=" DRUMLIN_SOURCE_DIR "/tests/consumers/stand_ins python3 -B out/import_scenery.py >scene.txt");
    EXPECT_EQ(succeed("for id in $(sed -n 's/^layer //p' scene.txt); do ls out/weight_$id.png; done | wc -l"), "5\n");
    expect_oaks("tree tree_tmp_oak_0.obj", {1e12, -300, 126, 63}, 0.06, [](const Instance& oak) {
        return std::vector<double>{100 * (oak.x - 1e12 - 63), 100 * (oak.z + 268.5), 100 * oak.y, oak.turn, oak.size};
    });
    EXPECT_THAT(lines("actor"), ElementsAre(ElementsAre(0, 0, 0, 0, 1), ElementsAre(3700, -2150, 2062.5, 30, 2)));
}

}  // namespace
}  // namespace drumlin::test
