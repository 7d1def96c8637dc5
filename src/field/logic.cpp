#include "field/logic.hpp"

#include <algorithm>
#include <functional>

namespace drumlin::field {

namespace {

bool bounds_a_size(const Tape& tape, const Step& step) {
    return step.op == Op::less && tape.steps[step.args[0]].op == Op::abs;
}

}  // namespace

// Whether each layer of such a value is one array over all columns, or one number.
bool Logic::layerwise(Axes axes) const {
    const std::size_t samples = sample_count(axes & kFlatAxes, extent_);
    return samples == 1 || samples == extent_[kX] * extent_[kZ];
}

Logic::Role Logic::role_of(const Tape& tape, NodeId id) const {
    const Step& step = tape.steps[id];
    const Step& first = tape.steps[step.args[0]];
    const Step& second = tape.steps[step.args[1]];
    if (step.truth && step.op == Op::min) return Role::both;
    if (step.truth && step.op == Op::max) return Role::either;
    if (step.op == Op::equal && first.truth && second.op == Op::constant && second.value == 0) return Role::opposite;
    const bool direct =
        is_comparison(step.op) && layerwise(gates_[step.args[0]].axes) && layerwise(gates_[step.args[1]].axes);
    return direct ? Role::comparison : Role::value;
}

void Logic::plan(const Tape& tape) {
    const auto count = static_cast<NodeId>(tape.steps.size());
    gates_.assign(count, {});
    for (NodeId i = 0; i < count; ++i) {
        if (tape.steps[i].op == Op::input) gates_[i].axes = tape.steps[i].axes;
        for (const NodeId argument : tape.steps[i].arguments()) gates_[i].axes |= gates_[argument].axes;
    }
    for (const NodeId output : tape.outputs) gates_[output].wanted = true;
    operands_.clear();
    std::size_t words = 0;
    for (NodeId i = count; i-- > 0;) {
        Gate& gate = gates_[i];
        if (!gate.wanted) continue;
        gate.role = role_of(tape, i);
        gate.first_word = std::exchange(words, words + word_count_);
        const auto& args = tape.steps[i].args;
        switch (gate.role) {
            case Role::comparison:
                operands_.insert(operands_.end(),
                                 {args[1], bounds_a_size(tape, tape.steps[i]) ? tape.steps[args[0]].args[0] : args[0]});
                break;
            case Role::value: operands_.push_back(i); break;
            case Role::opposite: gates_[args[0]].wanted = true; break;
            default: gates_[args[0]].wanted = gates_[args[1]].wanted = true;
        }
    }
    std::ranges::reverse(operands_);
    if (words_.size() < words) words_.resize(words);
}

void Logic::compare(BitKernel kernel, const Step& a, const void* a_values, const Step& b, const void* b_values,
                    std::uint32_t* out) const {
    const std::size_t columns = extent_[kX] * extent_[kZ];
    std::array<Splat, 2> splats;
    const auto layer_of = [&](const Step& step, const void* values, std::size_t y, Splat& splat) -> Operand {
        const std::size_t samples = sample_count(step.axes & kFlatAxes, extent_);
        const std::size_t first = (step.axes & bit_of(kY)) != 0 ? y * samples : 0;
        if (samples > 1) return {static_cast<const std::byte*>(values) + first * size_of(step.type)};
        if (y == 0 || first > 0) splat.fill(step.type, field::read_value(step.type, values, first));
        return {&splat, 0};
    };
    for (std::size_t y = 0; y < extent_[kY]; ++y) {
        kernel(layer_of(a, a_values, y, splats[0]), layer_of(b, b_values, y, splats[1]), columns,
               out + y * (word_count_ / extent_[kY]));
    }
}

void Logic::read_value(const Program& program, NodeId step, std::uint32_t* out) {
    const std::size_t columns = extent_[kX] * extent_[kZ];
    Step condition = numbers_.steps[step];
    const void* values = runner_.value(step);
    if (condition.axes == 0) {
        std::fill_n(out, word_count_, field::read_value(condition.type, values) == 0 ? 0 : ~0U);
        return;
    }
    if (!layerwise(condition.axes)) {
        spread_.resize(columns * extent_[kY] + kMaxLanes);
        runner_.spread(numbers_, step, spread_.data());
        condition.axes = kFlatAxes | bit_of(kY);
        values = spread_.data();
    }
    const double zero = 0;
    compare(program.kernels(condition.type).to_bits(Op::less), {{.type = condition.type}}, &zero, condition, values,
            out);
}

void Logic::run(const Program& program, const Tape& tape, std::span<const void* const> inputs, const Extent& extent) {
    extent_ = extent;
    word_count_ = divide_up<std::size_t>(extent[kX] * extent[kZ], 32) * extent[kY];
    plan(tape);
    editor_.narrow(tape, operands_, {}, numbers_);
    editor_.finish(numbers_);
    runner_.run_grid(numbers_, inputs, extent);

    const NodeId* operand = numbers_.outputs.data();
    for (NodeId i = 0; i < tape.steps.size(); ++i) {
        const Step& step = tape.steps[i];
        std::uint32_t* out = &words_[gates_[i].first_word];
        const std::span<const std::uint32_t> first = bits(step.args[0]);
        const std::uint32_t* second = bits(step.args[1]).data();
        switch (gates_[i].role) {
            case Role::unused: break;
            case Role::both: std::transform(first.begin(), first.end(), second, out, std::bit_and<>()); break;
            case Role::either: std::transform(first.begin(), first.end(), second, out, std::bit_or<>()); break;
            case Role::opposite: std::transform(first.begin(), first.end(), out, std::bit_not<>()); break;
            case Role::value: read_value(program, *operand++, out); break;
            case Role::comparison: {
                const Step& a = numbers_.steps[operand[0]];
                compare(program.kernels(a.type).to_bits(bounds_a_size(tape, step) ? Op::abs : step.op), a,
                        runner_.value(operand[0]), numbers_.steps[operand[1]], runner_.value(operand[1]), out);
                operand += 2;
            }
        }
    }
}

}  // namespace drumlin::field
