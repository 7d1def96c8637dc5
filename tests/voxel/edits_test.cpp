#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <thread>

#include "voxel/scenes.hpp"

namespace drumlin::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Mostly small, and near the corner that eight chunks share.
BlockBox random_box(Random& random) {
    const std::int64_t reach = random.pick({1, 2, 16});
    const std::int64_t side = random.pick({1, 1, 3, 16});
    const auto place = [&] { return random.whole(-reach, reach - 1); };
    return {{place(), place(), place()}, {random.whole(1, side), random.whole(1, side), random.whole(1, side)}};
}

// Sets or reverts a box, in the world and in `model`.
Change random_edit(Random& random, VoxelWorld& voxels, const Dense& generated, Dense& model) {
    const BlockBox box = random_box(random);
    const bool reverting = random.one_in(3);
    const BlockId id = random.pick({kAir, kWater, kStone, checked(voxels.world().block_id("glass"))});
    for_each_block(box, [&](const BlockPos& at) { model[at] = reverting ? generated[at] : id; });
    return checked(reverting ? voxels.revert(box) : voxels.fill(box, id));
}

const BlockBox kEightChunks{{-32, -32, -32}, {64, 64, 64}};

TEST(Edits, ReadBackAsAPlainArrayDoesAndCarryOverWhole) {
    VoxelWorld voxels = voxels_of(kRugged);
    const Dense generated = Dense::of(voxels.world(), kEightChunks);
    Dense model = generated;
    VoxelWorld copy = voxels_of(kRugged);
    std::uint64_t copied = 0;
    Random random(1);
    for (std::uint64_t trial = 0; trial < trials(150); ++trial) {
        const std::uint64_t revision = voxels.revision();
        const Dense before = model;
        const Change change = random_edit(random, voxels, generated, model);
        ASSERT_EQ(change.revision, revision + (before.ids == model.ids ? 0 : 1)) << trial;
        if (!random.one_in(5)) continue;
        for (const EditedChunk& edit : voxels.edited_since(std::exchange(copied, voxels.revision())))
            checked(edit.blocks ? copy.restore(edit.at, *edit.blocks) : copy.revert(edit.at.box()));
        Dense part{random_box(random)};
        checked(copy.blocks(part.box, part.ids));
        for_each_block(part.box, [&](const BlockPos& at) {
            ASSERT_EQ(part[at], model[at]) << at;
            ASSERT_EQ(checked(voxels.block(at)), model[at]) << at;
        });
    }
    Dense all{kEightChunks};
    checked(voxels.blocks(all.box, all.ids));
    EXPECT_TRUE(all.ids == model.ids);
    checked(voxels.revert(kEightChunks));
    EXPECT_THAT(voxels.edited_chunks(), IsEmpty());
}

TEST(Edits, NameEveryMeshThatTheyChange) {
    VoxelWorld voxels = voxels_of(kRugged);
    const Dense generated = Dense::of(voxels.world(), kEightChunks);
    Dense model = generated;
    std::map<ChunkPos, ChunkMesh> meshes;
    for_each_block({{-1, -1, -1}, {2, 2, 2}}, [&](const BlockPos& at) {
        meshes[{at.x, at.y, at.z}] = checked(voxels.mesh({at.x, at.y, at.z}));
    });
    Random random(2);
    for (std::uint64_t trial = 0; trial < trials(200); ++trial) {
        const std::uint64_t before = voxels.revision();
        const Change change = random_edit(random, voxels, generated, model);
        ASSERT_EQ(voxels.stale_since(before), change.stale);
        for (auto& [at, mesh] : meshes) {
            const ChunkMesh fresh = checked(voxels.mesh(at));
            const bool stale = std::ranges::binary_search(change.stale, at);
            ASSERT_EQ(mesh.revision < voxels.mesh_revision(at), stale);
            ASSERT_TRUE(stale || (fresh.blocks == mesh.blocks && fresh.water == mesh.water)) << trial << ": " << at;
            if (stale) mesh = fresh;
        }
    }
}

TEST(Edits, MakeOnlyTheMeshesThatTheyTouchStale) {
    VoxelWorld voxels = voxels_of(kFlat);
    EXPECT_THAT(checked(voxels.set({1, 1, 30}, kStone)).stale, ElementsAre(ChunkPos{0, 0, 0}));
    EXPECT_THAT(checked(voxels.set({-1, 5, 5}, kStone)).stale, ElementsAre(ChunkPos{-1, 0, 0}, ChunkPos{0, 0, 0}));
    EXPECT_EQ(checked(voxels.set({kFar, 4096, 31}, kStone)).stale.size(), 8U);
    EXPECT_THAT(checked(voxels.set({kFar, 4096, 31}, kStone)).stale, IsEmpty());
    EXPECT_THAT(checked(voxels.revert(BlockBox{{0, 0, 0}, {32, 32, 32}})).stale, ElementsAre(ChunkPos{0, 0, 0}));
}

TEST(Edits, ABlockSetBackLeavesNoEditButIsReportedToASave) {
    VoxelWorld voxels = voxels_of(kFlat, {.cache_bytes = 0});
    checked(voxels.set({-3, -50, 4}, kAir));
    ASSERT_EQ(voxels.edited_chunks().size(), 1U);
    EXPECT_EQ(voxels.edited_chunks()[0].blocks.value_or(Chunk(kStone)).at({-3, -50, 4}), kAir);
    checked(voxels.set({-3, -50, 4}, kStone));
    EXPECT_THAT(voxels.edited_chunks(), IsEmpty());
    const std::vector<EditedChunk> changes = voxels.edited_since(1);
    ASSERT_EQ(changes.size(), 1U);
    EXPECT_EQ(std::tuple(changes[0].at, changes[0].blocks.has_value(), changes[0].revision),
              std::tuple(ChunkPos{-1, -2, 0}, false, 2U));
    EXPECT_THAT(voxels.edited_since(2), IsEmpty());
}

TEST(Edits, AreSeenWholeByOtherThreads) {
    VoxelWorld voxels = voxels_of(kFlat);
    const BlockBox across_a_border{{31, 40, 5}, {2, 1, 1}};
    const auto read = [&] {
        for (int i = 0; i < 300; ++i) {
            // Odd revisions have both blocks, and so five faces in this chunk.
            const ChunkMesh mesh = checked(voxels.mesh({0, 1, 0}));
            EXPECT_EQ(mesh.blocks.size(), mesh.revision % 2 * 5);
            std::array<BlockId, 2> pair = {};
            checked(voxels.blocks(across_a_border, pair));
            EXPECT_EQ(pair[0], pair[1]);
        }
    };
    const std::array readers{std::jthread(read), std::jthread(read)};
    for (int i = 0; i < 600; ++i) checked(voxels.fill(across_a_border, i % 2 == 0 ? kStone : kAir));
}

TEST(Edits, ThatAreRefusedChangeNothing) {
    VoxelWorld voxels = voxels_of(kFlat + "[world]\nbounds = { origin = [0, 0], size = [10, 10] }\n");
    EXPECT_THAT(message_of(voxels.set({}, 60'000)), testing::StartsWith("there is no block 60000"));
    EXPECT_FALSE(voxels.restore({}, Chunk(60'000)));
    EXPECT_EQ(message_of(voxels.set({10, 0, 0}, kStone)), "the edit at (10, 0, 0) reaches outside the world's bounds");
    EXPECT_EQ(message_of(voxels.fill({{}, {1, kFar, 1}}, kStone)),
              "this edit touches 31250000000 chunks; the limit is 32768");
    EXPECT_EQ(message_of(voxels.fill({{}, {1, -1, 1}}, kStone)), "the box's size along y is negative: -1");
    EXPECT_FALSE(voxels.set({0, INT64_MAX, 0}, kStone));
    EXPECT_FALSE(voxels.block({INT64_MIN, 0, 0}));
    EXPECT_FALSE(voxels.mesh({INT64_MAX, 0, 0}));
    EXPECT_EQ(voxels.revision(), 0U);

    VoxelWorld broken = voxels_of("[fields]\nheight = 'sqrt(40 - x)'\n");
    EXPECT_FALSE(broken.fill({{0, 3, 0}, {64, 1, 1}}, kWater));
    EXPECT_THAT(broken.edited_since(0), IsEmpty());
}

}  // namespace
}  // namespace drumlin::test
