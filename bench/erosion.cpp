// Erosion: cold, warm, and a whole island.

#include "race.hpp"
#include "shared_library.hpp"

namespace drumlin::bench {
namespace {

constexpr std::int64_t kViewSide = 1024;
constexpr Threads kOne{1};

/// Writes the heights and the water of a square at 1 m, from nothing, on the calling thread.
using PeerView = void(int seed, double x, double z, int side, float* heights, float* water);

PeerView* load_peer(const std::string& path) {
    return path.empty() ? nullptr : SharedLibrary(path).find<PeerView>("erosion_view");
}

// The peer's base has the same fifteen octaves.
World new_world() {
    static const Recipe recipe = Recipe::parse({"bench", R"toml([fields]
land = "1.7 * perlin(period = 4000, octaves = 6) + 0.15"
ranges = "smoothstep(0.05, 0.5, land) * smoothstep(-0.3, 0.8, 1.6 * perlin(period = 1400, octaves = 4))"
base = "70 * land + 20 * perlin(period = 300, octaves = 5) + 210 * ranges"
height = "erode(base)"
[world]
sea_level = 0
)toml"})
                                     .value();
    return world_from(recipe);
}

// Well inland, since the sea is quick, and away from the origin, where a tile is centred.
Grid inland_view() {
    const Field land = new_world().field("land").value();
    double x = 1e5 + seed() % 100000;
    const double z = -1e5 - seed() % 77777;
    while (land.at(x + kViewSide / 2.0, z + kViewSide / 2.0).value() < 0.4) x += 333;
    return {{x, kViewSide}, {z, kViewSide}};
}

void cold(benchmark::State& state, PeerView* peer) {
    const Grid grid = inland_view();
    std::vector<float> heights(kViewSide * kViewSide);
    std::vector<float> water = heights;
    const Work ours = [&] { require(new_world().surface(grid, {.height = heights, .water_level = water}, {}, kOne)); };
    const Work theirs = [&] { peer(seed(), grid.x.origin, grid.z.origin, kViewSide, heights.data(), water.data()); };
    race(state, kViewSide * kViewSide, ours, peer == nullptr ? Work{} : theirs);
}

// Reads the same square again and again. Large requests at whole metres find their heights kept.
void warm(benchmark::State& state, const char* name, double offset, std::int64_t request) {
    Grid grid = inland_view();
    grid.x.origin += offset;
    const Field field = new_world().field(name).value();
    std::vector<float> values(request * request);
    const std::int64_t count = kViewSide / request;
    const Work ours = [&] {
        for (std::int64_t i = 0; i < count * count; ++i) {
            const Grid part{grid.x.slice(i % count * request, request), grid.z.slice(i / count * request, request)};
            require(field.grid(part, values, kOne));
        }
    };
    ours();
    race(state, static_cast<double>(count * count * request * request), ours);
}

// What a world has been asked for before the chunks that are timed.
enum class Before : std::uint8_t { same_ground, tiles_alone };

// Chunks at whole metres that were never asked for, `pitch` apart: side by side, or each far from any other.
void new_chunks(benchmark::State& state, std::int64_t pitch, Before before) {
    constexpr std::int64_t kChunk = 34;
    const Grid grid = inland_view();
    const std::int64_t count = (kViewSide - kChunk) / pitch + 1;
    std::vector<float> values(kViewSide * kViewSide);
    std::optional<Field> height;
    const Work start_afresh = [&] {
        const World world = new_world();
        height = world.field("height").value();
        // Neither of these leaves a height to be read again.
        const Field first = before == Before::same_ground ? *height : world.field("flow").value();
        require(first.grid({{grid.x.origin + 0.5, kViewSide}, grid.z}, values, kOne));
    };
    const Work ours = [&] {
        for (std::int64_t i = 0; i < count * count; ++i) {
            const Grid part{grid.x.slice(i % count * pitch, kChunk), grid.z.slice(i / count * pitch, kChunk)};
            require(height->grid(part, std::span(values).first(kChunk * kChunk), kOne));
        }
    };
    start_afresh();
    race(state, static_cast<double>(count * count * kChunk * kChunk), ours, {}, start_afresh);
}

void first_chunk(benchmark::State& state, Threads threads) {
    const Recipe recipe = Recipe::built_in("overworld").value();
    const BlockBox box{{0, 0, 0}, {32, 32, 32}};
    std::vector<BlockId> blocks(box.volume());
    race(state, static_cast<double>(blocks.size()), [&] { require(world_from(recipe).blocks(box, blocks, threads)); });
}

void lone_points(benchmark::State& state) {
    constexpr int kPoints = 10000;
    const Grid grid = inland_view();
    const Field height = new_world().field("height").value();
    const Work ours = [&] {
        for (int i = 0; i < kPoints; ++i) {
            float value =
                height.at(grid.x.origin + i * 7919 % 10240 * 0.1, grid.z.origin + i * 6007 % 10240 * 0.1).value();
            benchmark::DoNotOptimize(value);
        }
    };
    ours();
    race(state, kPoints, ours);
}

void island(benchmark::State& state) {
    constexpr std::int64_t kSamples = 4097;
    const Recipe recipe = Recipe::built_in("island").value();
    std::vector<float> heights(kSamples * kSamples);
    race(state, kSamples * kSamples, [&] {
        require(field_of(recipe, "height").grid({{-2048, kSamples}, {-2048, kSamples}}, heights));
    });
}

}  // namespace

void add_erosion_benchmarks(const std::string& peer_path) {
    add("erosion/cold_1024", [peer = load_peer(peer_path)](benchmark::State& state) { cold(state, peer); });
    for (const std::int64_t request : {kViewSide, std::int64_t{34}}) {
        const std::string name = "erosion/warm_" + std::to_string(request);
        add(name + "/whole_metres", [=](benchmark::State& state) { warm(state, "height", 0, request); });
        add(name + "/between_metres", [=](benchmark::State& state) { warm(state, "height", 0.5, request); });
        add(name + "/base_alone", [=](benchmark::State& state) { warm(state, "base", 0.5, request); });
        add(name + "/water_level", [=](benchmark::State& state) { warm(state, "water_level", 0, request); });
    }
    add("erosion/warm_34/never_asked", [](benchmark::State& state) { new_chunks(state, 32, Before::same_ground); });
    add("erosion/warm_34/never_asked_apart",
        [](benchmark::State& state) { new_chunks(state, 99, Before::same_ground); });
    add("erosion/warm_34/never_asked_tiles_alone",
        [](benchmark::State& state) { new_chunks(state, 32, Before::tiles_alone); });
    add("erosion/first_chunk/one_thread", [](benchmark::State& state) { first_chunk(state, kOne); });
    add("erosion/first_chunk/all_cores", [](benchmark::State& state) { first_chunk(state, {}); });
    add("erosion/warm_point", lone_points);
    add("erosion/island_4097_cold_all_cores", island);
}

}  // namespace drumlin::bench
