#pragma once

#include <drumlin/recipe.hpp>
#include <memory>
#include <string>
#include <vector>

#include "field/parser.hpp"

namespace drumlin::recipe {

/// A TOML value as it was written: keys in their order, and everything with its place.
struct Toml {
    enum class Kind : std::uint8_t { text, number, boolean, array, table, other };

    Kind kind = Kind::other;
    field::Script key = {};  ///< Empty in an array.
    /// A string's content; or a number or boolean, spelt so that an expression reads the same value.
    field::Script value = {};
    std::vector<Toml> children = {};
    /// For a value in a table: its bytes in the file, quotes and all, counted after any byte order mark.
    std::size_t begin = 0;
    std::size_t end = 0;

    /// In a recipe's `Lists`, the parsed value of a key that takes an expression.
    std::shared_ptr<const field::Expression> formula = {};

    /// Null if this table lacks the key.
    [[nodiscard]] const Toml* find(std::string_view name) const;

    /// These throw a `Failure`. `wanted` is like "a table".
    void expect(Kind expected, std::string_view wanted) const;
    /// Expects a table with no keys but these; `where` is like "[world]".
    void expect_keys(const std::vector<std::string>& known, std::string_view where) const;
    [[noreturn]] void refuse(std::string message, std::string help = {}) const;
    [[noreturn]] void refuse_key(std::string message, std::string help = {}) const;
};

/// Throws a `Failure` if the text is not TOML, or is past a recipe's limits.
[[nodiscard]] Toml read_toml(const std::shared_ptr<const Source>& source);

}  // namespace drumlin::recipe
