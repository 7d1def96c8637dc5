// Whole recipes, where the compiler's work shows.

#include <fmt/format.h>

#include <vector>

#include "race.hpp"

namespace drumlin::bench {
namespace {

constexpr std::string_view kCaves = R"toml(
[fields]
height = "60 * perlin(period = 900, octaves = 6)"
tunnel = "abs(perlin3(period = 64, octaves = 2)) < 0.06"
solid  = "y < height + 12 * perlin3(period = 90, octaves = 3) and not (tunnel and y > height - 80)"
)toml";

void add_grid(const std::string& name, const std::function<Field()>& make, const Grid& grid, unsigned threads) {
    add(name, [=](benchmark::State& state) {
        const Field field = make();
        std::vector<float> out(sample_count(grid).value());
        race(state, static_cast<double>(out.size()), [&] { require(field.grid(grid, out, {threads})); });
    });
}

}  // namespace

void add_recipe_benchmarks() {
    const Axis wide{.origin = -8192, .count = 2048, .step = 8};
    for (const BuiltInRecipe& built_in : built_in_recipes()) {
        const auto make = [name = built_in.name] { return field_of(Recipe::built_in(name).value(), "height"); };
        add_grid(fmt::format("recipe/{}/one_thread", built_in.name), make, {wide, wide}, 1);
        add_grid(fmt::format("recipe/{}/all_threads", built_in.name), make, {wide, wide}, 0);
        add(fmt::format("compile/{}", built_in.name),
            [=](benchmark::State& state) { race(state, 1, [&] { benchmark::DoNotOptimize(make()); }); });
    }

    const auto caves = [] { return field_of(Recipe::parse({"caves", std::string(kCaves)}).value(), "solid"); };
    add_grid("recipe/caves/one_thread", caves, {{.count = 256}, {.count = 256}, Axis{.origin = -128, .count = 256}}, 1);

    const Axis side{.count = 1024};
    const std::string noise = "perlin(period = 128, octaves = 3)";
    for (const auto& [name, expression] : std::vector<std::pair<std::string, std::string>>{
             {"scaled", fmt::format("20 + 100 * {}", noise)},
             {"warped",
              "perlin(x + 40 * simplex(period = 300), z + 40 * simplex(period = 300), period = 128, octaves = 3)"},
             {"pow", fmt::format("pow(1 - abs({}), 2.5)", noise)},
             {"sin", fmt::format("sin(x / 50 + 4 * {})", noise)},
             {"slope", fmt::format("slope(100 * {})", noise)},
             {"curve", fmt::format("curve({}, [[-1, -80], [-0.2, -5], [0, 2], [0.3, 40], [1, 400]])", noise)},
             {"terrace", fmt::format("terrace(100 * {}, 8)", noise)},
             {"path", "path_distance([[0, 0], [300, 80], [420, 500], [200, 700], [900, 980], [1000, 100]])"},
             {"random", "random()"},
             {"godot_noise", "godot_noise()"},
             {"p5_noise", "p5_noise(x / 100, z / 100)"},
         }) {
        add_grid(
            "function/" + name, [text = expression] { return field_of(text); }, {side, side}, 1);
    }
}

}  // namespace drumlin::bench
