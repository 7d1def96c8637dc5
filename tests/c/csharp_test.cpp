// The C# wrapper, under Mono.

#include <drumlin/height_mesh.hpp>
#include <drumlin/save.hpp>

#include "c/support.hpp"

namespace drumlin::test {
namespace {

class CSharp : public InFolder {
  protected:
    /// Builds one of the programs here with the wrapper, and gives what it prints.
    std::string run(const std::string& program, const std::string& arguments = "") const {
        return succeed("mcs -warnaserror -warn:4 -out:test.exe '" DRUMLIN_SOURCE_DIR
                       "/bindings/csharp/Drumlin.cs' '" DRUMLIN_SOURCE_DIR "/tests/c/" +
                       program + "' >&2 && LD_LIBRARY_PATH=$(dirname '" DRUMLIN_C_LIBRARY "') mono test.exe " +
                       arguments);
    }
};

TEST_F(CSharp, EveryStructConstantAndFunctionIsAsInC) {
    write("layouts.cpp", run("Layouts.cs", "'" DRUMLIN_SOURCE_DIR "/include/drumlin.h' '" DRUMLIN_SOURCE_DIR
                                           "/bindings/csharp/Drumlin.cs'"));
    EXPECT_THAT(read("layouts.cpp"), HasSubstr("offsetof(DrumlinRayHit, face) == 56"));
    succeed("'" DRUMLIN_COMPILER "' -std=c++20 -fsyntax-only -I '" DRUMLIN_SOURCE_DIR "/include' layouts.cpp");
}

TEST_F(CSharp, AGameGetsTheBitsOfCpp) {
    write("Höhen 山.toml", kTuned);
    EXPECT_EQ(run("Game.cs"), "done\n");
    const WorldOptions options{.seed = Seed::parse("nad läbs").value(),
                               .settings = {{"relief", 120.0}, {"caves", false}}};
    const World world = World::create(Recipe::parse({"a", kTuned}).value(), options).value();

    std::vector<float> heights(40 * 30);
    ASSERT_TRUE(world.field("height")->grid({{1e12, 40, 2.5}, {-70, 30, 2.5}}, heights));
    EXPECT_TRUE(same_bits(read("heights"), heights));
    std::vector<std::uint16_t> biomes(heights.size());
    ASSERT_TRUE(world.surface({{1e12, 40, 2.5}, {-70, 30, 2.5}}, {.biome = biomes}));
    EXPECT_TRUE(same_bits(read("biomes"), biomes));
    std::vector<BlockId> blocks(20 * 90 * 10);
    ASSERT_TRUE(world.blocks({{-9, -45, 3}, {20, 90, 10}}, blocks));
    EXPECT_TRUE(same_bits(read("blocks"), blocks));
    EXPECT_TRUE(same_bits(read("scatter"), world.scatter({-200, -200, 400, 400}).value()));
    EXPECT_TRUE(same_bits(read("quads"), VoxelWorld::create(world)->mesh({0, 0, 0})->blocks));
    const HeightMesher mesher = HeightMesher::create(world, {.cells = 16}).value();
    EXPECT_TRUE(same_bits(read("ground"), mesher.ground(mesher.tile({-1, 2, 1}).value()).positions));
    EXPECT_EQ(Save::read("Stände/城.drumlin")->voxels().block({1, 300, -2}), world.block_id("sand").value());
}

}  // namespace
}  // namespace drumlin::test
