// Shaded maps.

#include <fmt/core.h>

#include <algorithm>
#include <drumlin/picture.hpp>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

using Map = InFolder;
using Bytes = std::vector<std::uint8_t>;

const Grid kSquare{.x = {-100, 200}, .z = {-100, 200}};

Bytes painted(const std::string& recipe, const Grid& grid, std::optional<Window> part = {}) {
    const World world = world_of(recipe);
    const Window window = part.value_or(Window{0, 0, grid.x.count, grid.z.count});
    Bytes rgb(3 * window.width * window.height);
    EXPECT_TRUE(paint_map(world, grid, choose_map_style(world, grid).value(), window, rgb));
    return rgb;
}

struct Pixel {
    int red, green, blue;
    [[nodiscard]] int brightness() const { return red + green + blue; }
};

Pixel pixel_at(const Bytes& square, int x, int z) {
    const std::size_t at = 3 * ((z + 100) * kSquare.x.count + x + 100);
    return {square[at], square[at + 1], square[at + 2]};
}

TEST_F(Map, AnyWindowEqualsThatPartOfTheWhole) {
    const Grid grid{.x = {-3, 1103, 1.7}, .z = {5, 211, 1.7}};
    const Bytes whole = painted(kHills, grid);
    for (const Window window :
         {Window{0, 0, 1, 1}, {1102, 210, 1, 1}, {1, 2, 1100, 3}, {517, 0, 9, 211}, {41, 43, 77, 165}}) {
        Bytes expected;
        for (std::int64_t z = window.row; z < window.row + window.height; ++z) {
            std::copy_n(&whole[3 * (z * grid.x.count + window.column)], 3 * window.width, std::back_inserter(expected));
        }
        EXPECT_TRUE(painted(kHills, grid, window) == expected) << window.column << ',' << window.row;
    }
}

TEST_F(Map, AnExportOfAnyShapeHasNoSeams) {
    write("hills.toml", kHills);
    for (const auto& [width, depth] : {std::pair{1, 1}, {2, 9001}, {900, 500}, {1'050'001, 2}}) {
        succeed(fmt::format("drumlin export hills.toml -o a.png --format map --origin 0,0 --size {},{}", width, depth));
        const Png png = read_png("a.png");
        EXPECT_EQ(png.channels, 3);
        EXPECT_TRUE(png.bytes == painted(kHills, {.x = {0, width}, .z = {0, depth}})) << width;
    }
}

TEST_F(Map, SeaIsBlueAndDarkensWithDepthAndLandIsLitFromTheNorthWest) {
    for (const double relief : {0.01, 1.0, 4000.0}) {
        SCOPED_TRACE(relief);
        const std::string cone = with_height(fmt::format("{} * (1 - length(x, z) / 60)", relief)) +
                                 "[world]\nsea_level = 0\nbounds = { origin = [-100, -100], size = [200, 200] }\n";
        const Bytes rgb = painted(cone, kSquare);
        const Pixel shallow = pixel_at(rgb, 0, -66);
        const Pixel deep = pixel_at(rgb, -95, -95);
        const Pixel lit = pixel_at(rgb, -37, -37);
        EXPECT_GT(shallow.blue, shallow.red + 40);
        EXPECT_GT(deep.blue, deep.red + 40);
        EXPECT_GT(shallow.brightness(), deep.brightness() + 100);
        EXPECT_GT(lit.green, lit.blue + 30);
        EXPECT_GT(lit.brightness(), pixel_at(rgb, 37, 37).brightness() + 60);
    }
}

TEST_F(Map, WithoutASeaLowGroundIsLand) {
    const Pixel lowest = pixel_at(painted(with_height("x - 500"), kSquare), -99, 0);
    EXPECT_GT(lowest.green, lowest.blue + 30);
}

TEST_F(Map, FlatGroundIsOneColourAtAnyHeight) {
    for (const char* height : {"0", "-5", "5", "1e30"}) {
        for (const char* sea : {"", "[world]\nsea_level = 0\n"}) {
            const Bytes rgb = painted(with_height(height) + sea, kSquare);
            EXPECT_TRUE(std::equal(rgb.begin() + 3, rgb.end(), rgb.begin())) << height << sea;
            EXPECT_GT(pixel_at(rgb, 0, 0).brightness(), 100) << height << sea;
        }
    }
}

TEST_F(Map, NeedsNoValuesOutsideItsRegion) {
    write("edge.toml", with_height("sqrt(x) + sqrt(49 - z)") + "[world]\nsea_level = 5\n");
    succeed("drumlin export edge.toml -o a.png --format map --origin 0,0 --size 50");
    EXPECT_EQ(read_png("a.png").width, 50);
}

TEST_F(Map, RefusesAWindowOrBufferThatDoesNotFit) {
    const Field field = world_of(kHills).field("height").value();
    Bytes rgb(12);
    EXPECT_TRUE(paint_map(field, kSquare, {}, {198, 198, 2, 2}, rgb));
    EXPECT_FALSE(paint_map(field, kSquare, {}, {199, 198, 2, 2}, rgb));
    EXPECT_FALSE(paint_map(field, kSquare, {}, {0, 0, 3, 2}, rgb));
    EXPECT_FALSE(paint_map(field, kSquare, {.heights = {1, 1}}, {0, 0, 2, 2}, rgb));
}

}  // namespace
}  // namespace drumlin::test
