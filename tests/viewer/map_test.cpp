// The map's pictures, drawn with no window.

#include <fmt/core.h>

#include <drumlin/picture.hpp>
#include <drumlin/tile_art.hpp>
#include <set>

#include "cli/harness.hpp"
#include "gl/context.hpp"
#include "gl/objects.hpp"
#include "map/legend.hpp"
#include "map/map_scene.hpp"
#include "map/pages.hpp"
#include "render.hpp"

namespace drumlin::test {
namespace {

using namespace viewer;

constexpr int kWidth = 400;
constexpr int kHeight = 300;

class Map : public ::testing::Test {
  protected:
    Map() { target_.bind(); }

    [[nodiscard]] std::vector<Color> picture() {
        scene->draw();
        return gl::read_pixels({kWidth, kHeight});
    }

    [[nodiscard]] std::vector<Color> finished_picture() {
        doorbell_.finish_loading(*scene, {.width = kWidth, .height = kHeight});
        return picture();
    }

  private:
    std::unique_ptr<gl::HeadlessContext> context_ = gl::HeadlessContext::create().value();
    gl::Framebuffer target_ = gl::Framebuffer::create({kWidth, kHeight}, {}).value();
    Doorbell doorbell_;

  protected:
    std::unique_ptr<Scene> scene = make_map_scene(doorbell_.host({})).value();
};

TEST_F(Map, PagesJoinIntoTheOneMapThatAnExportWouldPaint) {
    const World world = world_of(kHills);
    scene->set_world(world);
    for (const double middle : {0.0, -1e12}) {
        scene->go_to(Place{.x = middle, .z = middle, .metres_per_pixel = 1});
        scene->set_world(world);
        const std::vector<Color> drawn = finished_picture();

        const Axis axis{.origin = middle - 512, .count = 1024};
        const MapStyle style = ReliefStyles(world, {middle, 0, middle}, nullptr).at(1, {axis, axis}).value();
        std::vector<Color> painted(drawn.size());
        ASSERT_TRUE(paint_map(world, {axis, axis}, style, {512 - kWidth / 2, 512 - kHeight / 2, kWidth, kHeight},
                              {reinterpret_cast<std::uint8_t*>(painted.data()), 3 * painted.size()}));
        EXPECT_TRUE(drawn == painted) << middle;
    }
}

TEST_F(Map, NoFrameMixesTwoWorldsHoweverFastTheyCome) {
    // Each world is all one colour, and slow enough to make that its pages come over several frames.
    const auto plain = [](int shade) {
        return world_of(
            fmt::format("tiles = [{{ name = 'a', color = '#{0:02x}0000' }}, {{ name = 'b', color = '#{0:02x}0000' }}]\n"
                        "[fields]\ntile = 'if(cellular(period = 9, octaves = 6) > 0, 1, 0)'\n",
                        shade));
    };
    std::set<int> seen;
    scene->go_to(Place{.metres_per_pixel = 1});
    scene->set_world(plain(255));
    static_cast<void>(finished_picture());
    for (int frame = 0; seen.size() < 6; ++frame) {
        ASSERT_LT(frame, 100'000) << "the picture does not keep up";
        scene->set_world(plain(frame % 200));
        scene->update({.width = kWidth, .height = kHeight});
        const std::vector<Color> drawn = picture();
        ASSERT_TRUE(drawn == std::vector(drawn.size(), drawn.front()));
        seen.insert(drawn.front().red);
    }
    scene->set_world(plain(222));
    EXPECT_EQ(finished_picture().back(), (Color{222, 0, 0}));
}

TEST_F(Map, CloseByTilesAreDrawnAsAnExportHasThem) {
    const World world = world_of(kWoods);
    scene->set_world(world);
    scene->set_settings({.layer = Layer{Layer::Kind::tiles}});
    const Autotiler tiler = illustrate(world).value();
    for (const double middle : {100.0, -1e12}) {
        scene->go_to(Place{.x = middle + 0.5, .z = middle + 0.375, .metres_per_pixel = 1.0 / 16});
        const std::vector<Color> drawn = finished_picture();
        const Bitmap painted = paint_tiles(tiler, {{middle - 12, kWidth / 16}, {middle - 9, 19}}, kBackdrop).value();
        EXPECT_TRUE(
            std::ranges::equal(drawn, std::span(painted.texels).first(drawn.size()), {}, {}, &Bitmap::Texel::color))
            << middle;
    }
}

TEST_F(Map, AnEndlessWorldOpensOnItsSpawn) {
    scene->set_world(world_of(kHills + "spawn = [5000, -300]\n"));
    static_cast<void>(finished_picture());
    EXPECT_EQ(std::pair(scene->place().x, scene->place().z), std::pair(5000.0, -300.0));
    scene->go_to({});
    scene->go_to(Place{.x = 7});
    static_cast<void>(finished_picture());
    EXPECT_EQ(scene->place().x, 7);
}

TEST_F(Map, AHeatMapSpansItsLegend) {
    scene->set_world(world_of("[fields]\nramp = 'clamp(x, -100, 100) + y'\n"));
    scene->set_settings({.layer = Layer{Layer::Kind::field, "ramp", 1000}});
    scene->go_to(Place{.metres_per_pixel = 1});
    const std::vector<Color> drawn = finished_picture();
    const Legend legend = scene->legend().value();
    EXPECT_TRUE(legend.has_y);
    EXPECT_EQ(legend.range.low, 900);
    EXPECT_EQ(legend.range.high, 1100);
    EXPECT_EQ(drawn.front(), kHeatRamp.front());
    EXPECT_EQ(drawn[kWidth / 2], kHeatRamp[kHeatRamp.size() / 2]);
    EXPECT_EQ(drawn.back(), kHeatRamp.back());
}

TEST_F(Map, PagesAreOutlinedOnBothAxes) {
    scene->set_world(world_of("[fields]\nnothing = '0 * x'\n"));
    scene->set_settings({.show_bounds = true});
    scene->go_to(Place{.metres_per_pixel = 1});
    const std::vector<Color> drawn = finished_picture();
    for (int pixel = 0; pixel < kWidth * kHeight; ++pixel) {
        const bool on_edge = (pixel % kWidth - kWidth / 2) % 128 == 0 || (pixel / kWidth - kHeight / 2) % 128 == 0;
        ASSERT_EQ(drawn[pixel] != kHeatRamp.front(), on_edge) << pixel;
    }
}

TEST_F(Map, SamplesNothingOutsideTheBoundsOrTheWorld) {
    const std::string bounds = "[world]\nbounds = { origin = [3, 5], size = [100, 70] }\n";
    for (const std::string& recipe : {with_height("sqrt(x - 3) + sqrt(75 - z)") + bounds, kHills}) {
        scene->set_world(world_of(recipe));
        for (const double scale : {1.0 / 256, 0.7, 1e3, 1e9}) {
            const bool endless = recipe == kHills;
            scene->go_to(Place{endless ? kWorldLimit : 103, endless ? kWorldLimit : 75, {}, {}, scale});
            const std::vector<Color> drawn = finished_picture();
            EXPECT_FALSE(scene->status().error) << scale << ' ' << scene->status().error.value_or(Error{}).message;
            EXPECT_EQ(drawn.back(), kBackdrop);
            if (endless || scale < 1) {
                EXPECT_NE(drawn[(kHeight / 2 - 3) * kWidth + kWidth / 2 - 3], kBackdrop) << scale;
            }
        }
    }
}

TEST_F(Map, ASliderThatOnlyScalesTheHeightsStillShows) {
    const Recipe recipe =
        Recipe::parse({"a", "[params]\nrelief = 100\n" + with_height("relief * perlin(period = 300)")}).value();
    scene->set_world(World::create(recipe).value());
    const std::vector<Color> before = finished_picture();
    scene->set_world(World::create(recipe, {.settings = {{"relief", 200.0}}}).value());
    const std::vector<Color> after = finished_picture();
    int changed = 0;
    for (std::size_t i = 0; i < before.size(); ++i) changed += std::abs(before[i].green - after[i].green) > 8 ? 1 : 0;
    EXPECT_GT(changed, kWidth * kHeight / 4);
}

}  // namespace
}  // namespace drumlin::test
