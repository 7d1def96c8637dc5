#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "field/script.hpp"

namespace drumlin::field {

/// How deep brackets, calls, signs and users' functions may nest, all together.
inline constexpr std::size_t kMaxNesting = 200;

enum class Operator : std::uint8_t {
    none,
    logical_or,
    logical_and,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
    plus,
    minus,
    times,
    over,
};

struct Expr {
    enum class Kind : std::uint8_t {
        number,
        text,
        name,
        call,   ///< `text` names the function.
        named,  ///< An argument written `text = children[0]`.
        list,
        negation,
        logical_not,
        chain,       ///< Operands of one precedence, joined from the left: a long sum is flat, not deep.
        membership,  ///< The first child `in` the others.
    };

    Kind kind = Kind::number;
    Operator joined_by = Operator::none;  ///< The operator before it, in a chain.
    std::uint16_t nesting = 0;            ///< A call's depth within its script.
    Span span = {};
    double number = 0;
    std::string text = {};
    std::vector<Expr> children = {};

    /// Just the name of a call or named argument.
    [[nodiscard]] Span name_span() const { return {span.begin, span.begin + static_cast<std::uint32_t>(text.size())}; }
};

struct Expression {
    Script script;
    Expr root;
    std::size_t nesting = 0;  ///< The deepest within it.
};

/// Throws a `Failure` at the first mistake.
[[nodiscard]] Expression parse(Script script);

/// Whether an expression can spell `text` as a name. Keywords are not names.
[[nodiscard]] bool is_name(std::string_view text);

}  // namespace drumlin::field
