#include "player/builder.hpp"

namespace drumlin::viewer::player {
namespace {

/// In seconds, while a button is held.
constexpr double kFirstRepeat = 0.35;
constexpr double kRepeat = 0.18;

BlockPos beside(const BlockPos& at, Face face) {
    const BlockPos normal = normal_of(face);
    return {at.x + normal.x, at.y + normal.y, at.z + normal.z};
}

}  // namespace

void Builder::set_voxels(const VoxelWorld& voxels, bool has_same_edits) {
    if (history_ && is_same(history_->voxels(), voxels)) return;
    if (history_ && has_same_edits) {
        history_->move_to(voxels);
    } else {
        history_.emplace(voxels);
    }
    hotbar_.set_world(voxels.world());
    stand_down();
}

void Builder::stand_down() {
    aimed_.reset();
    button_.reset();
    retracing_.clear();
}

const BlockType& Builder::type_of(BlockId block) const { return history_->voxels().world().block_types()[block]; }

void Builder::aim(const Posture& posture, const IsReady& is_ready) {
    aimed_.reset();
    if (!building_ || !is_ready(blocks_around(posture.eye, posture.eye + kReach * posture.direction, 2))) return;
    Ray ray{position_of(posture.eye), position_of(posture.direction), kReach};
    // A liquid can be aimed at only with one in hand, and from outside it.
    if (type_of(hotbar_.in_hand()).liquid && history_->voxels().block(block_at(posture.eye)) == kAir)
        ray.stop = Ray::Stop::any;
    aimed_ = cast_ray(history_->voxels(), ray).value_or(std::nullopt);
}

bool Builder::is_due(const Frame& frame) {
    for (const Key button : {Key::left_button, Key::right_button}) {
        if (!building_ || !frame.input.pressed[button]) continue;
        button_ = button;
        until_repeat_ = kFirstRepeat;
        history_->begin_stroke();
        return true;
    }
    if (button_ && !(building_ && frame.input.held[*button_])) button_.reset();
    until_repeat_ -= frame.seconds;
    if (!button_ || until_repeat_ > 0) return false;
    until_repeat_ = std::max(until_repeat_ + kRepeat, 0.0);
    return true;
}

Result<void> Builder::work(const Frame& frame, const Posture& posture, const IsReady& is_ready) {
    const Input& input = frame.input;
    hotbar_.update(input, building_);
    if (input.pressed[Key::undo]) retracing_.push_back(History::Way::undo);
    if (input.pressed[Key::redo]) retracing_.push_back(History::Way::redo);
    if (Result<void> retraced = retrace(is_ready); !retraced) return retraced;

    const bool due = is_due(frame);
    if (!due && !input.pressed[Key::middle_button]) return {};
    aim(posture, is_ready);
    if (!aimed_) return {};
    if (!due) {
        hotbar_.hold(aimed_->block);
        return {};
    }
    retracing_.clear();
    return button_ == Key::left_button ? mine(*aimed_) : place(*aimed_, posture);
}

// Liquids do not flow, but they do fill a hole that is dug beside or under them.
Result<void> Builder::mine(const RayHit& hit) {
    BlockId filling = kAir;
    for (const Face face : {Face::west, Face::east, Face::north, Face::south, Face::up}) {
        const BlockId neighbour = history_->voxels().block(beside(hit.at, face)).value_or(kAir);
        if (type_of(neighbour).liquid && !type_of(hit.block).liquid) filling = neighbour;
    }
    return history_->set(hit.at, filling);
}

// The ray came through the place for the block, so only air or a liquid is there. A plant gives way as they do.
Result<void> Builder::place(const RayHit& hit, const Posture& posture) {
    if (!hit.face) return {};
    const bool gives_way = !type_of(hit.block).solid && type_of(hotbar_.in_hand()).solid;
    const BlockPos at = gives_way ? hit.at : beside(hit.at, *hit.face);
    const Result<BlockBox> body = blocks_in(body_at(posture.feet));
    if (!body) return tl::unexpected(body.error());
    if (body->contains(at) || block_at(posture.eye) == at) return {};
    return history_->set(at, hotbar_.in_hand());
}

Result<void> Builder::retrace(const IsReady& is_ready) {
    while (!retracing_.empty()) {
        const History::Way way = retracing_.front();
        const Result<History::Outcome> outcome = history_->go(way, is_ready);
        if (outcome == History::Outcome::not_ready) break;
        retracing_.pop_front();
        if (!outcome) return tl::unexpected(outcome.error());
        if (outcome == History::Outcome::nothing_left)
            return fail(way == History::Way::undo ? "there is nothing to undo" : "there is nothing to redo");
    }
    return {};
}

}  // namespace drumlin::viewer::player
