#include "mesh/camera.hpp"

#include <gtest/gtest.h>

namespace drumlin::test {
namespace {

using namespace viewer;
using namespace viewer::mesh;

double ridges(const glm::dvec3& at) { return 300 * std::abs(std::sin(at.z / 400)) + 40 * std::sin(at.z / 37); }

Camera flying_from(const glm::dvec3& eye) {
    Camera camera;
    camera.set_pose({eye, {0, -10}});
    camera.set_flying(true);
    return camera;
}

TEST(Flight, FollowsTheSamePathAtAnyFrameRate) {
    const auto after_a_minute = [](int rate) {
        Camera camera = flying_from({0, 400, 0});
        for (int frame = 0; frame < 60 * rate; ++frame)
            camera.update({.width = 1, .height = 1, .seconds = 1.0 / rate},
                          {.height_under = ridges, .flight_speed = 80});
        return camera.pose().eye;
    };
    EXPECT_NEAR(after_a_minute(5).z, -4800, 1e-6);
    EXPECT_LT(glm::distance(after_a_minute(5), after_a_minute(144)), 2);
}

TEST(Flight, ClearsTheGroundWithRoomToSpare) {
    Camera camera = flying_from({0, 60, 0});
    for (int frame = 0; frame < 3600; ++frame) {
        camera.update({.width = 1, .height = 1, .seconds = 1.0 / 30}, {.height_under = ridges, .flight_speed = 60});
        ASSERT_GT(camera.pose().eye.y - ridges(camera.pose().eye), 10) << frame;
    }
}

TEST(Flight, TurnsBackAtAWorldsBounds) {
    Camera camera = flying_from({0, 400, 0});
    const Surroundings island{.height_under = ridges, .bounds = Area{-1000, -1000, 2000, 2000}, .flight_speed = 100};
    for (int frame = 0; frame < 3000; ++frame) {
        camera.update({.width = 1, .height = 1, .seconds = 0.1}, island);
        ASSERT_LT(std::hypot(camera.pose().eye.x, camera.pose().eye.z), 1500) << frame;
    }
}

TEST(FreeCamera, StopsAtTheGroundButNotAtAGuessOfIt) {
    const auto level = [](double y, bool settled) {
        return Surroundings{.height_under = [y](const glm::dvec3&) { return y; }, .settled = settled};
    };
    Camera camera;
    camera.set_pose({{0, 10, 0}, {}});
    Frame frame{.width = 1, .height = 1, .seconds = 0.1};
    camera.update(frame, level(50, false));
    EXPECT_GT(camera.pose().eye.y, 50);
    camera.update(frame, level(0, true));
    EXPECT_EQ(camera.pose().eye.y, 10);
    frame.input.held.set(Key::q);
    for (int step = 0; step < 50; ++step) camera.update(frame, level(0, true));
    EXPECT_NEAR(camera.pose().eye.y, 1.7, 1e-9);
}

}  // namespace
}  // namespace drumlin::test
