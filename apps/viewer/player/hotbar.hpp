#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace drumlin::viewer::player {

/// The blocks on the number keys. It goes by their names, so that it outlasts a world.
class Hotbar {
  public:
    /// The first call.
    void set_world(const World& world);
    void restore(const Stance& stance);
    /// Fills in the block and the hotbar.
    void describe(Stance& stance) const;

    /// Number keys, and the wheel if `scrolls`.
    void update(const Input& input, bool scrolls);
    /// Chooses the block's slot. If it has none, it takes the place of the one in hand.
    void hold(BlockId block);

    /// Never empty.
    [[nodiscard]] const std::vector<BlockId>& blocks() const { return blocks_; }
    [[nodiscard]] std::size_t slot() const { return slot_; }
    [[nodiscard]] BlockId in_hand() const { return blocks_[slot_]; }

  private:
    void look_up();

    std::optional<World> world_;
    std::vector<std::string> own_;  ///< The user's changes to the recipe's, by slot. An empty name is no change.
    std::vector<BlockId> blocks_;
    std::size_t slot_ = 0;
    double scrolled_ = 0;  ///< Less than a notch.
};

}  // namespace drumlin::viewer::player
