#pragma once

#include <cstddef>
#include <drumlin/result.hpp>
#include <drumlin/seed.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace drumlin {

inline constexpr std::size_t kMaxRecipeBytes = std::size_t{1} << 20;

/// A recipe's UTF-8 text. `name` appears in errors, and relative paths start from its folder.
struct Source {
    std::string name;
    std::string text;
    bool built_in = false;
};

struct Decoders;

/// Where the files that a recipe names come from: a disk, an archive, a game's own store.
class Assets {
  public:
    virtual ~Assets() = default;

    /// The bytes at a UTF-8 path. Fails if there are more than `max_bytes`.
    [[nodiscard]] virtual Result<std::string> read(const std::string& path, std::size_t max_bytes) const = 0;
    /// What turns those bytes into images and models: usually `standard_decoders()`. Without any, a recipe can name
    /// only other recipes.
    [[nodiscard]] virtual const Decoders* decoders() const { return nullptr; }
    /// An archive's own copy of a built-in recipe, so that a later program's cannot change its worlds.
    [[nodiscard]] virtual std::optional<Source> built_in(std::string_view /*name*/) const { return {}; }
};

/// A number, a switch, or the name of a choice.
using ParamValue = std::variant<double, bool, std::string>;

/// A setting that a recipe offers.
struct Param {
    std::string name;
    ParamValue value;
    std::string doc = {};
    std::optional<double> min = {};
    std::optional<double> max = {};
    std::optional<double> step = {};  ///< A step of 1 makes the param a whole number.
    std::vector<std::string> choices = {};
    bool is_set = false;  ///< The value comes from a world's options, not from the recipe.
};

/// A finite decimal number that fills `text`, whatever the locale.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// A value as it is typed after `--set NAME=`.
[[nodiscard]] std::string to_text(const ParamValue& value);

namespace recipe {
struct Document;
}

/// A recipe that has been read and checked with its default params. Immutable and cheap to copy.
class Recipe {
  public:
    /// `assets` serves the files that the recipe names; without it only built-in recipes can be extended.
    [[nodiscard]] static Result<Recipe> parse(Source source, const Assets* assets = nullptr);
    [[nodiscard]] static Result<Recipe> built_in(std::string_view name);

    /// This recipe's text, then each one that it extends.
    [[nodiscard]] std::span<const Source> sources() const;
    /// Those, and then every other file that was read for it, whole, by the path that `Assets` was asked for.
    [[nodiscard]] std::span<const Source> inputs() const;
    [[nodiscard]] const Seed& seed() const;
    /// In the order written, with their default values.
    [[nodiscard]] std::span<const Param> params() const;

    /// For Drumlin's own layers.
    [[nodiscard]] const recipe::Document& document() const;

  private:
    struct State;
    explicit Recipe(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

struct BuiltInRecipe {
    std::string_view name;
    std::string_view summary;  ///< The comment on the first line.
    std::string_view text;
};

/// Sorted by name.
[[nodiscard]] std::span<const BuiltInRecipe> built_in_recipes();

/// One function of the field language, as help and the reference page show it.
struct FunctionHelp {
    std::string_view group;
    std::string_view name;
    std::string signature;  ///< Such as "terrace(value, step, ramp = 0.3)".
    std::string_view summary;
};

/// Every built-in function, with those of a group side by side.
[[nodiscard]] std::vector<FunctionHelp> function_help();

}  // namespace drumlin
