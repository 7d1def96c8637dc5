// Prints a small map of an island's heights. It needs only drumlin::core.

#include <algorithm>
#include <drumlin/world.hpp>
#include <iostream>
#include <string_view>
#include <vector>

constexpr std::int64_t kColumns = 64;
constexpr std::int64_t kRows = 32;

drumlin::Result<std::vector<float>> island_heights() {
    const auto recipe = drumlin::Recipe::built_in("island");
    if (!recipe) return tl::unexpected(recipe.error());
    const auto world = drumlin::World::create(*recipe, {.seed = drumlin::Seed(7)});
    if (!world) return tl::unexpected(world.error());
    // Samples this far apart need no finer detail. Leave it out for the exact heights.
    const auto height = world->field("height", drumlin::Detail{64});
    if (!height) return tl::unexpected(height.error());

    const drumlin::Grid grid{.x = {.origin = -2048, .count = kColumns, .step = 64},
                             .z = {.origin = -2048, .count = kRows, .step = 128}};
    std::vector<float> metres(kColumns * kRows);
    return height->grid(grid, metres).map([&] { return metres; });
}

int main() {
    const auto heights = island_heights();
    if (!heights) {
        std::cerr << drumlin::render(heights.error());
        return 1;
    }
    constexpr std::string_view kShades = ".:-=+*#%@";
    const float peak = std::ranges::max(*heights);
    for (std::size_t i = 0; i < heights->size(); ++i) {
        const float share = (*heights)[i] / peak;
        std::cout << (share <= 0 ? ' ' : kShades[static_cast<std::size_t>(share * (kShades.size() - 1))]);
        if (i % kColumns == kColumns - 1) std::cout << '\n';
    }
    std::cout << "The highest point is " << static_cast<int>(peak) << " m above the sea.\n";
}
