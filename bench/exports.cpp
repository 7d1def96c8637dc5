// Large exports to real files, on one thread and on two.

#include <fmt/format.h>

#include <drumlin/export.hpp>
#include <filesystem>

#include "race.hpp"

namespace drumlin::bench {

void add_export_benchmarks() {
    constexpr std::int64_t kSide = 8192;
    for (const ExportFormat& format : export_formats()) {
        for (const unsigned threads : {1, 2}) {
            add(fmt::format("export/{}/threads:{}", format.name, threads), [=](benchmark::State& state) {
                const World world = World::create(Recipe::built_in("starter").value(), {.seed = Seed(seed())}).value();
                const auto folder = std::filesystem::temp_directory_path() / fmt::format("drumlin-bench-{}", seed());
                std::filesystem::create_directory(folder);
                const ExportOptions options{
                    .format = std::string(format.name), .region = {.size = {{kSide, kSide}}}, .threads = {threads}};
                const auto file = folder / "export";
                race(
                    state, kSide * kSide, [&] { export_file(world, file, options).value(); }, {},
                    [&] { std::filesystem::remove(file); });
                std::filesystem::remove_all(folder);
            });
        }
    }
}

}  // namespace drumlin::bench
