#include <atomic>
#include <drumlin/sources.hpp>

#include "c/support.hpp"

namespace drumlin::test {
namespace {

PieceKey key_of(const DrumlinKey& key) { return {key.x, key.z, key.level, key.y}; }

/// Keeps what a streamer delivers, as a game would.
struct CHost {
    void catch_up(DrumlinStreamer* streamer, bool only_edits = false) {
        call(drumlin_streamer_wait, streamer, only_edits);
        for (DrumlinUpdate update;
             (update = answer<DrumlinUpdate>(drumlin_streamer_poll, streamer, 7)).event_count > 0;) {
            for (const DrumlinEvent& event : std::span(update.events, update.event_count)) {
                pieces.erase(key_of(event.key));
                if (event.kind == DRUMLIN_EVENT_ADDED)
                    pieces.emplace(key_of(event.key), CPiece(drumlin_piece_keep, event.piece));
                if (event.kind == DRUMLIN_EVENT_FAILED) failures += event.failure;
            }
        }
    }

    std::map<PieceKey, CPiece> pieces;
    std::string failures;
};

/// Loads the same focus in both languages, and calls `compare` for each piece.
template <class Piece, class Compare>
void expect_same_stream(DrumlinStreamer* ours, const StreamSource<Piece>& source, const DrumlinFocus& focus,
                        const Compare& compare) {
    CHost host;
    call(drumlin_streamer_focus, ours, &focus);
    host.catch_up(ours);
    auto theirs = Streamer<Piece>::create(source).value();
    ASSERT_TRUE(theirs.focus(
        {{focus.at.x, focus.at.y, focus.at.z}, focus.radius, focus.altitude, focus.cell, focus.width, focus.depth}));
    theirs.wait();
    const Update<Piece> update = theirs.poll();
    ASSERT_EQ(host.pieces.size(), update.added.size());
    for (const auto& [key, piece] : update.added) EXPECT_TRUE(compare(host.pieces.at(key), *piece));

    std::vector<Visible> visible;
    for (const DrumlinVisible& one : list<DrumlinVisible>(drumlin_streamer_visible, ours))
        visible.push_back({key_of(one.key), {one.borders.coarser, one.borders.finer}});
    EXPECT_TRUE(visible.size() > 3 && std::ranges::equal(visible, theirs.visible()));
    EXPECT_TRUE(answer<bool>(drumlin_streamer_ready, ours, focus.at, 10));
    const auto stats = answer<DrumlinStreamStats>(drumlin_streamer_stats, ours);
    EXPECT_EQ(std::pair(stats.pieces, stats.waiting), std::pair(theirs.stats().pieces, std::size_t{0}));

    call(drumlin_streamer_cancel, ours);
    host.catch_up(ours);
    EXPECT_TRUE(host.pieces.empty() && host.failures.empty());
}

TEST(CStreaming, EachFormDeliversWhatItDoesInCpp) {
    const World world = world_of(kWoods);
    const CWorld ours = c_world(kWoods);
    DrumlinStreamOptions options = drumlin_default_stream_options();
    options.reach = 20;
    options.depth = 30;
    options.ambient_occlusion = false;
    options.sharpness = 2;
    options.levels = 3;
    expect_same_stream(CStreamer(drumlin_stream_voxels, CVoxels(drumlin_voxels_create, ours, nullptr), &options),
                       source_of(VoxelWorld::create(world).value(), {20, 30, {false}}),
                       {{1e12, 0, -70}, 50, 0, 0, 0, 0}, [](const CPiece& piece, const ChunkMesh& mesh) {
                           return bytes_of(list<DrumlinQuad>(drumlin_piece_quads, piece, false)) ==
                                  bytes_of(mesh.blocks);
                       });
    const HeightMesher mesher = HeightMesher::create(world).value();
    expect_same_stream(
        CStreamer(drumlin_stream_heights, CMesher(drumlin_height_mesher_create, ours, nullptr), &options),
        source_of(mesher, {2, 3}), {{9, 0, -70}, 200, 40, 0, 0, 0}, [&](const CPiece& piece, const HeightTile& tile) {
            return same_bits(CMesh(piece).positions, mesher.ground(tile).positions);
        });
    expect_same_stream(CStreamer(drumlin_stream_tiles, CMap(drumlin_tile_map_create, ours, nullptr), nullptr),
                       source_of(TileMap::create(world).value()), {{9, 0, -70}, 400, 0, 2, 600, 200},
                       [](const CPiece& piece, const TilePage& page) {
                           return same_bits(list<std::uint16_t>(drumlin_piece_tiles, piece), page.indexes);
                       });
}

TEST(CStreaming, AnEditArrivesEvenWhilePausedAndTheHostIsWoken) {
    std::atomic<int> wakes = 0;
    DrumlinStreamOptions options = drumlin_default_stream_options();
    options.workers = 0;
    options.reach = 0;
    options.notify = [](void* user) { ++*static_cast<std::atomic<int>*>(user); };
    options.user = &wakes;
    const CVoxels voxels(drumlin_voxels_create, c_world(with_height("10")), nullptr);
    const CStreamer streamer(drumlin_stream_voxels, voxels, &options);
    const DrumlinFocus focus{{16, 10, 16}, 40, 0, 0, 0, 0};
    call(drumlin_streamer_focus, streamer, &focus);
    call(drumlin_streamer_pause, streamer, true);
    EXPECT_FALSE(answer<bool>(drumlin_streamer_work, streamer));
    call(drumlin_streamer_pause, streamer, false);
    CHost host;
    host.catch_up(streamer);
    EXPECT_GT(wakes, 0);

    const std::size_t before = CMesh(host.pieces.at({})).indices.size();
    call(drumlin_streamer_pause, streamer, true);
    call(drumlin_voxels_set, voxels, DrumlinBlockPos{16, 20, 16}, 3);
    host.catch_up(streamer, true);
    EXPECT_EQ(CMesh(host.pieces.at({})).indices.size(), before + 6 * 6);
    EXPECT_EQ(answer<DrumlinPieceInfo>(drumlin_piece_info, host.pieces.at({})).revision, 1);
}

TEST(CStreaming, APieceThatFailsSaysWhy) {
    const CStreamer streamer(drumlin_stream_heights,
                             CMesher(drumlin_height_mesher_create, c_world(with_height("sqrt(x)")), nullptr), nullptr);
    const DrumlinFocus focus{{}, 50, 0, 0, 0, 0};
    call(drumlin_streamer_focus, streamer, &focus);
    CHost host;
    host.catch_up(streamer);
    EXPECT_THAT(host.failures, HasSubstr("NaN"));
}

}  // namespace
}  // namespace drumlin::test
