#pragma once

// The mapblocks of a Luanti world. Its space is left-handed, with z running north.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "export/format.hpp"

namespace drumlin::exporting {

/// The world's own mod registers these. They keep liquids, sand and players from falling into the void.
inline constexpr std::string_view kLuantiWall = "drumlin:wall";
inline constexpr std::string_view kLuantiFloor = "drumlin:floor";

/// In mapblocks: the side of the cubes that the game generates.
inline constexpr std::int64_t kLuantiChunkSize = 5;

/// How a box of our blocks lies in the game.
struct LuantiLayout {
    BlockBox box;
    /// The box, its walls and floor, and air out to whole cubes of the game's generator, which would otherwise
    /// overwrite their light.
    BlockBox extent;
    BlockPos shift;  ///< Whole mapblocks, to bring the box within the game's limits.

    /// Fails if it is too large.
    [[nodiscard]] static Result<LuantiLayout> of(const BlockBox& box);

    [[nodiscard]] BlockPos node_of(const BlockPos& block) const {
        return {block.x + shift.x, block.y + shift.y, -1 - (block.z + shift.z)};
    }
};

/// Takes a row of the table `blocks`.
using MapblockSink = std::function<Result<void>(std::int64_t pos, std::string_view data)>;

/// Makes every mapblock of the extent on the job's threads, and gives them to `sink` one at a time, in a fixed order.
[[nodiscard]] Result<void> make_mapblocks(const Job& job, const LuantiLayout& layout,
                                          std::span<const std::string> names, const MapblockSink& sink);

}  // namespace drumlin::exporting
