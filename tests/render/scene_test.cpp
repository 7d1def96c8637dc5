#include "gl/context.hpp"
#include "gl/objects.hpp"
#include "mesh/mesh_scene.hpp"
#include "render/pictures.hpp"
#include "scenes.hpp"

namespace drumlin::test {
namespace {

using namespace viewer;

class MeshView : public ::testing::Test {
  protected:
    MeshView() { scene->set_settings({.distance = 1500, .quality = Quality::low}); }

    Image next_frame(double seconds = 0) {
        scene->update({.width = 96, .height = 54, .seconds = seconds});
        target.bind();
        scene->draw();
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
        return {96, 54, gl::read_pixels(target.size())};
    }
    void finish_loading() { doorbell.finish_loading(*scene, {.width = 96, .height = 54}); }

    std::unique_ptr<gl::HeadlessContext> context = checked(gl::HeadlessContext::create());
    gl::Framebuffer target = checked(gl::Framebuffer::create({96, 54}, {}));
    Doorbell doorbell;
    std::unique_ptr<Scene> scene = checked(make_mesh_scene(doorbell.host({1})));
};

TEST_F(MeshView, EveryFrameOfADragShowsExactlyOneWorld) {
    const std::array worlds{world_of(painted("0")), world_of(painted("5", "#00e000"))};
    scene->set_world(worlds[0]);
    scene->go_to(Place{0, 0, 60, Look{0, -40}});
    finish_loading();
    int changes = 0;
    bool was_red = true;
    for (int frame = 0; changes < 4 && frame < 100'000; ++frame) {
        scene->set_world(worlds[was_red ? 1 : 0]);
        const Image image = next_frame();
        const bool red = share(image, is_red) == 1;
        ASSERT_TRUE(red || share(image, is_green) == 1) << frame;
        changes += std::exchange(was_red, red) != red ? 1 : 0;
    }
    EXPECT_EQ(changes, 4);
}

TEST_F(MeshView, ItRestsOnceLoadedAndKeepsItsPlaceThroughANewWorld) {
    scene->set_world(world_of(painted("0")));
    scene->go_to(Place{100, -200, 60, Look{30, -20}});
    finish_loading();
    scene->set_world(world_of(painted("1", "#00e000")));
    EXPECT_FALSE(scene->status().current);
    finish_loading();
    const Status status = scene->status();
    EXPECT_TRUE(status.current);
    EXPECT_FALSE(status.moving);
    const Place place = scene->place();
    EXPECT_EQ(std::tuple(place.x, place.z, place.y), std::tuple(100, -200, 60));
    EXPECT_EQ(share(next_frame(), is_green, {0.5, 1}), 1);
}

TEST_F(MeshView, ABrokenWorldIsReportedAndTheNextIsDrawn) {
    scene->set_world(world_of("[fields]\nheight = 'sqrt(x)'\n"));
    finish_loading();
    EXPECT_TRUE(scene->status().error);
    scene->set_world(world_of(painted("0")));
    scene->go_to(Place{0, 0, 60, Look{0, -40}});
    while (!scene->status().current) next_frame();
    finish_loading();
    EXPECT_FALSE(scene->status().error);
    EXPECT_EQ(share(next_frame(), is_red), 1);
}

TEST_F(MeshView, EveryViewTakesAnyNumberOfThreadsAsALimit) {
    for (const SceneKind& kind : scene_kinds()) {
        scene = checked(kind.make(doorbell.host({5000})));
        scene->set_world(world_of(painted("0")));
        scene->set_settings({.distance = 100, .quality = Quality::low, .radius = 16});
        finish_loading();
        EXPECT_EQ(scene->status().error.value_or(Error{}).message, "") << kind.name;
    }
}

TEST_F(MeshView, ARecipesSpeedStartsTheFlight) {
    scene->set_world(world_of(painted("0") + "[world.view]\nspeed = 50\npitch = -30\n"));
    finish_loading();
    const Place start = scene->place();
    next_frame(0.5);
    EXPECT_NEAR(std::hypot(scene->place().x - start.x, scene->place().z - start.z), 25, 1e-6);
    EXPECT_EQ(start.look.value_or(Look{}).pitch, -30);
}

}  // namespace
}  // namespace drumlin::test
