#include "field/value.hpp"

#include <fmt/format.h>

#include <cmath>

namespace drumlin::field {
namespace {

std::string_view name_of(Value::Kind kind) {
    constexpr std::array<std::string_view, 4> kNames{"a number", "a condition", "text", "a list"};
    return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace

NodeId Argument::number() const {
    if (value.kind == Value::Kind::text || value.kind == Value::Kind::list) {
        refuse(fmt::format("expected a number, but this is {}", name_of(value.kind)),
               value.choices ? fmt::format("compare a choice with one of its names, as in == '{}'", *value.text) : "");
    }
    return value.node;
}

NodeId Argument::condition() const {
    if (value.kind != Value::Kind::condition) {
        refuse(fmt::format("expected a condition, but this is {}", name_of(value.kind)),
               "compare it with something, as in a > 0");
    }
    return value.node;
}

double Argument::constant(Graph& graph, std::string_view role) const {
    const NodeId id = number();
    if (!graph.is_constant(id)) {
        refuse(fmt::format("{} must be the same everywhere, but this depends on position", role),
               "use only numbers and params here");
    }
    const double result = graph[id].value;
    if (!std::isfinite(result)) {
        refuse(
            fmt::format("{} must be a finite number, but this is {}", role, std::isnan(result) ? "NaN" : "infinite"));
    }
    return result + 0.0;
}

const std::string& Argument::text(std::string_view role) const {
    if (value.kind != Value::Kind::text) {
        refuse(fmt::format("{} must be text in quotes, but this is {}", role, name_of(value.kind)));
    }
    return *value.text;
}

}  // namespace drumlin::field
