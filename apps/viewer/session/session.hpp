#pragma once

#include <drumlin/world.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "session/background.hpp"
#include "session/watcher.hpp"

namespace drumlin::viewer {

/// A recipe as it was read, or why it could not be, and the files that this looked at.
struct OpenedRecipe {
    std::string name;
    Result<Recipe> recipe;
    Stamps files;
};

/// As `open_recipe`.
[[nodiscard]] OpenedRecipe open_watched(const std::string& file_or_name);

/// The world being designed: a recipe that follows its files, with the user's seed and values over it.
/// Changes take effect in the background, in order; after one that fails, the last good world stays.
class Session {
  public:
    enum class Change : std::uint8_t { none, world, recipe };

    /// `world` is of `opened`'s recipe.
    Session(const OpenedRecipe& opened, const World& world, const Wake& wake);

    /// Takes in what has finished, and tells whether `world()` is new, or even of another recipe.
    [[nodiscard]] Change poll();
    [[nodiscard]] const World& world() const { return world_; }
    /// Why `world()` is not the one that was asked for.
    [[nodiscard]] const std::optional<Error>& error() const { return read_error_ ? read_error_ : build_error_; }
    [[nodiscard]] bool busy() const { return reader_.busy() || builder_.busy(); }

    /// The file or built-in recipe that was asked for last.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Changes to that recipe, with the seed and values that it was last left with, or else its own.
    void open(const std::string& file_or_name);
    /// Makes the same world again.
    void regenerate();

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

    /// False for a built-in recipe, or one from a pipe.
    [[nodiscard]] bool has_file() const;
    /// Writes the seed and values into the recipe's file, unless that has changed meanwhile.
    [[nodiscard]] Result<void> save();
    /// Writes the recipe with them to a new file, and carries on with that one.
    [[nodiscard]] Result<void> save_as(const std::string& path);

  private:
    struct Built {
        World world;
        std::uint64_t visit;
    };

    struct Tuning {
        Recipe recipe;
        std::optional<Seed> seed;
        std::vector<Setting> settings;
    };

    void read();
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
    bool opening_ = false;     ///< `name_` has yet to replace `recipe_`.
    std::uint64_t visit_ = 0;  ///< Counts the recipes opened.

    World world_;
    std::uint64_t world_visit_ = 0;
    std::optional<Error> read_error_;
    std::optional<Error> build_error_;

    Watcher watcher_;
    Background<OpenedRecipe> reader_;
    Background<Built> builder_;
};

}  // namespace drumlin::viewer
