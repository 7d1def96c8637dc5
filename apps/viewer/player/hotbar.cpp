#include "player/hotbar.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::viewer::player {
namespace {

const std::vector<std::string> kUsualBlocks{"dirt",  "grass", "stone", "ruby", "planks",
                                            "brick", "glass", "log",   "sand"};

}  // namespace

void Hotbar::set_world(const World& world) {
    if (world_ && world_->view().hotbar != world.view().hotbar) own_.clear();
    world_ = world;
    look_up();
}

void Hotbar::look_up() {
    const std::vector<std::string>& names = world_->view().hotbar.empty() ? kUsualBlocks : world_->view().hotbar;
    blocks_.clear();
    for (std::size_t slot = 0; slot < names.size(); ++slot) {
        const bool is_changed = slot < own_.size() && !own_[slot].empty();
        const BlockId usual = world_->block_id(names[slot]).value_or(kWater);
        blocks_.push_back(is_changed ? world_->block_id(own_[slot]).value_or(usual) : usual);
    }
    slot_ = std::min(slot_, blocks_.size() - 1);
}

void Hotbar::restore(const Stance& stance) {
    own_ = stance.hotbar;
    look_up();
    if (const Result<BlockId> block = world_->block_id(stance.block)) hold(*block);
}

void Hotbar::describe(Stance& stance) const {
    stance.block = world_->block_types()[in_hand()].name;
    if (own_.empty()) return;
    for (const BlockId block : blocks_) stance.hotbar.push_back(world_->block_types()[block].name);
}

void Hotbar::update(const Input& input, bool scrolls) {
    for (std::size_t slot = 0; slot < blocks_.size(); ++slot) {
        if (input.pressed[static_cast<Key>(static_cast<std::size_t>(Key::digit1) + slot)]) slot_ = slot;
    }
    if (!scrolls) return;
    double notches = 0;
    scrolled_ = std::modf(scrolled_ + input.scroll, &notches);
    const auto count = static_cast<double>(blocks_.size());
    slot_ = static_cast<std::size_t>(std::fmod(static_cast<double>(slot_) + count - std::fmod(notches, count), count));
}

void Hotbar::hold(BlockId block) {
    if (block == kAir || block >= world_->block_types().size()) return;
    if (const auto found = std::ranges::find(blocks_, block); found != blocks_.end()) {
        slot_ = static_cast<std::size_t>(found - blocks_.begin());
        return;
    }
    own_.resize(blocks_.size());
    own_[slot_] = world_->block_types()[block].name;
    blocks_[slot_] = block;
}

}  // namespace drumlin::viewer::player
