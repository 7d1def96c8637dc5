#include <fmt/format.h>

#include <exception>
#include <optional>
#include <string_view>

#include "race.hpp"

int main(int argc, char** argv) try {
    using namespace drumlin::bench;
    benchmark::Initialize(&argc, argv);
    constexpr std::string_view kFlag = "--peer=";
    std::optional<Peer> peer;
    if (argc == 2 && std::string_view(argv[1]).starts_with(kFlag)) {
        peer.emplace(argv[1] + kFlag.size());
    } else if (argc > 1) {
        fmt::print(stderr, "usage: drumlin_bench [--peer=libFastNoise.so] [--benchmark_filter=REGEX ...]\n");
        return 2;
    }
    benchmark::AddCustomContext("seed", std::to_string(seed()));
    benchmark::AddCustomContext("simd", std::string(name_of(drumlin::default_simd().value())));
    add_noise_benchmarks(peer ? &*peer : nullptr);
    add_recipe_benchmarks();
    add_export_benchmarks();
    benchmark::RunSpecifiedBenchmarks();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
