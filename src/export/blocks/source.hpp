#pragma once

// Where every format gets its blocks: the world's, with the job's edits laid over them.

#include <drumlin/blocks.hpp>
#include <vector>

#include "export/format.hpp"

namespace drumlin::exporting {

/// Roughly how much of an export's time goes on finding the layers, for the progress bar.
inline constexpr double kLayersShare = 0.3;

/// Resizes `blocks` to the box and fills it: x fastest, then z, then y. Any thread may call it.
[[nodiscard]] Result<void> read_blocks(const Job& job, const BlockBox& box, std::vector<BlockId>& blocks,
                                       Threads threads = {1});

/// The layers that hold the ground's surface, its water, its structures and every edited block over the columns of
/// `box`, with a layer to spare at each end. Progress runs up to `kLayersShare`.
[[nodiscard]] Result<Layers> usual_layers(const Job& job, const BlockBox& box);

/// The job's grid as a box of blocks, one layer high if it has no layers. Fails if it is asked for between blocks.
[[nodiscard]] Result<BlockBox> asked_box(const Job& job);

/// `asked_box`, with `usual_layers` if the job gives none.
[[nodiscard]] Result<BlockBox> block_box(const Job& job);

/// What is left of the progress bar after `block_box`.
[[nodiscard]] inline Range share_after_layers(const Job& job) { return {job.grid.y ? 0 : kLayersShare, 1}; }

/// For `Written::grid`.
[[nodiscard]] Grid grid_of(const BlockBox& box);

}  // namespace drumlin::exporting
