// Exports to real files: large ones on one thread and on two, every format at two sizes, and PNG against GDAL.

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <drumlin/export.hpp>
#include <filesystem>
#include <fstream>

#include "memory.hpp"
#include "race.hpp"
#include "scratch.hpp"

namespace drumlin::bench {
namespace {

struct ExportCase {
    std::string_view name;
    std::string_view recipe;
    ExportOptions options;
};

std::vector<ExportCase> cases() {
    const auto square = [](std::int64_t side, double step = 1) { return Region{.size = {{side, side}}, .step = step}; };
    std::vector<ExportCase> all;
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

/// The world and the side of the smaller region, for a format that the usual ones do not suit.
struct Subject {
    std::string_view format;
    std::string_view recipe;
    std::int64_t side;
};

Subject subject_for(const ExportFormat& format) {
    constexpr std::array kSubjects{Subject{"points", "overworld", 1024},    Subject{"rivers", "overworld", 1024},
                                   Subject{"unity", "overworld", 1024},     Subject{"unreal", "overworld", 1024},
                                   Subject{"terrain3d", "overworld", 1024}, Subject{"glb", "overworld", 512},
                                   Subject{"tmx", "overworld", 512}};
    const auto* const found = std::ranges::find(kSubjects, format.name, &Subject::format);
    if (found != kSubjects.end()) return *found;
    return format.takes_step ? Subject{format.name, "starter", 2048} : Subject{format.name, "overworld", 256};
}

void forget_peak_memory() {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;
}

void time_export(benchmark::State& state, const ExportCase& test) {
    const Recipe recipe = Recipe::built_in(test.recipe).value();
    const Scratch scratch;
    const auto path = scratch / "export";
    const auto samples = region_grid(world_from(recipe), test.options.region).and_then(sample_count).value();
    std::uint64_t bytes = 0;
    forget_peak_memory();
    race(
        state, static_cast<double>(samples),
        [&] { bytes = export_file(world_from(recipe), path, test.options).value().bytes; }, {},
        [&] { scratch.empty(); });
    state.counters["peak_mb"] = resident_megabytes("VmHWM:");
    state.counters["file_mb"] = static_cast<double>(bytes) / 1e6;
}

/// One thread each. Our time includes making the terrain twice, once for its range. GDAL is handed the finished values.
void race_gdal(benchmark::State& state, std::string_view name) {
    constexpr std::int64_t kSide = 8193;
    const Recipe recipe = Recipe::built_in(name).value();
    const double step = world_from(recipe).bounds() ? world_from(recipe).bounds()->width / (kSide - 1) : 1;
    const ExportOptions options{.region = {.size = {{kSide, kSide}}, .step = step}, .threads = {1}};
    const Scratch scratch;
    export_file(world_from(recipe), scratch / "in.r16", options).value();
    std::ofstream(scratch / "in.hdr") << fmt::format(
        "ENVI\nsamples = {0}\nlines = {0}\nbands = 1\ndata type = 12\nbyte order = 0\n", kSide);

    const std::string command = fmt::format("gdal_translate -q -of PNG '{}' '{}'", (scratch / "in.r16").string(),
                                            (scratch / "theirs.png").string());
    bool failed = false;
    race(
        state, kSide * kSide, [&] { export_file(world_from(recipe), scratch / "ours.png", options).value(); },
        [&] { failed |= std::system(command.c_str()) != 0; });
    if (failed) return state.SkipWithError("gdal_translate did not run");
    const auto size = [&](std::string_view file) {
        return static_cast<double>(std::filesystem::file_size(scratch / file));
    };
    state.counters["size_ratio"] = size("ours.png") / size("theirs.png");
}

}  // namespace

void add_export_benchmarks() {
    const auto add_case = [](const std::string& name, const ExportCase& test) {
        add(name, [=](benchmark::State& state) { time_export(state, test); });
    };
    for (ExportCase test : cases()) {
        for (const unsigned threads : {1, 2}) {
            test.options.threads = {threads};
            add_case(fmt::format("export/{}/threads:{}", test.name, threads), test);
        }
    }
    for (const ExportFormat& format : export_formats()) {
        const auto [name, recipe, side] = subject_for(format);
        for (const Region::Size wanted : {Region::Size{side, side}, {5 * side, 2 * side}}) {
            const Region::Size size = legal_size(format, wanted);
            add_case(fmt::format("formats/{}/{}/{}x{}", name, recipe, size.width, size.depth),
                     {name, recipe, {.format = std::string(name), .region = {.size = size}}});
        }
    }
    add("gdal/starter/threads:1", [](benchmark::State& state) { race_gdal(state, "starter"); });
    add("gdal/island/threads:1", [](benchmark::State& state) { race_gdal(state, "island"); });
}

}  // namespace drumlin::bench
