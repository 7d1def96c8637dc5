#include "player/history.hpp"

#include <utility>

namespace drumlin::viewer::player {

void History::move_to(const VoxelWorld& voxels) {
    bool is_whole = true;
    const auto translate = [&](BlockId& block) {
        const Result<BlockId> found = voxels.world().block_id(voxels_.world().block_types()[block].name);
        is_whole = is_whole && found;
        block = found.value_or(kAir);
    };
    for (std::vector<Stroke>* strokes : {&done_, &undone_}) {
        for (Stroke& stroke : *strokes) {
            for (Edit& edit : stroke) {
                translate(edit.before);
                translate(edit.after);
            }
        }
    }
    voxels_ = voxels;
    if (!is_whole) *this = History(voxels);
}

Result<void> History::set(const BlockPos& at, BlockId block) {
    const Result<BlockId> before = voxels_.block(at);
    if (!before) return tl::unexpected(before.error());
    if (*before == block) return {};
    return voxels_.set(at, block).map([&](const Change& /*change*/) {
        if (!std::exchange(in_stroke_, true)) done_.emplace_back();
        done_.back().push_back({at, *before, block});
        undone_.clear();
    });
}

Result<History::Outcome> History::go(Way way, const IsReady& is_ready) {
    std::vector<Stroke>& from = way == Way::undo ? done_ : undone_;
    std::vector<Stroke>& to = way == Way::undo ? undone_ : done_;
    if (from.empty()) return Outcome::nothing_left;
    Stroke& stroke = from.back();
    const auto is_missing = [&](const Edit& edit) { return !is_ready({edit.at, {1, 1, 1}}); };
    if (std::ranges::count_if(stroke, is_missing) > 0) return Outcome::not_ready;

    in_stroke_ = false;
    to.emplace_back();
    for (; !stroke.empty(); stroke.pop_back()) {
        const Edit edit = stroke.back();
        if (voxels_.block(edit.at) != edit.after) continue;
        if (const Result<Change> set = voxels_.set(edit.at, edit.before); !set) return tl::unexpected(set.error());
        to.back().push_back({edit.at, edit.after, edit.before});
    }
    from.pop_back();
    return Outcome::done;
}

}  // namespace drumlin::viewer::player
