#pragma once

#include <gtest/gtest.h>

#include <drumlin/sources.hpp>
#include <map>

#include "engine/support.hpp"

namespace drumlin {

inline std::ostream& operator<<(std::ostream& out, const PieceKey& key) {
    return out << "(" << key.x << ", " << key.y << ", " << key.z << ") of level " << key.level;
}

namespace test {

/// Hills with features of every size down to a metre, lakes of sea, and two colours.
inline const std::string kHills = R"toml(
[fields]
height = "40 * perlin(period = 256, octaves = 9, persistence = 0.7)"
[[biomes]]
name = "low"
when = "height < 3"
color = "#e8d9a0"
[[biomes]]
name = "high"
color = "#4c8a3c"
[world]
sea_level = 0
)toml";

/// Keeps in step with a streamer as a program would, and checks each update against the contract.
template <class Piece>
struct Host {
    explicit Host(const StreamSource<Piece>& source, const StreamOptions& options = {.workers = 0})
        : streamer(checked(Streamer<Piece>::create(source, options))) {}

    Update<Piece> poll(std::size_t most = SIZE_MAX) {
        const std::vector<Visible> before(streamer.visible().begin(), streamer.visible().end());
        Update<Piece> update = streamer.poll(most);
        EXPECT_LE(update.added.size(), most);
        for (const PieceKey& key : update.removed) EXPECT_EQ(pieces.erase(key), 1U) << key;
        for (const auto& [key, piece] : update.added) pieces[key] = piece;
        for (const Visible& visible : streamer.visible()) EXPECT_TRUE(pieces.contains(visible.key)) << visible.key;
        EXPECT_TRUE(update.redraw || std::ranges::equal(before, streamer.visible()));
        failures += update.failed.size();
        return update;
    }

    Update<Piece> load(const Focus& focus) {
        checked(streamer.focus(focus));
        streamer.wait();
        return poll();
    }

    void work(std::int64_t jobs) {
        while (jobs-- > 0 && streamer.work()) continue;
    }

    [[nodiscard]] std::size_t bytes() const {
        std::size_t total = 0;
        for (const auto& item : pieces) total += item.second->bytes();
        return total;
    }

    Streamer<Piece> streamer;
    std::map<PieceKey, std::shared_ptr<const Piece>> pieces;
    std::size_t failures = 0;
};

/// Along the ground, to the nearest point of the area.
inline double distance_to(const Area& area, const Position& from) {
    return std::hypot(std::clamp(from.x, area.x, area.x + area.width) - from.x,
                      std::clamp(from.z, area.z, area.z + area.depth) - from.z);
}

}  // namespace test
}  // namespace drumlin
