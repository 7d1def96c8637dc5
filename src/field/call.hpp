#pragma once

#include <drumlin/seed.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "field/curve.hpp"
#include "field/parser.hpp"
#include "field/value.hpp"

namespace drumlin::field {

struct Parameter {
    std::string_view name;
    std::string_view fallback = {};  ///< The expression used when it is not given; empty if it must be.
};

/// How a function is called. Any argument can be named.
struct Signature {
    std::string_view name;
    std::vector<Parameter> parameters;
    /// If not 0: how many leading parameters are coordinates. Those come all together or not at all,
    /// and the rest must be named.
    std::size_t coordinates = 0;
    /// If not 0: it takes up to this many unnamed arguments, more than it has parameters.
    std::size_t most_arguments = 0;

    [[nodiscard]] std::string to_text() const;

    /// For each of the call's arguments, the number of its parameter. Throws a `Failure` if they do not fit.
    [[nodiscard]] std::vector<std::size_t> bind(const Expr& call, const Script& script) const;
};

/// One use of a built-in function, as its `build` sees it. Accessors throw a `Failure` that points at the argument.
class Call {
  public:
    Call(const Signature& signature, std::vector<Argument> arguments, Graph& graph, const Seed& seed, std::string salt)
        : signature_(signature), arguments_(std::move(arguments)), graph_(graph), seed_(seed), salt_(std::move(salt)) {}

    [[nodiscard]] Graph& graph() const { return graph_; }
    [[nodiscard]] const Seed& seed() const { return seed_; }
    /// For a function with a `salt`: the bits that tell this call from every other.
    [[nodiscard]] std::uint64_t stream() const;

    [[nodiscard]] std::size_t size() const { return arguments_.size(); }
    [[nodiscard]] const Argument& operator[](std::size_t index) const { return arguments_.at(index); }
    [[nodiscard]] const Argument& get(std::string_view name) const;

    [[nodiscard]] NodeId number(std::size_t index) const { return arguments_.at(index).number(); }
    [[nodiscard]] NodeId number(std::string_view name) const { return get(name).number(); }
    [[nodiscard]] double constant(std::string_view name, Range allowed) const;
    [[nodiscard]] double positive(std::string_view name) const;
    [[nodiscard]] std::int64_t whole(std::string_view name, Range allowed) const;
    [[nodiscard]] bool flag(std::string_view name) const;
    /// The index of the text among `options`.
    [[nodiscard]] std::size_t choice(std::string_view name, const std::vector<std::string>& options) const;
    /// A list of one or more lists of two constants.
    [[nodiscard]] std::vector<Pair> pairs(std::string_view name) const;

  private:
    const Signature& signature_;
    std::vector<Argument> arguments_;
    Graph& graph_;
    const Seed& seed_;
    std::string salt_;
};

/// An entry of the function table, which serves checking, compiling, help and the reference page.
struct Function : Signature {
    std::string_view group;
    std::string_view summary;
    Value (*build)(const Call&);  ///< Null if it is given to `Lowerer::supply` instead.
};

[[nodiscard]] std::vector<Function> noise_functions();
[[nodiscard]] std::vector<Function> maths_functions();
[[nodiscard]] std::vector<Function> place_functions();

/// A node with the arithmetic operators, for writing a function as its formula.
struct Term {
    Graph* graph;
    NodeId id;

    template <class... Others>
    [[nodiscard]] Term apply(Op op, Others... others) const {
        return {graph, graph->apply(op, {id, node_of(others)...})};
    }
    [[nodiscard]] Value value() const { return Value::number(id); }

    template <class Other>
    Term operator+(Other other) const {
        return apply(Op::add, other);
    }
    template <class Other>
    Term operator-(Other other) const {
        return apply(Op::subtract, other);
    }
    template <class Other>
    Term operator*(Other other) const {
        return apply(Op::multiply, other);
    }
    template <class Other>
    Term operator/(Other other) const {
        return apply(Op::divide, other);
    }

  private:
    [[nodiscard]] static NodeId node_of(Term term) { return term.id; }
    [[nodiscard]] NodeId node_of(double value) const { return graph->constant(value); }
};

template <class Key>
[[nodiscard]] Term term(const Call& call, Key key) {
    return {&call.graph(), call.number(key)};
}

}  // namespace drumlin::field
