#include <cstdlib>
#include <thread>

#include "c/support.hpp"

namespace drumlin::test {
namespace {

using CThreads = InFolder;
using CHostsOwnPool = InFolder;

constexpr int kHosts = 6;

template <class Work>
void on_host_threads(const Work& work) {
    std::vector<std::jthread> threads;
    threads.reserve(kHosts);
    for (int i = 0; i < kHosts; ++i) threads.emplace_back([&work, i] { EXPECT_NO_THROW(work(i)); });
}

/// Asks for a little of everything, and gives all of the answers' bytes.
std::string survey(const DrumlinWorld* world, const DrumlinField* field, const DrumlinVoxels* voxels,
                   std::int64_t side) {
    const DrumlinGrid grid = drumlin_flat_grid(-40, 8, side, side, 1);
    std::vector<std::uint16_t> biomes(side * side);
    DrumlinSurface surface{};
    surface.biome = biomes.data();
    surface.capacity = biomes.size();
    call(drumlin_world_surface, world, grid, 0, &surface);
    std::vector<DrumlinBlock> blocks(side * side * 8);
    call(drumlin_world_blocks, world, DrumlinBlockBox{{0, 0, 0}, {side, 8, side}}, blocks.data(), blocks.size());
    const DrumlinArea area{0, 0, double(side), double(side)};
    std::array<std::int64_t, 2> layers{};
    call(drumlin_world_surface_layers, world, area, layers.data(), &layers[1]);
    const std::vector<double> places(side * 64, 7);
    std::vector<float> points(places.size());
    call(drumlin_field_sample, field, places.data(), nullptr, places.data(), places.size(), points.data(),
         points.size());
    const CMesher mesher(drumlin_height_mesher_create, world, nullptr);
    const auto hit = answer<DrumlinRayHit>(drumlin_voxels_cast_ray, voxels, DrumlinPosition{3, 99, 4},
                                           DrumlinPosition{0, -1, 0}, 300, DRUMLIN_STOP_ANY);
    return bytes_of(c_grid(field, grid)) + bytes_of(biomes) + bytes_of(blocks) + bytes_of(layers) + bytes_of(points) +
           bytes_of(list<DrumlinInstance>(drumlin_world_scatter, world, area, DRUMLIN_ALL_RULES)) +
           bytes_of(std::array{answer<DrumlinPosition>(drumlin_world_spawn, world)}) +
           bytes_of(CMesh(CPiece(drumlin_height_mesher_tile, mesher, DrumlinKey{})).positions) +
           bytes_of(CMesh(CPiece(drumlin_voxels_mesh, voxels, DrumlinChunkPos{0, -1, 0}, true)).positions) +
           std::to_string(hit.at.y);
}

TEST_F(CThreads, ManyShareOneWorldAndKeepTheirOwnErrors) {
    const auto surveyor = [] {
        const CWorld world = c_world(kTuned, 1);
        return [world, field = CField(drumlin_field_create, world, "height", 0),
                voxels = CVoxels(drumlin_voxels_create, world, nullptr)] { return survey(world, field, voxels, 64); };
    };
    const std::string alone = surveyor()();
    const auto shared = surveyor();
    const CWorld world = c_world(kHills);
    on_host_threads([&](int i) {
        DrumlinError error;
        DrumlinField* none = nullptr;
        const std::string name = "field" + std::to_string(i);
        EXPECT_EQ(drumlin_field_create(world, name.c_str(), 0, &none, &error), DRUMLIN_FAILED);
        EXPECT_TRUE(shared() == alone);
        EXPECT_THAT(error.text, HasSubstr(name));
    });
}

TEST_F(CThreads, ManyEditStreamAndSaveOneVoxelWorld) {
    CSave save(drumlin_save_start, c_world(kHills, 1), "", nullptr);
    const CVoxels voxels(drumlin_save_voxels, save);
    DrumlinStreamOptions options = drumlin_default_stream_options();
    options.reach = 0;
    const CStreamer streamer(drumlin_stream_voxels, voxels, &options);
    const DrumlinFocus focus{{}, 40, 0, 0, 0, 0};
    call(drumlin_streamer_focus, streamer, &focus);
    constexpr int kEdits = 12;
    on_host_threads([&](int i) {
        for (int n = 0; n < kEdits; ++n) {
            call(drumlin_voxels_set, voxels, DrumlinBlockPos{2 * i + 1, 130, 2 * n + 1}, 3);
            EXPECT_FALSE(CMesh(CPiece(drumlin_voxels_mesh, voxels, DrumlinChunkPos{0, 4, 0}, true)).indices.empty());
            answer<bool>(drumlin_streamer_work, streamer);
            if (i == 0) answer<DrumlinUpdate>(drumlin_streamer_poll, streamer, 4);
            if (n == i) call(drumlin_save_flush, save);
        }
    });
    call(drumlin_save_flush, save);
    const CVoxels loaded(drumlin_save_voxels, CSave(drumlin_save_open, "test-0.drumlin", nullptr, nullptr));
    EXPECT_EQ(CMesh(CPiece(drumlin_voxels_mesh, loaded, DrumlinChunkPos{0, 4, 0}, true)).indices.size(),
              kHosts * kEdits * 6 * 6);
}

std::ptrdiff_t thread_count() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

/// Over all kinds of work. A pool's threads outlive the call that started them.
std::ptrdiff_t threads_gained(std::uint32_t threads) {
    const std::ptrdiff_t before = thread_count();
    std::ptrdiff_t most = before;
    const CWorld world =
        c_world(with_height("erode(90 * perlin(period = 900, octaves = 3))") + kWoods.substr(kHills.size()), threads);
    DrumlinSaveOptions saving = drumlin_default_save_options();
    saving.threads = threads;
    saving.autosave = false;
    const CSave save(drumlin_save_start, world, "", &saving);
    const CVoxels voxels(drumlin_save_voxels, save);
    survey(world, CField(drumlin_field_create, world, "height", 0), voxels, 300);
    // Enough chunks for a save to share out.
    call(drumlin_voxels_fill, voxels, DrumlinBlockBox{{0, 4096, 0}, {1, 32 * 300, 1}}, 3);
    call(drumlin_save_flush, save);
    const CSave opened(drumlin_save_open, list<char>(drumlin_save_file, save).data(), "", &saving);
    c_grid(CField(drumlin_field_create, CWorld(drumlin_save_world, opened), "height", 0),
           drumlin_flat_grid(0, 0, 300, 300, 1));

    DrumlinStreamOptions streaming = drumlin_default_stream_options();
    streaming.workers = 0;
    const DrumlinFocus focus{{}, 40, 0, 1, 0, 0};
    for (const CStreamer& streamer :
         {CStreamer(drumlin_stream_voxels, voxels, &streaming),
          CStreamer(drumlin_stream_heights, CMesher(drumlin_height_mesher_create, world, nullptr), &streaming),
          CStreamer(drumlin_stream_tiles, CMap(drumlin_tile_map_create, world, nullptr), &streaming)}) {
        call(drumlin_streamer_focus, streamer, &focus);
        while (answer<bool>(drumlin_streamer_work, streamer)) most = std::max(most, thread_count());
        EXPECT_EQ(answer<DrumlinUpdate>(drumlin_streamer_poll, streamer, 1).event_count, 1);
    }
    return most - before;
}

// The test program runs again for this, so that it has no pool yet.
TEST_F(CHostsOwnPool, NoThreadIsStarted) {
    if (std::getenv("DRUMLIN_TEST_POOL") != nullptr) {
        EXPECT_EQ(threads_gained(1), 0);
        // The count does see a pool, if this process may use two cores.
        if (succeed("nproc") != "1\n") {
            EXPECT_GT(threads_gained(0), 0);
        }
        return;
    }
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    const Outcome run = shell("DRUMLIN_TEST_POOL=1 '" + self + "' --gtest_filter=CHostsOwnPool.*");
    EXPECT_THAT(run.out, HasSubstr("[  PASSED  ] 1 test"));
}

}  // namespace
}  // namespace drumlin::test
