#include "field/estimate.hpp"

#include <cmath>

namespace drumlin::field {
namespace {

using Role = Circuit::Gate::Role;

Interval bound_comparison(Comparison comparison, Interval first, Interval second) {
    if (comparison == Comparison::size_less) first = bound({.op = Op::abs, .arity = 1}, {&first, 1});
    const bool strict = comparison != Comparison::less_equal && comparison != Comparison::greater_equal;
    return bound({.op = strict ? Op::less : Op::less_equal, .arity = 2},
                 holds_above(comparison) ? std::array{second, first} : std::array{first, second});
}

}  // namespace

std::uint32_t Ladder::all() const { return bits_of({0, divide_up(layers.high - layers.low, step)}); }

Estimate::Odds Estimate::odds_of(const Circuit::Edge& edge) const {
    const std::int64_t count = ladder_.layers.high - ladder_.layers.low;
    const auto layers_under = [&](double value) {
        const double turn = turns_past(edge.comparison) ? std::floor(value) + 1 : std::ceil(value);
        return static_cast<std::int64_t>(
            std::clamp(turn - static_cast<double>(ladder_.layers.low), 0.0, static_cast<double>(count)));
    };
    const std::int64_t fewest = layers_under(edge.interval.low);
    const std::uint32_t all_under = fewest == count ? ~0U : bits_of({0, fewest / ladder_.step});
    const std::uint32_t any_under = bits_of({0, divide_up(layers_under(edge.interval.high), ladder_.step)}) | all_under;
    return holds_above(edge.comparison) ? Odds{~any_under, ~all_under} : Odds{all_under, any_under};
}

void Estimate::propagate(const Circuit& circuit, std::span<const std::uint32_t> wanted) {
    for (std::size_t i = 0; i < odds_.size(); ++i) {
        const auto [role, reads] = circuit.gates[i];
        odds_[i].needed = 0;
        if (role >= Role::edge) continue;
        const Odds& a = odds_[reads[0]];
        const Odds& b = odds_[reads[1]];
        odds_[i] = role == Role::both     ? Odds{a.surely & b.surely, a.maybe & b.maybe}
                   : role == Role::either ? Odds{a.surely | b.surely, a.maybe | b.maybe}
                                          : Odds{~a.maybe, ~a.surely};
    }
    for (std::size_t i = 0; i < wanted.size(); ++i) odds_[circuit.outputs[i]].needed |= wanted[i];
    for (std::size_t i = odds_.size(); i-- > 0;) {
        const std::uint32_t needed = odds_[i].needed &= odds_[i].maybe & ~odds_[i].surely;
        if (circuit.gates[i].role >= Role::edge) continue;
        for (const std::uint32_t read : circuit.gates[i].reads) odds_[read].needed |= needed;
    }
}

std::uint32_t Estimate::needed(const Circuit::Group& group) const {
    std::uint32_t rungs = 0;
    for (const Circuit::Test& test : group.tests) rungs |= odds_[test.gate].needed;
    return rungs;
}

std::span<const Interval> Estimate::inputs(const Circuit::Group& group, Layers layers) {
    inputs_ = group.intervals;
    inputs_[0] = Interval::of({static_cast<double>(layers.low), static_cast<double>(layers.high - 1)});
    return inputs_;
}

// Notes the tests that bounds decide on these rungs, and tells whether that is all that are needed there.
bool Estimate::settles(const Circuit::Group& group, Layers rungs) {
    const std::span<const Interval> values = editor_.bound(group.tape, inputs(group, ladder_.rungs(rungs)), true);
    const std::uint32_t bits = bits_of(rungs);
    const NodeId* output = group.tape.outputs.data();
    bool settled = true;
    for (const Circuit::Test& test : group.tests) {
        const Interval holds = bound_comparison(test.comparison, values[output[0]], values[output[1]]);
        output += 2;
        Odds& odds = odds_[test.gate];
        if (holds.is(1)) odds.surely |= bits;
        if (holds.is(0)) odds.maybe &= ~bits;
        settled = settled && (holds.single() || (odds.needed & bits) == 0);
    }
    return settled;
}

// What rises or falls with y is open in one stretch, so this closes in on that from both ends.
void Estimate::judge(const Circuit::Group& group, Layers rungs) {
    if (settles(group, rungs) || !group.graded) return;
    for (std::int64_t some = 16; some > 0; some /= 2) {
        if (some < rungs.high - rungs.low && settles(group, {rungs.high - some, rungs.high})) rungs.high -= some;
        if (some < rungs.high - rungs.low && settles(group, {rungs.low, rungs.low + some})) rungs.low += some;
    }
}

void Estimate::make(const Circuit& circuit, const Ladder& ladder, std::span<const std::uint32_t> wanted, bool bounds) {
    ladder_ = ladder;
    odds_.resize(circuit.gates.size());
    for (std::size_t i = 0; i < odds_.size(); ++i) {
        const auto [role, reads] = circuit.gates[i];
        odds_[i] = role == Circuit::Gate::Role::edge ? odds_of(circuit.edges[reads[0]]) : Odds{};
    }
    propagate(circuit, wanted);
    if (!bounds) return;
    bool judged = false;
    for (const Circuit::Group& group : circuit.groups) {
        const std::uint32_t rungs = needed(group);
        if (rungs != 0) judge(group, hull_of(rungs));
        judged = judged || rungs != 0;
    }
    if (judged) propagate(circuit, wanted);
}

}  // namespace drumlin::field
