#pragma once

#include <drumlin/world.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scene/background.hpp"
#include "session/command_line.hpp"
#include "session/keeper.hpp"
#include "session/watcher.hpp"

namespace drumlin::viewer {

/// A recipe as it was read, or why it could not be, and the files that this looked at.
struct OpenedRecipe {
    std::string name;
    Result<Recipe> recipe;
    Stamps files;
    SharedSave save = {};  ///< The one to go on with, if the user has named one.
    bool is_save = false;  ///< `name` is a save's, from which the recipe comes.
};

/// As `open_recipe`, or a save.
[[nodiscard]] OpenedRecipe open_watched(const std::string& file_or_name);

/// The world being designed: a recipe that follows its files, with the user's seed and values over it.
/// Changes take effect in the background, in order; after one that fails, the last good world stays.
/// Each world comes with its own edits.
class Session {
  public:
    /// After one of `looks`, the world has the same blocks and edits as before.
    enum class Change : std::uint8_t { none, looks, world, recipe };

    /// `world` is of `opened`'s recipe.
    Session(const OpenedRecipe& opened, const World& world, const Wake& wake);

    /// Takes in what has finished, and tells whether `world()` is new, or even of another recipe.
    [[nodiscard]] Change poll();
    [[nodiscard]] const World& world() const { return world_; }
    /// The blocks of `world()`, to edit.
    [[nodiscard]] VoxelWorld voxels() const { return keeper_.save().voxels(); }
    [[nodiscard]] Keeper& keeper() { return keeper_; }
    /// The save that a command should name to get `world()`, if not its recipe.
    [[nodiscard]] std::optional<NamedSave> named_save() const;
    /// Why `world()` is not the one that was asked for.
    [[nodiscard]] const std::optional<Error>& error() const { return read_error_ ? read_error_ : build_error_; }
    [[nodiscard]] bool busy() const { return reader_.busy() || builder_.busy(); }

    /// The file, built-in recipe or save that was asked for last.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Changes to that recipe, with the seed and values that it was last left with, or else its own.
    void open(const std::string& file_or_name);
    /// Whether the recipe is a save's copy, which follows no file.
    [[nodiscard]] bool is_of_save() const { return source_save_.has_value(); }
    /// Returns to the world of `keeper().left()`.
    void go_back();
    /// Makes the same world again.
    void regenerate() { build(nullptr); }

    [[nodiscard]] const Seed& seed() const { return seed_ ? *seed_ : recipe_.seed(); }
    void set_seed(const Seed& seed);
    void draw_seed();
    /// Each one that has been used, the latest first.
    [[nodiscard]] const std::vector<std::string>& seed_history() const { return history_; }

    /// The world's, with the values that have been asked for.
    [[nodiscard]] std::vector<Param> params() const;
    void set(const std::string& param, const ParamValue& value);
    void reset(const std::string& param);
    /// Whether the seed or a value is the user's and not the recipe's.
    [[nodiscard]] bool tuned() const;

    /// False for a built-in recipe, or one from a pipe or a save.
    [[nodiscard]] bool has_file() const;
    /// Writes the seed and values into the recipe's file, unless that has changed meanwhile.
    [[nodiscard]] Result<void> save();
    /// Writes the recipe with them to a new file, and carries on with that one, whose path `name()` then gives.
    [[nodiscard]] Result<void> save_as(const std::string& path);

  private:
    struct Built {
        World world;
        SharedSave save;
        std::uint64_t visit;
    };

    struct Tuning {
        Recipe recipe;
        std::optional<Seed> seed;
        std::vector<Setting> settings;
    };

    void read();
    void stop_reading();
    /// Without a save, the shelf finds the world's.
    void build(const SharedSave& save);
    void take_tuning(const World& world);
    void adopt(const SharedSave& save);
    void swap_tuning(const Recipe& next);
    void adopt(const Recipe& recipe);
    void remember_seed();
    [[nodiscard]] WorldOptions options() const { return {.seed = seed_, .settings = settings_}; }
    [[nodiscard]] Result<std::string> tuned_text() const;

    std::string name_;
    Recipe recipe_;
    std::optional<Seed> seed_;
    std::vector<Setting> settings_;
    std::map<std::string, Tuning> left_;  ///< By the name of its recipe.
    std::vector<std::string> history_;
    std::optional<NamedSave> source_save_;
    bool opening_ = false;     ///< `name_` has yet to replace `recipe_`.
    std::uint64_t visit_ = 0;  ///< Counts the recipes opened.

    World world_;
    std::uint64_t world_visit_ = 0;
    std::optional<Error> read_error_;
    std::optional<Error> build_error_;

    Keeper keeper_;
    Watcher watcher_;
    Background<OpenedRecipe> reader_;
    Background<Built> builder_;
};

}  // namespace drumlin::viewer
