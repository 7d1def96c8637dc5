#pragma once

#include <drumlin/seed.hpp>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "field/call.hpp"

namespace drumlin::field {

/// A function from a recipe, expanded wherever it is called.
struct UserFunction {
    Signature signature;
    const Expression* body;
};

/// Where a noise was called, and the salt that would pin its stream.
struct StreamUse {
    std::string_view function;
    std::string salt;
    const Script* script;
    Span span;
};

/// Turns expressions into nodes of a graph, checking their types. Mistakes throw a `Failure`.
/// Every name must already have been checked to exist. What it is given must outlive it.
class Lowerer {
  public:
    Lowerer(Graph& graph, std::span<const Function> built_ins, const Seed& seed);

    /// These shadow the built-in ones.
    void define(std::string_view name, Value value) { values_[name] = std::move(value); }
    void define(const UserFunction& function) { user_functions_[function.signature.name] = &function; }

    /// Builds the calls of a built-in function that must know more of the recipe than its arguments. It may `lower`.
    void supply(std::string_view name, std::function<Value(const Call&)> build) { supplied_[name] = std::move(build); }

    [[nodiscard]] bool has_value(std::string_view name) const { return values_.contains(name); }
    /// These are null if `script` can call no such function. Drumlin's own scripts see only the built-in ones.
    [[nodiscard]] const UserFunction* user_function(std::string_view name, const Script& script) const;
    [[nodiscard]] const Signature* signature_of(std::string_view name, const Script& script) const;

    /// The noises in it take their streams from the name of their `owner`.
    [[nodiscard]] Argument lower(const Expression& expression, std::string_view owner);

    [[nodiscard]] const std::vector<StreamUse>& streams() const { return streams_; }

  private:
    /// The script being read, and the arguments if it is a function's body.
    struct Frame {
        const Script* script;
        std::size_t nesting;
        std::unordered_map<std::string_view, Value> locals = {};
    };

    Argument visit(const Expr& expr, const Frame& frame);
    Value compute(const Expr& expr, const Frame& frame);
    Value join(Operator op, const Argument& left, const Argument& right);
    Value equality(const Argument& left, const Argument& right);
    Value invert(NodeId condition);
    Value membership(const Expr& expr, const Frame& frame);
    std::vector<Argument> arguments(const Signature& signature, const Expr& call, const Frame& frame);
    Value expand(const UserFunction& function, const Expr& call, const Frame& frame);
    Value call_built_in(const Function& function, const Expr& call, const Frame& frame);

    Graph& graph_;
    const Seed& seed_;
    std::unordered_map<std::string_view, const Function*> built_ins_;
    std::unordered_map<std::string_view, const UserFunction*> user_functions_;
    std::unordered_map<std::string_view, std::function<Value(const Call&)>> supplied_;
    std::unordered_map<std::string_view, Value> values_;
    std::unordered_map<std::string_view, Value> fallbacks_;
    std::string_view owner_;
    std::unordered_map<std::string_view, std::size_t> unsalted_calls_;  ///< By function, within the owner.
    std::vector<StreamUse> streams_;
};

}  // namespace drumlin::field
