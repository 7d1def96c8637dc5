// Every kind of request, on worlds that strain the engine in different ways. Each run has a new world and one thread.

#include <fmt/format.h>

#include <cstdlib>
#include <drumlin/height_mesh.hpp>
#include <drumlin/tile_map.hpp>
#include <drumlin/voxel_world.hpp>
#include <random>
#include <vector>

#include "race.hpp"

namespace drumlin::bench {
namespace {

constexpr std::string_view kDeepWarps = R"toml(
[fields]
east   = "x + 90 * simplex(period = 700, octaves = 2)"
south  = "z + 90 * simplex(period = 700, octaves = 2)"
east2  = "east + 40 * perlin(east, south, period = 230, octaves = 3)"
south2 = "south + 40 * perlin(east, south, period = 230, octaves = 3)"
east3  = "east2 + 15 * cellular(east2, south2, period = 83)"
height = "70 * perlin(east3, south2, period = 610, octaves = 6, fractal = 'ridged') - 25"
[world]
sea_level = 0
[[biomes]]
name = "crag"
when = "slope > 40"
layers = []
[[biomes]]
name = "down"
[[scatter]]
name = "bush"
structure = "bush"
when = "slope < 20"
)toml";

constexpr std::string_view kDenseForest = R"toml(
[fields]
height = "12 + 31 * perlin(period = 430, octaves = 5)"
[[scatter]]
name = "giant"
structure = "jungle"
size = [1, 2]
spacing = 17
[[scatter]]
name = "fir"
structure = "conifer"
when = "slope < 35"
spacing = 3
[[scatter]]
name = "fern"
block = "tall_grass"
spacing = 1
density = "0.6 + perlin(period = 23)"
)toml";

constexpr std::string_view kWarpedCaves = R"toml(
[fields]
height = "20 + 45 * perlin(period = 370, octaves = 5)"
bend   = "9 * perlin3(period = 47)"
tunnel = "abs(simplex3(x + bend, y, z - bend, period = 130, octaves = 2)) < 0.09"
hall   = "cellular3(period = 71) < -0.55"
solid  = "y < height + 7 * perlin3(period = 29, octaves = 2) and not (y < height - 5 and (tunnel or hall))"
[[biomes]]
name = "moss"
surfaces = "all"
layers = [{ block = "moss" }, { block = "dirt", depth = 2 }]
[[rules]]
block = "gold_ore"
when = "y < -10 and simplex3(period = 7) > 0.7"
[[scatter]]
name = "bloom"
block = "flower"
surfaces = "all"
when = "y > -64"
spacing = 4
)toml";

// With no `height`, the surface is found by searching the columns.
constexpr std::string_view kSkyIslands = R"toml(
[fields]
solid = "perlin3(x, 2 * y, z, period = 110, octaves = 4) > 0.1 + abs(y - 20) / 150"
[[scatter]]
name = "oak"
structure = "oak"
)toml";

// They share out two climate noises. Each has a plant, and perhaps a height of its own.
std::string many_biomes(bool shaped) {
    constexpr int kSide = 8;
    std::string text =
        "[fields]\nheat = 'perlin(period = 930, octaves = 4)'\nrain = 'perlin(period = 710, octaves = 4)'\n";
    if (!shaped) text += "height = '55 * perlin(period = 520, octaves = 6)'\n";
    const auto limit = [](int step) { return step * 0.12 - 0.36; };
    for (int i = 0; i < kSide * kSide; ++i) {
        text += fmt::format("[[biomes]]\nname = 'b{}'\nlayers = [{{ block = 'sand', depth = '3 + {} * rain' }}]\n", i,
                            i % 5);
        if (i + 1 < kSide * kSide)
            text += fmt::format("when = 'heat < {} and rain < {}'\n", limit(i / kSide), limit(i % kSide));
        if (shaped) text += fmt::format("height = '{} + 14 * perlin(period = {}, octaves = 4)'\n", i % 23, 90 + 3 * i);
        text += fmt::format("[[scatter]]\nname = 's{0}'\nstructure = 'bush'\nwhen = \"biome == 'b{0}'\"\n", i);
    }
    return text;
}

std::vector<std::pair<std::string, std::string>> surveyed_recipes() {
    return {{"warps", std::string(kDeepWarps)},   {"biomes", many_biomes(false)},
            {"blended", many_biomes(true)},       {"forest", std::string(kDenseForest)},
            {"caves", std::string(kWarpedCaves)}, {"sky", std::string(kSkyIslands)},
            {"eroded", "extends = 'continents'"}};
}

Grid square_from(double corner, std::int64_t side, double step = 1) {
    return {{corner, side, step}, {corner, side, step}};
}

/// Places within `width` of the origin, in no order.
std::vector<double> strewn(std::size_t count, double width, unsigned stream) {
    std::mt19937 random(stream);
    std::vector<double> places(count);
    for (double& place : places) place = std::uniform_real_distribution(0.0, width)(random);
    return places;
}

// Each of these makes one kind of request, and gives the number of samples.

double ask_grid(const World& world, const Grid& grid, Detail detail = {}) {
    std::vector<float> out(sample_count(grid).value());
    require(world.field("height", detail).value().grid(grid, out, {1}));
    return static_cast<double>(out.size());
}

double ask_tiny_grids(const World& world) {
    const Field height = world.field("height").value();
    std::array<float, 16> out{};
    for (int i = 0; i < 32 * 32; ++i) require(height.grid({{i % 32 * 4.0, 4}, {(i >> 5) * 4.0, 4}}, out, {1}));
    return 32 * 32 * out.size();
}

double ask_points(const World& world, std::size_t count, double width) {
    const std::vector<double> x = strewn(count, width, 1);
    const std::vector<double> z = strewn(count, width, 2);
    std::vector<float> out(count);
    require(world.field("height").value().sample({x, z}, out, {1}));
    return static_cast<double>(count);
}

double ask_lone_points(const World& world) {
    const Field height = world.field("height").value();
    for (int i = 0; i < 2048; ++i) benchmark::DoNotOptimize(height.at(i * 0.13, i * 0.07).value());
    return 2048;
}

double ask_surface(const World& world) {
    constexpr std::size_t kSide = 256;
    std::vector<float> heights(kSide * kSide);
    std::vector<std::uint16_t> biomes(heights.size());
    std::vector<Color> colors(heights.size());
    require(world.surface(square_from(0, kSide), {.height = heights, .biome = biomes, .color = colors}, {}, {1}));
    return kSide * kSide;
}

double ask_scatter(const World& world, double side, int calls) {
    for (int i = 0; i < calls; ++i) benchmark::DoNotOptimize(world.scatter({i * side, 0, side, side}, {1}).value());
    return side * side * calls;
}

double ask_blocks(const World& world, std::int64_t corner) {
    const BlockBox box{{corner, -64, corner}, {192, 160, 192}};
    static std::vector<BlockId> ids(box.volume());
    require(world.blocks(box, ids, {1}));
    return static_cast<double>(box.volume());
}

double ask_tiny_boxes(const World& world) {
    std::array<BlockId, 27> ids{};
    for (int i = 0; i < 256; ++i) require(world.blocks({{i / 4, i % 16 - 8, 7}, {3, 3, 3}}, ids, {1}));
    return 256 * ids.size();
}

double ask_chunks(const World& world, bool meshed) {
    const VoxelWorld voxels = VoxelWorld::create(world).value();
    for (int i = 0; i < 5 * 5 * 5; ++i) {
        const ChunkPos at{i / 5 % 5, i % 5 - 2, i / 25};
        meshed ? benchmark::DoNotOptimize(voxels.mesh(at).value()) : benchmark::DoNotOptimize(voxels.chunk(at).value());
    }
    return 5 * 5 * 5 * kChunkVolume;
}

double ask_height_tiles(const World& world, int level) {
    const HeightMesher mesher = HeightMesher::create(world, {.scatter_levels = 1}).value();
    for (int i = 0; i < 36; ++i) benchmark::DoNotOptimize(mesher.tile({i % 6, i / 6, level}).value());
    return 36 * 32 * 32;
}

double ask_pages(const World& world, int level) {
    const TileMap map = TileMap::create(world).value();
    for (int i = 0; i < 16; ++i) benchmark::DoNotOptimize(map.page({i % 4, i / 4, level}).value());
    return 16 * 64 * 64;
}

std::vector<std::pair<std::string, std::function<double(const World&)>>> surveyed_requests() {
    constexpr std::int64_t kFarOff = 1'000'000'000'000;
    return {
        {"grid", [](const World& world) { return ask_grid(world, square_from(0, 384)); }},
        {"grid_far_off", [](const World& world) { return ask_grid(world, square_from(-kFarOff, 384)); }},
        {"grid_huge_step", [](const World& world) { return ask_grid(world, square_from(0, 8, 3000)); }},
        {"grid_distant_view", [](const World& world) { return ask_grid(world, square_from(0, 192, 300), {300}); }},
        {"grid_tiny", ask_tiny_grids},
        {"points", [](const World& world) { return ask_points(world, 16384, 2000); }},
        {"points_lone", ask_lone_points},
        {"surface", ask_surface},
        {"scatter", [](const World& world) { return ask_scatter(world, 384, 1); }},
        {"scatter_tiny", [](const World& world) { return ask_scatter(world, 8, 128); }},
        {"blocks", [](const World& world) { return ask_blocks(world, 0); }},
        {"blocks_far_off", [](const World& world) { return ask_blocks(world, -kFarOff); }},
        {"blocks_tiny", ask_tiny_boxes},
        {"chunks", [](const World& world) { return ask_chunks(world, false); }},
        {"chunk_meshes", [](const World& world) { return ask_chunks(world, true); }},
        {"height_tiles", [](const World& world) { return ask_height_tiles(world, 0); }},
        {"height_tiles_distant", [](const World& world) { return ask_height_tiles(world, 6); }},
        {"pages", [](const World& world) { return ask_pages(world, 0); }},
        {"pages_distant", [](const World& world) { return ask_pages(world, 6); }},
    };
}

// A sample is one run of the program, from its start to its end.
void add_commands() {
    for (const auto& [name, arguments] : std::vector<std::pair<std::string, std::string>>{
             {"list", "list"},
             {"check", "check overworld"},
             {"export_tiny", "export starter --size 8 --format f32 -o -"},
             {"export_far_off", "export overworld --origin 1e12,-1e12 --size 256 --format map -o -"},
             {"export_huge_step", "export continents --size 256 --step 1000 --format map -o -"},
             {"export_blocks", "export overworld --size 128 --format blocks -o -"},
         }) {
        const std::string line = fmt::format("'{}' {} --threads 1 >/dev/null 2>&1", DRUMLIN_PROGRAM, arguments);
        add("survey/command/" + name, [line](benchmark::State& state) {
            race(state, 1, [&] {
                if (std::system(line.c_str()) != 0) throw std::runtime_error("this failed: " + line);
            });
        });
    }
}

}  // namespace

void add_survey_benchmarks() {
    for (const auto& recipe : surveyed_recipes()) {
        for (const auto& request : surveyed_requests()) {
            add(fmt::format("survey/{}/{}", recipe.first, request.first), [=](benchmark::State& state) {
                const Recipe read = Recipe::parse({recipe.first, recipe.second}).value();
                const auto run = [&] { return request.second(world_from(read)); };
                race(state, run(), run);
            });
        }
    }
    add_commands();
}

}  // namespace drumlin::bench
