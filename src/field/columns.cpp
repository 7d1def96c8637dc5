#include "field/columns.hpp"

#include <algorithm>
#include <cstring>

#include "base/lease.hpp"

namespace drumlin::field {

struct Columns::Scratch {
    TapeEditor editor;
    Runner runner;
    std::array<std::vector<double>, 2> positions;
    std::vector<const void*> inputs;
};

Columns::Columns(const Program& program, Layout layout, std::span<const double> x, std::span<const double> z,
                 std::span<const void* const> given)
    : program_(&program),
      extent_{x.size(), layout == Layout::grid ? z.size() : 1, 1},
      values_(program.inputs + program.flat.outputs.size()),
      intervals_(values_.size()) {
    const Lease<Scratch> lease;
    Scratch& scratch = lease.get();
    scratch.inputs.resize(values_.size());
    const auto take = [&](std::size_t input, const void* data, Type type, Axes axes) {
        if (layout == Layout::scattered && axes != 0) axes = bit_of(kX);
        scratch.inputs[input] = data;
        values_[input].axes = axes;
        intervals_[input] = program.kernels(type).measure(data, sample_count(axes, extent_));
    };
    for (const auto& [axis, places] : {std::pair{kX, x}, {kZ, z}}) {
        scratch.positions[axis].resize(places.size() + kMaxLanes);
        std::ranges::copy(places, scratch.positions[axis].begin());
        take(axis, scratch.positions[axis].data(), Type::f64, bit_of(axis));
    }
    values_[kY].axes = bit_of(kY);
    intervals_[kY] = kAnyLayer;
    for (std::size_t i = 0; i < given.size(); ++i) take(kAxisCount + i, given[i], program.given_types[i], kFlatAxes);

    if (!program.flat.outputs.empty()) {
        const bool prunes = program.optimised && program.flat.decides;
        const Tape& flat = prunes ? scratch.editor.shorten(program.flat, intervals_) : program.flat;
        if (layout == Layout::scattered) {
            scratch.runner.run_points(flat, scratch.inputs, size());
        } else {
            scratch.runner.run_grid(flat, scratch.inputs, extent_);
        }
        for (std::size_t i = 0; i < flat.outputs.size(); ++i) {
            const Step& step = flat.steps[flat.outputs[i]];
            take(program.inputs + i, scratch.runner.value(flat.outputs[i]), step.type, step.axes);
        }
    }
    keep(scratch);
}

// Copies what the tall tape reads. A value that is the same in every column is kept as a constant is.
void Columns::keep(const Scratch& scratch) {
    const auto for_each_input = [&](const auto& visit) {
        for (const Step& step : program_->tall.steps) {
            if (step.op != Op::input || step.input() == kY) continue;
            Values& values = values_[step.input()];
            if (intervals_[step.input()].single()) values.axes = 0;
            const std::size_t bytes = sample_count(values.axes, extent_) * size_of(step.type);
            visit(step, values, bytes, divide_up(bytes, sizeof(Splat)) + 1);
        }
    };
    for_each_input([&](const Step&, Values&, std::size_t, std::size_t splats) { room_ += splats * sizeof(Splat); });
    memory_ = std::make_unique_for_overwrite<Splat[]>(room_ / sizeof(Splat));
    Splat* next = memory_.get();
    for_each_input([&](const Step& step, Values& values, std::size_t bytes, std::size_t splats) {
        const void* from = scratch.inputs[step.input()];
        // Kernels read the padding too, and are slow on some of the numbers that it might hold.
        std::fill_n(next + splats - 2, 2, Splat{});
        if (values.axes == 0) next->fill(step.type, read_value(step.type, from));
        std::memcpy(next, from, bytes);
        values.data = std::exchange(next, next + splats)->bytes.data();
    });
}

Interval Columns::interval(std::size_t output) const {
    const Step& step = program_->tall.steps[program_->tall.outputs[output]];
    return step.op == Op::input ? intervals_[step.input()] : Interval::of(step.value);
}

// Calls `visit(values, first column, count)` for runs that cover the columns. The step is an input or a constant.
template <class Visit>
void Columns::for_each_run(const Step& step, const Visit& visit) const {
    if (step.op == Op::constant) return visit(Operand{&program_->tall.constants[step.slot], 0}, 0, size());
    const auto [data, axes] = values_[step.input()];
    if (axes == 0) return visit(Operand{data, 0}, 0, size());
    if (sample_count(axes, extent_) == size()) return visit(Operand{data}, 0, size());
    Splat same;
    for (std::size_t row = 0; row < extent_[kZ]; ++row) {
        if (axes == bit_of(kZ)) same.fill(step.type, read_value(step.type, data, row));
        visit(axes == bit_of(kZ) ? Operand{&same, 0} : Operand{data}, row * extent_[kX], extent_[kX]);
    }
}

bool Columns::read(std::size_t output, float* out) const {
    const Step& step = program_->tall.steps[program_->tall.outputs[output]];
    bool finite = true;
    for_each_run(step, [&](const Operand& from, std::size_t first, std::size_t count) {
        finite &= program_->kernels(step.type).emit(from, count, out + first);
    });
    return finite;
}

void Columns::read_exactly(std::size_t output, void* out) const {
    const Step& step = program_->tall.steps[program_->tall.outputs[output]];
    const std::size_t size = size_of(step.type);
    for_each_run(step, [&](const Operand& from, std::size_t first, std::size_t count) {
        const std::size_t run = from.index_mask == 0 ? kMaxLanes : count;
        for (std::size_t i = 0; i < count; i += run)
            std::memcpy(static_cast<std::byte*>(out) + (first + i) * size, from.data, std::min(run, count - i) * size);
    });
}

}  // namespace drumlin::field
