// How soon the real window answers: its first picture after launch, and a slider's first effect. It runs on an X server
// of its own, so Mesa's software renderer draws on the same cores that generate.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <drumlin/files.hpp>
#include <drumlin/world.hpp>

#include "viewer/desktop.hpp"

namespace {

using drumlin::test::Desktop;
using Clock = std::chrono::steady_clock;

constexpr int kLaunches = 5;
constexpr int kMoves = 12;

double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

std::string summary(std::vector<double> times) {
    if (times.empty()) return "no slider";
    std::ranges::sort(times);
    return fmt::format("{:.0f} / {:.0f}", times[times.size() / 2], times.back());
}

/// From the frame that takes the pointer's move to the end of the first that shows the new world all over.
std::vector<double> time_slider(Desktop& desktop, const std::string& name) {
    std::vector<double> times;
    const std::string control = "param." + name;
    desktop.move(desktop.control(control, 0.3));
    desktop.xdotool({"mousedown", "1"});
    for (int move = 0; move <= kMoves; ++move) {
        desktop.settle();
        const std::string worlds = desktop.fact("worlds");
        desktop.move(desktop.control(control, (move % 2 == 0 ? 0.6 : 0.2) + 0.01 * move));
        desktop.await("the new world", [&] {
            auto facts = desktop.facts();
            return facts["worlds"] != worlds && facts["state"] != "waiting";
        });
        if (move > 0) times.push_back(1000 * desktop.numbers("response").at(0));
    }
    desktop.xdotool({"mouseup", "1"});
    return times;
}

void measure(Desktop& desktop, const std::string& recipe, const std::string& view) {
    std::vector<double> first;
    std::vector<double> sharp;
    for (int launch = 0; launch < kLaunches; ++launch) {
        desktop.close();
        const Clock::time_point start = Clock::now();
        desktop.launch({"view", recipe, "--view", view, "--seed", std::to_string(launch + 1)});
        desktop.await("a picture",
                      [&] { return !desktop.fact("state").empty() && desktop.fact("state") != "waiting"; });
        first.push_back(milliseconds_since(start));
        desktop.await_fact("state", "sharp");
        sharp.push_back(milliseconds_since(start));
    }
    const drumlin::Recipe opened = drumlin::open_recipe(recipe).value();
    const auto slider = std::ranges::find_if(opened.params(), [](const auto& param) { return param.min && param.max; });
    const auto slid = slider == opened.params().end() ? std::vector<double>() : time_slider(desktop, slider->name);
    fmt::print("{:<16}{:>16}{:>16}{:>16}\n", recipe, summary(first), summary(sharp), summary(slid));
    std::fflush(stdout);
}

}  // namespace

int main(int count, char** arguments) try {
    const std::string view = count > 1 ? arguments[1] : "map";
    if (view != "map" && view != "mesh") {
        fmt::print(stderr, "usage: drumlin_response [map|mesh [RECIPE...]]\n");
        return 2;
    }
    std::vector<std::string> recipes(arguments + std::min(count, 2), arguments + count);
    if (recipes.empty()) {
        for (const drumlin::BuiltInRecipe& recipe : drumlin::built_in_recipes()) recipes.emplace_back(recipe.name);
    }
    Desktop desktop({1920, 1080});
    fmt::print("The {} in a window of 1440 x 860. Milliseconds: median / worst.\n", view);
    fmt::print("{:<16}{:>16}{:>16}{:>16}\n", "recipe", "first picture", "sharp picture", "slider");
    for (const std::string& recipe : recipes) measure(desktop, recipe, view);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
