#pragma once

#include <drumlin/color.hpp>
#include <drumlin/grid.hpp>
#include <string>
#include <vector>

#include "field/lower.hpp"
#include "recipe/toml_file.hpp"

namespace drumlin::recipe {

// Reads the values in a recipe's `Lists`. Mistakes throw a `Failure` that points at the value.

/// `where` is like "a biome".
[[nodiscard]] const Toml& required(const Toml& table, std::string_view key, std::string_view where);
[[nodiscard]] const std::string& read_text(const Toml& value);
[[nodiscard]] Color read_color(const Toml& value);
/// The index of the text among `names`. `plural` is like "tiles".
[[nodiscard]] std::size_t read_choice(const Toml& value, const std::vector<std::string>& names,
                                      std::string_view plural);
/// Whether a table says `surfaces = "all"`.
[[nodiscard]] bool reads_all_surfaces(const Toml& table);

/// For the values that are expressions. `owner` names the streams of their noises, together with the value's key.
class Reader {
  public:
    Reader(field::Graph& graph, field::Lowerer& lowerer) : graph_(graph), lowerer_(lowerer) {}

    [[nodiscard]] field::Graph& graph() const { return graph_; }

    [[nodiscard]] field::Argument lower(const Toml& value, std::string_view owner = {}) const;
    /// These two cannot depend on y.
    [[nodiscard]] field::NodeId flat_number(const Toml& value, std::string_view owner) const;
    [[nodiscard]] field::NodeId flat_condition(const Toml& value, std::string_view owner) const;

    /// These cannot depend on position.
    [[nodiscard]] double number(const Toml& value, Range allowed) const;
    [[nodiscard]] std::int64_t whole(const Toml& value, Range allowed) const;
    [[nodiscard]] bool flag(const Toml& value) const;
    /// A list of two; `example` is like "[0, 256]".
    [[nodiscard]] std::array<double, 2> pair(const Toml& value, Range allowed, std::string_view example) const;

  private:
    [[nodiscard]] field::Argument flat(const Toml& value, std::string_view owner) const;

    field::Graph& graph_;
    field::Lowerer& lowerer_;
};

}  // namespace drumlin::recipe
