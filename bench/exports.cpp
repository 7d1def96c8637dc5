// Large exports to real files, on one thread and on two.

#include <fmt/format.h>

#include <drumlin/export.hpp>
#include <filesystem>

#include "race.hpp"

namespace drumlin::bench {
namespace {

struct Case {
    std::string_view name;
    std::string_view recipe;
    ExportOptions options;
};

std::vector<Case> cases() {
    const auto square = [](std::int64_t side, double step = 1) { return Region{.size = {{side, side}}, .step = step}; };
    std::vector<Case> all;
    for (const char* format : {"png", "map", "f32", "npy"})
        all.push_back({format, "starter", {.format = format, .region = square(8192)}});
    all.insert(all.end(),
               {{"csv", "starter", {.format = "csv", .region = square(2048)}},
                {"map_of_trees", "overworld", {.format = "map", .region = square(2048)}},
                {"map_of_woods", "overworld", {.format = "map", .region = square(2048, 4)}},
                {"map_of_lands", "overworld", {.format = "map", .region = square(2048, 32)}},
                {"tiles", "overworld", {.format = "tiles", .region = square(4096)}},
                {"points", "overworld", {.format = "points", .region = square(2048)}},
                {"blocks", "overworld", {.format = "blocks", .region = {.size = {{1920, 1920}}, .y = {{-112, 128}}}}}});
    return all;
}

/// Each run has a new world, as the program does, so that none finds its caches full.
void run(benchmark::State& state, const Case& test) {
    const Recipe recipe = Recipe::built_in(test.recipe).value();
    const auto new_world = [&] { return World::create(recipe, {.seed = Seed(seed())}).value(); };
    const auto folder = std::filesystem::temp_directory_path() / fmt::format("drumlin-bench-{}", seed());
    std::filesystem::create_directory(folder);
    const auto file = folder / "export";
    race(
        state, static_cast<double>(region_grid(new_world(), test.options.region).and_then(sample_count).value()),
        [&] { export_file(new_world(), file, test.options).value(); }, {}, [&] { std::filesystem::remove(file); });
    std::filesystem::remove_all(folder);
}

}  // namespace

void add_export_benchmarks() {
    for (Case test : cases()) {
        for (const unsigned threads : {1, 2}) {
            test.options.threads = {threads};
            add(fmt::format("export/{}/threads:{}", test.name, threads),
                [=](benchmark::State& state) { run(state, test); });
        }
    }
}

}  // namespace drumlin::bench
