#include <fmt/format.h>

#include <drumlin/sources.hpp>

#include "handles.hpp"

using namespace drumlin;
using namespace drumlin::c;

struct DrumlinStreamer {
    using Added = Update<void>::Added;

    Streamer<void> streamer;
    std::function<DrumlinPiece(const Added&)> piece_of;

    // What the last poll lent.
    std::vector<DrumlinPiece> pieces = {};
    std::vector<std::string> failures = {};
    std::vector<DrumlinEvent> events = {};
};

namespace {

DrumlinStreamOptions stream_options(const DrumlinStreamOptions* options) {
    return options_or(options, drumlin_default_stream_options, "stream");
}

/// `form_of` makes one of a `DrumlinPiece`'s forms from a piece and its key.
template <class Piece, class FormOf>
DrumlinStreamer start_streamer(const StreamSource<Piece>& source, const DrumlinStreamOptions& given, FormOf form_of) {
    StreamOptions chosen{.budget_bytes = given.budget_bytes};
    if (given.workers < -1) refuse(fmt::format("there cannot be {} workers", given.workers), "-1 is the default");
    if (given.workers >= 0) chosen.workers = given.workers;
    if (given.notify != nullptr) chosen.notify = [notify = given.notify, user = given.user] { notify(user); };
    return {or_throw(Streamer<void>::create({source.form}, chosen)), [form_of](const DrumlinStreamer::Added& added) {
                return DrumlinPiece{form_of(std::static_pointer_cast<const Piece>(added.piece), added.key)};
            }};
}

}  // namespace

DrumlinStreamOptions drumlin_default_stream_options() {
    const RingOptions rings;
    const ChunkStreamOptions chunks;
    return {.budget_bytes = StreamOptions().budget_bytes,
            .notify = nullptr,
            .user = nullptr,
            .workers = -1,
            .levels = rings.levels,
            .sharpness = rings.sharpness,
            .reach = chunks.reach,
            .ring = chunks.ring,
            .depth = chunks.depth,
            .ambient_occlusion = chunks.mesh.ambient_occlusion,
            .reserved = kReserved};
}

DrumlinStatus drumlin_stream_voxels(const DrumlinVoxels* voxels, const DrumlinStreamOptions* options,
                                    DrumlinStreamer** streamer, DrumlinError* error) {
    return creating(streamer, "streamer", error, [&] {
        const VoxelWorld& self = need(voxels, "voxels").voxels;
        const DrumlinStreamOptions given = stream_options(options);
        return start_streamer(source_of(self, {given.reach, given.depth, {given.ambient_occlusion}, given.ring}), given,
                              [world = self.world()](auto mesh, const PieceKey& key) {
                                  return ChunkPiece{std::move(mesh), chunk_of(key), world};
                              });
    });
}

DrumlinStatus drumlin_stream_heights(const DrumlinHeightMesher* mesher, const DrumlinStreamOptions* options,
                                     DrumlinStreamer** streamer, DrumlinError* error) {
    return creating(streamer, "streamer", error, [&] {
        const DrumlinHeightMesher& self = need(mesher, "mesher");
        const DrumlinStreamOptions given = stream_options(options);
        return start_streamer(source_of(self.mesher, {given.sharpness, given.levels}), given,
                              [self](auto tile, const PieceKey&) {
                                  return HeightPiece{std::move(tile), self.mesher, self.water};
                              });
    });
}

DrumlinStatus drumlin_stream_tiles(const DrumlinTileMap* map, const DrumlinStreamOptions* options,
                                   DrumlinStreamer** streamer, DrumlinError* error) {
    return creating(streamer, "streamer", error, [&] {
        const TileMap& self = need(map, "map").map;
        return start_streamer(source_of(self), stream_options(options),
                              [cells = self.quadtree().cells()](auto page, const PieceKey&) {
                                  return TilePiece{std::move(page), cells};
                              });
    });
}

void drumlin_streamer_destroy(DrumlinStreamer* streamer) { delete streamer; }

DrumlinStatus drumlin_streamer_focus(DrumlinStreamer* streamer, const DrumlinFocus* focus, DrumlinError* error) {
    return guarded(error, [&] {
        const auto& [at, radius, altitude, cell, width, depth] = need(focus, "focus");
        or_throw(need(streamer, "streamer").streamer.focus({from_c(at), radius, altitude, cell, width, depth}));
    });
}

DrumlinStatus drumlin_streamer_cancel(DrumlinStreamer* streamer, DrumlinError* error) {
    return guarded(error, [&] { need(streamer, "streamer").streamer.cancel(); });
}

DrumlinStatus drumlin_streamer_pause(DrumlinStreamer* streamer, bool paused, DrumlinError* error) {
    return guarded(error, [&] { need(streamer, "streamer").streamer.pause(paused); });
}

DrumlinStatus drumlin_streamer_work(DrumlinStreamer* streamer, bool* worked, DrumlinError* error) {
    return answering(worked, "worked", error, [&] { return need(streamer, "streamer").streamer.work(); });
}

DrumlinStatus drumlin_streamer_wait(DrumlinStreamer* streamer, bool only_edits, DrumlinError* error) {
    return guarded(error, [&] {
        StreamerBase& self = need(streamer, "streamer").streamer;
        only_edits ? self.wait_for_edits() : self.wait();
    });
}

DrumlinStatus drumlin_streamer_poll(DrumlinStreamer* streamer, size_t most, DrumlinUpdate* update,
                                    DrumlinError* error) {
    return answering(update, "update", error, [&] {
        auto& [self, piece_of, pieces, failures, events] = need(streamer, "streamer");
        pieces.clear();
        failures.clear();
        events.clear();
        const Update<void> news = self.poll(most);
        // Events point into these, so they must not move.
        pieces.reserve(news.added.size());
        failures.reserve(news.failed.size());
        for (const PieceKey& key : news.removed) events.push_back({to_c(key), nullptr, nullptr, DRUMLIN_EVENT_REMOVED});
        for (const auto& added : news.added)
            events.push_back({to_c(added.key), &pieces.emplace_back(piece_of(added)), nullptr, DRUMLIN_EVENT_ADDED});
        for (const auto& [key, why] : news.failed)
            events.push_back({to_c(key), nullptr, failures.emplace_back(render(why)).c_str(), DRUMLIN_EVENT_FAILED});
        return DrumlinUpdate{events.data(), events.size(), news.redraw};
    });
}

DrumlinStatus drumlin_streamer_visible(const DrumlinStreamer* streamer, DrumlinVisible* out, size_t capacity,
                                       size_t* count, DrumlinError* error) {
    const auto visible = [&] { return need(streamer, "streamer").streamer.visible(); };
    return listing(out, capacity, count, error, visible, [](const Visible& one) {
        return DrumlinVisible{to_c(one.key), to_c(one.morph), {one.borders.coarser, one.borders.finer}};
    });
}

DrumlinStatus drumlin_streamer_ready(const DrumlinStreamer* streamer, DrumlinPosition place, double radius, bool* ready,
                                     DrumlinError* error) {
    return answering(ready, "ready", error, [&] {
        check_position(place);
        if (!(radius >= 0)) refuse(fmt::format("a radius cannot be {}", radius));
        return need(streamer, "streamer").streamer.ready(from_c(place), radius);
    });
}

DrumlinStatus drumlin_streamer_stats(const DrumlinStreamer* streamer, DrumlinStreamStats* stats, DrumlinError* error) {
    return answering(stats, "stats", error, [&] {
        const StreamStats now = need(streamer, "streamer").streamer.stats();
        return DrumlinStreamStats{now.pieces, now.bytes, now.waiting, now.jobs, now.over_budget};
    });
}
