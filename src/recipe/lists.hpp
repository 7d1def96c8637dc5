#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "recipe/toml_file.hpp"

namespace drumlin::recipe {

/// A recipe's `[world]` and its lists of tables, as they are written. Their keys are checked as they are read.
struct Lists {
    Toml world{.kind = Toml::Kind::table};
    std::vector<Toml> biomes;
    std::vector<Toml> materials;
    std::vector<Toml> tiles;
    std::vector<Toml> blocks;
    std::vector<Toml> rules;
    std::vector<Toml> scatter;
    std::vector<Toml> props;

    /// Lays a file's over those of the recipe that it extends. Throws a `Failure`.
    void merge(const Toml& root);

    /// Every value that holds an expression.
    [[nodiscard]] std::vector<const field::Expression*> formulas() const;
};

/// The top-level keys that `Lists` reads.
[[nodiscard]] std::vector<std::string> list_keys();

/// The expressions in a value, which may be null.
[[nodiscard]] std::vector<const field::Expression*> formulas_in(const Toml* value);

/// An entry's name, or nothing if it has none.
[[nodiscard]] std::string_view name_of(const Toml& entry);

/// Throws a `Failure` unless the value is a number, a boolean or a well-formed expression in quotes.
[[nodiscard]] field::Expression expression_of(const Toml& value);

}  // namespace drumlin::recipe
