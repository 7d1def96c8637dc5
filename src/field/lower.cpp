#include "field/lower.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"

namespace drumlin::field {

using Kind = Expr::Kind;

Lowerer::Lowerer(Graph& graph, std::span<const Function> built_ins, const Seed& seed) : graph_(graph), seed_(seed) {
    for (const Function& function : built_ins) built_ins_[function.name] = &function;
    define("x", Value::number(kX));
    define("y", Value::number(kY));
    define("z", Value::number(kZ));
    define("true", Value::condition(graph.truth(true)));
    define("false", Value::condition(graph.truth(false)));
}

const UserFunction* Lowerer::user_function(std::string_view name, const Script& script) const {
    const auto found = user_functions_.find(name);
    return found == user_functions_.end() || !script.source ? nullptr : found->second;
}

const Signature* Lowerer::signature_of(std::string_view name, const Script& script) const {
    if (const UserFunction* user = user_function(name, script)) return &user->signature;
    const auto built_in = built_ins_.find(name);
    return built_in == built_ins_.end() ? nullptr : built_in->second;
}

Argument Lowerer::lower(const Expression& expression, std::string_view owner) {
    owner_ = owner;
    unsalted_calls_.clear();
    try {
        return visit(expression.root, {&expression.script, 0});
    } catch (const Failure& failure) {
        // The graph's limit knows no place; blame the definition that passed it.
        if (failure.error.location) throw;
        expression.script.pass_on(expression.root.span, failure.error);
    }
}

Argument Lowerer::visit(const Expr& expr, const Frame& frame) {
    graph_.spend(1 + expr.text.size() / 64);
    return {compute(expr, frame), frame.script, expr.span};
}

Value Lowerer::compute(const Expr& expr, const Frame& frame) {
    switch (expr.kind) {
        case Kind::number: return Value::number(graph_.constant(expr.number));
        case Kind::text: return Value::of_text(expr.text);
        case Kind::name: {
            const auto local = frame.locals.find(expr.text);
            return local != frame.locals.end() ? local->second : values_.at(expr.text);
        }
        case Kind::call: {
            const UserFunction* user = user_function(expr.text, *frame.script);
            return user != nullptr ? expand(*user, expr, frame) : call_built_in(*built_ins_.at(expr.text), expr, frame);
        }
        case Kind::list: {
            std::vector<Value> items;
            for (const Expr& item : expr.children) {
                items.push_back(visit(item, frame).value);
                // Names could otherwise nest lists without limit.
                if (items.back().items &&
                    std::ranges::any_of(*items.back().items, [](const Value& v) { return v.items != nullptr; })) {
                    frame.script->refuse(item.span, "lists go only two deep, as in [[0, 0], [300, 80]]");
                }
                graph_.spend(items.back().items ? items.back().items->size() : 0);
            }
            return {.kind = Value::Kind::list, .items = std::make_shared<const std::vector<Value>>(std::move(items))};
        }
        case Kind::negation: return Value::number(graph_.apply(Op::negate, {visit(expr.children[0], frame).number()}));
        case Kind::logical_not: return invert(visit(expr.children[0], frame).condition());
        case Kind::membership: return membership(expr, frame);
        case Kind::named:
        case Kind::chain: break;
    }
    Argument left = visit(expr.children[0], frame);
    for (const Expr& next : std::span(expr.children).subspan(1)) {
        left.value = join(next.joined_by, left, visit(next, frame));
        left.span.end = next.span.end;
    }
    return left.value;
}

Value Lowerer::invert(NodeId condition) {
    return Value::condition(graph_.apply(Op::equal, {condition, graph_.truth(false)}));
}

Value Lowerer::join(Operator op, const Argument& left, const Argument& right) {
    if (op == Operator::logical_and || op == Operator::logical_or) {
        return Value::condition(
            graph_.apply(op == Operator::logical_and ? Op::min : Op::max, {left.condition(), right.condition()}));
    }
    if (op == Operator::equal) return equality(left, right);
    const bool has_text = left.value.kind == Value::Kind::text || right.value.kind == Value::Kind::text;
    if (op == Operator::not_equal && has_text) return invert(equality(left, right).node);

    const NodeId a = left.number();
    const NodeId b = right.number();
    switch (op) {
        case Operator::less: return Value::condition(graph_.apply(Op::less, {a, b}));
        case Operator::less_equal: return Value::condition(graph_.apply(Op::less_equal, {a, b}));
        case Operator::greater: return Value::condition(graph_.apply(Op::less, {b, a}));
        case Operator::greater_equal: return Value::condition(graph_.apply(Op::less_equal, {b, a}));
        case Operator::not_equal: return Value::condition(graph_.apply(Op::not_equal, {a, b}));
        case Operator::plus: return Value::number(graph_.apply(Op::add, {a, b}));
        case Operator::minus: return Value::number(graph_.apply(Op::subtract, {a, b}));
        case Operator::times: return Value::number(graph_.apply(Op::multiply, {a, b}));
        default: return Value::number(graph_.apply(Op::divide, {a, b}));
    }
}

Value Lowerer::equality(const Argument& left, const Argument& right) {
    for (const auto& [biome, name] : {std::pair{&left, &right}, {&right, &left}}) {
        if (biome->value.kind != Value::Kind::number || !biome->value.choices || !name->value.text) continue;
        const std::vector<std::string>& names = *biome->value.choices;
        const auto found = std::ranges::find(names, *name->value.text);
        if (found == names.end()) {
            name->refuse(fmt::format("there is no biome named '{}'", *name->value.text),
                         suggest(*name->value.text, names, "biomes"));
        }
        return Value::condition(graph_.chooses(biome->value.node, found - names.begin()));
    }
    if (left.value.kind != Value::Kind::text) {
        return Value::condition(graph_.apply(Op::equal, {left.number(), right.number()}));
    }
    const bool same = *left.value.text == right.text("what text is compared with");
    for (const auto& [choice, other] : {std::pair{&left, &right}, {&right, &left}}) {
        if (!choice->value.choices || other->value.choices) continue;
        const std::vector<std::string>& options = *choice->value.choices;
        graph_.spend(options.size() / 16);
        if (std::ranges::find(options, *other->value.text) != options.end()) continue;
        other->refuse(fmt::format("'{}' is not one of the param's choices", *other->value.text),
                      suggest(*other->value.text, options, "choices"));
    }
    return Value::condition(graph_.truth(same));
}

Value Lowerer::membership(const Expr& expr, const Frame& frame) {
    const Argument sought = visit(expr.children[0], frame);
    NodeId found = graph_.truth(false);
    for (const Expr& option : std::span(expr.children).subspan(1)) {
        found = graph_.apply(Op::max, {found, equality(sought, visit(option, frame)).node});
    }
    return Value::condition(found);
}

std::vector<Argument> Lowerer::arguments(const Signature& signature, const Expr& call, const Frame& frame) {
    const std::vector<std::size_t> places = signature.bind(call, *frame.script);
    std::vector<Argument> bound(std::max(signature.parameters.size(), places.size()), {{}, nullptr, call.name_span()});
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Expr& given = call.children[i];
        bound[places[i]] = visit(given.kind == Kind::named ? given.children[0] : given, frame);
    }
    for (std::size_t i = 0; i < bound.size(); ++i) {
        if (bound[i].script != nullptr) continue;
        const std::string_view text = signature.parameters[i].fallback;
        if (!fallbacks_.contains(text)) {
            const Expression fallback = parse({std::string(text)});
            fallbacks_[text] = compute(fallback.root, {&fallback.script, 0});
        }
        bound[i].value = fallbacks_[text];
        bound[i].script = frame.script;
    }
    return bound;
}

Value Lowerer::expand(const UserFunction& function, const Expr& call, const Frame& frame) {
    Frame inner{&function.body->script, frame.nesting + call.nesting};
    if (inner.nesting + function.body->nesting > kMaxNesting) {
        frame.script->refuse(call.name_span(),
                             fmt::format("with this call, expressions are nested more than {} deep", kMaxNesting),
                             "move a part of them into a field of its own");
    }
    std::vector<Argument> given = arguments(function.signature, call, frame);
    for (std::size_t i = 0; i < given.size(); ++i)
        inner.locals[function.signature.parameters[i].name] = std::move(given[i].value);
    try {
        return visit(function.body->root, inner).value;
    } catch (Failure& failure) {
        // Say which call went wrong, since the body alone may be blameless.
        if (frame.nesting == 0 && failure.error.location && frame.script->source) {
            const Location caller = frame.script->locate(call.span);
            failure.error.message +=
                fmt::format(" (in the call of {}() at {}:{}:{})", call.text, caller.file, caller.line, caller.column);
        }
        throw;
    }
}

Value Lowerer::call_built_in(const Function& function, const Expr& call, const Frame& frame) {
    // Unsalted calls are numbered as they are read, before any is optimised away.
    const bool has_stream = function.parameters.back().name == "salt";
    const bool salted = std::ranges::any_of(
        call.children, [](const Expr& given) { return given.kind == Kind::named && given.text == "salt"; });
    const std::size_t use = streams_.size();
    if (has_stream) {
        const std::string salt = salted ? "" : fmt::format("{}#{}", owner_, unsalted_calls_[function.name]++);
        streams_.push_back({function.name, salt, frame.script, call.name_span()});
    }
    std::vector<Argument> given = arguments(function, call, frame);
    if (salted) {
        streams_[use].salt = given.back().text("'salt'");
        if (streams_[use].salt.empty()) given.back().refuse("'salt' cannot be empty", "name it, or leave it out");
    }
    const std::string salt = has_stream ? streams_[use].salt : "";
    graph_.spend(salt.size() / 16);
    const Call bound(function, std::move(given), graph_, seed_, salt);
    if (function.build != nullptr) return function.build(bound);
    auto outer = std::pair(owner_, std::move(unsalted_calls_));
    Value result = supplied_.at(function.name)(bound);
    std::tie(owner_, unsalted_calls_) = std::move(outer);
    return result;
}

}  // namespace drumlin::field
