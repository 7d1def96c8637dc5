// Materials, water and trees on maps, and sheets of maps.

#include <fmt/core.h>

#include <array>
#include <drumlin/export.hpp>
#include <drumlin/picture.hpp>
#include <set>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

using Cover = InFolder;
using Bytes = std::vector<std::uint8_t>;

const std::string kSand = "[[materials]]\nname = 'sand'\ncolor = '#c8b48c'\n";

Png painted(const World& world, const Grid& grid) {
    Png picture{static_cast<std::uint32_t>(grid.x.count), static_cast<std::uint32_t>(grid.z.count), 8, 3,
                Bytes(3 * grid.x.count * grid.z.count)};
    EXPECT_TRUE(paint_map(world, grid, choose_map_style(world, grid).value(), {0, 0, grid.x.count, grid.z.count},
                          picture.bytes));
    return picture;
}

Bytes part_of(const Png& picture, const Window& window) {
    Bytes part;
    for (std::int64_t z = window.row; z < window.row + window.height; ++z)
        std::copy_n(&picture.bytes[3 * (z * picture.width + window.column)], 3 * window.width,
                    std::back_inserter(part));
    return part;
}

std::array<double, 3> mean_of(const Bytes& rgb) {
    std::array<double, 3> mean{};
    for (std::size_t i = 0; i < rgb.size(); ++i) mean[i % 3] += 3.0 * rgb[i] / static_cast<double>(rgb.size());
    return mean;
}

TEST_F(Cover, LevelGroundHasItsMaterialsColourAndWaterIsBlueOverIt) {
    const World world = world_of(with_height("if(x < 0, -9, 9)") + "[world]\nsea_level = 0\n" + kSand);
    const Png picture = painted(world, {.x = {-100, 200}, .z = {0, 20}});
    const Bytes land = part_of(picture, {190, 10, 1, 1});
    const Bytes sea = part_of(picture, {10, 10, 1, 1});
    EXPECT_NEAR(land[0], 0xc8, 2);
    EXPECT_NEAR(land[1], 0xb4, 2);
    EXPECT_NEAR(land[2], 0x8c, 2);
    EXPECT_GT(sea[2], sea[0] + 40);
}

TEST_F(Cover, RiversAndLakesAboveTheSeaAreBlue) {
    const World world = world_of(with_height("erode(90 + 80 * perlin(period = 1500, octaves = 2))") +
                                 "[world]\nsea_level = 0\n" + kSand);
    const Grid grid{.x = {0, 250, 4}, .z = {0, 250, 4}};
    std::vector<float> heights(sample_count(grid).value());
    std::vector<float> levels(heights.size());
    ASSERT_TRUE(world.surface(grid, {.height = heights, .water_level = levels}, map_detail(4)));
    const Bytes rgb = painted(world, grid).bytes;
    int wet = 0;
    int blue = 0;
    for (std::size_t i = 0; i < heights.size(); ++i) {
        if (levels[i] <= heights[i] || levels[i] < 1) continue;
        ++wet;
        blue += rgb[3 * i + 2] > rgb[3 * i] ? 1 : 0;
    }
    EXPECT_GT(wet, 100);
    EXPECT_GT(blue, 0.95 * wet);
}

TEST_F(Cover, AnyWindowEqualsThatPartOfTheWholeAtAnyScaleAndPlace) {
    const World world = world_of(kWoods);
    for (const auto& [origin, step] : {std::pair{-30.0, 0.3}, {1e12, 1.7}, {-900.0, 5.5}, {-1e12, 40.0}}) {
        const Grid grid{.x = {origin, 530, step}, .z = {origin, 270, step}};
        const Png whole = painted(world, grid);
        const MapStyle style = choose_map_style(world, grid).value();
        for (const Window window :
             {Window{0, 0, 1, 1}, {529, 269, 1, 1}, {1, 130, 528, 3}, {217, 1, 9, 269}, {441, 143, 77, 125}}) {
            Bytes part(3 * window.width * window.height);
            ASSERT_TRUE(paint_map(world, grid, style, window, part));
            EXPECT_TRUE(part == part_of(whole, window)) << step << ": " << window.column << ',' << window.row;
        }
    }
}

TEST_F(Cover, EachTreeIsDrawnWhereItStandsWithItsShadowToTheSouthEast) {
    const World world =
        world_of(with_height("0") + kSand + "[[scatter]]\nname = 'a'\nstructure = 'oak'\nspacing = 30\nsize = 1\n");
    const Png picture = painted(world, {.x = {-100, 400, 0.5}, .z = {-100, 400, 0.5}});
    const auto at = [&](double x, double z) {
        return part_of(picture, {std::lround(2 * x + 200), std::lround(2 * z + 200), 1, 1});
    };
    const std::vector<Instance> trees = world.scatter({-90, -90, 180, 180}).value();
    ASSERT_GT(trees.size(), 10);
    for (const Instance& tree : trees) {
        EXPECT_GT(at(tree.x, tree.z)[1], at(tree.x, tree.z)[0] + 30);
        const Bytes open = at(tree.x - 3.3, tree.z - 3.3);
        const Bytes shadow = at(tree.x + 3.3, tree.z + 3.3);
        EXPECT_NEAR(open[0], 0xc8, 2);
        EXPECT_LT(shadow[0], open[0] - 25);
        EXPECT_GT(shadow[0], shadow[1]);
    }
}

TEST_F(Cover, WhatStandsInCavesIsHidden) {
    const std::string ground = with_height("40") + "solid = 'y < 40 and (y < 0 or y > 20)'\n" + kSand;
    const World world = world_of(
        ground + "[[scatter]]\nname = 'a'\nstructure = 'bush'\nsurfaces = 'all'\nwhen = 'y > -5 and y < 10'\n");
    const Grid grid{.x = {0, 60}, .z = {0, 60}};
    ASSERT_FALSE(world.scatter({0, 0, 60, 60}).value().empty());
    EXPECT_TRUE(painted(world, grid).bytes == painted(world_of(ground), grid).bytes);
}

TEST_F(Cover, AWoodKeepsItsColourWhereCrownsGiveWayToATint) {
    for (const char* rule :
         {"structure = 'oak'", "structure = 'oak'\ndensity = 0.2", "structure = 'conifer'\nspacing = 3",
          "structure = 'jungle'", "structure = 'palm'", "structure = 'boulder'\nspacing = 6"}) {
        const World world = world_of(with_height("0") + kSand + fmt::format("[[scatter]]\nname = 'a'\n{}\n", rule));
        const auto mean_at = [&](double share) {
            const double step = 2 * world.scatter_rules()[0].radius * share;
            return mean_of(painted(world, {.x = {0, 100, step}, .z = {0, 100, step}}).bytes);
        };
        const auto crowns = mean_at(0.99);
        const auto tint = mean_at(1.01);
        EXPECT_LT(tint[0], 0xc8 - 10) << rule;
        for (std::size_t channel = 0; channel < 3; ++channel) EXPECT_NEAR(tint[channel], crowns[channel], 3) << rule;
    }
}

TEST_F(Cover, ASheetHoldsEachSeedsOwnMapOverItsLabel) {
    write("woods.toml", "[params]\nrelief = 1\n" + with_height("relief * perlin(period = 150)") +
                            kWoods.substr(kWoods.find("[world]")));
    const std::string command = "drumlin export woods.toml --set relief=80 --size 100,50 --step 4 ";
    succeed(command + "-o sheet.png --seeds '-1..1, hello,é'");
    EXPECT_EQ(read_json("sheet.png.json", "/seeds"), R"(["-1","0","1","hello","é"])");
    const Png sheet = read_png("sheet.png");
    const std::int64_t columns = sheet.width / 108;
    std::set<Bytes> labels;
    for (std::int64_t i = 0; const char* seed : {"-1", "0", "1", "hello", "é"}) {
        succeed(command + "-o one.png --format map --seed " + seed);
        const Window place{8 + i % columns * 108, 8 + i / columns * 82, 100, 50};
        EXPECT_TRUE(part_of(sheet, place) == read_png("one.png").bytes) << seed;
        const Bytes label = part_of(sheet, {place.column, place.row + 50, 100, 24});
        EXPECT_GT(std::ranges::max(label), 200) << seed;
        EXPECT_TRUE(labels.insert(label).second) << seed;
        ++i;
    }
}

TEST_F(Cover, ASheetShowsTheBoundsOrTheWorldAtLarge) {
    const auto region = [](const std::string& recipe, const Region& asked) {
        const Grid grid = export_file(world_of(recipe), "a.png", {.region = asked, .seeds = {Seed(1)}}).value().grid;
        return fmt::format("{},{} {}x{} {}", grid.x.origin, grid.z.origin, grid.x.count, grid.z.count, grid.x.step);
    };
    const std::string bounded = kRamp + "[world]\nbounds = { origin = [10, 20], size = [128, 75] }\n";
    const auto waves = [](int period) { return with_height(fmt::format("perlin(period = {}, octaves = 3)", period)); };
    EXPECT_EQ(region(waves(3000), {}), "-5120,-5120 320x320 32");
    EXPECT_EQ(region(waves(3000), {.size = {{80, 40}}}), "-5120,-2560 80x40 128");
    EXPECT_EQ(region(waves(94), {}), "-160,-160 320x320 1");
    EXPECT_EQ(region(with_height("7"), {}), "-160,-160 320x320 1");
    EXPECT_EQ(region(kRamp, {.step = 1}), "-160,-160 320x320 1");
    EXPECT_EQ(region(bounded, {}), "10,20 256x150 0.5");
    EXPECT_EQ(region(bounded, {.size = {{64, 38}}}), "10,20 64x38 2");
}

TEST_F(Cover, BadSheets) {
    write("hills.toml", kHills);
    const std::string command = "drumlin export hills.toml -o a.png --seeds ";
    for (const char* seeds : {"1..257", "0..9223372036854775807", "1..256,a"})
        expect_refusal(command + seeds, 2, "at most 256 seeds");
    for (const char* seeds : {"5..1", "1..", "a..b", "1...4"}) expect_refusal(command + seeds, 2, "a range runs from");
    for (const char* seeds : {"''", "1,,2", "1,"}) expect_refusal(command + seeds, 2, "a seed is missing");
    expect_refusal(command + "1..4 --seed 3", 2, "excludes");
    expect_refusal(command + "1..4 --size 1025", 1, "at most 1024 pixels");
    write("hills.toml", with_height("sqrt(x)"));
    expect_refusal(command + "7..9", 1, "with the seed '7', ");
}

}  // namespace
}  // namespace drumlin::test
