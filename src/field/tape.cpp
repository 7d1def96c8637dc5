#include "field/tape.hpp"

#include <algorithm>
#include <limits>

#include "field/masks.hpp"
#include "field/sampler.hpp"

namespace drumlin::field {
namespace {

constexpr NodeId kNone = std::numeric_limits<NodeId>::max();

bool computed(const Node& node) { return node.arity > 0; }

std::array<Interval, 3> argument_intervals(const Node& node, const std::vector<Interval>& intervals) {
    return {intervals[node.args[0]], intervals[node.args[1]], intervals[node.args[2]]};
}

// Writing over an argument keeps a chain of steps in the first-level cache. The step must run as a single row, because
// kernels write a little past the end of each. It must also have an axis: a uniform argument is read again for each
// vector.
bool works_in_place(const Tape& tape, const Step& step) {
    if (step.op == Op::sampler || step.axes == 0) return false;
    return std::ranges::all_of(step.arguments(), [&](NodeId id) {
        const Step& used = tape.steps[id];
        return used.type == step.type && (used.axes == step.axes || used.axes == 0);
    });
}

}  // namespace

bool Tape::is_one_sampler() const {
    const auto fills_tile = [](const Step& step) { return computed(step) && pool_of(step.axes) == kPools - 1; };
    return outputs.size() == 1 && steps.back().op == Op::sampler && steps.back().sampler->traits().has_grid &&
           fills_tile(steps.back()) && std::ranges::count_if(steps, fills_tile) == 1;
}

void TapeEditor::finish(Tape& tape) {
    const auto count = static_cast<NodeId>(tape.steps.size());
    last_use_.assign(count, 0);
    for (const NodeId output : tape.outputs) last_use_[output] = kNone;
    tape.decides = false;
    for (Step& step : tape.steps) step.tight = false;
    for (NodeId i = count; i-- > 0;) {
        const Step& step = tape.steps[i];
        const bool deciding = step.op == Op::sampler ? step.sampler->traits().decides : decides(step.op);
        tape.decides = tape.decides || deciding;
        for (const NodeId argument : step.arguments()) {
            last_use_[argument] = std::max(last_use_[argument], i);
            if (deciding || step.tight) tape.steps[argument].tight = true;
        }
    }

    tape.constants.clear();
    tape.slots = {};
    for (auto& slots : free_) slots.clear();
    for (NodeId i = 0; i < count; ++i) {
        Step& step = tape.steps[i];
        if (step.op == Op::constant) {
            step.slot = static_cast<std::uint32_t>(tape.constants.size());
            tape.constants.emplace_back().fill(step.type, step.value);
        }
        if (!computed(step)) continue;
        step.axes = 0;
        for (const NodeId argument : step.arguments()) step.axes |= tape.steps[argument].axes;
        const auto release = [&](NodeId argument) {
            const Step& used = tape.steps[argument];
            if (last_use_[argument] != i || !computed(used)) return;
            free_[pool_of(used.axes)].push_back(used.slot);
            last_use_[argument] = kNone;
        };
        if (works_in_place(tape, step)) std::ranges::for_each(step.arguments(), release);
        std::vector<std::uint32_t>& slots = free_[pool_of(step.axes)];
        if (slots.empty()) slots.push_back(tape.slots[pool_of(step.axes)]++);
        step.slot = slots.back();
        slots.pop_back();
        std::ranges::for_each(step.arguments(), release);
    }
    find_covers(tape);
}

std::span<const Interval> TapeEditor::bound(const Tape& tape, std::span<const Interval> inputs, bool all_tight) {
    intervals_.resize(tape.steps.size());
    for (std::size_t i = 0; i < tape.steps.size(); ++i) {
        const Step& step = tape.steps[i];
        if (!computed(step)) {
            intervals_[i] = step.op == Op::input ? inputs[step.input()] : Interval::of(step.value);
            continue;
        }
        const std::array<Interval, 3> all = argument_intervals(step, intervals_);
        const std::span args(all.data(), step.arity);
        intervals_[i] =
            step.op == Op::sampler ? step.sampler->bound(args, all_tight || step.tight) : field::bound(step, args);
    }
    return intervals_;
}

const Tape& TapeEditor::shorten(const Tape& tape, std::span<const Interval> inputs) {
    if (&prune(tape, inputs) == &tape) return tape;
    finish(shortened_);
    return shortened_;
}

const Tape& TapeEditor::prune(const Tape& tape, std::span<const Interval> inputs) {
    bound(tape, inputs);
    const auto count = static_cast<NodeId>(tape.steps.size());
    same_as_.resize(count);
    bool shorter = false;
    for (NodeId i = 0; i < count; ++i) {
        const Step& step = tape.steps[i];
        same_as_[i] = i;
        if (!computed(step)) continue;
        if (intervals_[i].single()) {
            shorter = true;
        } else if (const auto chosen = chosen_argument(step.op, argument_intervals(step, intervals_))) {
            same_as_[i] = same_as_[step.args[*chosen]];
            shorter = true;
        }
    }
    if (!shorter) return tape;

    renumbered_.assign(count, kNone);
    for (const NodeId output : tape.outputs) renumbered_[same_as_[output]] = 0;
    for (NodeId i = count; i-- > 0;) {
        if (renumbered_[i] == kNone || intervals_[i].single()) continue;
        for (const NodeId argument : tape.steps[i].arguments()) renumbered_[same_as_[argument]] = 0;
    }

    shortened_.steps.clear();
    for (NodeId i = 0; i < count; ++i) {
        if (renumbered_[i] == kNone) continue;
        renumbered_[i] = static_cast<NodeId>(shortened_.steps.size());
        Step& step = shortened_.steps.emplace_back(tape.steps[i]);
        if (intervals_[i].single()) step = {{.type = step.type, .truth = step.truth, .value = intervals_[i].low}};
        for (NodeId& argument : step.arguments()) argument = renumbered_[same_as_[argument]];
    }
    shortened_.outputs.clear();
    for (const NodeId output : tape.outputs) shortened_.outputs.push_back(renumbered_[same_as_[output]]);
    return shortened_;
}

void TapeEditor::narrow(const Tape& tape, std::span<const NodeId> outputs, std::span<const Axes> input_axes,
                        Tape& out) {
    // A step is known by the two lists agreeing, so neither is cleared, and the cost is that of what is kept.
    if (renumbered_.size() < tape.steps.size()) renumbered_.resize(tape.steps.size());
    kept_.clear();
    const auto keep = [&](NodeId id) {
        if (renumbered_[id] < kept_.size() && kept_[renumbered_[id]] == id) return;
        renumbered_[id] = static_cast<NodeId>(kept_.size());
        kept_.push_back(id);
    };
    for (const NodeId output : outputs) keep(output);
    for (std::size_t next = 0; next < kept_.size();) {
        for (const NodeId argument : tape.steps[kept_[next++]].arguments()) keep(argument);
    }
    std::ranges::sort(kept_);

    out.steps.clear();
    out.steps.reserve(kept_.size());
    for (const NodeId id : kept_) {
        renumbered_[id] = static_cast<NodeId>(out.steps.size());
        Step& step = out.steps.emplace_back(tape.steps[id]);
        if (step.op == Op::input && !input_axes.empty()) step.axes = input_axes[step.input()];
        for (NodeId& argument : step.arguments()) argument = renumbered_[argument];
    }
    out.outputs.clear();
    for (const NodeId output : outputs) out.outputs.push_back(renumbered_[output]);
}

}  // namespace drumlin::field
