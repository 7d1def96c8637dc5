#pragma once

#include "session/shelf.hpp"

namespace drumlin::viewer {

/// The edits of the world that is showing, and of the last one that was left with any.
class Keeper {
  public:
    explicit Keeper(const Wake& wake) : shelf_(wake), lister_(wake) {}

    [[nodiscard]] Shelf& shelf() { return shelf_; }
    /// Makes `save`, which is of `world`'s identity, the present one, and tells whether it was so already.
    /// Nothing below may be called before this.
    [[nodiscard]] Result<bool> take(const SharedSave& save, const World& world);
    [[nodiscard]] Save& save() const { return *save_; }
    [[nodiscard]] const SharedSave& present() const { return save_; }
    /// Where the player last was, in a world that has edits or a file.
    [[nodiscard]] std::optional<Player> player() const;

    /// May be null. One from an earlier run has only been read, and is not on the shelf.
    [[nodiscard]] const SharedSave& left() const { return left_; }
    /// For a first world with no edits: the last run may have built in it with another seed, values, text or file.
    void recall_left();
    void forget_left();
    /// Makes that one's edits here too. It keeps them as well.
    [[nodiscard]] Result<CarryReport> carry_over();

    /// Why some save cannot be written at present.
    [[nodiscard]] std::optional<Error> trouble() const;
    /// Writes every save, and fails if any edits are still only in memory.
    [[nodiscard]] Result<void> flush();
    /// For when nobody can be asked: such edits go to the temporary folder, and the error says where.
    [[nodiscard]] Result<void> flush_anywhere();
    /// Gives this file to the first save that has such edits.
    [[nodiscard]] Result<void> rescue(const std::filesystem::path& file);

    /// Looks for saves in the background.
    void refresh_list();
    /// Absent until the first look has ended.
    [[nodiscard]] const std::optional<std::vector<ListedSave>>& list();

  private:
    Shelf shelf_;
    SharedSave save_;
    SharedSave left_;
    std::optional<std::vector<ListedSave>> list_;
    Background<std::vector<ListedSave>> lister_;
};

}  // namespace drumlin::viewer
