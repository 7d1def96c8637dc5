// Many threads at once on one eroded world. It matters most under ThreadSanitizer.

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include <drumlin/export.hpp>
#include <drumlin/save.hpp>
#include <drumlin/sources.hpp>
#include <future>
#include <latch>

#include "erosion/worlds.hpp"
#include "imports/folder.hpp"

namespace drumlin::test {
namespace {

constexpr const char* kWoodsAndCaves = R"toml(
solid = "y < height and abs(perlin3(period = 40)) > 0.04"
[[biomes]]
name = "beach"
when = "height < 3"
[[biomes]]
name = "wood"
[[scatter]]
name = "oak"
structure = "oak"
when = "biome == 'wood'"
[[scatter]]
name = "flower"
block = "flower"
)toml";

World wooded_island() { return Eroding{.base = kIsland, .fields = kWoodsAndCaves}.world(); }

using Numbers = std::vector<double>;

template <class Values>
Numbers numbers_of(const Values& values) {
    return {values.begin(), values.end()};
}

/// What the threads share, and each kind of request that they make of it.
class Crowd {
  public:
    explicit Crowd(std::int64_t ground) : ground_(ground) {}

    static constexpr int kRequests = 9;

    /// Those of different `kind` overlap, so that they want the same tiles, footprints and chunks.
    [[nodiscard]] Numbers ask(int kind, Threads threads) const {
        switch (kind) {
            case 0: return numbers_of(samples(checked(world_.field("height")), square(-100, 300), threads));
            case 1: return points(threads);
            case 2: return surface(threads);
            case 3: return scatter(threads);
            case 4: return blocks(threads);
            case 5: return {static_cast<double>(checked(world_.rivers(around(0, 0, 600), {}, threads)).size())};
            case 6: return {static_cast<double>(checked(voxels_.mesh(ChunkPos::of({0, ground_, 0}))).bytes())};
            case 7: return numbers_of(checked(pages_.page({})).indexes);
            default: return {checked(mesher_.tile({})).vertices.back().own.y};
        }
    }

  private:
    [[nodiscard]] Numbers points(Threads threads) const {
        Numbers along(5000);
        Axis{-90, std::ssize(along), 0.04}.positions(along.data());
        std::vector<float> values(along.size());
        checked(checked(world_.field("height")).sample({along, along}, values, threads));
        return numbers_of(values);
    }
    [[nodiscard]] Numbers surface(Threads threads) const {
        std::vector<float> water(150 * 150);
        std::vector<std::uint16_t> biomes(water.size());
        checked(world_.surface(square(-50, 150), {.water_level = water, .biome = biomes}, {}, threads));
        water.insert(water.end(), biomes.begin(), biomes.end());
        return numbers_of(water);
    }
    [[nodiscard]] Numbers scatter(Threads threads) const {
        Numbers found;
        for (const Instance& instance : checked(world_.scatter(around(0, 0, 90), threads))) {
            const Structure* structure = world_.structure(instance);
            found.insert(found.end(), {instance.x, instance.y, static_cast<double>(structure->blocks.size())});
        }
        return found;
    }
    [[nodiscard]] Numbers blocks(Threads threads) const {
        const BlockBox box{{-20, ground_ - 16, -20}, {64, 32, 40}};
        std::vector<BlockId> ids(box.volume());
        checked(world_.blocks(box, ids, threads));
        return numbers_of(ids);
    }

    std::int64_t ground_;
    World world_ = wooded_island();
    VoxelWorld voxels_ = checked(VoxelWorld::create(world_));
    TileMap pages_ = checked(TileMap::create(world_));
    HeightMesher mesher_ = checked(HeightMesher::create(world_));
};

/// Starts them all at one moment, and passes on what any throws.
void all_at_once(int count, const std::function<void(int)>& work) {
    std::latch start(count);
    std::vector<std::future<void>> threads;
    threads.reserve(count);
    for (int i = 0; i < count; ++i) {
        threads.push_back(std::async(std::launch::async, [&, i] {
            start.arrive_and_wait();
            work(i);
        }));
    }
    for (std::future<void>& thread : threads) thread.get();
}

std::int64_t ground_of(const World& world) {
    return static_cast<std::int64_t>(checked(checked(world.field("height")).at(0, 0)));
}

class ManyThreads : public WithFiles {
    tbb::global_control four_{tbb::global_control::max_allowed_parallelism, 4};
};

TEST_F(ManyThreads, OnOneColdWorldGetWhatOneThreadDoes) {
    const std::int64_t ground = ground_of(wooded_island());
    const Crowd alone(ground);
    std::vector<Numbers> expected;
    for (int kind = 0; kind < Crowd::kRequests; ++kind) {
        expected.push_back(alone.ask(kind, {1}));
        ASSERT_FALSE(expected.back().empty()) << kind;
    }

    const Crowd shared(ground);
    all_at_once(2 * Crowd::kRequests, [&](int thread) {
        const int kind = thread % Crowd::kRequests;
        EXPECT_TRUE(shared.ask(kind, {thread < Crowd::kRequests ? 0U : 1U}) == expected[kind]) << kind;
    });
}

TEST_F(ManyThreads, EditStreamSaveAndExportOneWorldAndLoseNoEdit) {
    constexpr int kBuilders = 3;
    constexpr int kEdits = 24;
    const World world = wooded_island();
    const std::int64_t ground = ground_of(world);
    const BlockId planks = checked(world.block_id("planks"));
    // They take turns along one row, across a chunk's side.
    const auto place = [&](int builder, int edit) { return BlockPos{edit * kBuilders + builder - 40, ground, 0}; };

    Save save = checked(Save::start(world, path("saves")));
    VoxelWorld voxels = save.voxels();
    auto streamer = checked(Streamer<ChunkMesh>::create(source_of(voxels, {.reach = 16}), {.workers = 2}));
    const std::vector<std::function<void(int)>> others{
        [&](int step) {
            checked(streamer.focus({.at = {8.0 * step, static_cast<double>(ground), 0}, .radius = 40}));
            streamer.work();
        },
        [&](int) {
            streamer.wait_for_edits();
            EXPECT_TRUE(streamer.poll().failed.empty());
        },
        [&](int step) { checked(step == 1 ? save.save_as(path("a.drumlin")) : save.flush()); },
        [&](int step) {
            save.set_player({.x = 1.0 * step});
            EXPECT_FALSE(save.status().error);
        },
        [&](int) {
            const auto low = static_cast<double>(ground - 4);
            const Region region{.size = Region::Size{70, 40}, .y = Range{low, low + 8}};
            checked(export_file(world, path("a.npy"), {.format = "blocks", .region = region, .edits = &voxels}));
        }};
    all_at_once(kBuilders + static_cast<int>(others.size()), [&](int thread) {
        for (int edit = 0; edit < kEdits && thread < kBuilders; ++edit)
            checked(voxels.set(place(thread, edit), planks));
        for (int step = 0; step < 4 && thread >= kBuilders; ++step) others[thread - kBuilders](step);
    });
    checked(save.flush());

    const Save saved = checked(Save::read(path("a.drumlin")));
    for (int builder = 0; builder < kBuilders; ++builder) {
        for (int edit = 0; edit < kEdits; ++edit) EXPECT_EQ(saved.voxels().block(place(builder, edit)), planks);
    }
}

}  // namespace
}  // namespace drumlin::test
