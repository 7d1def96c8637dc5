// The real window, worked with a pointer and keys.

#include <fmt/core.h>

#include <drumlin/files.hpp>
#include <thread>

#include "cli/harness.hpp"
#include "support/text.hpp"
#include "viewer/desktop.hpp"

namespace drumlin::test {
namespace {

namespace fs = std::filesystem;
using ::testing::DoubleNear;
using ::testing::Not;

const std::string kLand = R"toml(# Flat colours, which a test can tell apart.
seed = 1

biomes = [
    { name = "low", when = "tile == 0", color = "#ff0000" },
    { name = "high", color = "#0000ff" },
]

[params]
level = { value = 0, min = -1, max = 1, doc = "Where red ends" }  # Try 0.3.
flip  = false
shape = { value = "round", choices = ["round", "sharp"] }

[fields]
noise  = "perlin(period = 12)"
bent   = "if(shape == 'round', noise, abs(noise) - 0.2)"
tile   = "if((bent > level) != flip, 1, 0)"
height = "4 * noise"
deep   = "y + noise"

[world]
view = { form = "map", tile_pixels = 8, distance = 300 }
)toml";

/// A part of the picture that no card covers while the pointer is on the panel.
constexpr Point kCorner{200, 200};
constexpr Point kPatch{320, 240};

World land(const std::string& text, const std::string& seed, const std::vector<Setting>& settings = {}) {
    return World::create(Recipe::parse({"land.toml", text}).value(), {Seed::parse(seed).value(), settings}).value();
}

class Viewer : public InFolder {
  protected:
    void open_land(std::vector<std::string> options = {}) {
        write("land.toml", kLand);
        options.insert(options.begin(), {"view", "land.toml"});
        desktop.open(options);
        desktop.move(desktop.control("seed"));
    }

    [[nodiscard]] Position ground_at(Point pixel) const {
        const std::vector<double> place = desktop.numbers("place");
        const std::vector<double> picture = desktop.numbers("picture");
        return {.x = place[0] + (pixel.x + 0.5 - picture[0] / 2) * place[2],
                .z = place[1] + (pixel.y + 0.5 - picture[1] / 2) * place[2]};
    }

    /// What the patch must hold, while tiles are 8 pixels wide.
    [[nodiscard]] std::vector<Color> tiles_of(const World& world) const {
        const Field tile = world.field("tile").value();
        const Position corner = ground_at(kCorner);
        std::vector<Color> colors;
        for (int pixel = 0; pixel < kPatch.x * kPatch.y; ++pixel) {
            const int row = pixel / kPatch.x;
            const float index =
                tile.at(std::floor(corner.x + pixel % kPatch.x / 8.0), std::floor(corner.z + row / 8.0)).value();
            colors.push_back(world.tiles()[static_cast<std::size_t>(index)].color);
        }
        return colors;
    }

    void await_picture_of(const World& world) {
        const std::vector<Color> expected = tiles_of(world);
        desktop.await("the world's own tiles", [&] { return desktop.pixels(kCorner, kPatch) == expected; });
    }

    Desktop desktop;
};

TEST_F(Viewer, SeedsAreTypedDrawnAndRecalled) {
    open_land();
    await_picture_of(land(kLand, "1"));

    const std::string place = desktop.fact("place");
    desktop.type("seed", "wasd += sad");
    desktop.await_fact("seed", "wasd += sad");
    EXPECT_EQ(desktop.fact("place"), place) << "typing moved the camera";
    await_picture_of(land(kLand, "wasd += sad"));

    desktop.key("End");
    desktop.await("a new seed", [&] { return desktop.fact("seed") != "wasd += sad"; });
    const std::string drawn = desktop.fact("seed");
    await_picture_of(land(kLand, drawn));

    desktop.click("regenerate");
    desktop.await_fact("worlds", "4");
    EXPECT_EQ(desktop.fact("seed"), drawn);

    desktop.choose("history", "wasd += sad");
    await_picture_of(land(kLand, "wasd += sad"));
    desktop.key("ctrl+q");
    EXPECT_EQ(desktop.await_exit(), 0);
    EXPECT_EQ(desktop.output(), "to see this world again: drumlin view land.toml --seed 'wasd += sad'\n");
}

TEST_F(Viewer, TheCameraFollowsAParamThatSetsItsPitch) {
    write("tilted.toml", "[params]\ntilt = -30\n[fields]\nheight = '0'\n[world.view]\npitch = 'tilt'\n");
    desktop.open({"view", "tilted.toml", "--view", "mesh", "--distance", "100"});
    desktop.key("F3");
    desktop.await_part("statistics.Look", ", -30");
    desktop.type("value.tilt", "-70");
    desktop.await_part("statistics.Look", ", -70");
}

TEST_F(Viewer, ParamsChangeThePictureAsTheyMoveAndAreWrittenBack) {
    open_land();
    desktop.move(desktop.control("param.level"));
    desktop.xdotool({"mousedown", "1"});
    std::string level = "0";
    for (const double share : {0.4, 0.6}) {
        desktop.move(desktop.control("param.level", share));
        desktop.await("the slider to move", [&] { return desktop.fact("param.level") != level; });
        level = desktop.fact("param.level");
        EXPECT_NEAR(std::stod(level), 2 * share - 1, 0.03);
        await_picture_of(land(kLand, "1", {{"level", level}}));
    }
    desktop.xdotool({"mouseup", "1"});
    desktop.type("value.level", "0.25");
    desktop.click("param.flip");
    desktop.choose("param.shape", "sharp");
    await_picture_of(land(kLand, "1", {{"level", 0.25}, {"flip", true}, {"shape", "sharp"}}));

    desktop.click("reset.flip");
    desktop.click("save");
    desktop.await_part("news", "Saved the values");
    const std::string tuned =
        replaced(replaced(kLand, "value = 0,", "value = 0.25,"), R"(value = "round")", R"(value = "sharp")");
    EXPECT_EQ(read("land.toml"), tuned);
    await_picture_of(land(tuned, "1"));
}

TEST_F(Viewer, SavingFromABoxSavesWhatIsTypedInIt) {
    open_land();
    desktop.click("value.level");
    desktop.await_fact("typing", "value.level");
    desktop.xdotool({"type", "0.5"});
    desktop.key("ctrl+s");
    desktop.await_part("news", "Saved the values");
    EXPECT_EQ(read("land.toml"), replaced(kLand, "value = 0,", "value = 0.5,"));
}

TEST_F(Viewer, StatisticsLieUnderTheHelp) {
    open_land();
    desktop.key("F1");
    const Point cross = desktop.control("close.Keys");
    const auto picture_of_cross = [&] {
        desktop.settle();
        return desktop.pixels({cross.x - 10, cross.y - 10}, {20, 20});
    };
    const std::vector<Color> before = picture_of_cross();
    desktop.key("F3");
    desktop.await_part("statistics.Pages", "held");
    EXPECT_TRUE(picture_of_cross() == before);
}

TEST_F(Viewer, FollowsTheFileThroughABreakAndItsMending) {
    open_land();
    const std::string wide = replaced(kLand, "period = 12", "period = 30");
    write("land.toml", wide);
    await_picture_of(land(wide, "1"));

    write("land.toml", replaced(wide, "perlin(", "perlni("));
    desktop.await_part("error", "land.toml:15:11: error: there is no function named 'perlni'");
    desktop.settle();
    EXPECT_TRUE(desktop.pixels(kCorner, kPatch) == tiles_of(land(wide, "1")));

    write("land.toml", replaced(wide, "if((bent > level) != flip, 1, 0)", "sqrt(perlin(period = 3))"));
    desktop.await_part("error", "NaN");
    desktop.settle();
    EXPECT_TRUE(desktop.pixels(kCorner, kPatch) == tiles_of(land(wide, "1")));
    const Position under = ground_at({600, 500});
    desktop.move({600, 500});
    desktop.await("a reading", [&] { return !desktop.fact("field.noise").empty(); });
    EXPECT_EQ(desktop.fact("field.tile"),
              fmt::format("{}", land(wide, "1").field("tile")->at(std::floor(under.x), std::floor(under.z)).value()))
        << "the reading is not of the world in the picture";
    desktop.move(desktop.control("seed"));

    write("draft", kLand);
    fs::rename("draft", "land.toml");
    desktop.await_fact("error", "");
    await_picture_of(land(kLand, "1"));
}

TEST_F(Viewer, PansZoomsAndReadsOutExactlyFarFromTheOrigin) {
    open_land({"--at", "1e12,-1e12"});
    const World world = land(kLand, "1");
    await_picture_of(world);
    desktop.drag({400, 400}, {480, 360});
    desktop.await_fact("place", "999999999990 -999999999995 0.125");

    constexpr Point kPointer{600, 500};
    const Position under = ground_at(kPointer);
    desktop.move(kPointer);
    desktop.await_fact("readout", fmt::format("{:.0f} {:.0f}", std::floor(under.x), std::floor(under.z)));
    const auto value = [&](const char* name) {
        return world.field(name).value().at(std::floor(under.x), std::floor(under.z)).value();
    };
    EXPECT_EQ(std::stof(desktop.fact("field.noise")), value("noise"));
    EXPECT_EQ(desktop.fact("readout.biome"), value("tile") == 0 ? "low" : "high");

    desktop.xdotool({"click", "--repeat", "6", "--delay", "1", "5"});
    desktop.await("four times the width", [&] { return desktop.numbers("place").at(2) == 0.5; });
    EXPECT_NEAR(ground_at(kPointer).x, under.x, 0.25);
    EXPECT_NEAR(ground_at(kPointer).z, under.z, 0.25);
    EXPECT_EQ(desktop.fact("scale"), "50 m");

    desktop.choose("layer", "deep");
    desktop.type("value.cut", "100");
    desktop.await("a legend about 100", [&] {
        const std::string legend = desktop.fact("legend");
        return legend.starts_with("deep 99") && legend.find(" 10") != std::string::npos;
    });
}

TEST_F(Viewer, ChangesViewAndKeepsThePlace) {
    open_land({"--at", "5000,-300"});
    desktop.key("Tab");
    desktop.await_fact("view", "mesh");
    desktop.settle();
    EXPECT_THAT(desktop.numbers("place"), ElementsAre(5000, -300, 0));
    EXPECT_FALSE(desktop.pixels(kCorner, kPatch) == std::vector(kPatch.x * kPatch.y, desktop.pixel(kCorner)));
    desktop.key("Tab");
    desktop.await_fact("gait", "standing");
    const std::vector<double> eye = desktop.numbers("eye");
    EXPECT_THAT(eye, ElementsAre(5000, DoubleNear(1.6, 4), -300));
    desktop.key("Tab");
    desktop.await_fact("place", "5000 -300 0.125");
    await_picture_of(land(kLand, "1"));

    const Position target = ground_at({500, 100});
    desktop.xdotool({"mousemove", "500", "100", "mousedown", "1", "mouseup", "1", "mousedown", "1", "mouseup", "1"});
    desktop.await_fact("view", "mesh");
    EXPECT_THAT(desktop.numbers("place"), ElementsAre(DoubleNear(target.x, 0.1), DoubleNear(target.z, 0.1), 0));
}

TEST_F(Viewer, ExportsADraggedRegionAsItsCommandLineDoes) {
    open_land({"--seed", "-it's $HOME", "--set", "level=0.1"});
    const Position from = ground_at({100, 100});
    desktop.drag({100, 100}, {260, 220}, 3);
    desktop.choose("export.format", "f32");
    desktop.type("export.file", "my land.f32");
    desktop.click("export.start");
    desktop.await_part("news", "Wrote my land.f32: 21 × 16");
    const std::string bytes = read("my land.f32");
    const World world = land(kLand, "-it's $HOME", {{"level", 0.1}});
    EXPECT_EQ(floats_of(bytes).at(0), world.field("height")->at(std::floor(from.x), std::floor(from.z)).value());

    const auto made = snapshot();
    fs::remove("my land.f32");
    fs::remove("my land.f32.json");
    succeed(desktop.fact("export.command"));
    EXPECT_TRUE(snapshot() == made);

    write("my land.f32", "precious");
    desktop.click("export.start");
    desktop.click("export.keep");
    EXPECT_EQ(read("my land.f32"), "precious");
    desktop.click("export.start");
    desktop.click("export.replace");
    desktop.await("the file to be replaced", [&] { return read("my land.f32") == bytes; });

    desktop.choose("export.format", "png");
    desktop.type("export.Samples.0", "4000000");
    desktop.type("export.Samples.1", "200");
    desktop.click("export.start");
    static_cast<void>(desktop.control("export.cancel"));  // Waits for it to appear.
    desktop.key("ctrl+q");
    desktop.await_part("news", "Quit again");
    desktop.click("export.cancel");
    desktop.await_part("news", "Cancelled");
    EXPECT_TRUE(snapshot() == made);
}

TEST_F(Viewer, ABuiltInRecipeIsSavedToANewFileAndThenFollowed) {
    write("land.toml", kLand);
    write("taken.toml", "precious");
    desktop.open({"view", "land.toml"});
    desktop.choose("recipe", "chunks");
    desktop.await_fact("recipe", "chunks");
    desktop.type("seed", "12");
    desktop.key("ctrl+s");
    desktop.await_fact("typing", "save.name");
    desktop.type("save.name", "taken");
    desktop.await_part("save.error", "exists");
    EXPECT_EQ(read("taken.toml"), "precious");

    desktop.type("save.name", "mine");
    desktop.await_fact("recipe", "mine.toml");
    EXPECT_EQ(open_recipe("mine.toml").value().seed().text(), "12");
    write("mine.toml", replaced(kLand, "seed = 1", "seed = 5"));
    desktop.await_fact("seed", "5");
}

TEST_F(Viewer, TakesScreenshotsResizesAndRests) {
    write("land-shot.png", "precious");
    open_land();
    desktop.key("F2");
    desktop.await_part("news", "land-shot-2.png");
    EXPECT_EQ(read("land-shot.png"), "precious");
    const std::vector<double> picture = desktop.numbers("picture");
    succeed(fmt::format("drumlin render land.toml -o drawn.png --pixels {},{}", picture[0], picture[1]));
    EXPECT_TRUE(read_png("land-shot-2.png").bytes == read_png("drawn.png").bytes);

    desktop.key("F3");
    desktop.await_part("statistics.Pages", "held");
    desktop.key("F3");
    desktop.key("F4");
    desktop.key("F1");
    desktop.resize({640, 600});
    desktop.await_fact("picture", "640 600");
    desktop.await("the help to come back into view", [&] { return desktop.control("close.Keys", 1).x < 640; });
    desktop.click("close.Keys");
    desktop.move({630, 10});
    desktop.await("a reading", [&] { return !desktop.fact("readout").empty(); });
    await_picture_of(land(kLand, "1"));

    desktop.await("half a second without a frame", [&] {
        const std::string frames = desktop.fact("frames");
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
        return desktop.fact("frames") == frames;
    });
}

TEST_F(Viewer, IsTwiceAsLargeOnADenseScreen) {
    open_land();
    const double usual = desktop.control("seed", 1).x - desktop.control("seed", 0).x;
    desktop.open({"view", "land.toml"}, {"DRUMLIN_UI_SCALE=2"});
    EXPECT_NEAR(desktop.control("seed", 1).x - desktop.control("seed", 0).x, 2 * usual, 0.15 * usual);
    EXPECT_EQ(desktop.numbers("place").at(2), 1.0 / 16);
}

TEST_F(Viewer, TheBareProgramOpensOverworldAndSaysWhenTheDisplayIsLost) {
    desktop.launch({});
    desktop.await_fact("recipe", "overworld");
    desktop.unplug();
    EXPECT_EQ(desktop.await_exit(), 1);
    EXPECT_EQ(desktop.output(), "error: the connection to the display was lost\n");
}

TEST_F(Viewer, SaysWhenOpenGLIsTooOld) {
    desktop.launch({"view", "tilemap"}, {"MESA_GL_VERSION_OVERRIDE=2.1", "LIBGL_ALWAYS_SOFTWARE=1"});
    EXPECT_EQ(desktop.await_exit(), 1);
    EXPECT_THAT(desktop.output(), HasSubstr("needs OpenGL 3.3"));
}

using ViewCommand = InFolder;

TEST_F(ViewCommand, RefusesWhatItCannotShow) {
    expect_refusal("env -u DISPLAY -u WAYLAND_DISPLAY drumlin view", 1, "no display");
    expect_refusal("drumlin view ilsand", 1, "island");
    expect_refusal("drumlin view island --field heigth", 1, "height");
    expect_refusal("drumlin view --at 1,2,3,4", 2, "--at takes");
    expect_refusal("drumlin view --at 1e13,0", 2, "--at takes");
    expect_refusal("drumlin view --look 0,91", 2, "--look takes");
    expect_refusal("drumlin render island -o a.png --pixels 0,4", 2, "--pixels takes");
    expect_refusal("MESA_GL_VERSION_OVERRIDE=3.1 drumlin render island -o a.png", 1, "OpenGL 3.3");
    expect_refusal("drumlin render island -o nowhere/a.png", 1, "create its folder");
}

TEST_F(ViewCommand, OtherCommandsLoadNoGraphicsLibrary) {
    const std::string libraries = succeed("ldd \"$(command -v drumlin)\"");
    EXPECT_THAT(libraries, HasSubstr("libc.so"));
    for (const char* name : {"glfw", "epoxy", "X11", "libGL"}) EXPECT_THAT(libraries, Not(HasSubstr(name)));
}

}  // namespace
}  // namespace drumlin::test
