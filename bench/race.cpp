#include "race.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <random>

namespace drumlin::bench {
namespace {

// The best of one turn: at least two runs and 10 ms, so that each side has a cache that it warmed itself.
double best_seconds(const Work& work, const Work& tidy) {
    double best = std::numeric_limits<double>::infinity();
    double spent = 0;
    for (int runs = 0; runs < 2 || spent < 0.01; ++runs) {
        const auto start = std::chrono::steady_clock::now();
        work();
        benchmark::ClobberMemory();
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        best = std::min(best, seconds);
        spent += seconds;
        if (tidy) tidy();
    }
    return best;
}

}  // namespace

void race(benchmark::State& state, double samples, const Work& ours, const Work& theirs, const Work& tidy) {
    double our_best = std::numeric_limits<double>::infinity();
    double their_best = our_best;
    while (state.KeepRunning()) {
        our_best = std::min(our_best, best_seconds(ours, tidy));
        if (theirs) their_best = std::min(their_best, best_seconds(theirs, tidy));
    }
    state.counters["ours_ms"] = our_best * 1e3;
    state.counters["ns_a_sample"] = our_best * 1e9 / samples;
    if (!theirs) return;
    state.counters["peer_ms"] = their_best * 1e3;
    state.counters["ratio"] = their_best / our_best;
}

void add(const std::string& name, const std::function<void(benchmark::State&)>& run) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps what it allocates here.
    benchmark::RegisterBenchmark(name.c_str(), run)->Unit(benchmark::kMillisecond)->UseRealTime();
}

int seed() {
    static const int chosen = static_cast<int>(std::random_device{}() >> 1U);
    return chosen;
}

Field field_of(const Recipe& recipe, std::string_view name) { return world_from(recipe).field(name).value(); }

Field field_of(const std::string& expression) {
    return field_of(Recipe::parse({"bench", "[fields]\nf = \"" + expression + "\""}).value(), "f");
}

}  // namespace drumlin::bench
