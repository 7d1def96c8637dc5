// The blocks format.

#include <fmt/core.h>

#include <drumlin/export.hpp>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

class Blocks : public InFolder {
  protected:
    Blocks() { write("woods.toml", kWoods); }

    /// The whole file, from one call to the engine.
    static std::string npy_of(const std::string& recipe, const BlockBox& box) {
        std::string file("\x93NUMPY\x01\x00\x76\x00", 10);
        file += fmt::format("{{'descr': '<u2', 'fortran_order': False, 'shape': ({}, {}, {}), }}", box.size.y,
                            box.size.z, box.size.x);
        file.resize(127, ' ');
        std::vector<BlockId> blocks(box.volume());
        EXPECT_TRUE(world_of(recipe).blocks(box, blocks));
        return (file + '\n').append(reinterpret_cast<const char*>(blocks.data()), blocks.size() * sizeof(BlockId));
    }

    static std::string command_for(const BlockBox& box) {
        return fmt::format("drumlin export woods.toml --format blocks --origin {},{} --size {},{} --y {},{}",
                           box.origin.x, box.origin.z, box.size.x, box.size.z, box.origin.y, box.end().y);
    }
};

TEST_F(Blocks, EveryShapeEqualsOneCallToTheEngineInAFileAndAStream) {
    // One block; several strips; rows that are cut; columns that are cut; and a thin wall, far out.
    for (const BlockBox& box : {BlockBox{{0, 0, 0}, {1, 1, 1}},
                                {{-301, -21, -45}, {600, 50, 77}},
                                {{-2001, -5, 31}, {4200, 9, 3}},
                                {{-7, -700, 9}, {11, 1300, 5}},
                                {{1'000'000'000'000, -33, -1'000'000'000'000}, {1, 70, 1100}}}) {
        SCOPED_TRACE(command_for(box));
        const std::string expected = npy_of(kWoods, box);
        succeed(command_for(box) + " -o a.npy");
        EXPECT_TRUE(read("a.npy") == expected);
        EXPECT_TRUE(succeed(command_for(box) + " -o -") == expected);
    }
}

TEST_F(Blocks, LayersDefaultToThoseThatHoldTheSurface) {
    const Layers layers = world_of(kWoods).surface_layers({-150, 240, 300, 40}).value();
    const Outcome outcome = shell("drumlin export woods.toml -o a.npy --format blocks --origin -150,240 --size 300,40");
    EXPECT_THAT(outcome.err, HasSubstr(fmt::format("y {},{}", layers.low, layers.high)));
    EXPECT_EQ(read_json("a.npy.json", "/y"), fmt::format("[{}.0,{}.0]", layers.low, layers.high));
    EXPECT_EQ(read_json("a.npy.json", "/shape"), fmt::format("[{},40,300]", layers.high - layers.low));
    EXPECT_TRUE(read("a.npy") == npy_of(kWoods, {{-150, layers.low, 240}, {300, layers.high - layers.low, 40}}));
}

TEST_F(Blocks, WhatLiesOutsideTheBoundsIsAirAndAddsNoLayers) {
    const std::string recipe = with_height("500") + "[world]\nbounds = { origin = [0.5, 0], size = [8, 8] }\n";
    write("high.toml", recipe);
    succeed("drumlin export high.toml -o a.npy --format blocks --origin -600,0 --size 700,2");
    const Layers layers = world_of(recipe).surface_layers({1, 0, 8, 2}).value();
    ASSERT_GT(layers.low, 400);
    EXPECT_TRUE(read("a.npy") == npy_of(recipe, {{-600, layers.low, 0}, {700, layers.high - layers.low, 2}}));
    succeed("drumlin export high.toml -o b.npy --format blocks");
    EXPECT_EQ(read_json("b.npy.json", "/origin"), "[1.0,0.0]");
}

TEST_F(Blocks, TheSidecarNamesEveryId) {
    const std::string recipe = kRamp + "[[blocks]]\nname = 'ruby'\ncolor = '#e01030'\n";
    write("ruby.toml", recipe);
    succeed("drumlin export ruby.toml -o a.npy --format blocks --size 2");
    EXPECT_EQ(read_json("a.npy.json", "/blocks/0/name"), R"("air")");
    EXPECT_EQ(read_json("a.npy.json", "/blocks/1/liquid"), "true");
    EXPECT_EQ(read_json("a.npy.json", fmt::format("/blocks/{}", world_of(recipe).block_id("ruby").value())),
              R"({"color":"#e01030","liquid":false,"name":"ruby","see_through":false,"solid":true})");
}

TEST_F(Blocks, RefusesPositionsBetweenBlocksAndWorldsWithNoGround) {
    const std::string command = "drumlin export woods.toml -o a.npy --format blocks --size 4 ";
    expect_refusal(command + "--origin 0.5,0", 1, "whole numbers");
    expect_refusal(command + "--y 0,2.5", 1, "whole numbers");
    write("woods.toml", "[fields]\nv = 'x'\n");
    expect_refusal(command, 1, "height");
    write("woods.toml", with_height("sqrt(x)"));
    expect_refusal(command + "--y 0,4", 1, "height");
}

}  // namespace
}  // namespace drumlin::test
