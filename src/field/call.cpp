#include "field/call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace drumlin::field {
namespace {

std::string quoted(std::string_view name) { return fmt::format("'{}'", name); }

std::size_t index_of(const Signature& signature, std::string_view name) {
    return std::ranges::find(signature.parameters, name, &Parameter::name) - signature.parameters.begin();
}

/// For an argument that a noise has in other tools, and otherwise the nearest name.
std::string argument_help(const Signature& signature, std::string_view name) {
    if (index_of(signature, "octaves") < signature.parameters.size() &&
        index_of(signature, "salt") < signature.parameters.size()) {
        if (name == "frequency" || name == "scale") return "give its 'period' in metres, which is 1 / frequency";
        if (name == "amplitude") return fmt::format("multiply it, as in 40 * {}(...)", signature.name);
        if (name == "gain") return "that is 'persistence' here";
        if (name == "seed") return "each call has a pattern of its own already; salt = 'name' chooses another";
        if (name == "y") return fmt::format("{}3() takes x, y and z", signature.name);
    }
    return suggest(name, names_of(signature.parameters), "arguments");
}

}  // namespace

std::string Signature::to_text() const {
    std::vector<std::string> parts;
    for (const Parameter& parameter : parameters) {
        const bool plain = parameter.fallback.empty() || parts.size() < coordinates;
        parts.push_back(plain ? std::string(parameter.name)
                              : fmt::format("{} = {}", parameter.name, parameter.fallback));
        if (coordinates > 0 && parts.size() > coordinates && parameter.fallback.empty()) parts.back() += " = ...";
    }
    if (coordinates > 0) {
        parts.front() = fmt::format("[{}", parts.front());
        parts[coordinates - 1] += ']';
    }
    if (most_arguments > 0) parts.emplace_back("...");
    return fmt::format("{}({})", name, fmt::join(parts, ", "));
}

std::vector<std::size_t> Signature::bind(const Expr& call, const Script& script) const {
    const auto refuse = [&](Span span, const std::string& message) {
        script.refuse(span, message, fmt::format("it is called as {}", to_text()));
    };
    const std::size_t most_unnamed = coordinates > 0 ? coordinates : std::max(parameters.size(), most_arguments);
    std::vector<std::size_t> places;
    std::vector<bool> given(std::max(parameters.size(), call.children.size()));
    std::size_t unnamed = 0;
    for (const Expr& argument : call.children) {
        std::size_t place = unnamed;
        if (argument.kind == Expr::Kind::named) {
            place = index_of(*this, argument.text);
            if (place == parameters.size()) {
                script.refuse(argument.name_span(), fmt::format("{}() has no argument named '{}'", name, argument.text),
                              argument_help(*this, argument.text));
            }
            if (given[place]) refuse(argument.name_span(), fmt::format("'{}' is given twice", argument.text));
        } else if (unnamed++ != places.size()) {
            refuse(argument.span, "an argument without a name cannot follow a named one");
        } else if (unnamed > most_unnamed) {
            if (coordinates == 2 && call.children[1].text == "y" && index_of(*this, "fractal") < parameters.size())
                script.refuse(argument.span, fmt::format("{}() takes only x and z", name), argument_help(*this, "y"));
            refuse(argument.span, coordinates > 0
                                      ? fmt::format("{}() takes {} coordinates; its other arguments need their names",
                                                    name, coordinates)
                                      : fmt::format("{}() is given too many arguments", name));
        }
        given[place] = true;
        places.push_back(place);
    }
    const auto is_coordinate = [&](std::size_t i) { return parameters[i].fallback == parameters[i].name; };
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (given[i]) continue;
        if (is_coordinate(i) && unnamed > 0 && is_coordinate(unnamed - 1)) {
            refuse(call.name_span(),
                   fmt::format("{}() takes {} coordinates or none", name, std::max<std::size_t>(coordinates, 2)));
        }
        if (parameters[i].fallback.empty()) {
            refuse(call.name_span(), fmt::format("{}() needs its '{}'", name, parameters[i].name));
        }
    }
    return places;
}

std::uint64_t Call::stream() const { return hash_with(hash_with(seed_.bits(), signature_.name), salt_); }

const Argument& Call::get(std::string_view name) const { return arguments_.at(index_of(signature_, name)); }

double Call::constant(std::string_view name, Range allowed) const {
    const double value = get(name).constant(graph_, quoted(name));
    if (value < allowed.low || value > allowed.high) {
        get(name).refuse(fmt::format("'{}' must be from {} to {}, but is {}", name, allowed.low, allowed.high, value));
    }
    return value;
}

double Call::positive(std::string_view name) const {
    const double value = get(name).constant(graph_, quoted(name));
    if (value <= 0) get(name).refuse(fmt::format("'{}' must be more than 0, but is {}", name, value));
    return constant(name, {1e-9, 1e15});
}

std::int64_t Call::whole(std::string_view name, Range allowed) const {
    const double value = constant(name, allowed);
    if (std::floor(value) != value) {
        get(name).refuse(fmt::format("'{}' must be a whole number, but is {}", name, value),
                         "round() it, or give its param step = 1");
    }
    return static_cast<std::int64_t>(value);
}

bool Call::flag(std::string_view name) const {
    static_cast<void>(get(name).condition());
    return get(name).constant(graph_, quoted(name)) != 0;
}

std::size_t Call::choice(std::string_view name, const std::vector<std::string>& options) const {
    const std::string& text = get(name).text(quoted(name));
    const auto found = std::ranges::find(options, text);
    if (found == options.end()) {
        get(name).refuse(fmt::format("'{}' cannot be '{}'", name, text), suggest(text, options, "choices"));
    }
    return found - options.begin();
}

std::vector<Pair> Call::pairs(std::string_view name) const {
    const Argument& list = get(name);
    const auto is_pair = [](const Value& item) { return item.items && item.items->size() == 2; };
    if (!list.value.items || list.value.items->empty() || !std::ranges::all_of(*list.value.items, is_pair)) {
        list.refuse(fmt::format("'{}' must be a list of pairs", name), "write it like [[0, 0], [300, 80]]");
    }
    graph_.spend(list.value.items->size());
    std::vector<Pair> result;
    for (const Value& item : *list.value.items) {
        const auto part = [&](std::size_t i) {
            const double value = Argument{(*item.items)[i], list.script, list.span}.constant(graph_, "each point");
            if (std::abs(value) > 1e15)
                list.refuse(fmt::format("a point's numbers must be within 1e15 of 0, not {}", value));
            return value;
        };
        result.push_back({part(0), part(1)});
    }
    return result;
}

}  // namespace drumlin::field
