// Rivers as GeoJSON.

#include <algorithm>
#include <drumlin/export.hpp>
#include <nlohmann/json.hpp>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

using RiversExport = InFolder;

TEST_F(RiversExport, HoldsTheWorldsRiversWithNorthAsItsSecondCoordinate) {
    const std::string recipe =
        with_height("erode(90 - length(x, z) / 8, scale = 1000, river_width = 20)") + "[world]\nsea_level = 0\n";
    write("cone.toml", recipe);
    succeed("drumlin export cone.toml -o cone.geojson --origin -900,100 --size 900,400 --step 2");
    const nlohmann::json file = nlohmann::json::parse(read("cone.geojson"));
    const std::vector<River> rivers = world_of(recipe).rivers({-900, 100, 1800, 800}).value();
    ASSERT_GT(rivers.size(), 3);
    EXPECT_EQ(file["type"], "FeatureCollection");
    ASSERT_EQ(file["features"].size(), rivers.size());
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        const nlohmann::json& line = file["features"][i]["geometry"]["coordinates"];
        const nlohmann::json& about = file["features"][i]["properties"];
        EXPECT_EQ(about["end"] == "sea", rivers[i].end == River::End::sea);
        EXPECT_EQ(about["width"], about["widths"].back());
        ASSERT_EQ(line.size(), rivers[i].points.size());
        for (std::size_t k = 0; k < line.size(); ++k) {
            const RiverPoint& point = rivers[i].points[k];
            ASSERT_NEAR(line[k][0], point.x, 0.006);
            ASSERT_NEAR(line[k][1], -point.z, 0.006);
            ASSERT_NEAR(line[k][2], point.surface, 0.006);
            ASSERT_NEAR(about["widths"][k], point.width, 0.006);
            ASSERT_NEAR(about["catchments"][k], point.catchment, 1e-5);
        }
    }
    EXPECT_THAT(succeed("drumlin export cone.toml -o - --format rivers --origin 5000,0 --size 9"),
                HasSubstr("\"features\":[\n]}"));
    expect_refusal("drumlin export cone.toml -o far.geojson --size 100000", 1, "a detail of 13 m");
}

TEST_F(RiversExport, CanBeCancelledWhileItTraces) {
    const World world = world_of(with_height("erode(20 + 30 * perlin(period = 900), scale = 1000)"));
    std::vector<double> reports;
    ExportOptions options{.threads = {2}};
    options.region.size = {60000, 60000};
    options.progress = [&](double done) {
        reports.push_back(done);
        return reports.size() < 3;
    };
    EXPECT_EQ(export_file(world, "rivers.geojson", options).error().message, "the export was cancelled");
    ASSERT_EQ(reports.size(), 3);
    EXPECT_TRUE(std::ranges::is_sorted(reports));
    EXPECT_LT(reports.back(), 0.01);
    EXPECT_FALSE(std::filesystem::exists("rivers.geojson"));
}

TEST_F(RiversExport, RefusesAWorldWithoutThem) {
    write("hills.toml", kHills);
    expect_refusal("drumlin export hills.toml -o a.geojson", 1, "'hills.toml' has no rivers");
}

}  // namespace
}  // namespace drumlin::test
