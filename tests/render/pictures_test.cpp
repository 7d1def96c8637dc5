#include "render/pictures.hpp"

namespace drumlin::test {
namespace {

using namespace viewer;

RenderOptions seen_from(Position eye, Look look, Quality quality = Quality::low, double distance = 3000) {
    return {.place = Place{eye.x, eye.z, eye.y},
            .look = look,
            .width = 240,
            .height = 136,
            .settings = {.distance = distance, .quality = quality}};
}

Image picture(const std::string& recipe, const RenderOptions& options) {
    return checked(viewer::draw_picture(world_of(recipe), options));
}

TEST(Pictures, TheSkyIsAboveAndTheGroundBelowAtEveryQuality) {
    for (const Quality quality : {Quality::low, Quality::medium, Quality::high}) {
        const Image image = picture(painted("0"), seen_from({0, 40, 0}, {0, 0}, quality, 1000));
        EXPECT_EQ(share(image, is_red, {0, 0.5}), 0);
        EXPECT_GT(share(image, is_blue, {0, 0.5}), 0.7);
        EXPECT_EQ(share(image, is_red, {0.62, 1}), 1);
    }
}

TEST(Pictures, TheChosenViewpointShowsBothGroundAndSky) {
    const Image image = picture(painted("150 * perlin(period = 900, octaves = 3)"),
                                {.width = 160, .height = 90, .settings = {.quality = Quality::low}});
    EXPECT_EQ(share(image, is_red, {0.7, 1}), 1);
    EXPECT_EQ(share(image, is_red, {0, 0.05}), 0);
}

TEST(Pictures, NoSkyShowsBetweenLevelsOfRoughGround) {
    const std::string rough = painted("25 * perlin(period = 200, octaves = 8, persistence = 0.6)");
    for (const double cell : {2.0, 0.7}) {
        RenderOptions options = seen_from({-1234.5, 45, 777.25}, {130, -29});
        options.width = 960;
        options.height = 540;
        const Image image = picture(rough + fmt::format("[world.view]\ncell = {}\n", cell), options);
        EXPECT_EQ(share(image, is_red), 1) << cell;
    }
}

TEST(Pictures, MountainsThirtyKilometresAwayShow) {
    RenderOptions options = seen_from({0, 100, 0}, {0, 5});
    options.settings.distance.reset();
    const Color sky = middle(picture(painted("0"), options));
    EXPECT_GT(difference(middle(picture(painted("9000 * smoothstep(-29000, -31000, z)"), options)), sky), 20);
}

TEST(Pictures, AWorldMovedTenToTheTwelfthMetresLooksTheSame) {
    // A multiple of every tile's and pattern's size.
    constexpr double kFar = 953674.0 * (1 << 20);
    const auto seen_at = [](double shift, Quality quality) {
        const std::string height =
            fmt::format("40 * perlin(x - {0:.0f}, z + {0:.0f}, period = 120, octaves = 5)", shift);
        return picture(painted(height, "#908070") + "[world]\nsea_level = -5\n",
                       seen_from({shift + 10.25, 30, -shift - 3.5}, {20, -15}, quality, 600));
    };
    for (const Quality quality : {Quality::low, Quality::medium}) {
        const Image near = seen_at(0, quality);
        const Image far = seen_at(kFar, quality);
        // Shadow maps have their texels elsewhere, which moves the edges of shadows.
        std::size_t unlike = 0;
        for (std::size_t i = 0; i < near.pixels.size(); ++i)
            unlike += difference(near.pixels[i], far.pixels[i]) > 2 ? 1 : 0;
        EXPECT_LT(unlike, near.pixels.size() / 20);
    }
}

TEST(Pictures, TheEyeIsLiftedOutOfTheGroundEvenAtTheWorldsLimit) {
    const Image image = picture(painted("50"), seen_from({kWorldLimit, 0, kWorldLimit}, {315, 0}));
    EXPECT_EQ(share(image, is_red, {0.55, 0.6}), 1);
}

TEST(Pictures, ThreadsChangeNothing) {
    const std::string recipe =
        painted("60 * perlin(period = 150, octaves = 5)") + "[[scatter]]\nname = 'oak'\nstructure = 'oak'\n";
    RenderOptions options = seen_from({5, -100, 5}, {0, -10});
    options.threads = {1};
    const Image first = picture(recipe, options);
    options.threads = {3};
    EXPECT_TRUE(picture(recipe, options).pixels == first.pixels);
}

TEST(Pictures, TheFlyoverIsWhiteLinesOnBlack) {
    const World world = checked(World::create(checked(Recipe::built_in("flyover"))));
    const Image image =
        checked(draw_picture(world, {.width = 640, .height = 360, .settings = {.quality = Quality::low}}));
    EXPECT_EQ(share(image, [](Color color) { return color.red == color.green && color.red == color.blue; }), 1);
    EXPECT_GT(share(image, [](Color color) { return color.red == 0; }, {0.5, 1}), 0.4);
    EXPECT_GT(share(image, [](Color color) { return color.red == 255; }, {0.5, 1}), 0.05);
}

TEST(Pictures, ShallowWaterShowsItsBedAndDeepWaterHidesIt) {
    const auto over = [](const char* height, const char* color) {
        return middle(picture(painted(height, color) + "[world]\nsea_level = 0\n",
                              seen_from({0, 20, 0}, {0, -90}, Quality::low, 200)));
    };
    EXPECT_GT(difference(over("-1", "#ffffff"), over("-1", "#000000")), 50);
    EXPECT_LT(difference(over("-90", "#ffffff"), over("-90", "#000000")), 2);
    EXPECT_TRUE(is_blue(over("-90", "#e00000")));
}

TEST(Pictures, AMountainOutOfViewCastsItsShadowIntoIt) {
    const RenderOptions down = seen_from({0, 30, 0}, {0, -90});
    const Color lit = middle(picture(painted("0"), down));
    EXPECT_LT(middle(picture(painted("900 * smoothstep(-900, -1200, x)"), down)).red, lit.red - 40);
    EXPECT_EQ(middle(picture(painted("900 * smoothstep(900, 1200, x)"), down)), lit);
}

TEST(Pictures, AForestIsTreesNearbyAndTheirColourFarOff) {
    const std::string forest = painted("0") + "[[scatter]]\nname = 'oak'\nstructure = 'oak'\nspacing = 6\n";
    const Image near = picture(forest, seen_from({0, 40, 0}, {0, -90}));
    EXPECT_GT(share(near, is_green), 0.2);
    EXPECT_GT(share(near, is_red), 0.1);
    const Color far = middle(picture(forest, seen_from({0, 1500, 0}, {0, -90})));
    EXPECT_GT(far.green, far.red);
}

TEST(Pictures, EveryKindOfScatterCanBeSeen) {
    for (const char* kind : {"oak", "birch", "acacia", "jungle", "conifer", "palm", "cactus", "boulder", "bush"}) {
        const std::string rule =
            fmt::format("[[scatter]]\nname = 'it'\nstructure = '{}'\ncolor = '#00e000'\nspacing = 12\n", kind);
        EXPECT_GT(
            share(picture(painted("0") + rule, seen_from({0, 1.7, 0}, {0, 0}, Quality::low, 200)), is_green, {0, 0.5}),
            0.002)
            << kind;
    }
}

TEST(Pictures, ASmallWorldSitsWholeInItsSeaOrSky) {
    const std::string block = painted("20") + "[world]\nbounds = { origin = [3, 5], size = [101, 90] }\n";
    for (const char* sea : {"", "sea_level = 10\n"}) {
        const Image image = picture(block + sea, {.width = 160, .height = 90, .settings = {.quality = Quality::low}});
        EXPECT_TRUE(is_red(middle(image)));
        EXPECT_EQ(share(image, is_red, {0, 0.05}), 0);
        EXPECT_TRUE(is_blue(image.pixels.back()));
        EXPECT_EQ(image.pixels.back().red < 90, *sea != 0);
    }
}

TEST(Pictures, WhatCannotBeDrawnIsAnError) {
    const auto refusal = [](const std::string& recipe, const RenderOptions& options) {
        const auto image = draw_picture(world_of(recipe), options);
        return image ? "" : image.error().message;
    };
    EXPECT_NE(refusal("[fields]\nheight = 'sqrt(x)'\n", seen_from({0, 9, 0}, {})).find("NaN"), std::string::npos);
    EXPECT_EQ(refusal("[fields]\nother = 'x'\n", {}), "the recipe has no ground");
    EXPECT_EQ(refusal(painted("0"), {.width = 0}), "a picture must be from 1 to 8192 pixels each way, not 0 by 720");
}

}  // namespace
}  // namespace drumlin::test
