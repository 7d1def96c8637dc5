// Writes to standard output what `drumlin export overworld --seed 7 --origin 0,0 --size 256 --format f32` does.

#include <cstdio>
#include <drumlin/world.hpp>
#include <vector>

int main() {
    const auto world =
        drumlin::World::create(drumlin::Recipe::built_in("overworld").value(), {.seed = drumlin::Seed(7)});
    std::vector<float> heights(std::size_t{256} * 256);
    if (!world.value().field("height").value().grid({.x = {.count = 256}, .z = {.count = 256}}, heights)) return 1;
    return std::fwrite(heights.data(), sizeof(float), heights.size(), stdout) == heights.size() ? 0 : 1;
}
