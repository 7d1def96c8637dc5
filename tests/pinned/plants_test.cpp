// A changed hash here means that users' worlds have changed.

#include <gtest/gtest.h>

#include <drumlin/plant_models.hpp>

#include "engine/support.hpp"
#include "pinned/digest.hpp"

namespace drumlin::test {
namespace {

TEST(Pinned, StructuresKeepTheirPlacesAndBlocks) {
    std::string recipe = "seed = 'pinned'\n[fields]\nheight = '9 * perlin(period = 40)'\n";
    for (const char* name : {"jungle", "boulder", "acacia", "palm", "oak", "birch", "conifer", "cactus", "bush"})
        recipe += std::string("[[scatter]]\nname = '") + name + "'\nstructure = '" + name + "'\nsize = [0.5, 2.5]\n";
    const World world = checked(World::create(checked(Recipe::parse({"test.toml", recipe}))));
    std::uint64_t hash = 0;
    for (const Instance& it : checked(world.scatter({1e12, -100, 200, 200}))) {
        for (const double number : {it.x, it.y, it.z, double{it.turn}, double{it.size}})
            hash = hash_with(hash, std::bit_cast<std::uint64_t>(number));
        for (const BlockId block : world.structure(it)->blocks) hash = scramble(hash + block);
    }
    EXPECT_EQ(hash, 3984110792186403040U);
}

TEST(Pinned, PlantModelsKeepTheirBits) {
    const PlantModels plants;
    Digest digest;
    for (const ModelVertex& it : plants.vertices) digest.add(it.position, it.foliage, it.normal, it.shade);
    digest.add(plants.indices);
    EXPECT_EQ(digest.value(), 18030498746510443261U);
}

}  // namespace
}  // namespace drumlin::test
