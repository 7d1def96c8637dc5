#pragma once

#include <drumlin/recipe.hpp>
#include <memory>
#include <string>
#include <vector>

#include "field/graph.hpp"
#include "field/script.hpp"

namespace drumlin::field {

/// What an expression stands for while a recipe is compiled. Text and lists exist only then.
struct Value {
    enum class Kind : std::uint8_t { number, condition, text, list };

    Kind kind = Kind::number;
    NodeId node = 0;  ///< A number's or a condition's.
    /// These are shared, because a function can pass a large value on many times.
    std::shared_ptr<const std::string> text = {};
    std::shared_ptr<const std::vector<std::string>> choices = {};  ///< All that a choice param, or `biome`, can be.
    std::shared_ptr<const std::vector<Value>> items = {};

    [[nodiscard]] static Value number(NodeId id) { return {.node = id}; }
    [[nodiscard]] static Value condition(NodeId id) { return {.kind = Kind::condition, .node = id}; }
    [[nodiscard]] static Value of_text(std::string words) {
        return {.kind = Kind::text, .text = std::make_shared<const std::string>(std::move(words))};
    }
};

/// A value, with the place to blame if it is of the wrong kind. Each accessor throws a `Failure` then;
/// `role` says what the value is for, such as "'period'".
struct Argument {
    Value value;
    const Script* script;
    Span span;

    /// A condition counts as 0 or 1.
    [[nodiscard]] NodeId number() const;
    [[nodiscard]] NodeId condition() const;
    /// A finite number that is the same everywhere.
    [[nodiscard]] double constant(Graph& graph, std::string_view role) const;
    [[nodiscard]] const std::string& text(std::string_view role) const;

    [[noreturn]] void refuse(std::string message, std::string help = {}) const {
        script->refuse(span, std::move(message), std::move(help));
    }
};

}  // namespace drumlin::field
