#pragma once

// Where every format gets its blocks: the world's, with the job's edits laid over them.

#include <drumlin/blocks.hpp>
#include <vector>

#include "export/sequence.hpp"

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

/// `box`, with `usual_layers` if the job gives none.
[[nodiscard]] Result<BlockBox> with_layers(const Job& job, BlockBox box);

[[nodiscard]] inline Result<BlockBox> block_box(const Job& job) {
    return asked_box(job).and_then([&](const BlockBox& box) { return with_layers(job, box); });
}

/// How often each block occurs in `box`, by id.
[[nodiscard]] Result<std::vector<std::uint64_t>> count_blocks(const Job& job, const BlockBox& box, Range share);

/// What is left of the progress bar after `block_box`.
[[nodiscard]] inline Range share_after_layers(const Job& job) { return {job.grid.y ? 0 : kLayersShare, 1}; }

[[nodiscard]] inline tl::unexpected<Error> outside_bounds() {
    return fail("the region lies outside the recipe's bounds", "leave out --origin, or move it within them");
}

/// For `Written::grid`.
[[nodiscard]] Grid grid_of(const BlockBox& box);

}  // namespace drumlin::exporting
