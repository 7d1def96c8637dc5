// The voxel view in the real window, played with the mouse and keys.

#include <fmt/core.h>

#include "cli/harness.hpp"
#include "viewer/desktop.hpp"

namespace drumlin::test {
namespace {

using ::testing::DoubleNear;
using ::testing::EndsWith;

/// Level ground with its top at y = `level`, and little to draw.
const std::string kMeadow = R"toml([params]
level = { value = 0, min = 0, max = 100, step = 1 }

[fields]
height = "level"

[world]
spawn = [0.5, 0.5]
fog = 40
view = { form = "voxel", distance = 32 }

[[biomes]]
name = "meadow"
layers = [{ block = "grass" }]
)toml";

constexpr double kEyeAboveFeet = 1.62;

class VoxelViewer : public InFolder {
  protected:
    void open_meadow(std::vector<std::string> options = {}) {
        write("meadow.toml", kMeadow);
        options.insert(options.begin(), {"view", "meadow.toml"});
        desktop.open(options);
        await_rest();
    }

    void await_rest() {
        desktop.await("the player to come to rest", [&] {
            Facts now = desktop.facts();
            return now["gait"] == "standing" && now["moving"] == "no" && now["steady"] == "yes";
        });
    }

    /// Holds the key until the player is that far east, or west.
    void walk_past(double x, const std::string& key) {
        const double way = x - desktop.numbers("eye").at(0);
        desktop.xdotool({"keydown", key});
        desktop.await(fmt::format("the player to pass x = {}", x),
                      [&] { return (desktop.numbers("eye").at(0) - x) * way > 0; });
        desktop.xdotool({"keyup", key});
        await_rest();
    }

    [[nodiscard]] BlockPos aim() const {
        const std::vector<double> at = desktop.numbers("aim");
        return {std::llround(at.at(0)), std::llround(at.at(1)), std::llround(at.at(2))};
    }

    void click_and_await_aim(int button, const BlockPos& at, const std::string& block) {
        desktop.xdotool({"click", std::to_string(button)});
        await_aim(at, block);
    }

    void await_aim(const BlockPos& at, const std::string& block) {
        desktop.await_fact("aim", fmt::format("{} {} {} {}", at.x, at.y, at.z, block));
    }

    /// Over a good part of the square around the crosshair.
    [[nodiscard]] bool shows_red() const {
        const std::vector<double> size = desktop.numbers("picture");
        const Point corner{static_cast<int>(size.at(0)) / 2 - 40, static_cast<int>(size.at(1)) / 2 - 40};
        const auto is_red = [](Color color) { return color.red > 2 * color.green; };
        return std::ranges::count_if(desktop.pixels(corner, {80, 80}), is_red) > 800;
    }

    Desktop desktop{{900, 560}};
};

TEST_F(VoxelViewer, WalksMinesPlacesPausesQuitsAndFindsTheEditsAgain) {
    open_meadow({"--look", "90,-30"});
    walk_past(2, "w");
    desktop.key("f");
    desktop.await_fact("pointer", "captured");
    desktop.await_part("aim", "grass");
    const BlockPos dug = aim();
    EXPECT_EQ(dug.y, -1);
    desktop.xdotool({"click", "1"});
    desktop.await("a hole", [&] { return aim() != dug; });
    const std::string seen_through_hole = desktop.fact("aim");
    const std::vector<double> at_hole = desktop.numbers("eye");

    walk_past(-4, "s");
    const BlockPos under = aim();
    const BlockPos built{under.x, 0, under.z};
    EXPECT_FALSE(shows_red());
    desktop.key("4");
    click_and_await_aim(3, built, "ruby");
    desktop.await("the ruby to show", [&] { return shows_red(); });
    const std::vector<double> at_ruby = desktop.numbers("eye");

    desktop.key("g");
    desktop.await_fact("generation", "paused");
    desktop.xdotool({"keydown", "shift"});
    walk_past(-70, "s");
    desktop.xdotool({"keyup", "shift"});
    EXPECT_EQ(desktop.fact("ground"), "undrawn");
    EXPECT_EQ(desktop.numbers("eye").at(1), kEyeAboveFeet);
    desktop.key("g");
    desktop.await_fact("ground", "drawn");

    const std::string last_eye = desktop.fact("eye");
    desktop.key("ctrl+q");
    EXPECT_EQ(desktop.await_exit(), 0);
    open_meadow();
    EXPECT_EQ(desktop.fact("eye"), last_eye);
    EXPECT_EQ(desktop.fact("hand"), "ruby");

    const auto look_from = [&](const std::vector<double>& eye) {
        desktop.key("ctrl+q");
        EXPECT_EQ(desktop.await_exit(), 0);
        open_meadow({"--at", fmt::format("{},{},{}", eye.at(0), eye.at(1), eye.at(2)), "--look", "90,-30"});
        if (desktop.fact("building") != "yes") desktop.key("f");
    };
    look_from(at_ruby);
    await_aim(built, "ruby");
    desktop.await("the ruby to show again", [&] { return shows_red(); });
    look_from(at_hole);
    desktop.await_fact("aim", seen_through_hole);
}

TEST_F(VoxelViewer, CapturesThePointerLooksChoosesBlocksAndUndoes) {
    open_meadow({"--look", "90,-30"});
    desktop.click("slot.3");
    desktop.await_fact("hand", "stone");
    await_aim({3, -1, 0}, "grass");
    desktop.xdotool({"mousemove", "300", "300", "click", "1"});
    desktop.await_fact("pointer", "captured");
    await_rest();
    EXPECT_THAT(desktop.fact("aim"), EndsWith("grass")) << "the click that captured the pointer also mined";

    desktop.key("b");
    desktop.await_fact("pointer", "free");
    desktop.click("block.ice");
    desktop.await_fact("pointer", "captured");
    click_and_await_aim(3, {3, 0, 0}, "ice");
    desktop.key("ctrl+z");
    await_aim({3, -1, 0}, "grass");
    desktop.xdotool({"click", "2"});
    desktop.await_fact("hand", "grass");

    desktop.key("F5");
    desktop.await_fact("worlds", "2");
    desktop.settle();
    desktop.key("ctrl+shift+z");
    await_aim({3, 0, 0}, "ice");

    desktop.xdotool({"mousemove_relative", "100", "-100"});
    desktop.await("a turn", [&] { return desktop.fact("look") != "90 -30"; });
    EXPECT_THAT(desktop.numbers("look"), ElementsAre(DoubleNear(103, 0.01), DoubleNear(-17, 0.01)));
    desktop.key("Escape");
    desktop.await_fact("pointer", "free");
    desktop.xdotool({"mousemove", "310", "300", "click", "1"});
    for (int again = 0; again < 2; ++again) {
        desktop.await_fact("pointer", "captured");
        desktop.key("Escape");
        desktop.await_fact("pointer", "free");
        if (again == 0) desktop.xdotool({"click", "1"});  // Without moving.
    }

    desktop.type("value.level", "70");
    desktop.await("the player to rise", [&] { return desktop.numbers("eye").at(1) == 70 + kEyeAboveFeet; });
    desktop.settle();
    desktop.key("ctrl+z");
    desktop.await_part("news", "nothing to undo");
}

TEST_F(VoxelViewer, StaysInATunnelThroughARegenerationInAnotherView) {
    write("cave.toml", with_height("20") + "solid = 'y < 20 and (y < 0 or y > 4)'\n");
    desktop.open({"view", "cave.toml", "--view", "voxel", "--at", "0.5,2,0.5", "--radius", "16", "--distance", "50"});
    await_rest();
    desktop.key("Tab");
    desktop.await_fact("view", "map");
    desktop.key("F5");
    desktop.await_fact("worlds", "2");
    for (const char* view : {"mesh", "voxel"}) {
        desktop.key("Tab");
        desktop.await_fact("view", view);
    }
    desktop.settle();
    await_rest();
    EXPECT_NEAR(desktop.numbers("eye").at(1), kEyeAboveFeet, 0.01);
}

}  // namespace
}  // namespace drumlin::test
