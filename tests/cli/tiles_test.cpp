// Tiles and biomes, as pictures and as indexes.

#include <fmt/core.h>

#include <sstream>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

using Tiles = InFolder;

/// Its field runs past both ends of its palette.
const std::string kStripes = R"([fields]
tile = "mod(x + 2 * z, 6) - 1.5"
[[tiles]]
name = "red"
color = "#ff0000"
[[tiles]]
name = "green"
color = "#00ff00"
[[tiles]]
name = "blue"
color = "#0000ff"
)";

std::vector<std::uint8_t> stripes(int width, int height, int side) {
    std::vector<std::uint8_t> rgb(3 * width * side * height * side);
    for (int z = 0; z < height * side; ++z) {
        for (int x = 0; x < width * side; ++x)
            rgb[3 * (z * width * side + x) + std::clamp((x / side + 2 * (z / side)) % 6 - 2, 0, 2)] = 255;
    }
    return rgb;
}

TEST_F(Tiles, EveryPixelOfAnyShapeHasItsTilesColour) {
    write("t.toml", kStripes);
    for (const auto& [width, height, side] : {std::tuple{1, 1, 1}, {700, 400, 1}, {131, 57, 7}, {350'001, 1, 3}}) {
        succeed(
            fmt::format("drumlin export t.toml -o a.png --format tiles --origin -6,-6 --size {},{} --tile-pixels {}",
                        width, height, side));
        const Png png = read_png("a.png");
        EXPECT_EQ(png.width, width * side);
        EXPECT_TRUE(png.bytes == stripes(width, height, side)) << width;
    }
    EXPECT_EQ(read_json("a.png.json", "/tiles/2"), R"({"color":"#0000ff","name":"blue"})");
    EXPECT_EQ(read_json("a.png.json", "/tile_pixels"), "3");
}

TEST_F(Tiles, TheRecipeGivesTheRegionAndTheTilesSideAndThereAreNoneOutside) {
    write("t.toml", kStripes + "[world]\nbounds = { origin = [0, 0], size = [9, 5] }\nview = { tile_pixels = 4 }\n");
    succeed("drumlin export t.toml -o a.png --format tiles");
    EXPECT_TRUE(read_png("a.png").bytes == stripes(9, 5, 4));
    for (const std::string region : {"--origin -1,0", "--origin 0,1", "--size 10,5"})
        expect_refusal("drumlin export t.toml -o a.png --format tiles " + region, 1,
                       "no tiles outside the world's bounds");
}

TEST_F(Tiles, AMapOfTilesNeedsNoHeight) {
    write("t.toml", kStripes);
    succeed("drumlin export t.toml -o a.png --format map --field tile --origin 0,0 --size 12");
    const std::vector<std::uint8_t> painted = read_png("a.png").bytes;
    const std::vector<std::uint8_t> expected = stripes(12, 12, 1);
    ASSERT_EQ(painted.size(), expected.size());
    for (std::size_t i = 0; i < painted.size(); ++i) ASSERT_NEAR(painted[i], expected[i], 20) << i;
}

TEST_F(Tiles, BiomeAndTileAreIndexesIntoTheSidecarsLists) {
    write("b.toml",
          kRamp + "[[biomes]]\nname = 'west'\nwhen = 'x < 0'\ntile = 'a'\n[[biomes]]\nname = 'east'\ntile = 'a'\n");
    succeed(
        "drumlin export b.toml -o b.csv --field biome --size 4,1 && drumlin export b.toml -o t.csv --field tile --size "
        "4,1");
    EXPECT_EQ(read("b.csv"), "0,0,1,1\n");
    EXPECT_EQ(read_json("b.csv.json", "/biomes/1/name"), R"("east")");
    EXPECT_EQ(read("t.csv"), "0,0,0,0\n");
    EXPECT_EQ(read_json("t.csv.json", "/tiles/0/name"), R"("a")");
}

TEST_F(Tiles, TheTilemapRecipeGivesGodotsOwnMap) {
    std::istringstream recorded(read(DRUMLIN_SOURCE_DIR "/tests/data/godot_tile_maps.csv"));
    std::string expected;
    for (std::string line; std::getline(recorded, line);) {
        if (!line.starts_with("nad labss,")) continue;
        for (const char digit : line.substr(line.rfind(',') + 1)) expected += {digit, ','};
        expected.back() = '\n';
    }
    ASSERT_EQ(expected.size(), 2 * 128 * 75);
    EXPECT_TRUE(succeed(R"(drumlin export tilemap --seed "nad labss" --field tile --format csv -o -)") == expected);
}

}  // namespace
}  // namespace drumlin::test
