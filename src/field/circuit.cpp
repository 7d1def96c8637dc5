#include "field/circuit.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/lease.hpp"

namespace drumlin::field {
namespace {

using Role = Circuit::Gate::Role;

bool has_flat_axis(const Step& step) { return (step.axes & kFlatAxes) != 0; }
bool fills_slab(const Step& step) { return step.arity > 0 && has_flat_axis(step) && (step.axes & bit_of(kY)) != 0; }
bool is_y(const Step& step) { return step.op == Op::input && step.input() == kY; }

Comparison comparison_of(Op op, bool swapped) {
    if (op == Op::less) return swapped ? Comparison::greater : Comparison::less;
    return swapped ? Comparison::greater_equal : Comparison::less_equal;
}

// Kept from one circuit to the next for its buffers.
class Wirer {
  public:
    void wire(const Columns& columns, std::span<const std::size_t> conditions, Circuit& circuit) {
        columns_ = &columns;
        circuit_ = &circuit;
        specialise(conditions);
        add_gates();
        group_tests();
    }

  private:
    struct Leaf {
        Circuit::Test test;
        std::array<NodeId, 2> values;
        NodeId group = 0;
    };

    void specialise(std::span<const std::size_t> conditions) {
        const Program& program = columns_->program();
        ids_.clear();
        for (const std::size_t output : conditions) ids_.push_back(program.tall.outputs[output]);
        editor_.narrow(program.tall, ids_, {}, narrowed_);
        tape_ = program.optimised ? editor_.prune(narrowed_, columns_->intervals()) : narrowed_;
        for (Step& step : tape_.steps) {
            step.axes = step.op == Op::input ? columns_->values()[step.input()].axes : 0;
            for (const NodeId argument : step.arguments()) step.axes |= tape_.steps[argument].axes;
        }
        zero_ = static_cast<NodeId>(tape_.steps.size());
        tape_.steps.emplace_back();
    }

    [[nodiscard]] Role role_of(const Step& step) const {
        const Step& second = tape_.steps[step.args[1]];
        if (step.truth && step.op == Op::min) return Role::both;
        if (step.truth && step.op == Op::max) return Role::either;
        const bool negates =
            step.op == Op::equal && tape_.steps[step.args[0]].truth && second.op == Op::constant && second.value == 0;
        return negates ? Role::opposite : Role::test;
    }

    void add_gates() {
        // First 1 for each step that needs a gate, and then its number.
        ids_.assign(zero_, 0);
        for (const NodeId output : tape_.outputs) ids_[output] = 1;
        for (NodeId id = zero_; id-- > 0;) {
            const Step& step = tape_.steps[id];
            if (ids_[id] == 0 || role_of(step) == Role::test) continue;
            ids_[step.args[0]] = 1;
            if (role_of(step) != Role::opposite) ids_[step.args[1]] = 1;
        }
        leaves_.clear();
        circuit_->gates.reserve(std::ranges::count(ids_, 1));
        circuit_->edges.reserve(circuit_->gates.capacity() / 2 + 1);
        for (NodeId id = 0; id < zero_; ++id) {
            if (ids_[id] == 0) continue;
            const Step& step = tape_.steps[id];
            const Role role = role_of(step);
            ids_[id] = static_cast<NodeId>(circuit_->gates.size());
            circuit_->gates.push_back({role, {ids_[step.args[0]], ids_[step.args[role == Role::opposite ? 0 : 1]]}});
            if (role == Role::test) add_leaf(id);
        }
        for (const NodeId output : tape_.outputs) circuit_->outputs.push_back(ids_[output]);
    }

    void add_edge(const Circuit::Edge& edge) {
        circuit_->gates.back() = {Role::edge, {static_cast<std::uint32_t>(circuit_->edges.size())}};
        circuit_->edges.push_back(edge);
    }

    void add_leaf(NodeId id) {
        const std::vector<Step>& steps = tape_.steps;
        const Step& step = steps[id];
        if (step.op == Op::constant) {
            constexpr double kHighest = std::numeric_limits<double>::infinity();
            return add_edge({step.value == 0 ? Comparison::greater : Comparison::less, Interval::of(kHighest)});
        }
        if (step.op != Op::less && step.op != Op::less_equal) {
            leaves_.push_back({{ids_[id], Comparison::greater}, {id, zero_}});
            return;
        }
        for (const std::size_t side : {0, 1}) {
            if (is_y(steps[step.args[side]]) && tries_edge(comparison_of(step.op, side == 1), step.args[1 - side]))
                return;
        }
        const bool swapped = !has_flat_axis(steps[step.args[0]]) && has_flat_axis(steps[step.args[1]]);
        Leaf leaf{{ids_[id], comparison_of(step.op, swapped)},
                  {step.args[swapped ? 1 : 0], step.args[swapped ? 0 : 1]}};
        NodeId& first = leaf.values[0];
        if (leaf.test.comparison == Comparison::less && steps[first].op == Op::abs) {
            leaf.test.comparison = Comparison::size_less;
            first = steps[first].args[0];
        }
        if (steps[first].op == Op::widen && !has_flat_axis(steps[leaf.values[1]])) first = steps[first].args[0];
        leaves_.push_back(leaf);
    }

    bool tries_edge(Comparison comparison, NodeId other) {
        const Step& wide = tape_.steps[other];
        const Step& step = wide.op == Op::widen ? tape_.steps[wide.args[0]] : wide;
        if (!columns_->program().optimised || step.arity > 0 || is_y(step)) return false;
        const bool constant = step.op == Op::constant;
        const Interval interval = constant ? Interval::of(step.value) : columns_->intervals()[step.input()];
        if (interval.single()) {
            add_edge({comparison, interval});
        } else if (!constant && sample_count(step.axes, columns_->extent()) == columns_->size()) {
            add_edge({comparison, interval, step.type, columns_->values()[step.input()].data});
        }
        return circuit_->gates.back().role == Role::edge;
    }

    // `ids_` is a forest here, with a tree for each group.
    NodeId root_of(NodeId id) {
        while (ids_[id] != id) id = ids_[id] = ids_[ids_[id]];
        return id;
    }

    void group_tests() {
        // The leaves join the steps, so that only what they need is shared.
        const std::size_t count = tape_.steps.size();
        ids_.resize(count + leaves_.size());
        std::iota(ids_.begin(), ids_.end(), 0);
        needed_.assign(count, false);
        const auto join = [&](NodeId user, std::span<const NodeId> values) {
            for (const NodeId value : values) {
                if (!fills_slab(tape_.steps[value])) continue;
                needed_[value] = true;
                const NodeId root = root_of(user);
                ids_[root_of(value)] = root;
            }
        };
        for (NodeId i = 0; i < leaves_.size(); ++i) join(count + i, leaves_[i].values);
        for (NodeId id = count; id-- > 0;) {
            if (needed_[id]) join(id, tape_.steps[id].arguments());
        }
        for (NodeId i = 0; i < leaves_.size(); ++i) leaves_[i].group = root_of(count + i);
        std::ranges::sort(leaves_, {}, [](const Leaf& leaf) { return std::pair(leaf.group, leaf.test.gate); });
        circuit_->groups.reserve(leaves_.size());
        for (auto first = leaves_.begin(); first != leaves_.end();) {
            const auto end =
                std::find_if(first, leaves_.end(), [&](const Leaf& leaf) { return leaf.group != first->group; });
            add_group({std::exchange(first, end), end});
        }
    }

    void add_group(std::span<const Leaf> leaves) {
        Circuit::Group& group = circuit_->groups.emplace_back();
        const auto is_upright = [&](NodeId id) { return group.tape.steps[id].axes == bit_of(kY); };
        ids_.clear();
        group.tests.reserve(leaves.size());
        for (const Leaf& leaf : leaves) {
            group.tests.push_back(leaf.test);
            ids_.insert(ids_.end(), leaf.values.begin(), leaf.values.end());
        }
        editor_.narrow(tape_, ids_, {}, group.tape);
        const auto count = [&](Op op) { return std::ranges::count(group.tape.steps, op, &Step::op); };
        group.inputs.reserve(count(Op::input) + 1);
        group.intervals.reserve(count(Op::input) + 1);
        group.tape.constants.reserve(count(Op::constant));
        group.inputs.push_back(columns_->values()[kY]);
        group.intervals.emplace_back();
        group.graded = std::ranges::any_of(group.tape.outputs, is_upright);
        for (Step& step : group.tape.steps) {
            if (fills_slab(step)) {
                ++group.wide_steps;
                group.graded |= step.op != Op::sampler && std::ranges::any_of(step.arguments(), is_upright);
            } else if (is_y(step)) {
                step.value = 0;
            } else if (step.op == Op::input) {
                group.inputs.push_back(columns_->values()[step.input()]);
                group.intervals.push_back(columns_->intervals()[step.input()]);
                step.value = static_cast<double>(group.inputs.size() - 1);
            }
        }
        editor_.finish(group.tape);
    }

    const Columns* columns_ = nullptr;
    Circuit* circuit_ = nullptr;
    TapeEditor editor_;
    Tape narrowed_;
    Tape tape_;
    NodeId zero_ = 0;  // The last step, which is added for conditions that come as numbers to be compared with.
    std::vector<NodeId> ids_;
    std::vector<bool> needed_;
    std::vector<Leaf> leaves_;
};

}  // namespace

Circuit::Circuit(const Columns& columns, std::span<const std::size_t> conditions) {
    if (!conditions.empty()) Lease<Wirer>().get().wire(columns, conditions, *this);
}

std::size_t Circuit::bytes() const {
    std::size_t total = gates.size() * (sizeof(Gate) + sizeof(Edge));
    for (const Group& group : groups)
        total += 2 * sizeof(Group) + group.tape.steps.capacity() * sizeof(Step) +
                 group.tape.constants.capacity() * sizeof(Splat);
    return total;
}

}  // namespace drumlin::field
