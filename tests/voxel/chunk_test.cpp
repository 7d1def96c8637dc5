#include <algorithm>
#include <bit>
#include <thread>

#include "voxel/scenes.hpp"

namespace drumlin::test {
namespace {

// Exactly `kinds` ids: small, scattered over all 16 bits, or the very last.
std::vector<BlockId> random_blocks(Random& random, std::size_t kinds) {
    const std::size_t stride = random.pick<std::size_t>({1, 1, 3, 40'503, 65'535});
    const std::size_t first = random.pick<std::size_t>({0, 0, 250, 65'535});
    const auto kind = [&](std::size_t i) { return static_cast<BlockId>(first + i * stride); };
    std::vector<BlockId> blocks;
    const std::int64_t longest_run = random.pick({1, 20, 3000});
    while (blocks.size() < kChunkVolume)
        blocks.insert(blocks.end(), random.whole(1, longest_run), kind(random.bits() % kinds));
    blocks.resize(kChunkVolume);
    const std::size_t step = random.bits() | 1U;
    for (std::size_t i = 0; i < kinds; ++i) blocks[(kChunkVolume - 1 + i * step) % kChunkVolume] = kind(i);
    return blocks;
}

TEST(Chunks, RoundTripAtEveryPaletteSizeOnEveryInstructionSet) {
    std::vector<std::size_t> sizes{kChunkVolume - 1, kChunkVolume};
    for (std::size_t kinds = 1; kinds <= 260; ++kinds) sizes.push_back(kinds);
    for (std::size_t power = 512; power < kChunkVolume; power *= 2) sizes.insert(sizes.end(), {power, power + 1});
    for (const std::size_t kinds : sizes) {
        SCOPED_TRACE(kinds);
        Random random(kinds);
        const std::vector<BlockId> blocks = random_blocks(random, kinds);
        const Chunk first = checked(Chunk::pack(blocks, Simd::scalar));
        ASSERT_EQ(first.palette().size(), kinds);
        ASSERT_LE(first.bytes(), std::bit_width(kinds - 1) * kChunkVolume / 8 * 9 / 8 + 2 * kinds + 64);
        for (const Simd simd : available_simd()) {
            ASSERT_TRUE(checked(Chunk::pack(blocks, simd)) == first) << name_of(simd);
            std::vector<BlockId> again(kChunkVolume);
            checked(first.unpack(again, simd));
            ASSERT_TRUE(again == blocks) << name_of(simd);
        }
        const BlockBox box = ChunkPos{-3, -1, 7}.box();
        for (int i = 0; i < 200; ++i) {
            const BlockPos at{random.whole(-96, -65), random.whole(-32, -1), random.whole(224, 255)};
            ASSERT_EQ(first.at(at), blocks[box.index_of(at)]);
        }
    }
}

TEST(Chunks, UniformOnesTakeAFewBytes) {
    const World world = world_of(kFlat);
    for (const auto& [y, block] : {std::pair{std::int64_t{1} << 34, kAir}, {0, kAir}, {-200, kStone}}) {
        const Chunk chunk = checked(Chunk::generate(world, {kFar / 32, y, -5}));
        EXPECT_TRUE(chunk == Chunk(block)) << y;
        EXPECT_LE(chunk.bytes(), 24U);
    }
    EXPECT_TRUE(checked(Chunk::pack(std::vector<BlockId>(kChunkVolume, 65'535))).is_uniform());
}

TEST(Chunks, HoldTheWorldsBlocksInAnyOrderOnAnyNumberOfThreads) {
    const BlockBox region{{-64, -64, kFar}, {128, 96, 64}};
    const Dense expected = Dense::of(world_of(kRugged), region);
    std::vector<ChunkPos> places;
    for_each_block({{-2, -2, kFar / 32}, {4, 3, 2}}, [&](const BlockPos& at) { places.push_back({at.x, at.y, at.z}); });
    std::vector<Chunk> chunks;
    for (const ChunkPos& at : places) {
        Dense part{at.box()};
        for_each_block(part.box, [&](const BlockPos& block) { part[block] = expected[block]; });
        chunks.push_back(checked(Chunk::pack(part.ids)));
    }
    for (const auto& [count, cache] : {std::pair<std::size_t, std::size_t>{1, 0}, {2, 1 << 20}, {5, 30'000}}) {
        const VoxelWorld voxels = voxels_of(kRugged, {.cache_bytes = cache});
        std::vector<std::jthread> threads;
        for (std::size_t thread = 0; thread < count; ++thread) {
            threads.emplace_back([&, thread] {
                for (std::size_t i = 0; i < places.size(); ++i) {
                    const std::size_t which = (thread + i * std::array{5, 7, 11, 13, 23}[thread]) % places.size();
                    EXPECT_TRUE(checked(voxels.chunk(places[which])) == chunks[which]) << places[which];
                }
            });
        }
    }
}

TEST(Chunks, RefuseWrongBuffersAndPlacesPastTheLimit) {
    std::vector<BlockId> few(5);
    EXPECT_FALSE(Chunk::pack(few));
    EXPECT_FALSE(Chunk().unpack(few));
    const World world = world_of(kFlat);
    constexpr std::int64_t kPast = std::int64_t{1} << 35;
    EXPECT_TRUE(Chunk::generate(world, {kPast - 1, -kPast, -kPast}));
    EXPECT_EQ(message_of(Chunk::generate(world, {kPast, 0, 0})),
              "chunk (34359738368, 0, 0) is past the world's limit of 2^40 m");
    EXPECT_FALSE(Chunk::generate(world, {0, INT64_MIN, 0}));
}

}  // namespace
}  // namespace drumlin::test
