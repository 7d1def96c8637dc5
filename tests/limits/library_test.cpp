// The limits in the public headers. What is just past one is refused before any work, so within a megabyte.

#include <gtest/gtest.h>

#include <drumlin/collision.hpp>
#include <drumlin/sources.hpp>
#include <drumlin/streamer.hpp>

#include "limits/rationing.hpp"

namespace drumlin::test {
namespace {

template <class Call>
void expect_refused(std::string_view words, const Call& call) {
    std::optional<Rationing> rationing(std::in_place, Rationing::Terms{.bytes = 1 << 20});
    const auto result = call();
    rationing.reset();
    ASSERT_FALSE(result.has_value()) << words;
    EXPECT_NE(result.error().message.find(words), std::string::npos) << words << ": " << result.error().message;
}

World sloping(const std::string& more = {}) {
    return World::create(Recipe::parse({"r", "[fields]\nheight = 'x / 9'\n" + more}).value()).value();
}

TEST(Limits, OfAWorld) {
    const World world = sloping("[[scatter]]\nname = 's'\nspacing = 1");
    constexpr auto kEdge = static_cast<std::int64_t>(kWorldLimit);
    BlockId block = kAir;
    expect_refused("past the limit", [&] { return world.blocks({{0, kEdge + 1, 0}, {1, 1, 1}}, {&block, 1}); });
    expect_refused("at most 2^60", [&] { return world.uniform_block({{}, {1 << 20, 1 << 20, (1 << 20) + 1}}); });
    expect_refused("past the limit", [&] { return world.surface_layers({kWorldLimit + 1, 0, 1, 1}); });
    expect_refused("the detail must be", [&] { return world.field("height", {kWorldLimit + 1}); });
    expect_refused("at most 100000000 sites", [&] { return world.scatter({0, 0, 12'700, 12'700}); });
    const World eroded = World::create(Recipe::built_in("island").value()).value();
    expect_refused("at most 65536 m", [&] { return eroded.rivers({0, 0, 65'537, 1}); });
    expect_refused("at most 81920 m", [&] { return eroded.rivers({0, 0, 81'921, 1}, {10}); });
}

TEST(Limits, OfVoxels) {
    VoxelWorld voxels = VoxelWorld::create(sloping()).value();
    expect_refused("the limit is 32768", [&] { return voxels.fill({{}, {32 * 32768 + 1, 1, 1}}, 2); });
    expect_refused("past the world's limit", [&] { return voxels.chunk({std::int64_t{1} << 35, 0, 0}); });
    expect_refused("to 1048576 m", [&] { return cast_ray(voxels, {{}, {0, 1, 0}, kMaxReach + 1}); });
    expect_refused("to 1048576 m", [&] { return move_body(voxels, {}, {kMaxReach + 1, 0, 0}); });
    expect_refused("to 64 m", [&] { return move_body(voxels, {{}, {1, 64.1, 1}}, {}); });
}

TEST(Limits, OfTilesAndStreams) {
    const World world = sloping();
    expect_refused("from 4 to 128", [&] { return HeightMesher::create(world, {.cells = 256}); });
    expect_refused("from 4 to 1024", [&] { return TileMap::create(world, {.cells = 2048}); });
    expect_refused("2^20", [&] { return TileMap::create(world, {.cell = 0x1p20 + 1}); });
    const HeightMesher mesher = HeightMesher::create(world).value();
    expect_refused("from 0 to 31", [&] { return mesher.tile({0, 0, 32}); });
    const auto rings = [&](const RingOptions& options, unsigned workers) {
        return Streamer<HeightTile>::create(source_of(mesher, options), {.workers = workers});
    };
    expect_refused("at most 1024 workers", [&] { return rings({}, 1025); });
    expect_refused("from 2 to 16", [&] { return rings({.sharpness = 16.1}, 0); });
    const VoxelWorld voxels = VoxelWorld::create(world).value();
    const auto chunks = [&](const ChunkStreamOptions& options) {
        return Streamer<ChunkMesh>::create(source_of(voxels, options), {.workers = 0});
    };
    expect_refused("from 0 to 512", [&] { return chunks({.reach = 513}); });
    expect_refused("from 0 to 8192", [&] { return chunks({.depth = 8193}); });
}

}  // namespace
}  // namespace drumlin::test
