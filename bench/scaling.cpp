// Ten times the input should cost about ten times as much. The large input is timed as the peer, so the ratio shows it.

#include <fmt/format.h>

#include <cmath>
#include <drumlin/voxel_world.hpp>
#include <vector>

#include "race.hpp"

namespace drumlin::bench {
namespace {

/// A recipe that has `count` of something.
struct Growth {
    std::string_view name;
    int usual;
    std::string (*recipe)(int count);
};

/// `item` has {0} for its number, {1} for the next, and {2} for a fraction from -0.5 to 0.5 that rises with it.
std::string listed(int count, std::string_view item) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(item), i, i + 1, (i + 1.0) / count - 0.5);
    return text;
}

constexpr std::string_view kPlainLand = R"toml(
[fields]
height = "40 * perlin(period = 300, octaves = 4)"
wet = "perlin(period = 500, octaves = 3)"
)toml";

std::string land_with(int count, std::string_view item) { return std::string(kPlainLand) + listed(count, item); }

std::string winding_path(int count) {
    std::string points;
    for (int i = 0; i < count; ++i) points += fmt::format("[{}, {:.1f}],", 3 * i, 90 * std::sin(i / 20.0));
    return fmt::format("[fields]\nheight = 'min(path_distance([{}]), 30)'", points);
}

std::vector<Growth> growths() {
    return {
        {"fields", 500,
         [](int count) {
             return fmt::format("[fields]\nheight = 'f{}'\nf0 = '0'\n{}", count,
                                listed(count, "f{1} = '0.99 * f{0} + perlin(period = 10{0})'\n"));
         }},
        {"params", 1000,
         [](int count) {
             return fmt::format("[fields]\nheight = 'x / 99 + {}0'\n[params]\n{}", listed(count, "p{0} + "),
                                listed(count, "p{0} = {{ value = {2:.3f}, min = -1, max = 1 }}\n"));
         }},
        {"biomes", 100, [](int count) { return land_with(count, "[[biomes]]\nname = 'b{0}'\nwhen = 'wet < {2}'\n"); }},
        {"biomes_with_heights", 100,
         [](int count) {
             return "[fields]\nwet = 'perlin(period = 2000)'\n" +
                    listed(count,
                           "[[biomes]]\nname = 'b{0}'\nwhen = 'wet < {2}'\nheight = '9 * perlin(period = 9{0})'\n");
         }},
        {"biomes_with_plants", 100,
         [](int count) {
             return land_with(count,
                              "[[biomes]]\nname = 'b{0}'\nwhen = 'wet < {2}'\n"
                              "[[scatter]]\nname = 's{0}'\nblock = 'flower'\nwhen = \"biome == 'b{0}'\"\n");
         }},
        {"materials", 100,
         [](int count) {
             return land_with(count, "[[materials]]\nname = 'm{0}'\ncolor = '#777'\nweight = '20 * (wet - {2})'\n");
         }},
        {"tiles", 1000, [](int count) { return land_with(count, "[[tiles]]\nname = 't{0}'\ncolor = '#777'\n"); }},
        {"blocks", 2000, [](int count) { return land_with(count, "[[blocks]]\nname = 'k{0}'\n"); }},
        {"ores", 100,
         [](int count) {
             return land_with(count, "[[rules]]\nblock = 'coal_ore'\nwhen = 'value3(period = 5) > 0.93'\n");
         }},
        {"scatter_rules", 100,
         [](int count) {
             return land_with(count, "[[scatter]]\nname = 's{0}'\nblock = 'flower'\nspacing = 20\nclearance = 1\n");
         }},
        {"path_points", 5000, winding_path},
    };
}

void use_world(const World& world) {
    constexpr std::size_t kSide = 96;
    std::vector<float> heights(kSide * kSide);
    std::vector<std::uint16_t> tiles(heights.size());
    std::vector<Color> colors(heights.size());
    require(world.surface({{0, kSide}, {0, kSide}}, {.height = heights, .tile = tiles, .color = colors}, {}, {1}));
    benchmark::DoNotOptimize(world.scatter({0, 0, kSide, kSide}, {1}).value());
    const BlockBox box{{0, -32, 0}, {64, 64, 64}};
    std::vector<BlockId> ids(box.volume());
    require(world.blocks(box, ids, {1}));
}

/// `prepare(count)` is not timed, and gives the work that is.
void add_tenfold(const std::string& name, int usual, const std::function<Work(int count)>& prepare) {
    add("scaling/" + name, [=](benchmark::State& state) { race(state, usual, prepare(usual), prepare(10 * usual)); });
}

void add_growth(const Growth& growth) {
    const auto read = [](const std::string& text) { return Recipe::parse({"scaling", text}).value(); };
    add_tenfold(fmt::format("{}/read", growth.name), growth.usual,
                [=](int count) { return [=, text = growth.recipe(count)] { benchmark::DoNotOptimize(read(text)); }; });
    add_tenfold(fmt::format("{}/compile", growth.name), growth.usual, [=](int count) {
        return [recipe = read(growth.recipe(count))] { benchmark::DoNotOptimize(field_of(recipe, "height")); };
    });
    add_tenfold(fmt::format("{}/run", growth.name), growth.usual,
                [=](int count) { return [recipe = read(growth.recipe(count))] { use_world(world_from(recipe)); }; });
}

World plain_land() { return world_from(Recipe::parse({"scaling", std::string(kPlainLand)}).value()); }

// Each edit is followed by the questions that a view and a save ask.
void make_edits(const World& world, int count) {
    VoxelWorld voxels = VoxelWorld::create(world).value();
    for (int i = 0; i < count; ++i) {
        const Change change = voxels.set({5 * i, 200, 7}, 2).value();
        benchmark::DoNotOptimize(voxels.stale_since(change.revision - 1));
        benchmark::DoNotOptimize(voxels.edited_since(change.revision - 1));
    }
}

void sample_points(const Field& field, int count) {
    std::vector<double> x(count);
    for (int i = 0; i < count; ++i) x[i] = 1e4 * std::fmod(i * 0.618034, 1.0);
    const std::vector<double> z(x.rbegin(), x.rend());
    std::vector<float> out(count);
    require(field.sample({x, z}, out, {1}));
}

}  // namespace

void add_scaling_benchmarks() {
    for (const Growth& growth : growths()) add_growth(growth);
    add_tenfold("edits", 300, [](int count) { return [count, world = plain_land()] { make_edits(world, count); }; });
    add_tenfold("points", 100'000, [](int count) {
        return [count, field = plain_land().field("height").value()] { sample_points(field, count); };
    });
}

}  // namespace drumlin::bench
