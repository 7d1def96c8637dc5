#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "field/call.hpp"

namespace drumlin::field {
namespace {

// Stands in for a width of 0, which would divide 0 by 0.
constexpr double kHairline = 1e-30;

template <Op O>
Value unary(const Call& call) {
    return term(call, 0U).apply(O).value();
}

template <Op O>
Value from_left(const Call& call) {
    Term result = term(call, 0U);
    for (std::size_t i = 1; i < call.size(); ++i) result = result.apply(O, term(call, i));
    return result.value();
}

Value choose(const Call& call) {
    Graph& graph = call.graph();
    const NodeId condition = call[0].condition();
    const auto both = [&](Value::Kind kind) { return call[1].value.kind == kind && call[2].value.kind == kind; };
    if (graph.is_constant(condition) && (both(Value::Kind::text) || both(Value::Kind::list))) {
        Value chosen = call[graph[condition].value != 0 ? 1 : 2].value;
        chosen.choices = nullptr;
        return chosen;
    }
    const NodeId result = graph.apply(Op::select, {condition, call.number(1), call.number(2)});
    return both(Value::Kind::condition) ? Value::condition(result) : Value::number(result);
}

Value clamp(const Call& call) {
    return term(call, "value").apply(Op::max, term(call, "low")).apply(Op::min, term(call, "high")).value();
}

Value mix(const Call& call) { return term(call, "a").apply(Op::mix, term(call, "b"), term(call, "t")).value(); }

Value smoothstep(const Call& call) {
    const Term from = term(call, "from");
    const Term value = term(call, "value");
    const Term width = term(call, "to") - from;
    const Graph& graph = call.graph();
    if (graph.is_constant(width.id) && graph[width.id].value == 0) {
        // A step, which like the curve passes a NaN on.
        return value.apply(Op::equal, value).apply(Op::select, from.apply(Op::less_equal, value), value).value();
    }
    return ((value - from) / width).apply(Op::ease).value();
}

Value remap(const Call& call) {
    const Term from = term(call, "from_low");
    const Term t = (term(call, "value") - from) / (term(call, "from_high") - from);
    return term(call, "to_low").apply(Op::mix, term(call, "to_high"), t).value();
}

Value length(const Call& call) {
    Term sum = term(call, 0U) * term(call, 0U);
    for (std::size_t i = 1; i < call.size(); ++i) sum = sum + term(call, i) * term(call, i);
    return sum.apply(Op::sqrt).value();
}

// Rounds the corner with a parabola.
template <Op O>
Value smooth_extreme(const Call& call) {
    const Term a = term(call, "a");
    const Term b = term(call, "b");
    const Term width = term(call, "width");
    const Term overlap = (width - (a - b).apply(Op::abs)).apply(Op::max, 0.0);
    const Term bulge = overlap * overlap / (width.apply(Op::max, kHairline) * 4.0);
    return a.apply(O, b).apply(O == Op::min ? Op::subtract : Op::add, bulge).value();
}

Value terrace(const Call& call) {
    if (call.graph().is_constant(call.number("step"))) static_cast<void>(call.positive("step"));
    if (call.graph().is_constant(call.number("ramp"))) static_cast<void>(call.constant("ramp", {0, 1}));
    const Term step = term(call, "step");
    const Term levels = term(call, "value") / step;
    const Term below = levels.apply(Op::floor);
    const Term ramp = term(call, "ramp").apply(Op::max, kHairline).apply(Op::min, 1.0);
    return ((below + (((levels - below) - 0.5) / ramp + 0.5).apply(Op::ease)) * step).value();
}

Value curve(const Call& call) {
    const std::vector<Pair> points = call.pairs("points");
    for (std::size_t i = 1; i < points.size(); ++i) {
        if (points[i][0] - points[i - 1][0] > kHairline) continue;
        call.get("points").refuse(
            fmt::format("a curve's inputs must rise, but {} follows {}", points[i][0], points[i - 1][0]),
            "each point is [input, output]");
    }
    Graph& graph = call.graph();
    const NodeId value = call.number("value");
    const Type type = graph[value].type;
    const bool smooth = call.flag("smooth");
    const Sampler& sampler = graph.keep(fmt::format("curve {} {} {}", points, smooth, size_of(type)), 0,
                                        [&] { return make_curve(points, smooth, type, graph.simd()); });
    return Value::number(graph.sample(sampler, type, {&value, 1}));
}

}  // namespace

std::vector<Function> maths_functions() {
    constexpr std::size_t kAny = std::numeric_limits<std::size_t>::max();
    constexpr std::string_view kShaping = "Shaping";
    constexpr std::string_view kMaths = "Maths";
    return {
        {{"if", {{"condition"}, {"a"}, {"b"}}},
         kShaping,
         "a where the condition holds, and otherwise b. The branch not taken is ignored, even if it is NaN.",
         choose},
        {{"clamp", {{"value"}, {"low", "0"}, {"high", "1"}}}, kShaping, "The value, kept from low to high.", clamp},
        {{"mix", {{"a"}, {"b"}, {"t"}}},
         kShaping,
         "a at t = 0 and b at t = 1, in a straight line that goes on beyond them.",
         mix},
        {{"smoothstep", {{"from"}, {"to"}, {"value"}}},
         kShaping,
         "Eases from 0 to 1 as the value goes from one edge to the other. With reversed edges it falls.",
         smoothstep},
        {{"remap", {{"value"}, {"from_low"}, {"from_high"}, {"to_low"}, {"to_high"}}},
         kShaping,
         "Stretches one range onto another, without clamping.",
         remap},
        {{"smooth_min", {{"a"}, {"b"}, {"width"}}},
         kShaping,
         "min, with the crease rounded off where a and b differ by less than width.",
         smooth_extreme<Op::min>},
        {{"smooth_max", {{"a"}, {"b"}, {"width"}}},
         kShaping,
         "max, with the crease filled in where a and b differ by less than width.",
         smooth_extreme<Op::max>},
        {{"terrace", {{"value"}, {"step"}, {"ramp", "0.3"}}},
         kShaping,
         "Flat shelves at multiples of step. ramp, from 0 to 1, is the share of each step that climbs to the next.",
         terrace},
        {{"curve", {{"value"}, {"points"}, {"smooth", "true"}}},
         kShaping,
         "Maps the value through points such as [[-1, -40], [0, 2], [1, 300]], and is level beyond them. A smooth "
         "curve never overshoots its points; smooth = false joins them with straight lines.",
         curve},

        {{"min", {{"a"}, {"b"}}, 0, kAny}, kMaths, "The least.", from_left<Op::min>},
        {{"max", {{"a"}, {"b"}}, 0, kAny}, kMaths, "The greatest.", from_left<Op::max>},
        {{"abs", {{"value"}}}, kMaths, "The value without its sign.", unary<Op::abs>},
        {{"floor", {{"value"}}}, kMaths, "The greatest whole number that is not above the value.", unary<Op::floor>},
        {{"round", {{"value"}}}, kMaths, "The nearest whole number; ties go away from zero.", unary<Op::round>},
        {{"mod", {{"value"}, {"divisor"}}},
         kMaths,
         "The remainder, with the divisor's sign: mod(-1, 8) is 7.",
         from_left<Op::mod>},
        {{"sqrt", {{"value"}}}, kMaths, "The square root; NaN below 0.", unary<Op::sqrt>},
        {{"pow", {{"base"}, {"exponent"}}},
         kMaths,
         "The power; NaN for a negative base, unless the exponent is whole.",
         from_left<Op::pow>},
        {{"exp", {{"value"}}}, kMaths, "e to that power.", unary<Op::exp>},
        {{"log", {{"value"}}}, kMaths, "The natural logarithm; NaN below 0.", unary<Op::log>},
        {{"sin", {{"radians"}}}, kMaths, "The sine.", unary<Op::sin>},
        {{"cos", {{"radians"}}}, kMaths, "The cosine.", unary<Op::cos>},
        {{"atan2", {{"b"}, {"a"}}},
         kMaths,
         "The angle of the point (a, b) from the a axis, in radians from -pi to pi.",
         from_left<Op::atan2>},
        {{"length", {{"a"}, {"b"}}, 0, kAny},
         kMaths,
         "The length of a vector: length(x, z) is the distance from the origin.",
         length},
    };
}

}  // namespace drumlin::field
