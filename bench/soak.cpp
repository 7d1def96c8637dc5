// Plays the real window for a long time: flying, building, changing recipes, and saving good and bad edits to one. It
// fails if the viewer stops, hangs, shows an error unasked or loses an edit, and prints what it holds after each round.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <drumlin/recipe.hpp>
#include <fstream>
#include <random>
#include <thread>

#include "memory.hpp"
#include "viewer/desktop.hpp"

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr const char* kOwnRecipe = "mine.toml";

class Soak {
  public:
    Soak() {
        fs::create_directories(desktop_.data_folder());
        fs::current_path(desktop_.data_folder());
        write_recipe("");
        desktop_.open({"view", kOwnRecipe, "--view", "map"});
    }

    void visit(std::string_view recipe) {
        choose(std::string(recipe));
        if (dice_() % 2 == 0) change_world([&] { desktop_.key("End"); });
        show("map");
        for (const char* key : {"d", "minus", "w", "plus"}) hold(key, 500ms);
        show("mesh");
        desktop_.xdotool({"keydown", "shift"});
        for (const char* key : {"w", "Right", "e", "w"}) hold(key, 1500ms);
        desktop_.xdotool({"keyup", "shift"});
        desktop_.key("Home");
        show("voxel");
        build();
        desktop_.key("v");
        desktop_.xdotool({"keydown", "shift"});
        for (const char* key : {"e", "Left", "w", "w"}) hold(key, 1500ms);
        desktop_.xdotool({"keyup", "shift"});
        press_at_random();
        desktop_.await_fact("error", "");
    }

    /// Builds in one world, leaves it through a broken file and another ground, and finds all of the build on
    /// returning.
    void edit_recipe() {
        choose(kOwnRecipe);
        show("voxel");
        desktop_.key("Home");
        build();
        desktop_.await("the edits to be saved", [&] { return desktop_.fact("save.state") == "saved"; });
        const std::string chunks = desktop_.fact("save.chunks");
        write_recipe("+ nonsense");
        desktop_.await_part("error", "nonsense");
        change_world([&] { write_recipe(fmt::format("+ {}", 1 + dice_() % 30)); });
        change_world([&] { write_recipe(""); });
        desktop_.await_fact("save.chunks", chunks);
    }

    void report(double minutes) const {
        const std::string process = std::to_string(desktop_.viewer_id());
        const auto count = [&](const char* what) {
            return std::distance(fs::directory_iterator(fs::path("/proc") / process / what), {});
        };
        fmt::print("{:>8.1f}{:>8}{:>8}{:>8}{:>8.0f}{:>8.0f}{:>8}{:>8}\n", minutes, desktop_.fact("frames"),
                   desktop_.fact("worlds"), desktop_.fact("save.chunks"),
                   drumlin::bench::resident_megabytes("VmRSS:", process),
                   drumlin::bench::resident_megabytes("VmHWM:", process), count("task"), count("fd"));
        std::fflush(stdout);
    }

    int quit() {
        desktop_.key("ctrl+q");
        return desktop_.await_exit();
    }

  private:
    static void write_recipe(const std::string& more) {
        std::ofstream(kOwnRecipe) << "[fields]\nheight = '12 * perlin(period = 200, octaves = 3) " << more << "'\n";
    }

    void change_world(const std::function<void()>& change) {
        const std::string worlds = desktop_.fact("worlds");
        change();
        desktop_.await("a new world", [&] { return desktop_.fact("worlds") != worlds; });
    }

    /// Controls can be clicked only in a picture that is at rest, as a map soon is.
    void choose(const std::string& recipe) {
        show("map");
        if (desktop_.fact("recipe") == recipe) return;
        desktop_.choose("recipe", recipe);
        desktop_.await_part("recipe", recipe);
        desktop_.await("its picture", [&] { return desktop_.fact("state") != "waiting"; });
    }

    void show(const std::string& view) {
        for (std::string now; (now = desktop_.fact("view")) != view;) {
            desktop_.key("Tab");
            desktop_.await("another view", [&] { return desktop_.fact("view") != now; });
        }
        desktop_.await("a picture", [&] { return desktop_.fact("state") != "waiting"; });
    }

    void hold(const std::string& key, std::chrono::milliseconds time) {
        desktop_.xdotool({"keydown", key});
        std::this_thread::sleep_for(time);
        desktop_.xdotool({"keyup", key});
    }

    void build() {
        desktop_.await("the player", [&] { return !desktop_.fact("building").empty(); });
        if (desktop_.fact("building") != "yes") desktop_.key("f");
        desktop_.xdotool({"mousemove", std::to_string(200 + dice_() % 400), "300", "click", "1"});
        desktop_.await_fact("pointer", "captured");
        hold("Down", 600ms);
        for (int spot = 0; spot < 8; ++spot) {
            desktop_.key(std::to_string(1 + dice_() % 4));
            desktop_.xdotool({"click", "--repeat", "3", "--delay", "60", spot % 2 == 0 ? "3" : "1"});
            hold(dice_() % 2 == 0 ? "s" : "Left", 300ms);
        }
        for (const char* key : {"ctrl+z", "ctrl+z", "ctrl+y", "Escape"}) desktop_.key(key);
        desktop_.await_fact("pointer", "free");
    }

    /// Faster than anything can load. Each switch is pressed twice, so as to end as it was.
    void press_at_random() {
        constexpr std::array kKeys{"Tab", "F5", "Home", "F3", "F4", "g", "v", "space", "ctrl+z", "ctrl+y"};
        for (int press = 0; press < 6; ++press) {
            const char* key = kKeys.at(dice_() % kKeys.size());
            desktop_.xdotool({"key", "--delay", "80", key, key});
        }
        desktop_.key("Escape");
        std::this_thread::sleep_for(1s);
    }

    drumlin::test::Desktop desktop_{{1100, 720}};
    std::minstd_rand dice_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every soak plays the same.
};

}  // namespace

int main(int count, char** arguments) try {
    const double length = count > 1 ? std::stod(arguments[1]) : 20;
    const Clock::time_point start = Clock::now();
    const auto minutes = [&] { return std::chrono::duration<double>(Clock::now() - start).count() / 60; };
    const auto recipes = drumlin::built_in_recipes();
    Soak soak;
    fmt::print("{:>8}{:>8}{:>8}{:>8}{:>8}{:>8}{:>8}{:>8}\n", "minutes", "frames", "worlds", "chunks", "MB", "peak",
               "threads", "files");
    for (std::size_t round = 0; minutes() < length; ++round) {
        soak.visit(recipes[round % recipes.size()].name);
        soak.edit_recipe();
        soak.report(minutes());
    }
    return soak.quit();
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
