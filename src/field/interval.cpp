// Correctly rounded operations never change the order of their inputs, so rounding the ends of an
// interval as the kernel would is exact. The others are bounded through libm, with a margin for
// both its error and ours; that may differ between machines, but no sample depends on it.

#include "field/interval.hpp"

#include <algorithm>
#include <initializer_list>
#include <numbers>

namespace drumlin::field {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Interval kFalse{0, 0, false};
constexpr Interval kTrue{1, 1, false};
constexpr Interval kEither{0, 1, false};

// A relative error far above that of any kernel.
double tolerance(Type type) { return type == Type::f32 ? 1e-4 : 1e-11; }

Interval hull(std::initializer_list<double> values) { return {std::min(values), std::max(values), false}; }

Interval hull(const Interval& a, const Interval& b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high), a.maybe_nan || b.maybe_nan};
}

Interval within(Interval value, double low, double high) {
    return {std::clamp(value.low, low, high), std::clamp(value.high, low, high), value.maybe_nan};
}

Interval padded(Interval value, Type type, double absolute = 0) {
    const double relative = tolerance(type);
    absolute += std::numeric_limits<float>::min();
    const double low = std::min(value.low, std::numeric_limits<double>::max());
    const double high = std::max(value.high, std::numeric_limits<double>::lowest());
    return {low - std::abs(low) * relative - absolute, high + std::abs(high) * relative + absolute, value.maybe_nan};
}

Interval absolute(const Interval& a) { return {std::max({a.low, -a.high, 0.0}), a.magnitude(), false}; }

Interval wave(const Interval& angle, double peak, Type type) {
    constexpr double kTurn = 2 * std::numbers::pi;
    if (!angle.bounded()) return {-1, 1, true};
    // The kernel rounds the angle as it turns it into turns.
    const double slack = angle.magnitude() * (type == Type::f32 ? 1e-6 : 1e-14) + tolerance(type);
    const double low = angle.low - peak;
    const double high = angle.high - peak;
    Interval result = hull({std::cos(low), std::cos(high)});
    if (std::ceil(low / kTurn) <= high / kTurn) result.high = 1;
    if (std::ceil(low / kTurn - 0.5) <= high / kTurn - 0.5) result.low = -1;
    return within({result.low - slack, result.high + slack, false}, -1, 1);
}

Interval eased(const Interval& a, Type type) {
    if (a.high <= 0) return kFalse;
    if (a.low >= 1) return kTrue;
    const auto cubic = [](double t) { return t * t * (3 - 2 * t); };
    return within(padded(hull({cubic(std::max(a.low, 0.0)), cubic(std::min(a.high, 1.0))}), type), 0, 1);
}

Interval unary(Op op, Type type, const Interval& a) {
    switch (op) {
        case Op::negate: return {-a.high, -a.low, false};
        case Op::abs: return absolute(a);
        case Op::floor: return {std::floor(a.low), std::floor(a.high), false};
        case Op::round: return {std::round(a.low), std::round(a.high), false};
        case Op::sqrt: return {std::sqrt(std::max(a.low, 0.0)), std::sqrt(std::max(a.high, 0.0)), a.low < 0};
        case Op::exp: return within(padded({std::exp(a.low), std::exp(a.high), false}, type), 0, kInfinity);
        case Op::log: return padded({std::log(std::max(a.low, 0.0)), std::log(std::max(a.high, 0.0)), a.low < 0}, type);
        case Op::sin: return wave(a, std::numbers::pi / 2, type);
        case Op::cos: return wave(a, 0, type);
        case Op::ease: return eased(a, type);
        default: return a;
    }
}

Interval bound_power(Interval base, const Interval& exponent, Type type) {
    const bool whole = exponent.single() && std::floor(exponent.low) == exponent.low;
    const bool odd = whole && std::fmod(exponent.low, 2) != 0;
    if (base.low == 0 && base.high == 0 && exponent.low > 0) return kFalse;
    if (base.low <= 0 && base.high >= 0 && exponent.low < 0) return {};
    const bool negative = base.low < 0;
    if (negative && !whole && !exponent.single()) return {};
    if (whole && !odd) base = absolute(base);
    if (!whole) base = within(base, 0, kInfinity);
    Interval result = padded(hull({std::pow(base.low, exponent.low), std::pow(base.low, exponent.high),
                                   std::pow(base.high, exponent.low), std::pow(base.high, exponent.high)}),
                             type);
    // A negative power is one over a product, which loses its precision as it overflows or underflows.
    if (exponent.low < 0 && (result.magnitude() > 1e30 || absolute(result).low < 1e-30)) return {};
    if (base.low >= 0) result.low = std::max(result.low, 0.0);
    if (base.magnitude() <= 1 && exponent.low >= 0) result = within(result, -1, 1);
    result.maybe_nan = negative && !whole;
    return result;
}

Interval remainder(const Interval& a, const Interval& b, Type type) {
    const double largest = type == Type::f32 ? 1e37 : 1e307;
    const double divisor = std::abs(absolute(b).low);  // Not -0.
    const bool overflows = !(a.magnitude() / divisor < largest && a.magnitude() + b.magnitude() < largest);
    return {std::min(b.low, 0.0), std::max(b.high, 0.0), overflows};
}

Interval arithmetic(const Node& node, const Interval& a, const Interval& b) {
    if (node.op == Op::min) return {std::min(a.low, b.low), std::min(a.high, b.high), false};
    if (node.op == Op::max) return {std::max(a.low, b.low), std::max(a.high, b.high), false};
    if (node.op == Op::atan2) {
        const double half_turn = std::numbers::pi * (1 + 1e-6);
        const double reach = b.low >= 0 ? half_turn / 2 : half_turn;
        return {a.low >= 0 ? 0 : -reach, reach, false};
    }
    if (!a.bounded() || !b.bounded()) return {};
    switch (node.op) {
        case Op::add: return {a.low + b.low, a.high + b.high, false};
        case Op::subtract: return {a.low - b.high, a.high - b.low, false};
        case Op::multiply:
            if (node.args[0] == node.args[1]) {
                const Interval size = absolute(a);
                return {size.low * size.low, size.high * size.high, false};
            }
            return hull({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
        case Op::divide:
            if (b.low <= 0 && b.high >= 0) return {};
            return hull({a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
        case Op::mod: return remainder(a, b, node.type);
        default: return bound_power(a, b, node.type);
    }
}

Interval compare(Op op, const Interval& a, const Interval& b) {
    if (op == Op::less && a.low >= b.high) return kFalse;
    if (op == Op::less_equal && a.low > b.high) return kFalse;
    const bool apart = a.high < b.low || b.high < a.low;
    if (op == Op::equal && apart) return kFalse;
    // A comparison with a NaN is false.
    if (a.maybe_nan || b.maybe_nan) return kEither;
    if (op == Op::less) return a.high < b.low ? kTrue : kEither;
    if (op == Op::less_equal) return a.high <= b.low ? kTrue : kEither;
    if (apart) return kTrue;
    if (a.single() && b.single()) return op == Op::equal ? kTrue : kFalse;
    return kEither;
}

// Well inside the range of a float, so that differences and products of such numbers are finite.
bool moderate(const Interval& value) { return value.magnitude() < 1e18; }

Interval mixed(const Interval& a, const Interval& b, const Interval& t, Type type) {
    if (!moderate(a) || !moderate(b) || !moderate(t)) return {};
    Interval result{kInfinity, -kInfinity, false};
    for (const double weight : {t.low, t.high}) {
        const auto at = [&](double from, double to) { return from + (to - from) * weight; };
        result = hull(result, hull({at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)}));
    }
    const double scale = (a.magnitude() + b.magnitude()) * (t.magnitude() + 1);
    result = padded(result, type, scale * tolerance(type));
    const Interval ends = hull(a, b);
    return t.low >= 0 && t.high <= 1 ? within(result, ends.low, ends.high) : result;
}

}  // namespace

Interval bound(const Node& node, std::span<const Interval> args) {
    if (const auto chosen = chosen_argument(node.op, args)) return args[*chosen];
    if (node.op == Op::select) return hull(args[1], args[2]);
    if (is_comparison(node.op)) return compare(node.op, args[0], args[1]);

    Interval result = node.arity == 1   ? unary(node.op, node.type, args[0])
                      : node.arity == 2 ? arithmetic(node, args[0], args[1])
                                        : mixed(args[0], args[1], args[2], node.type);
    result.maybe_nan = result.maybe_nan || std::ranges::any_of(args, &Interval::maybe_nan);
    if (node.type == Type::f32) {
        result.low = static_cast<float>(result.low);
        result.high = static_cast<float>(result.high);
    }
    return result;
}

std::optional<std::size_t> chosen_argument(Op op, std::span<const Interval> args) {
    // The argument that is dropped must not be able to pass on a NaN.
    const auto either = [&](bool first, bool second) -> std::optional<std::size_t> {
        if (first && !args[1].maybe_nan) return 0;
        if (second && !args[0].maybe_nan) return 1;
        return std::nullopt;
    };
    switch (op) {
        case Op::add: return either(args[1].is(0), args[0].is(0));
        case Op::subtract: return either(args[1].is(0), false);
        case Op::multiply: return either(args[1].is(1), args[0].is(1));
        case Op::divide: return either(args[1].is(1), false);
        case Op::min: return either(args[0].high <= args[1].low, args[1].high <= args[0].low);
        case Op::max: return either(args[0].low >= args[1].high, args[1].low >= args[0].high);
        case Op::mix:
            return moderate(args[0]) && moderate(args[1]) ? either(args[2].is(0), args[2].is(1)) : std::nullopt;
        case Op::select:
            if (args[0].single()) return args[0].is(0) ? 2 : 1;
            return std::nullopt;
        default: return std::nullopt;
    }
}

}  // namespace drumlin::field
