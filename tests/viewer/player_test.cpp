// The voxel view's player, with no window and no picture.

#include "player/player.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <semaphore>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

using namespace viewer;
using player::body_at;
using player::History;
using player::Intent;
using player::kEyeHeight;
using player::Walker;
using ::testing::HasSubstr;

/// Steep, with ponds, and with caves under a crust.
constexpr std::string_view kRoughLand = R"toml(
[params]
lift = 0
[fields]
height = "lift + 14 * perlin(period = 19, octaves = 2)"
solid = "y < height and (y > height - 3 or perlin3(period = 9) < 0.2)"
[world]
sea_level = -3
)toml";

VoxelWorld voxels_of(std::string_view recipe, const WorldOptions& options = {}) {
    return checked(VoxelWorld::create(world_of(std::string(recipe), options)));
}

/// Its top is at y = 0.
VoxelWorld level_land(std::string_view more = {}) { return voxels_of(fmt::format("[fields]\nheight = '0'\n{}", more)); }

BlockId id_of(const VoxelWorld& voxels, std::string_view name) { return voxels.world().block_id(name).value(); }

void fill(VoxelWorld& voxels, const BlockBox& box, std::string_view name) {
    ASSERT_TRUE(voxels.fill(box, id_of(voxels, name)));
}

bool is_solid(const VoxelWorld& voxels, const glm::dvec3& at) {
    return voxels.world().block_types()[voxels.block(player::block_at(at)).value()].solid;
}

bool is_clear(const VoxelWorld& voxels, const glm::dvec3& feet) {
    return !move_body(voxels, body_at(feet), {}).value().in_solid;
}

bool always_ready(const BlockBox& /*box*/) { return true; }

Walker walker_at(const glm::dvec3& feet) {
    Walker walker;
    walker.put(feet);
    return walker;
}

/// Gives the greatest height of the feet.
double go(Walker& walker, const VoxelWorld& voxels, const Intent& intent, double seconds, double frame = 1.0 / 64) {
    double highest = walker.feet().y;
    for (int count = 0; count < seconds / frame; ++count) {
        EXPECT_TRUE(walker.advance(voxels, intent, frame, always_ready));
        highest = std::max(highest, walker.feet().y);
    }
    return highest;
}

const Intent kEast{.level = {1, 0, 0}, .free = {1, 0, 0}};

TEST(Walking, WalksSprintsAndComesToRestAlikeNearAndFar) {
    const VoxelWorld voxels = level_land();
    for (const double x : {0.0, -1e12, 1e12}) {
        Walker walker = walker_at({x, 30, 0.5});
        go(walker, voxels, {}, 2);
        EXPECT_EQ(walker.feet(), glm::dvec3(x, 0, 0.5));
        EXPECT_TRUE(walker.is_at_rest());
        go(walker, voxels, kEast, 4);
        EXPECT_NEAR(walker.feet().x - x, 17.7, 0.1);
        go(walker, voxels, {.level = {0, 0, 1}, .sprint = true}, 4);
        EXPECT_NEAR(walker.feet().z, 30.7, 0.2);
        go(walker, voxels, {}, 1);
        EXPECT_TRUE(walker.is_at_rest());
        EXPECT_EQ(walker.eye(), walker.feet() + glm::dvec3(0, kEyeHeight, 0));
    }
}

TEST(Walking, StepsUpOneBlockAndJumpsOntoNoMore) {
    VoxelWorld voxels = level_land();
    fill(voxels, {{3, 0, -2}, {9, 1, 4}}, "stone");
    fill(voxels, {{8, 1, -2}, {4, 2, 4}}, "stone");
    Walker walker = walker_at({0.5, 0, 0.5});
    for (int frame = 0; frame < 300; ++frame) {
        const double before = walker.eye().y;
        go(walker, voxels, kEast, 0.01, 0.01);
        ASSERT_LT(walker.eye().y - before, 0.2) << "the eye jumped";
    }
    EXPECT_EQ(walker.feet(), glm::dvec3(7.7, 1, 0.5));
    EXPECT_NEAR(go(walker, voxels, {.level = {1, 0, 0}, .jump = true}, 3), 2.35, 0.1);
    EXPECT_EQ(walker.feet().x, 7.7);
}

TEST(Walking, AJumpTappedBetweenTwoStepsIsNotLost) {
    const VoxelWorld voxels = level_land();
    Walker walker = walker_at({0, 0, 0});
    go(walker, voxels, {}, 0.25);
    ASSERT_TRUE(walker.advance(voxels, {.jump = true}, 1e-5, always_ready));
    EXPECT_FALSE(walker.is_at_rest());
    EXPECT_GT(go(walker, voxels, {}, 1), 1.2);
}

TEST(Walking, SinksSlowlyFloatsWithTheHeadOutAndClimbsABank) {
    const VoxelWorld voxels = voxels_of("[fields]\nheight = 'if(x < 6, -20, 1)'\n[world]\nsea_level = 0\n");
    Walker walker = walker_at({0, -4, 0});
    go(walker, voxels, {}, 4);
    EXPECT_TRUE(walker.is_swimming());
    EXPECT_NEAR(walker.feet().y, -6.4, 0.3);
    EXPECT_LT(go(walker, voxels, {.free = {0, 1, 0}, .jump = true}, 5), -0.5);
    EXPECT_GT(walker.eye().y, 0.2);
    go(walker, voxels, {.level = {1, 0, 0}, .free = {0.7, 0.7, 0}, .jump = true}, 6);
    go(walker, voxels, {}, 2);
    EXPECT_GT(walker.feet().x, 6);
    EXPECT_EQ(walker.feet().y, 1);
}

TEST(Walking, ThePathIsTheSameAtAnyFrameRate) {
    const VoxelWorld voxels = voxels_of(kRoughLand);
    const auto end_of_path = [&](double frame) {
        Walker walker = walker_at({0, 20, 0});
        go(walker, voxels, {}, Walker::kStep / 2, Walker::kStep / 2);  // Keeps rounding from deciding the last step.
        go(walker, voxels, {.level = {0.6, 0, 0.8}, .free = {0.6, 0, 0.8}, .jump = true}, 16, frame);
        return walker.feet();
    };
    const glm::dvec3 usual = end_of_path(1.0 / 64);
    EXPECT_GT(glm::length(usual), 10);
    EXPECT_EQ(end_of_path(1.0 / 4), usual);
    EXPECT_EQ(end_of_path(1.0 / 1024), usual);
}

TEST(Walking, WaitsForBlocksThatAreNotReadyAndCanTurnAwayFromThem) {
    const VoxelWorld voxels = level_land();
    const auto west_only = [](const BlockBox& box) { return box.end().x <= 32; };
    Walker walker = walker_at({20, 0, 0});
    for (int frame = 0; frame < 40; ++frame) ASSERT_TRUE(walker.advance(voxels, kEast, 0.25, west_only));
    EXPECT_NEAR(walker.feet().x, 29, 0.1);
    for (int frame = 0; frame < 8; ++frame) ASSERT_TRUE(walker.advance(voxels, {.level = {-1, 0, 0}}, 0.25, west_only));
    EXPECT_LT(walker.feet().x, 22);
}

TEST(Walking, StopsAtTheEdgeOfABoundedWorldAndAtTheLimit) {
    const VoxelWorld small = level_land("[world]\nbounds = { origin = [-3, 0], size = [7, 1] }\n");
    Walker walker = walker_at({0, 0, 0.5});
    go(walker, small, {.level = {0.8, 0, 0.6}, .jump = true, .sprint = true}, 4);
    go(walker, small, {}, 1);
    EXPECT_EQ(walker.feet(), glm::dvec3(3.7, 0, 0.7));

    walker.put({player::kFarthest - 5, 0, 0});
    go(walker, level_land(), kEast, 3);
    EXPECT_EQ(walker.feet(), glm::dvec3(player::kFarthest, 0, 0));
}

TEST(Undo, RetracesAnyEditsExactly) {
    for (std::uint64_t trial = 0; trial < trials(20); ++trial) {
        SCOPED_TRACE(trial);
        Random rng(trial);
        const VoxelWorld voxels = level_land();
        History history(voxels);
        const BlockBox box{{-2, -2, -2}, {4, 4, 4}};
        const auto snapshot = [&] {
            std::vector<BlockId> blocks(box.volume());
            EXPECT_TRUE(voxels.blocks(box, blocks));
            return blocks;
        };
        std::vector<std::vector<BlockId>> states{snapshot()};
        std::size_t present = 0;
        for (int turn = 0; turn < 60; ++turn) {
            if (rng.one_in(2)) {
                const bool back = !rng.one_in(3);
                const bool can = back ? present > 0 : present + 1 < states.size();
                ASSERT_EQ(history.go(back ? History::Way::undo : History::Way::redo, always_ready),
                          can ? History::Outcome::done : History::Outcome::nothing_left);
                if (can) back ? --present : ++present;
            } else {
                const std::uint64_t revision = voxels.revision();
                history.begin_stroke();
                for (std::int64_t left = rng.whole(1, 4); left > 0; --left) {
                    const BlockPos at{rng.whole(-2, 1), rng.whole(-2, 1), rng.whole(-2, 1)};
                    ASSERT_TRUE(history.set(at, static_cast<BlockId>(rng.whole(0, 4))));
                }
                if (voxels.revision() == revision) continue;
                states.resize(++present);
                states.push_back(snapshot());
            }
            ASSERT_EQ(snapshot(), states[present]);
        }
        while (history.go(History::Way::undo, always_ready) == History::Outcome::done) continue;
        EXPECT_TRUE(voxels.edited_chunks().empty());
    }
}

TEST(Undo, WaitsForItsChunksAndSparesWhatOthersHaveChanged) {
    VoxelWorld voxels = level_land();
    History history(voxels);
    ASSERT_TRUE(history.set({0, 0, 0}, id_of(voxels, "ruby")));
    ASSERT_TRUE(history.set({40, 0, 0}, id_of(voxels, "ruby")));
    EXPECT_EQ(history.go(History::Way::undo, [](const BlockBox& box) { return box.origin.x > 0; }),
              History::Outcome::not_ready);
    EXPECT_EQ(voxels.revision(), 2);
    fill(voxels, {{0, 0, 0}, {1, 1, 1}}, "glass");
    EXPECT_EQ(history.go(History::Way::undo, always_ready), History::Outcome::done);
    EXPECT_EQ(voxels.block({0, 0, 0}), id_of(voxels, "glass"));
    EXPECT_EQ(voxels.block({40, 0, 0}), kAir);
}

/// A player whose time passes only while nothing is awaited, so that the machine's speed changes nothing.
class Playing : public ::testing::Test {
  protected:
    void enter(const VoxelWorld& next, const std::optional<Place>& place) {
        move_to(next);
        me.go_to(place);
        wait();
    }

    void move_to(const VoxelWorld& next, bool has_same_edits = false) {
        voxels = next;
        me.set_voxels(next, has_same_edits);
    }

    void wait(const Keys& held = {}) {
        me.update({.input = {.held = held}}, true);
        while (me.is_waiting()) {
            static_cast<void>(bell.try_acquire_for(std::chrono::milliseconds(5)));
            me.update({.input = {.held = held}}, true);
        }
    }

    void frame(const Input& input, double seconds = 1.0 / 32) {
        me.update({.seconds = seconds, .input = input}, true);
        wait(input.held);
    }

    void press(Key key) {
        Input input;
        input.pressed.set(key);
        frame(input);
    }

    void hold(Key key, double seconds) {
        Input input;
        input.held.set(key);
        input.pressed.set(key);
        for (int count = 0; count < 32 * seconds; ++count) {
            frame(input);
            input.pressed = {};
        }
        frame({});
    }

    void rest(double seconds) {
        for (int count = 0; count < 4 * seconds; ++count) frame({}, 0.25);
    }

    /// On level land at the origin, looking east.
    void start_building(const VoxelWorld& land, double pitch) {
        enter(land, Place{0.5, 0.5, {}, Look{90, pitch}});
        press(Key::f);
        rest(0.25);
    }

    [[nodiscard]] glm::dvec3 feet() const { return me.walker().feet(); }
    [[nodiscard]] std::string name_at(const BlockPos& at) const {
        return voxels->world().block_types()[voxels->block(at).value()].name;
    }
    [[nodiscard]] std::string remark() { return me.take_remark().value_or(Error{}).message; }

    std::counting_semaphore<> bell{0};
    std::optional<VoxelWorld> voxels;
    player::Player me{[this] { bell.release(); }};
};

Input random_input(Random& rng, const Input& last) {
    Input input{.held = last.held};
    for (const Key key :
         {Key::w, Key::a, Key::d, Key::q, Key::space, Key::shift, Key::left_button, Key::right_button}) {
        if (!rng.one_in(10)) continue;
        input.held.set(key, rng.one_in(4) != (key == Key::w));
        input.pressed.set(key, input.held[key]);
    }
    for (const Key key : {Key::v, Key::f, Key::digit1, Key::digit7, Key::undo, Key::redo})
        input.pressed.set(key, rng.one_in(50));
    input.turn = {rng.real(-100, 100), rng.real(-100, 100)};
    return input;
}

TEST_F(Playing, IsNeverInTheGroundWhateverHappens) {
    for (std::uint64_t trial = 0; trial < trials(12); ++trial) {
        Random rng(trial);
        const double x = std::array{0.0, 1e12, -1e12}.at(trial % 3);
        const std::string recipe =
            std::string(kRoughLand) +
            (trial % 2 == 0 ? "" : fmt::format("bounds = {{ origin = [{}, -9], size = [20, 20] }}\n", x - 9));
        enter(voxels_of(recipe, {Seed(trial)}), Place{x, 0});
        Input input;
        for (int turn = 0; turn < 500; ++turn) {
            SCOPED_TRACE(fmt::format("trial {}, turn {}", trial, turn));
            if (rng.one_in(100)) move_to(voxels_of(recipe, {Seed(trial), {{"lift", rng.real(-60, 60)}}}));
            input = random_input(rng, input);
            // Often the next frame comes while chunks are still being made.
            me.update({.seconds = rng.one_in(30) ? 30 : rng.real(0, 0.1), .input = input}, true);
            if (rng.one_in(2) && me.has_arrived()) continue;
            wait(input.held);
            frame({.held = input.held}, Walker::kStep);
            ASSERT_FALSE(me.error());
            ASSERT_TRUE(is_clear(*voxels, feet()));
            ASSERT_FALSE(is_solid(*voxels, me.walker().eye()));
            ASSERT_TRUE(me.walker().is_flying() || !player::is_outside(feet(), voxels->world().bounds()));
        }
    }
}

TEST_F(Playing, RisesWithTheLandToItsSurfaceAndNotIntoACave) {
    enter(voxels_of(kRoughLand), Place{3.5, 7.5});
    for (int lift = 10; lift < 200; lift += 7) {
        move_to(voxels_of(kRoughLand, {.settings = {{"lift", 1.0 * lift}}}));
        wait();
        rest(1);
        EXPECT_EQ(feet().x, 3.5);
        EXPECT_EQ(feet().y, std::ceil(voxels->world().field("height")->at(3, 7).value())) << lift;
    }
}

TEST_F(Playing, StaysInATunnelThroughARegenerationAndAReopening) {
    const auto tunnelled = [] {
        VoxelWorld land = level_land();
        fill(land, {{0, -30, 0}, {1, 2, 1}}, "air");
        return land;
    };
    const Stance stance{.building = true, .block = "ice", .hotbar = {"dirt", "ice"}};
    enter(tunnelled(), Place{0.5, 0.5, -30 + kEyeHeight, Look{10, 20}, {}, stance});
    move_to(tunnelled());
    rest(1);
    EXPECT_EQ(feet(), glm::dvec3(0.5, -30, 0.5));
    const Place saved = me.place();
    EXPECT_EQ(saved.stance->block, "ice");
    EXPECT_EQ(saved.stance->hotbar.at(2), "stone");

    enter(level_land(), std::nullopt);
    press(Key::digit1);
    enter(tunnelled(), saved);
    EXPECT_EQ(feet(), glm::dvec3(0.5, -30, 0.5));
    EXPECT_EQ(me.place().stance, saved.stance);
    EXPECT_EQ(me.look().pitch, 20);

    fill(*voxels, {{0, -30, 0}, {1, 2, 1}}, "stone");
    rest(0.5);
    EXPECT_EQ(feet(), glm::dvec3(0.5, 0, 0.5));
}

TEST_F(Playing, StartsEachTutorialAsItsAuthorDid) {
    const auto built_in = [](std::string_view name) {
        return VoxelWorld::create(World::create(Recipe::built_in(name).value()).value()).value();
    };
    enter(built_in("infinite"), std::nullopt);
    EXPECT_EQ(feet().y, 64);
    rest(4);
    EXPECT_TRUE(me.walker().is_on_ground());
    for (const auto& [key, name] :
         {std::pair{Key::digit4, "ruby"}, {Key::digit3, "stone"}, {Key::digit2, "grass"}, {Key::digit1, "dirt"}}) {
        press(key);
        EXPECT_EQ(me.place().stance->block, name);
    }

    enter(built_in("random-walk"), std::nullopt);
    const glm::dvec3 above = feet();
    rest(1);
    EXPECT_EQ(feet(), above);
    EXPECT_TRUE(player::is_outside(above, voxels->world().bounds()));
    press(Key::v);
    rest(1);
    EXPECT_TRUE(me.walker().is_on_ground()) << "it is put down on the nearest land";
}

TEST_F(Playing, StartsAFlightWithEvenATinyWorldInTheMiddleOfThePicture) {
    for (const int side : {1, 2, 10, 100}) {
        enter(level_land(fmt::format("[world]\nbounds = {{ origin = [0, 0], size = [{0}, {0}] }}\n"
                                     "view = {{ form = 'voxel', speed = 5 }}\n",
                                     side)),
              std::nullopt);
        const glm::dvec3 way = glm::dvec3(side / 2.0, -kEyeHeight, side / 2.0) - feet();
        EXPECT_NEAR(glm::degrees(std::asin(way.y / glm::length(way))), me.look().pitch, 15) << side;
    }
}

TEST_F(Playing, EndsAFlightAgainstAnySideOfTheWorldOnItsGround) {
    const VoxelWorld land = level_land("[world]\nbounds = { origin = [0, 0], size = [96, 96] }\n");
    for (const auto& [x, z, yaw] : {std::array{99.0, 48.0, 270.0}, {-3, 48, 90}, {48, 99, 0}, {48, -3, 180}}) {
        enter(land, Place{x, z, -10, Look{yaw, 0}});
        hold(Key::w, 1);
        ASSERT_TRUE(me.walker().is_flying());
        press(Key::v);
        rest(1);
        EXPECT_TRUE(me.walker().is_on_ground()) << yaw;
        EXPECT_EQ(feet().y, 0) << yaw;
        press(Key::v);
    }
}

TEST_F(Playing, ArrivesFacingAPropInSightAndNeverTheEdgeOfTheWorld) {
    const std::string yard = "[world]\nspawn = [0.5, 30.5]\nbounds = { origin = [0, 0], size = [60, 60] }\n";
    VoxelWorld land = level_land(yard + "[[props]]\nname = 'hen'\nmodel = 'chicken'\nat = [0.5, 10]\nheight = 3\n");
    enter(land, std::nullopt);
    EXPECT_EQ(me.look().yaw, 0);
    fill(land, {{0, 0, 28}, {3, 3, 1}}, "stone");
    enter(land, std::nullopt);
    EXPECT_NEAR(me.look().yaw, 110, 45);
}

TEST_F(Playing, IsSavedFromAVoidAndFromEndlessRock) {
    const std::string ledge = "[fields]\nheight = '0'\nsolid = 'y < 0 and y > -4 and x < 3'\n";
    enter(voxels_of(ledge), Place{0.5, 0.5, {}, Look{90, 0}});
    hold(Key::w, 1);
    ASSERT_LT(feet().y, 0);
    while (!me.walker().is_flying()) rest(0.25);
    EXPECT_NEAR(feet().x, 3.3, 0.1);
    EXPECT_EQ(feet().y, 0);
    EXPECT_THAT(remark(), HasSubstr("nothing below"));

    enter(voxels_of("[fields]\nheight = '0'\nsolid = 'x < 3'\n"), Place{0.5, 0.5, {}, Look{90, 0}});
    EXPECT_THAT(remark(), HasSubstr("no room"));
    hold(Key::w, 1);
    EXPECT_GT(feet().x, 3.3);
}

TEST_F(Playing, ReportsAWorldThatCannotBeMadeAndRecovers) {
    start_building(level_land(), -60);
    VoxelWorld first = *voxels;
    move_to(voxels_of("[fields]\nheight = 'sqrt(-1 - abs(x))'\n"));
    wait();
    EXPECT_THAT(me.error().value().message, HasSubstr("NaN"));
    press(Key::left_button);
    EXPECT_EQ(first.revision(), 0) << "it edited a world that had been left";
    move_to(first);
    wait();
    EXPECT_FALSE(me.error());
    EXPECT_TRUE(me.has_arrived());
}

TEST_F(Playing, MinesAndPlacesOnlyInBuildModeAndNeverInsideItself) {
    enter(level_land(), Place{0.5, 0.5, {}, Look{90, -30}});
    press(Key::left_button);
    EXPECT_EQ(voxels->revision(), 0);
    press(Key::f);
    EXPECT_EQ(me.builder().aimed().value().at, (BlockPos{3, -1, 0}));
    press(Key::left_button);
    EXPECT_EQ(name_at({3, -1, 0}), "air");
    press(Key::digit4);
    press(Key::right_button);
    EXPECT_EQ(name_at({3, -1, 0}), "ruby");

    hold(Key::right_button, 3);
    EXPECT_EQ(name_at({1, 1, 0}), "ruby") << "the button repeats";
    EXPECT_EQ(feet(), glm::dvec3(0.5, 0, 0.5));
    EXPECT_EQ(name_at({0, 1, 0}), "air");
    press(Key::undo);
    EXPECT_EQ(name_at({1, 1, 0}), "air");
    EXPECT_EQ(name_at({3, 0, 0}), "air");
    EXPECT_EQ(name_at({3, -1, 0}), "ruby");

    me.turn_to({90, -90});
    press(Key::right_button);
    EXPECT_EQ(name_at({0, 0, 0}), "air");
    const std::string underfoot = name_at({0, -1, 0});
    press(Key::middle_button);
    EXPECT_EQ(me.place().stance->block, underfoot);
    press(Key::left_button);
    rest(1);
    EXPECT_EQ(feet().y, -1);
    press(Key::undo);
    EXPECT_EQ(feet().y, 0) << "undo lifts the player out of the block that it brings back";
}

TEST_F(Playing, WaterFillsAHoleAndPlantsGiveWay) {
    VoxelWorld land = level_land("[world]\nbounds = { origin = [0, -2], size = [6, 5] }\n");
    fill(land, {{3, -1, 1}, {1, 1, 1}}, "water");
    start_building(land, -30);
    press(Key::left_button);
    EXPECT_EQ(name_at({3, -1, 0}), "water");
    me.hold(kWater);
    press(Key::left_button);
    EXPECT_EQ(name_at({3, -1, 0}), "air") << "water in hand aims at water";

    fill(land, {{2, 0, 0}, {1, 1, 1}}, "flower");
    press(Key::digit3);
    press(Key::right_button);
    EXPECT_EQ(name_at({2, 0, 0}), "stone");

    press(Key::v);
    me.go_to(Place{-3, 0.5, -0.5, Look{90, 0}});
    wait();
    const std::uint64_t revision = land.revision();
    press(Key::right_button);
    EXPECT_THAT(remark(), HasSubstr("outside the world's bounds"));
    EXPECT_EQ(land.revision(), revision);
}

TEST_F(Playing, UndoOutlastsAChangeOfLooksAndNeverReachesAnotherWorld) {
    const std::string gem = "[[blocks]]\nname = 'gem'\ncolor = '#ff00ff'\n";
    start_building(level_land(gem), -30);
    me.hold(id_of(*voxels, "gem"));
    press(Key::right_button);

    VoxelWorld repainted = level_land("[[blocks]]\nname = 'first'\ncolor = '#000000'\n" + gem);
    fill(repainted, {{3, 0, 0}, {1, 1, 1}}, "gem");
    move_to(repainted, true);
    wait();
    EXPECT_EQ(me.place().stance->block, "gem");
    press(Key::undo);
    EXPECT_EQ(name_at({3, 0, 0}), "air");
    press(Key::redo);
    EXPECT_EQ(name_at({3, 0, 0}), "gem");

    // The world between is passed over before the player can arrive in it.
    VoxelWorld other = level_land(gem);
    fill(other, {{3, 0, 0}, {1, 1, 1}}, "gem");
    move_to(level_land());
    move_to(other, true);
    wait();
    press(Key::undo);
    EXPECT_EQ(remark(), "there is nothing to undo");
    EXPECT_EQ(name_at({3, 0, 0}), "gem");
    EXPECT_EQ(repainted.block({3, 0, 0}), id_of(repainted, "gem"));
}

}  // namespace
}  // namespace drumlin::test
