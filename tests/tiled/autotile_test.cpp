// Choosing a tileset's tiles.

#include <drumlin/picture.hpp>
#include <map>

#include "tiled/sheets.hpp"

namespace drumlin::test {
namespace {

using namespace sheets;
using Wang = InFolder;

constexpr Grid kField{{-20, 60}, {-15, 40}};

Autotiler tiler_of(const std::string& recipe, const std::string& tsx = {}, double step = 1) {
    return illustrate(world_of(recipe), {.tileset = tsx.empty() ? nullptr : load(tsx), .step = step}).value();
}

/// How many corners of tiles differ from the corner that they touch to the north or west.
int seams_in(const Bitmap& picture) {
    int seams = 0;
    for (int y = kSide; y < picture.height; y += kSide) {
        for (int x = kSide; x < picture.width; x += kSide)
            seams += pixel(picture, x, y) != pixel(picture, x - 1, y) ||
                     pixel(picture, x, y) != pixel(picture, x, y - 1) ||
                     pixel(picture, x, y) != pixel(picture, x - 1, y - 1);
    }
    return seams;
}

TEST_F(Wang, CornerOverlaysShowEverySampleWhereAnyNumberOfTerrainsMeet) {
    overlays("corner").save("own");
    const Autotiler tiler = tiler_of(kPatchwork, "own.tsx");
    const Bitmap picture = paint_tiles(tiler, kField, {}).value();
    const std::vector<std::uint16_t> tiles = tiles_of(world_of(kPatchwork), kField);
    for (int i = 0; i < std::ssize(tiles); ++i)
        ASSERT_EQ(pixel(picture, i % 60 * kSide, i / 60 * kSide), kColors[tiles[i] + 1]) << i;
    EXPECT_EQ(seams_in(picture), 0);

    const TiledRegion region = tiler.region(kField).value();
    EXPECT_THAT(region.missing, ::testing::IsEmpty());
    EXPECT_EQ(tiler.layer_names().front(), "water") << "the land is drawn over it";
    EXPECT_FALSE(
        region.layers.at(std::ranges::find(tiler.layer_names(), "ground 3") - tiler.layer_names().begin()).empty());
}

TEST_F(Wang, BlobsAndEdgesFillTheirCellsAndJoinOnlyTheirOwnKind) {
    const std::vector<std::uint16_t> tiles = tiles_of(world_of(kPatchwork), kField);
    for (const std::string type : {"mixed", "edge"}) {
        overlays(type).save("own");
        const Autotiler tiler = tiler_of(kPatchwork, "own.tsx");
        const Bitmap picture = paint_tiles(tiler, kField, {}).value();
        const TiledRegion region = tiler.region(kField).value();
        EXPECT_THAT(region.missing, ::testing::IsEmpty());
        for (int i = 0; i < 60 * 39; ++i) {
            const int x = i % 60 * kSide;
            const int y = i / 60 * kSide;
            ASSERT_EQ(region.blocked[i], tiles[i] == 0);
            if (i % 60 == 59 || std::min({tiles[i], tiles[i + 1], tiles[i + 60], tiles[i + 61]}) == 0) continue;
            ASSERT_EQ(pixel(picture, x + 5, y + 2), kColors[std::min(tiles[i], tiles[i + 1]) + 1]) << type << i;
            ASSERT_EQ(pixel(picture, x + 2, y + 5), kColors[std::min(tiles[i], tiles[i + 60]) + 1]) << type << i;
            if (type == "edge") continue;
            ASSERT_EQ(pixel(picture, x + 5, y + 5),
                      kColors[std::min({tiles[i], tiles[i + 1], tiles[i + 60], tiles[i + 61]}) + 1])
                << i;
        }
    }
}

TEST_F(Wang, AnOpaqueBlobFindsWhichTerrainIsItsBody) {
    const std::string recipe =
        "tiles = [{ name = 'water', color = '#000000' }, { name = 'grass', color = '#000000' }]\n[fields]\ntile = '1 + "
        "value(period = 2)'\n";
    const std::vector<std::uint16_t> tiles = tiles_of(world_of(recipe), kField);
    for (const auto& [body, border] : {std::pair{1, 3}, {3, 1}}) {
        Sheet().pair("mixed", body, border).save("own");
        const Autotiler tiler = tiler_of(recipe, "own.tsx");
        EXPECT_THAT(tiler.region(kField)->missing, ::testing::IsEmpty());
        const Bitmap picture = paint_tiles(tiler, kField, {}).value();
        for (int i = 0; i < 60 * 39; ++i) {
            const bool joined = 1 + 2 * tiles[i] == body && tiles[i + 60] == tiles[i];
            ASSERT_EQ(pixel(picture, i % 60 * kSide + 2, i / 60 * kSide + 5), kColors[joined ? body : border]) << i;
        }
    }
}

TEST_F(Wang, AMissingTransitionIsNamedAndBridgedWithTurnedTiles) {
    turned_chain().save("own", kTurning);
    const std::string recipe =
        "tiles = [{ name = 'water', color = '#000000' }, { name = 'grass', color = '#000000' }]\n[fields]\ntile = '1 + "
        "perlin(period = 7)'\n";
    const Autotiler tiler = tiler_of(recipe, "own.tsx");
    EXPECT_THAT(tiler.region(kField)->missing,
                ElementsAre("no transition between 'grass' and 'water', so 'Sand' lies between them"));
    const Bitmap picture = paint_tiles(tiler, kField, {}).value();
    EXPECT_EQ(seams_in(picture), 0);
    const std::vector<std::uint16_t> tiles = tiles_of(world_of(recipe), kField);
    for (int i = 0; i < std::ssize(tiles); ++i)
        ASSERT_EQ(pixel(picture, i % 60 * kSide, i / 60 * kSide) == kColors[1], tiles[i] == 0) << i;
}

TEST_F(Wang, DiagonalsThatASetLacksAreClosed) {
    Sheet().pair("corner", 3, 2, false).save("own");
    const std::string recipe =
        "tiles = [{ name = 'sand', color = '#000000' }, { name = 'grass', color = '#000000' }]\n[fields]\ntile = '1 + "
        "value(period = 1.7)'\n";
    EXPECT_EQ(seams_in(paint_tiles(tiler_of(recipe, "own.tsx"), kField, {}).value()), 0);
}

TEST_F(Wang, WhatCannotBeBridgedIsNamedAndLeavesNoHole) {
    Sheet().pair("corner", 2, 1).pair("corner", 4, 3).save("own");
    const Autotiler tiler = tiler_of(kPatchwork, "own.tsx");
    EXPECT_THAT(tiler.region(kField)->missing, ::testing::Contains("no transition between 'grass' and 'sand'"));
    const Bitmap picture = paint_tiles(tiler, kField, {}).value();
    for (int i = 0; i < 60 * 40; ++i) ASSERT_NE(pixel(picture, i % 60 * kSide, i / 60 * kSide), Color{});
}

TEST_F(Wang, VariantsFollowTheirProbabilities) {
    const Rim sand{0, 2, 0, 2, 0, 2, 0, 2};
    Sheet()
        .set("corner", {sand, sand, sand})
        .save("own", "<tile id=\"1\" probability=\"0.25\"/><tile id=\"2\" probability=\"0\"/>");
    const TiledRegion region =
        tiler_of("tiles = [{ name = 'sand', color = '#000000' }]\n[fields]\ntile = '0'\n", "own.tsx")
            .region({{0, 200}, {0, 100}})
            .value();
    EXPECT_NEAR(std::ranges::count(region.layers[0], 1), 16000, 250);
    EXPECT_NEAR(std::ranges::count(region.layers[0], 2), 4000, 250);
    EXPECT_EQ(std::ranges::count(region.layers[0], 3), 0);
}

/// Everything about each tile of `window`, which starts at that column and row of `grid`.
std::map<std::int64_t, std::string> facts_of(const Autotiler& tiler, const Grid& grid, const Window& window) {
    const TiledRegion region = tiler.region(grid).value();
    std::map<std::int64_t, std::string> facts;
    for (std::int64_t i = 0; i < window.width * window.height; ++i) {
        const std::int64_t cell = (window.row + i / window.width) * grid.x.count + window.column + i % window.width;
        for (const std::vector<TileRef>& layer : region.layers)
            facts[i] += fmt::format("{} ", layer.empty() ? 0 : layer[cell]);
        facts[i] += region.blocked[cell] != 0 ? "blocked" : "open";
    }
    for (const MapObject& object : region.objects) {
        const auto x = static_cast<std::int64_t>(object.x) - window.column;
        const auto y = static_cast<std::int64_t>(object.y) - window.row;
        if (x >= 0 && y >= 0 && x < window.width && y < window.height)
            facts[y * window.width + x] += fmt::format(" {}", object.tile->id);
    }
    return facts;
}

TEST_F(Wang, ATileIsTheSameInEveryRegion) {
    overlays("mixed").save("blob");
    turned_chain().save("chain", kTurning);
    for (const auto& [recipe, tsx, step] : {std::tuple{kWoods, "", 1.0},
                                            {kWoods, "", 8},
                                            {kWoods, "", 40},
                                            {kPatchwork, "blob.tsx", 1},
                                            {kPatchwork, "chain.tsx", 1}}) {
        const Autotiler tiler = tiler_of(recipe, tsx, step);
        for (const double origin : {-24 * step, 1e12}) {
            const Grid whole{{origin, 150, step}, {origin, 48, step}};
            for (const Window& part : {Window{0, 0, 23, 25}, {23, 25, 127, 23}, {24, 7, 1, 1}}) {
                const Grid own{{whole.x.position(part.column), part.width, step},
                               {whole.z.position(part.row), part.height, step}};
                ASSERT_EQ(facts_of(tiler, own, {0, 0, part.width, part.height}), facts_of(tiler, whole, part))
                    << tsx << ' ' << step << ' ' << origin;
            }
        }
    }
}

TEST_F(Wang, ObjectsAreTheWorldsOwnAndTreesBlockTheirTiles) {
    const World world = world_of(kWoods);
    std::multiset<std::tuple<double, double, std::uint32_t>> placed;
    const std::vector<Instance> instances = world.scatter({-200, -60, 400, 120}).value();
    for (const Instance& instance : instances) placed.emplace(instance.x, instance.z, instance.rule);
    for (const double step : {1, 8}) {
        const Grid grid{{-200, static_cast<std::int64_t>(400 / step), step},
                        {-60, static_cast<std::int64_t>(120 / step), step}};
        const TiledRegion region = tiler_of(kWoods, "", step).region(grid).value();
        EXPECT_GT(region.objects.size(), 30);
        EXPECT_EQ(region.objects.size() == placed.size(), step == 1);
        for (const MapObject& object : region.objects) {
            ASSERT_TRUE(placed.contains({object.x * step - 200, object.y * step - 60, object.rule}));
            const std::int64_t cell =
                static_cast<std::int64_t>(object.y) * grid.x.count + static_cast<std::int64_t>(object.x);
            ASSERT_TRUE(region.blocked[cell] != 0 || world.scatter_rules()[object.rule].name == "grass");
        }
    }
}

TEST_F(Wang, CliffsFollowSteepGroundAndLeaveAWayUp) {
    const auto blocked_in = [](const std::string& height) {
        const std::string recipe = with_height(height);
        return illustrate(world_of(recipe), {.cliffs = 5})->region({{0, 200}, {0, 9}})->blocked;
    };
    EXPECT_EQ(std::ranges::count(blocked_in("100 - 0.1 * z"), 1), 0);
    const std::vector<std::uint8_t> steep = blocked_in("102 - z");
    const std::ptrdiff_t in_line = std::count(&steep[4 * 200], &steep[5 * 200], 1);
    EXPECT_EQ(std::ranges::count(steep, 1), in_line);
    EXPECT_GT(in_line, 130);
    EXPECT_LT(in_line, 195);
}

TEST_F(Wang, NothingIsPlacedOrSampledOutsideTheBounds) {
    const std::string bounds = "[world]\nbounds = { origin = [3, 5], size = [10, 7] }\n";
    const TiledRegion region =
        tiler_of(with_height("9 + sqrt(x - 3) + sqrt(12 - z)") + bounds).region({{0, 20}, {0, 20}}).value();
    for (int i = 0; i < 400; ++i)
        ASSERT_EQ(region.layers[0][i] != 0, i % 20 >= 3 && i % 20 < 13 && i / 20 >= 5 && i / 20 < 12) << i;
}

}  // namespace
}  // namespace drumlin::test
