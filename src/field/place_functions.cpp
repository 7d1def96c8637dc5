#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "field/call.hpp"
#include "field/path.hpp"

namespace drumlin::field {
namespace {

Value at(const Call& call) {
    std::array<NodeId, kAxisCount> place{call.number(1), call.number(call.size() - 1), kY};
    if (call.size() == 4) place[kY] = call.number(2);
    Value moved = call[0].value;
    moved.node = call.graph().move(call.number(0), place);
    return moved;
}

Value slope(const Call& call) {
    Graph& graph = call.graph();
    const double over = call.positive("over");
    const auto gradient = [&](AxisIndex axis) {
        const auto beside = [&](double offset) {
            return Term{&graph, graph.shift(call.number("field"), axis, offset)};
        };
        return (beside(over) - beside(-over)) / (2 * over);
    };
    const Term east = gradient(kX);
    const Term south = gradient(kZ);
    return ((east * east + south * south).apply(Op::sqrt).apply(Op::atan2, 1.0) * (180 / std::numbers::pi)).value();
}

template <PathMeasure Measure>
Value path(const Call& call) {
    Graph& graph = call.graph();
    const std::vector<Pair> points = call.pairs("points");
    const Sampler& sampler = graph.keep(fmt::format("path {} {}", points, static_cast<int>(Measure)), 0,
                                        [&] { return make_path(points, Measure, graph.simd()); });
    return Value::number(graph.sample(sampler, Type::f64, std::array{call.number("x"), call.number("z")}));
}

}  // namespace

std::vector<Function> place_functions() {
    constexpr std::string_view kGroup = "Places";
    const std::vector<Parameter> along_path{{"points"}, {"x", "x"}, {"z", "z"}};
    return {
        {{"at", {{"field"}, {"x"}, {"z"}}, 0, 4},
         kGroup,
         "What a field or expression is at another place: at(f, X, Z), or at(f, X, Y, Z). Its noises keep their "
         "patterns.",
         at},
        {{"slope", {{"field"}, {"over", "1"}}},
         kGroup,
         "Steepness in degrees, from the values this many metres to either side. Bare slope is slope(height).",
         slope},
        {{"path_distance", along_path},
         kGroup,
         "Metres to the line through points such as [[0, 0], [300, 80]], each an x and a z.",
         path<PathMeasure::distance>},
        {{"path_along", along_path},
         kGroup,
         "Metres along that line, from its start to its nearest point.",
         path<PathMeasure::along>},
    };
}

}  // namespace drumlin::field
