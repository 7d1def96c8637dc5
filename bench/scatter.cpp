// Listing instances, and what planting them adds to blocks.

#include <fmt/format.h>

#include <vector>

#include "race.hpp"

namespace drumlin::bench {
namespace {

Recipe recipe_from(std::string text) { return Recipe::parse({"bench", std::move(text)}).value(); }

void add_list(const std::string& name, const std::string& text, double side) {
    add("scatter/list/" + name, [=](benchmark::State& state) {
        const Recipe recipe = recipe_from(text);
        const auto list = [&] { return world_from(recipe).scatter({-side / 2, -side / 2, side, side}, {1}).value(); };
        race(state, static_cast<double>(list().size()), [&] { benchmark::DoNotOptimize(list()); });
    });
}

void make_blocks(const Recipe& recipe, std::int64_t side) {
    const World world = world_from(recipe);
    const BlockPos size{64, 240, 64};
    std::vector<BlockId> ids(BlockBox{{}, size}.volume());
    for (std::int64_t z = -side / 2; z < side / 2; z += size.z) {
        for (std::int64_t x = -side / 2; x < side / 2; x += size.x)
            require(world.blocks({{x, -112, z}, size}, ids, {1}));
    }
}

}  // namespace

void add_scatter_benchmarks() {
    const auto hills = [](double spacing) {
        return fmt::format(
            "[fields]\nheight = '60 * perlin(period = 900, octaves = 6)'\n"
            "[[scatter]]\nname = 'it'\nwhen = 'slope < 30'\nspacing = {}\n",
            spacing);
    };
    add_list("spacing_2", hills(2), 1024);
    add_list("spacing_1000", hills(1000), 512'000);
    add_list("overworld", "extends = 'overworld'", 1024);

    // "Theirs" is the same world with no scatter, and a sample is a column.
    add("scatter/blocks/overworld", [](benchmark::State& state) {
        constexpr std::int64_t kSide = 1920;
        const Recipe planted = recipe_from("extends = 'overworld'");
        const Recipe bare = recipe_from("extends = 'overworld'\nscatter = []");
        race(
            state, kSide * kSide, [&] { make_blocks(planted, kSide); }, [&] { make_blocks(bare, kSide); });
    });
}

}  // namespace drumlin::bench
