// Tiled's own renderer draws our maps.

#include "tiled/sheets.hpp"

namespace drumlin::test {
namespace {

class Tmxrasterizer : public InFolder {
  protected:
    Bitmap rasterize(const std::string& arguments) const {
        succeed("QT_QPA_PLATFORM=offscreen tmxrasterizer --no-smoothing " + arguments + " drawn.png");
        return *standard_decoders().bitmap("drawn.png", FileAssets()).value();
    }

    /// Translucent tiles may round differently.
    static void expect_alike(const Bitmap& drawn, const Bitmap& ours, int border) {
        ASSERT_EQ(std::pair(drawn.width, drawn.height), std::pair(ours.width, ours.height));
        for (int y = border; y < ours.height - border; ++y) {
            for (int x = border; x < ours.width - border; ++x) {
                const Color a = sheets::pixel(drawn, x, y);
                const Color b = sheets::pixel(ours, x, y);
                ASSERT_LE(std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)}),
                          3)
                    << x << ',' << y;
            }
        }
    }
};

TEST_F(Tmxrasterizer, ShowsEverySampleOfALopsidedMapInItsPlace) {
    write("land.toml", sheets::kPatchwork);
    sheets::overlays("corner").save("own");
    succeed("drumlin export land.toml -o map.tmx --origin 0,0 --size 47,29 --tileset own.tsx");
    const Bitmap drawn = rasterize("map.tmx");
    ASSERT_EQ(std::pair(drawn.width, drawn.height), std::pair(47 * sheets::kSide, 29 * sheets::kSide));
    const std::vector<std::uint16_t> tiles = sheets::tiles_of(world_of(sheets::kPatchwork), {{0, 47}, {0, 29}});
    for (int i = 0; i < 47 * 29; ++i)
        ASSERT_EQ(sheets::pixel(drawn, i % 47 * sheets::kSide, i / 47 * sheets::kSide), sheets::kColors[tiles[i] + 1])
            << i;
    EXPECT_EQ(sheets::pixel(drawn, 2 * sheets::kSide, sheets::kSide), sheets::kColors[4]) << "the marked corner";
}

TEST_F(Tmxrasterizer, TurnsTilesAsWeDo) {
    write("land.toml", sheets::kPatchwork);
    sheets::turned_chain().save("own", sheets::kTurning);
    succeed("drumlin export land.toml -o map.tmx --origin 0,0 --size 47,29 --tileset own.tsx");
    const Autotiler tiler = illustrate(world_of(sheets::kPatchwork), {.tileset = sheets::load("own.tsx")}).value();
    Bitmap drawn = rasterize("map.tmx");
    for (Bitmap::Texel& texel : drawn.texels) texel.color = texel.alpha == 0 ? Color{} : texel.color;
    expect_alike(drawn, paint_tiles(tiler, {{0, 47}, {0, 29}}, {}).value(), 0);
}

TEST_F(Tmxrasterizer, DrawsTheGeneratedArtAndObjectsAsTheMapViewDoes) {
    write("woods.toml", kWoods + "[[scatter]]\nname = \"<&\\\"\\uFFFF\"\nstructure = 'boulder'\n");
    succeed("drumlin export woods.toml -o 'a map:1.tmx' --origin -200,-100 --size 90,50 --step 4 --detail 0");
    const Autotiler tiler = illustrate(world_of(read("woods.toml")), {.step = 4}).value();
    // Only the map view shows the trees that reach in from outside.
    expect_alike(rasterize("'./a map:1.tmx'"), paint_tiles(tiler, {{-200, 90, 4}, {-100, 50, 4}}, {}).value(), 64);
}

TEST_F(Tmxrasterizer, ShowsASliceUprightWithEastToTheRight) {
    write("steps.toml", with_height("floor(x / 3)"));
    succeed("drumlin export steps.toml -o side.tmx --slice z=5 --origin 0,0 --size 30 --y -2,12");
    const Bitmap drawn = rasterize("--hide-layer background side.tmx");
    ASSERT_EQ(std::pair(drawn.width, drawn.height), std::pair(30 * 16, 14 * 16));
    for (int i = 0; i < 30 * 14; ++i)
        ASSERT_EQ(drawn.texels[(i / 30 * 16 + 8) * drawn.width + i % 30 * 16 + 8].alpha != 0, 11 - i / 30 < i % 30 / 3)
            << i;
}

}  // namespace
}  // namespace drumlin::test
