#include <fmt/format.h>

#include <exception>
#include <optional>
#include <string_view>

#include "race.hpp"

int main(int argc, char** argv) try {
    using namespace drumlin::bench;
    benchmark::Initialize(&argc, argv);
    std::optional<Peer> peer;
    std::string mesher_peer;
    std::string erosion_peer;
    for (int i = 1; i < argc; ++i) {
        const std::string_view argument = argv[i];
        const std::string path(argument.substr(argument.find('=') + 1));
        if (argument.starts_with("--peer=")) {
            peer.emplace(path);
        } else if (argument.starts_with("--mesher-peer=")) {
            mesher_peer = path;
        } else if (argument.starts_with("--erosion-peer=")) {
            erosion_peer = path;
        } else {
            fmt::print(stderr,
                       "usage: drumlin_bench [--peer=libFastNoise.so] [--mesher-peer=libmesher.so] "
                       "[--erosion-peer=liberosion.so] [--benchmark_filter=REGEX ...]\n");
            return 2;
        }
    }
    benchmark::AddCustomContext("seed", std::to_string(seed()));
    benchmark::AddCustomContext("simd", std::string(name_of(drumlin::default_simd().value())));
    add_noise_benchmarks(peer ? &*peer : nullptr);
    add_continent_benchmarks(peer ? &*peer : nullptr);
    add_recipe_benchmarks();
    add_import_benchmarks();
    add_erosion_benchmarks(erosion_peer);
    add_export_benchmarks();
    add_save_benchmarks();
    add_scatter_benchmarks();
    add_form_benchmarks();
    add_survey_benchmarks();
    add_scaling_benchmarks();
    add_voxel_benchmarks(mesher_peer);
#ifdef DRUMLIN_BENCH_C
    add_c_benchmarks();
#endif
    benchmark::RunSpecifiedBenchmarks();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
