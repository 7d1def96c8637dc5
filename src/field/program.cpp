#include "field/program.hpp"

#include <algorithm>

#include "field/detail.hpp"
#include "field/masks.hpp"

namespace drumlin::field {
namespace {

Tape record(const Graph& graph, std::span<const NodeId> roots, std::span<const NodeId> given) {
    Graph::Extract extract = graph.extract(roots, given);
    Tape tape;
    for (const Node& node : extract.nodes) tape.steps.push_back({node});
    tape.outputs = std::move(extract.roots);
    return tape;
}

void split_at_y(const Tape& whole, std::size_t inputs, Tape& flat, Tape& tall) {
    constexpr NodeId kAbsent = ~NodeId{0};
    std::vector<NodeId> in_flat(whole.steps.size(), kAbsent);
    std::vector<NodeId> in_tall(whole.steps.size(), kAbsent);
    const auto append = [](Tape& tape, const Step& step) {
        tape.steps.push_back(step);
        return static_cast<NodeId>(tape.steps.size() - 1);
    };
    const auto hand_over = [&](NodeId id) {
        if (in_tall[id] != kAbsent) return in_tall[id];
        Step step = whole.steps[id];
        if (step.arity > 0) {
            const auto input = static_cast<double>(inputs + flat.outputs.size());
            step = {{.op = Op::input, .type = step.type, .truth = step.truth, .axes = step.axes, .value = input}};
            flat.outputs.push_back(in_flat[id]);
        }
        return in_tall[id] = append(tall, step);
    };
    // Floats are widened on the far side, since they take half the room and can often be compared as they are.
    std::vector<NodeId> widened(whole.steps.size(), kAbsent);
    const auto pass_on = [&](NodeId id) {
        Step step = whole.steps[id];
        if (step.op != Op::widen || in_tall[id] != kAbsent) return hand_over(id);
        if (widened[id] != kAbsent) return widened[id];
        step.args[0] = hand_over(step.args[0]);
        return widened[id] = append(tall, step);
    };
    for (NodeId id = 0; id < whole.steps.size(); ++id) {
        Step step = whole.steps[id];
        const bool varies_with_y = (step.axes & bit_of(kY)) != 0;
        for (NodeId& argument : step.arguments()) argument = varies_with_y ? pass_on(argument) : in_flat[argument];
        (varies_with_y ? in_tall : in_flat)[id] = append(varies_with_y ? tall : flat, step);
    }
    for (const NodeId output : whole.outputs) tall.outputs.push_back(hand_over(output));
}

}  // namespace

Program::Program(const Graph& graph, const std::vector<NodeId>& roots, double detail, std::span<const NodeId> given,
                 double reach)
    : simd(graph.simd()),
      optimised(graph.optimises()),
      inputs(kAxisCount + given.size()),
      kernels_by_type{kernels_for(simd, Type::f32), kernels_for(simd, Type::f64)},
      whole(record(graph, roots, given)) {
    for (const NodeId id : given) given_types.push_back(graph[id].type);
    if (detail > 0) coarse_samplers = coarsen(whole, detail);
    TapeEditor editor;
    editor.finish(whole);
    if (optimised) {
        std::vector<Interval> anywhere(inputs);
        anywhere[kX] = anywhere[kZ] = Interval::of({-reach, reach});
        anywhere[kY] = kAnyLayer;
        whole = editor.shorten(whole, anywhere);
        plan_masks(whole, editor.bound(whole, anywhere));
        editor.finish(whole);
        direct = whole.is_one_sampler() && editor.bound(whole, anywhere).back().finite();
    }
    split_at_y(whole, inputs, flat, tall);
    editor.narrow(Tape(flat), std::vector(flat.outputs), {}, flat);
    editor.finish(flat);
    editor.finish(tall);
}

Interval Program::bound(const Box& box, std::size_t output) const {
    const std::array coordinates{Interval::of(box.x), Interval::of(box.z), Interval::of(box.y)};
    return TapeEditor().bound(whole, coordinates, true)[whole.outputs[output]];
}

}  // namespace drumlin::field
