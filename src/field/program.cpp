#include "field/program.hpp"

namespace drumlin::field {
namespace {

Tape record(const Graph& graph, NodeId root) {
    Tape tape;
    for (const Node& node : graph.extract(root)) tape.steps.push_back({node});
    tape.outputs = {static_cast<NodeId>(tape.steps.size() - 1)};
    return tape;
}

void split_at_y(const Tape& whole, Tape& flat, Tape& tall) {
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
            const auto input = static_cast<double>(kAxisCount + flat.outputs.size());
            step = {{.op = Op::input, .type = step.type, .axes = step.axes, .value = input}};
            flat.outputs.push_back(in_flat[id]);
        }
        return in_tall[id] = append(tall, step);
    };
    for (NodeId id = 0; id < whole.steps.size(); ++id) {
        Step step = whole.steps[id];
        const bool varies_with_y = (step.axes & bit_of(kY)) != 0;
        for (NodeId& argument : step.arguments()) argument = varies_with_y ? hand_over(argument) : in_flat[argument];
        (varies_with_y ? in_tall : in_flat)[id] = append(varies_with_y ? tall : flat, step);
    }
    for (const NodeId output : whole.outputs) tall.outputs.push_back(hand_over(output));
}

}  // namespace

Program::Program(std::shared_ptr<const Graph> source, NodeId root)
    : graph(std::move(source)),
      kernels_by_type{kernels_for(graph->simd(), Type::f32), kernels_for(graph->simd(), Type::f64)},
      whole(record(*graph, root)) {
    TapeEditor editor;
    editor.finish(whole);
    if (!graph->optimises()) return;

    const Interval anywhere = Interval::of({-kWorldLimit, kWorldLimit});
    const std::array world{anywhere, anywhere, anywhere};
    whole = editor.shorten(whole, world);
    direct = whole.is_one_sampler() && editor.bound(whole, world).back().finite();
    split_at_y(whole, flat, tall);
    editor.finish(flat);
    editor.finish(tall);
}

Interval Program::bound(const Box& box) const {
    const std::array inputs{Interval::of(box.x), Interval::of(box.z), Interval::of(box.y)};
    return TapeEditor().bound(whole, inputs, true)[whole.outputs[0]];
}

}  // namespace drumlin::field
