#include <condition_variable>
#include <mutex>

#include "blocks/picture.hpp"
#include "gl/context.hpp"
#include "gl/objects.hpp"
#include "render/pictures.hpp"

namespace drumlin::test {
namespace {

using namespace viewer;

/// Its blocks are red, and its height mesh has the colour given. There are green and white blocks to build with.
std::string red_blocks(std::string_view height, std::string_view more = "", std::string_view mesh = "#e00000") {
    std::string recipe = painted(height, mesh) + "[[biomes]]\nname = 'bare'\nlayers = []\n";
    for (const auto& [name, color] : {std::pair{"stone", "#e00000"}, {"green", "#00e000"}, {"white", "#e0e0e0"}})
        recipe += fmt::format("[[blocks]]\nname = '{}'\ncolor = '{}'\ntexture = 'plain'\n", name, color);
    return recipe + std::string(more);
}

/// Has no height mesh.
constexpr std::string_view kPlainView = "[world]\nfog = 2000\nview = { form = 'voxel', distance = 64 }\n";

int brightness(Color color) { return color.red + color.green + color.blue; }

class BlockView : public ::testing::Test {
  protected:
    void open(const std::string& recipe) {
        voxels = checked(VoxelWorld::create(world_of(recipe)));
        picture.set_world(*voxels);
    }
    void fill(const BlockBox& box, std::string_view block) {
        checked(voxels->fill(box, checked(voxels->world().block_id(block))));
    }
    void update() {
        picture.set_settings(settings);
        picture.update({.width = size.x, .height = size.y}, sight);
    }
    Image next_frame() {
        update();
        const gl::Framebuffer target = checked(gl::Framebuffer::create(size, {}));
        target.bind();
        picture.draw();
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
        EXPECT_EQ(picture.status().error.value_or(Error{}).message, "");
        return {size.x, size.y, gl::read_pixels(size)};
    }
    /// Updates, and then sleeps unless there is more to do at once. False when all is loaded.
    bool load_more() {
        update();
        const Status status = picture.status();
        if (!status.loading || status.error) return false;
        std::unique_lock lock(mutex);
        if (!status.moving) rung.wait_for(lock, std::chrono::milliseconds(20));
        return true;
    }
    Image seen_from(const Position& eye, const Look& look) {
        sight.eye = eye;
        sight.look = look;
        while (load_more()) continue;
        return next_frame();
    }

    std::unique_ptr<gl::HeadlessContext> context = checked(gl::HeadlessContext::create());
    std::mutex mutex;
    std::condition_variable rung;
    blocks::Picture picture{{{2}, [this] { rung.notify_one(); }}};
    std::optional<VoxelWorld> voxels;
    Settings settings{.distance = 600, .quality = Quality::low, .radius = 48};
    blocks::Sight sight;
    glm::ivec2 size{128, 72};
};

TEST_F(BlockView, FloatingIslandsHaveDaylightBeneathAndNoPillarsBeyond) {
    const auto with_solid = [](std::string_view solid) {
        return red_blocks("100").insert(std::string_view("[fields]\n").size(), fmt::format("solid = '{}'\n", solid));
    };
    open(with_solid("y < 100 and y > 60 and mod(x, 100) < 50 and mod(z, 100) < 50"));
    EXPECT_GT(middle(seen_from({25, 20, 25}, {0, 89})).red, 90);
    EXPECT_EQ(share(seen_from({25, 20, 25}, {30, -40}), is_red), 0);
    EXPECT_FALSE(picture.status().settings.distance);

    open(with_solid("y < 100 and y > 60"));
    static_cast<void>(seen_from({25, 120, 25}, {0, 0}));
    EXPECT_TRUE(picture.status().settings.distance);
}

TEST_F(BlockView, AnEditAtTheCornerOfEightChunksShowsInTheNextFrameEvenWhilePaused) {
    open(red_blocks("0", kPlainView));
    sight.field_of_view = 15;
    EXPECT_EQ(share(seen_from({0, 4, 0}, {0, -90}), is_red), 1);
    sight.paused = true;
    fill({{-1, -1, -1}, {2, 2, 2}}, "green");
    EXPECT_EQ(share(next_frame(), is_green), 1);
    // The floor and walls of the pit belong to chunks that were not written.
    fill({{-1, -32, -1}, {2, 33, 2}}, "air");
    EXPECT_EQ(share(next_frame(), is_green), 0);
    EXPECT_EQ(share(next_frame(), is_red), 1);
}

TEST_F(BlockView, AnEditShowsWhereNothingElseIsDrawn) {
    sight = {.eye = {0.5, 4, 0.5}, .look = {0, -90}, .paused = true};
    open(red_blocks("0", kPlainView));
    EXPECT_EQ(share(seen_from(sight.eye, sight.look), is_red), 0);
    fill({{0, 0, 0}, {1, 1, 1}}, "green");
    EXPECT_TRUE(is_green(middle(next_frame())));
}

TEST_F(BlockView, NoPinholeShowsWhereLongEdgesMeetShortOnes) {
    open(red_blocks("floor(2.5 * perlin(period = 24))", kPlainView));
    size = {1280, 720};
    settings.radius = 128;
    sight.field_of_view = 30;
    for (const Look& look : {Look{37, -27}, Look{181, -24}, Look{290, -65}})
        EXPECT_EQ(share(seen_from({-3.3, 9.1, 7.7}, look), is_red), 1) << look.yaw;
}

TEST_F(BlockView, TheMeshMeetsTheBlocksWithoutAGap) {
    open(red_blocks("14 * perlin(period = 70, octaves = 5, persistence = 0.6)"));
    size = {480, 270};
    settings.radius = 32;
    sight.field_of_view = 40;
    for (const double yaw : {0, 90, 180, 270}) EXPECT_EQ(share(seen_from({5, 30, 5}, {yaw, -29}), is_red), 1) << yaw;
    // From outside the blocks too.
    sight.paused = true;
    EXPECT_EQ(share(seen_from({70, 30, 5}, {270, -35}), is_red), 1);
    EXPECT_GT(picture.counts().chunks, 0U);
}

TEST_F(BlockView, TheMeshIsOnlyWhereTheBlocksAreNot) {
    // It lies above the blocks of a pit, and would hide them.
    open(red_blocks("0", "", "#00e000"));
    fill({{-8, -3, -8}, {16, 3, 16}}, "air");
    sight.paused = true;
    EXPECT_TRUE(is_green(middle(seen_from({100, 20, 0}, {0, -90}))));
    EXPECT_FALSE(picture.shows(sight.eye));
    sight.paused = false;
    EXPECT_EQ(share(seen_from({0, 20, 0}, {0, -90}), is_red), 1);
    const Image ahead = seen_from({0, 20, 0}, {0, 0});
    EXPECT_GT(share(ahead, is_green, {0.55, 0.6}), 0.9);
    EXPECT_EQ(share(ahead, is_green, {0.9, 1}), 0);
}

TEST_F(BlockView, MountainsTwentyKilometresAwayShow) {
    settings.distance.reset();
    open(red_blocks("0"));
    const Color sky = middle(seen_from({0, 2, 0}, {0, 8}));
    open(red_blocks("9000 * smoothstep(-19000, -21000, z)"));
    EXPECT_GT(difference(middle(seen_from({0, 2, 0}, {0, 8})), sky), 20);
}

TEST_F(BlockView, AWorldMovedTenToTheTwelfthMetresLooksTheSame) {
    const auto seen_at = [&](double shift) {
        open(red_blocks(fmt::format("9 * perlin(x - {0:.0f}, z + {0:.0f}, period = 30)", shift),
                        std::string(kPlainView) + "sea_level = -2\n"));
        return seen_from({shift + 10.25, 12, -shift - 3.5}, {20, -25});
    };
    for (const Quality quality : {Quality::low, Quality::medium}) {
        settings.quality = quality;
        const Image near = seen_at(0);
        const Image far = seen_at(953674.0 * (1 << 20));
        // Shadow maps have their texels elsewhere, which moves the edges of shadows.
        std::size_t unlike = 0;
        for (std::size_t i = 0; i < near.pixels.size(); ++i)
            unlike += difference(near.pixels[i], far.pixels[i]) > 8 ? 1 : 0;
        EXPECT_LT(unlike, near.pixels.size() / 16);
        EXPECT_GT(share(far, is_red), 0.3);
    }
}

TEST_F(BlockView, NoFrameShowsTwoWorlds) {
    const std::array recipes{red_blocks("0"), red_blocks("3", "[world]\nrock = 'green'\n", "#00e000")};
    open(recipes[0]);
    seen_from({0, 60, 0}, {0, -50});
    for (int change = 1; change <= 4; ++change) {
        open(recipes[change % 2]);
        EXPECT_FALSE(picture.status().current);
        do {
            const Image image = next_frame();
            ASSERT_TRUE(share(image, is_red) == 0 || share(image, is_green) == 0);
        } while (!picture.shows(sight.eye, 48));
        EXPECT_GT(share(next_frame(), change % 2 == 0 ? is_red : is_green), 0.2);
    }
}

TEST_F(BlockView, ChunksComeAtTheRateAskedForAndNotWhilePaused) {
    open(red_blocks("8", kPlainView));
    settings.radius = 128;
    settings.chunks_per_frame = 2;
    sight.eye = {16, 10, 16};
    for (std::size_t before = 0; before < 20; before = picture.counts().chunks) {
        ASSERT_TRUE(load_more());
        ASSERT_LE(picture.counts().chunks, before + 2);
    }
    EXPECT_FALSE(picture.shows({16 + 120, 0, 16}));
    const std::size_t at_pause = picture.counts().chunks;
    sight.paused = true;
    seen_from(sight.eye, {});
    EXPECT_EQ(picture.counts().chunks, at_pause);
    sight.paused = false;
    seen_from(sight.eye, {});
    EXPECT_TRUE(picture.shows(sight.eye, 128));
    seen_from({5000, 10, 16}, {});
    EXPECT_FALSE(picture.shows({16, 0, 16}));
    EXPECT_LT(picture.counts().chunks, 100U);
}

TEST_F(BlockView, OnlyWhatIsInViewIsDrawn) {
    open(red_blocks("6 * perlin(period = 20)", kPlainView));
    seen_from({0, 60, 0}, {0, -90});
    EXPECT_GT(picture.counts().quads, 1000U);
    seen_from({0, 60, 0}, {0, 60});
    EXPECT_EQ(picture.counts().quads, 0U);
}

TEST_F(BlockView, AWallShadesTheGroundAwayFromTheSunAndDarkensItsFoot) {
    open(red_blocks("0", kPlainView));
    const auto ground_at = [&](double x) { return middle(seen_from({x, 1, 0.5}, {0, -90})).red; };
    const int open_ground = ground_at(-4);
    fill({{0, 0, -20}, {1, 6, 40}}, "stone");
    EXPECT_EQ(ground_at(-4), open_ground);
    EXPECT_LT(ground_at(4), open_ground - 20);
    EXPECT_LT(ground_at(1.15), ground_at(4) - 10);
}

TEST_F(BlockView, TheBedShowsThroughWaterAndWaterTintsWhatIsSeenFromWithin) {
    open(red_blocks("-2", std::string(kPlainView) + "sea_level = 0\nrock = 'white'\n"));
    const Color over_white = middle(seen_from({0.5, 3, 0.5}, {0, -90}));
    EXPECT_TRUE(is_blue(over_white));
    fill({{-2, -3, -2}, {5, 1, 5}}, "green");
    EXPECT_LT(middle(next_frame()).blue, over_white.blue - 30);
    EXPECT_EQ(share(seen_from({20, -1, 20}, {0, 0}), is_blue), 1);
    EXPECT_LT(share(next_frame(), [](Color color) { return color.red > 160; }), 0.01);
}

TEST_F(BlockView, GlassAndPlantsHaveHolesAndLavaGlows) {
    open(red_blocks("0", kPlainView, "#20b020"));
    sight.field_of_view = 18;
    fill({{0, 0, 0}, {1, 1, 1}}, "glass");
    const double through_glass = share(seen_from({0.5, 4, 0.5}, {0, -90}), is_red);
    EXPECT_GT(through_glass, 0.6);
    EXPECT_LT(through_glass, 0.95);
    // Seen from above, upright pictures are hardly there.
    fill({{0, 0, 0}, {1, 1, 1}}, "tall_grass");
    EXPECT_LT(share(next_frame(), is_green), 0.04);
    EXPECT_GT(share(seen_from({0.5, 0.6, 3}, {0, 0}), is_green), 0.08);
    fill({{-20, -60, -20}, {40, 20, 40}}, "air");
    fill({{-20, -61, -20}, {40, 1, 40}}, "lava");
    EXPECT_GT(share(seen_from({0, -42, 0}, {0, -90}), [](Color color) { return color.red > 200; }), 0.4);
}

TEST_F(BlockView, ATunnelWithoutEndEndsInTheDark) {
    open("[fields]\nheight = '0'\nsolid = 'y < height and not (abs(x - 16) < 3 and abs(y + 300) < 3)'\n");
    const Image image = seen_from({16, -300, 0}, {0, 0});
    EXPECT_LT(brightness(middle(image)), 40);
    EXPECT_EQ(share(image, is_blue), 0);
    EXPECT_GT(brightness(image.pixels.back()), 120);
}

TEST_F(BlockView, GrassTakesTheTintOfTheGroundsCover) {
    open(painted("0", "#20b020") +
         "[[materials]]\nname = 'rust'\ncolor = '#d06020'\nweight = 'smoothstep(-8, 8, x)'\n" +
         std::string(kPlainView));
    for (const Quality quality : {Quality::low, Quality::medium}) {
        settings.quality = quality;
        EXPECT_EQ(share(seen_from({-40, 3, 0}, {0, -90}), is_green), 1);
        EXPECT_EQ(share(seen_from({40, 3, 0}, {0, -90}), is_red), 1);
    }
}

TEST_F(BlockView, TheMarkerAndTheBoundsAreDrawnOnRequest) {
    open(red_blocks("0", kPlainView));
    EXPECT_EQ(share(seen_from({0.5, 2, 0.5}, {0, -90}), is_red), 1);
    sight.marker = BlockPos{0, -1, 0};
    EXPECT_LT(share(next_frame(), is_red), 0.995);
    EXPECT_TRUE(is_red(middle(next_frame())));
    sight.marker.reset();
    const auto is_yellow = [](Color color) { return color.red > 200 && color.green > 180 && color.blue < 60; };
    EXPECT_EQ(share(seen_from({16, 8, 16}, {30, -10}), is_yellow), 0);
    settings.show_bounds = true;
    EXPECT_GT(share(next_frame(), is_yellow), 0);
    settings.radius = 128;
    EXPECT_GT(share(seen_from({16, 70, 16}, {30, -80}), is_yellow), 0) << "from high above";
}

TEST_F(BlockView, ABrokenWorldIsReportedAndTheNextIsDrawn) {
    open("[fields]\nheight = 'sqrt(x)'\n");
    while (load_more()) continue;
    EXPECT_TRUE(picture.status().error);
    open(red_blocks("0"));
    while (!picture.status().current) update();
    EXPECT_EQ(share(seen_from({0, 5, 0}, {0, -90}), is_red), 1);
}

}  // namespace
}  // namespace drumlin::test
