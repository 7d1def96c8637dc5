// The same as print_heights.cpp, through the layers above the core.

#include <drumlin/export.hpp>
#include <drumlin/files.hpp>

int main() {
    const auto world = drumlin::World::create(drumlin::open_recipe("overworld").value(), {.seed = drumlin::Seed(7)});
    const drumlin::Region region{.origin = {{0, 0}}, .size = {{256, 256}}};
    return drumlin::export_file(world.value(), "-", {.format = "f32", .region = region}) ? 0 : 1;
}
