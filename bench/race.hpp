#pragma once

#include <benchmark/benchmark.h>

#include <drumlin/world.hpp>
#include <functional>
#include <stdexcept>
#include <string>

#include "peer.hpp"

namespace drumlin::bench {

using Work = std::function<void()>;

/// Times the two in turn, so that both meet the same machine, and reports the best time of each and
/// their ratio. Each run makes `samples` values, and is followed by an untimed `tidy`.
void race(benchmark::State& state, double samples, const Work& ours, const Work& theirs = {}, const Work& tidy = {});

void add(const std::string& name, const std::function<void(benchmark::State&)>& run);

/// Worlds take a new seed in each run of the program, so that none is tuned for.
[[nodiscard]] Field field_of(const Recipe& recipe, std::string_view name);
[[nodiscard]] Field field_of(const std::string& expression);
[[nodiscard]] int seed();
/// A new one, with empty caches.
[[nodiscard]] inline World world_from(const Recipe& recipe) {
    return World::create(recipe, {.seed = Seed(seed())}).value();
}

inline void require(const Result<void>& result) {
    if (!result) throw std::runtime_error(render(result.error()));
}

/// `peer` may be null.
void add_noise_benchmarks(const Peer* peer);
void add_continent_benchmarks(const Peer* peer);
void add_recipe_benchmarks();
void add_export_benchmarks();
void add_import_benchmarks();
/// The path of the peer's library may be empty.
void add_erosion_benchmarks(const std::string& peer_path);
void add_save_benchmarks();
void add_scatter_benchmarks();
void add_form_benchmarks();
void add_c_benchmarks();
void add_survey_benchmarks();
void add_scaling_benchmarks();
/// `peer` is the path of a `MesherPeer`, or empty.
void add_voxel_benchmarks(const std::string& peer);

}  // namespace drumlin::bench
