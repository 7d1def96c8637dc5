#pragma once

#include <vector>

#include "player/space.hpp"

namespace drumlin::viewer::player {

/// Edits one world's blocks, and takes the edits back. It holds that world, and so can touch no other.
class History {
  public:
    enum class Way : std::uint8_t { undo, redo };
    enum class Outcome : std::uint8_t { done, nothing_left, not_ready };

    explicit History(VoxelWorld voxels) : voxels_(std::move(voxels)) {}

    [[nodiscard]] const VoxelWorld& voxels() const { return voxels_; }

    /// Carries on in a world that has the same blocks and edits, though perhaps under other ids.
    /// Forgets everything if that lacks one of the kinds of block.
    void move_to(const VoxelWorld& voxels);

    /// Edits from one call of this to the next are undone together.
    void begin_stroke() { in_stroke_ = false; }
    /// An edit that changes something ends what could be redone.
    [[nodiscard]] Result<void> set(const BlockPos& at, BlockId block);
    /// Undoes or redoes one stroke, except for blocks that someone else has changed since.
    [[nodiscard]] Result<Outcome> go(Way way, const IsReady& is_ready);

  private:
    struct Edit {
        BlockPos at;
        BlockId before;
        BlockId after;
    };
    using Stroke = std::vector<Edit>;

    VoxelWorld voxels_;
    std::vector<Stroke> done_;
    std::vector<Stroke> undone_;  ///< Each as the edits that undid it.
    bool in_stroke_ = false;
};

}  // namespace drumlin::viewer::player
