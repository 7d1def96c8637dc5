#pragma once

// Which part of a world goes to a game or an editor, and where a player stands in it.

#include <drumlin/blocks.hpp>

#include "export/format.hpp"

namespace drumlin::exporting {

/// `asked_box`, but at most `side` across unless a size was given. With no origin either, it lies about the spawn.
[[nodiscard]] Result<BlockBox> columns_to_visit(const Job& job, std::int64_t side);

/// The block that a player's feet fill: on dry ground in `box` if some can be found, and near the spawn if that is in
/// it. It is at most one layer above the box.
[[nodiscard]] Result<BlockPos> standing_place(const Job& job, const BlockBox& box);

}  // namespace drumlin::exporting
