// Height meshes, tile maps, and streaming all three forms.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <drumlin/sources.hpp>
#include <map>

#include "memory.hpp"
#include "race.hpp"

namespace drumlin::bench {
namespace {

World world_of(std::string_view name) { return world_from(Recipe::built_in(name).value()); }

// A sample is a cell.
template <class Make>
void race_squares(benchmark::State& state, const Quadtree& quadtree, int level, const Make& make) {
    constexpr int kSide = 8;
    race(state, kSide * kSide * quadtree.cells() * quadtree.cells(), [&] {
        for (int i = 0; i < kSide * kSide; ++i)
            benchmark::DoNotOptimize(make(PieceKey{i % kSide - 4, i / kSide - 4, level}).value());
    });
    state.counters["squares_a_second"] = kSide * kSide * 1e3 / state.counters["ours_ms"];
}

template <class Piece>
using MakeSource = std::function<StreamSource<Piece>()>;

// Holds what it is given, as a program that draws would. Gives the microseconds that its own two calls took.
template <class Piece>
double step(Streamer<Piece>& streamer, const Focus& focus, std::map<PieceKey, std::shared_ptr<const Piece>>& held) {
    using Clock = std::chrono::steady_clock;
    const auto start = Clock::now();
    require(streamer.focus(focus));
    const auto focused = Clock::now();
    streamer.wait();
    const auto loaded = Clock::now();
    const Update<Piece> update = streamer.poll();
    const std::chrono::duration<double, std::micro> spent = (focused - start) + (Clock::now() - loaded);
    if (!update.failed.empty()) throw std::runtime_error(render(update.failed[0].error));
    for (const PieceKey& key : update.removed) held.erase(key);
    for (const auto& [key, piece] : update.added) held[key] = piece;
    return spent.count();
}

// Goes 100 km east, loading everything at each step.
template <class Piece>
void travel(benchmark::State& state, const MakeSource<Piece>& source, double radius) {
    constexpr int kStep = 50;
    while (state.KeepRunning()) {
        auto streamer = Streamer<Piece>::create(source()).value();
        std::map<PieceKey, std::shared_ptr<const Piece>> held;
        std::vector<double> spent;
        for (int x = 0; x <= 100'000; x += kStep) {
            spent.push_back(step(streamer, {.at = {static_cast<double>(x), 40, 0}, .radius = radius}, held));
            if (x % 25'000 != 0 && x != 5000) continue;
            state.counters[fmt::format("held_mb_{:03}km", x / 1000)] =
                static_cast<double>(streamer.stats().bytes) / 1e6;
            state.counters[fmt::format("resident_mb_{:03}km", x / 1000)] = resident_megabytes();
        }
        std::ranges::sort(spent);
        state.counters["update_us_median"] = spent[spent.size() / 2];
        state.counters["update_us_99th"] = spent[spent.size() * 99 / 100];
        state.counters["jobs"] = static_cast<double>(streamer.stats().jobs);
    }
}

// A sample is one update, with the focus going to and fro by `stride` over ground that is loaded.
template <class Piece>
void race_updates(benchmark::State& state, const MakeSource<Piece>& source, Focus focus, double stride) {
    auto streamer = Streamer<Piece>::create(source()).value();
    const auto there_and_back = [&] {
        for (const double x : {stride, 0.0}) {
            focus.at.x = x;
            require(streamer.focus(focus));
            streamer.wait();
            benchmark::DoNotOptimize(streamer.poll());
        }
    };
    there_and_back();
    race(state, 2, there_and_back);
}

template <class Piece>
void add_streaming(const std::string& name, const MakeSource<Piece>& source, double radius, double travel_radius) {
    const Focus home{.at = {0, 40, 0}, .radius = radius};
    add(fmt::format("stream/{}/first_load", name), [=](benchmark::State& state) {
        race(state, 1, [&] {
            auto streamer = Streamer<Piece>::create(source()).value();
            std::map<PieceKey, std::shared_ptr<const Piece>> held;
            step(streamer, home, held);
            state.counters["pieces"] = static_cast<double>(held.size());
        });
    });
    add(fmt::format("stream/{}/unmoved", name), [=](benchmark::State& state) { race_updates(state, source, home, 0); });
    add(fmt::format("stream/{}/moved", name), [=](benchmark::State& state) { race_updates(state, source, home, 12); });
    add(fmt::format("stream/{}/100km", name), [=](benchmark::State& state) { travel(state, source, travel_radius); });
}

}  // namespace

void add_form_benchmarks() {
    for (const std::string_view recipe : {"starter", "overworld"}) {
        for (const int level : {0, 5}) {
            add(fmt::format("height_tile/{}/level_{}", recipe, level), [=](benchmark::State& state) {
                const HeightMesher mesher = HeightMesher::create(world_of(recipe)).value();
                race_squares(state, mesher.quadtree(), level, [&](const PieceKey& key) { return mesher.tile(key); });
            });
            add(fmt::format("tile_page/{}/level_{}", recipe, level), [=](benchmark::State& state) {
                const TileMap map = TileMap::create(world_of(recipe)).value();
                race_squares(state, map.quadtree(), level, [&](const PieceKey& key) { return map.page(key); });
            });
        }
    }
    add_streaming<TilePage>(
        "tiles", [] { return source_of(TileMap::create(world_of("overworld")).value()); }, 1024, 256);
    add_streaming<HeightTile>(
        "meshes", [] { return source_of(HeightMesher::create(world_of("overworld")).value()); }, 30'000, 30'000);
    add_streaming<ChunkMesh>(
        "voxels", [] { return source_of(VoxelWorld::create(world_of("overworld")).value()); }, 512, 128);
}

}  // namespace drumlin::bench
