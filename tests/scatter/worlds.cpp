#include "scatter/worlds.hpp"

#include <fmt/format.h>

namespace drumlin::test {

ScatteredWorld::ScatteredWorld(Random& random) {
    recipe = fmt::format("seed = {}\n[fields]\nheight = '4 + 26 * perlin(period = 48, octaves = 2)'\n",
                         random.whole(0, 9999));
    if (!random.one_in(3))
        recipe += "solid = 'y < height + 5 * perlin3(period = 14) and perlin3(period = 17) < 0.25'\n";
    recipe += "[world]\nsea_level = 0\ny_range = [-40, 48]\n";
    for (std::int64_t rule = random.whole(1, 4); rule > 0; --rule) {
        const double spacing = random.pick({2.0, 2.7, 5.0, 8.0, 21.0});
        const bool everywhere = random.one_in(4);
        const char* thing =
            random.pick({"", "block = 'flower'", "structure = 'oak'", "structure = 'boulder'", "structure = 'jungle'",
                         "structure = 'palm'", "structure = 'conifer'", "structure = 'bush'"});
        const char* when = random.pick({"true", "slope < 35", "height > 3", "perlin(period = 90) > 0"});
        const char* density = random.pick({"1", "0.3", "0.5 + value(period = 20)"});
        clearances.push_back(random.pick({0.0, 1.5, 4.0, 13.0}));
        in_water.push_back(random.one_in(5));
        recipe += fmt::format(
            "[[scatter]]\nname = 'rule{}'\n{}\nspacing = {}\nclearance = {}\nin_water = {}\nsurfaces = '{}'\n"
            "when = '{}{}'\ndensity = '{}'\nvariants = 2\n",
            rule, thing, spacing, clearances.back(), bool{in_water.back()}, everywhere ? "all" : "top", when,
            everywhere && random.one_in(2) ? " and y > -9 and y < 12" : "", density);
    }
    const auto corner = [&] { return random.pick({0.0, -3000.0, 1e12, 200 - kWorldLimit}) + random.whole(-90, 20); };
    area = {corner(), corner(), static_cast<double>(random.whole(30, 70)), static_cast<double>(random.whole(30, 70))};
}

std::string flat_with(const std::string& keys) {
    return "[fields]\nheight = 0\n[[scatter]]\nname = 'it'\n" + keys + "\n";
}

BlockBox box_over(const World& world, const Area& area) {
    const Layers layers = checked(world.surface_layers(area, {1}));
    const auto whole = [](double metres) { return static_cast<std::int64_t>(metres); };
    const std::int64_t low = std::min<std::int64_t>(layers.low, -48);
    return {{whole(area.x), low, whole(area.z)}, {whole(area.width), layers.high - low, whole(area.depth)}};
}

}  // namespace drumlin::test
