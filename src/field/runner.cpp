#include "field/runner.hpp"

#include <algorithm>
#include <bit>

#include "field/sampler.hpp"

namespace drumlin::field {
namespace {

// Narrower grids waste most of a vector; the point path packs them better.
constexpr std::size_t kNarrowestGrid = 4;
constexpr std::size_t kFewestWorthSkipping = 64;

bool has(Axes axes, std::size_t axis) { return (axes & bit_of(axis)) != 0; }

// Walks a value that has only some axes, in step with a tile that has more.
class Cursor {
  public:
    void start(const Step& step, const void* data, const Extent& extent, std::size_t row_axis) {
        data_ = static_cast<const std::byte*>(data);
        type_ = step.type;
        along_row_ = has(step.axes, row_axis);
        uniform_ = step.axes == 0;
        std::size_t stride = size_of(type_);
        for (std::size_t axis = 0; axis < kAxisCount; ++axis) {
            if (!has(step.axes, axis)) continue;
            stride_[axis] = stride;
            stride *= extent[axis];
        }
    }

    Operand row(std::size_t z, std::size_t y) {
        const void* start = data_ + z * stride_[kZ] + y * stride_[kY];
        if (along_row_) return {start};
        if (uniform_) return {start, 0};
        splat_.fill(type_, read_value(type_, start));
        return {&splat_, 0};
    }

  private:
    Splat splat_;
    const std::byte* data_ = nullptr;
    Extent stride_{};
    Type type_ = Type::f32;
    bool along_row_ = false;
    bool uniform_ = false;
};

}  // namespace

void Runner::reserve(const Tape& tape, std::size_t line, std::size_t block) {
    const auto splats = [](std::size_t samples) { return (samples + 2 * kMaxLanes - 1) / kMaxLanes; };
    stride_ = {2, splats(line), splats(block)};
    std::size_t total = 0;
    for (std::size_t pool = 0; pool < kPools; ++pool) {
        first_[pool] = total;
        total += stride_[pool] * tape.slots[pool];
    }
    if (memory_.size() < total) memory_.resize(total);
    if (values_.size() < tape.steps.size()) values_.resize(tape.steps.size());
}

Operand Runner::operand(const Tape& tape, NodeId id) const {
    return tape.steps[id].axes == 0 ? Operand{values_[id], 0} : Operand{values_[id]};
}

void Runner::run_points(const Tape& tape, std::span<const void* const> inputs, std::size_t count, float* direct) {
    reserve(tape, count, count);
    const void** value = values_.data();
    for (const Step& step : tape.steps) {
        if (step.arity == 0) {
            *value++ = step.op == Op::input ? inputs[step.input()] : &tape.constants[step.slot];
            continue;
        }
        const std::array in{operand(tape, step.args[0]), operand(tape, step.args[1]), operand(tape, step.args[2])};
        void* out = direct != nullptr && &step == &tape.steps.back() ? direct : buffer_of(step);
        const bool may_skip = step.op == Op::sampler && step.axes != 0 && count >= kFewestWorthSkipping;
        if (may_skip) needed_.find(tape, static_cast<NodeId>(value - values_.data()), values_, count, false);
        if (may_skip && !needed_.nearly_all()) {
            needed_.run(step, in, count, static_cast<float*>(out));
        } else {
            step.kernel(constants_of(step), in.data(), step.axes == 0 ? kMaxLanes : count, out);
        }
        *value++ = out;
    }
}

bool Runner::run_grid(const Tape& tape, std::span<const void* const> inputs, const Extent& extent,
                      const Destination* direct) {
    extent_ = extent;
    long_axes_ = 0;
    for (std::size_t axis = 0; axis < kAxisCount; ++axis) long_axes_ |= extent[axis] > 1 ? bit_of(axis) : 0;
    const Step& last = tape.steps.back();
    noise::GridJob job;
    const bool covers_tile = (last.axes & long_axes_) == long_axes_ && has(long_axes_, kX);
    if (direct != nullptr && !(covers_tile && plan_grid(tape, last, job))) direct = nullptr;
    reserve(tape, std::ranges::max(extent), direct != nullptr ? 0 : extent[kX] * extent[kZ] * extent[kY]);

    const void** value = values_.data();
    for (const Step& step : tape.steps) {
        if (step.arity == 0) {
            *value++ = step.op == Op::input ? inputs[step.input()] : &tape.constants[step.slot];
            continue;
        }
        void* out = buffer_of(step);
        const auto id = static_cast<NodeId>(value - values_.data());
        *value++ = out;
        const bool on_grid = plan_grid(tape, step, job);
        const bool straight_out = direct != nullptr && &step == &last;
        if (step.op == Op::sampler && !straight_out && run_needed(tape, id, on_grid, out)) continue;
        if (!on_grid) {
            run_rows(tape, step, out);
            continue;
        }
        job.out = straight_out ? direct->data : static_cast<float*>(out);
        for (std::size_t i = 0; i < step.arity; ++i) {
            job.coordinates[i] = static_cast<const double*>(values_[step.args[i]]);
            const Axes axes = tape.steps[step.args[i]].axes & long_axes_;
            if (straight_out && axes != 0) job.stride[i] = direct->stride[std::countr_zero(axes)];
        }
        step.sampler->grid(job);
    }
    return direct != nullptr;
}

// The grid path needs each argument to follow at most one axis, in storage order. How it follows does not matter.
bool Runner::plan_grid(const Tape& tape, const Step& step, noise::GridJob& job) const {
    if (step.op != Op::sampler || !step.sampler->traits().has_grid) return false;
    job = {};
    Axes previous = 0;
    for (std::size_t i = 0; i < step.arity; ++i) {
        const Axes axes = tape.steps[step.args[i]].axes & long_axes_;
        if (axes == 0) continue;
        if (!std::has_single_bit(axes) || axes <= previous) return false;
        previous = axes;
        job.count[i] = extent_[std::countr_zero(axes)];
    }
    job.stride = {1, job.count[0], job.count[0] * job.count[1]};
    return job.count[0] >= kNarrowestGrid;
}

bool Runner::run_needed(const Tape& tape, NodeId id, bool on_grid, void* out) {
    const Step& step = tape.steps[id];
    const std::size_t count = sample_count(step.axes, extent_);
    if (!step.sampler->traits().has_grid || count < kFewestWorthSkipping) return false;
    if (!on_grid && (step.axes & long_axes_) != long_axes_) return false;
    needed_.find(tape, id, values_, count, on_grid);
    if (on_grid && needed_.nearly_all()) return false;

    // Off the grid, a noise gains from seeing many rows at once. On it, only the first sample is now read.
    const std::size_t stride = divide_up(count, kMaxLanes) + 1;
    std::array<Operand, 3> in;
    for (std::size_t i = 0; i < step.arity; ++i) {
        const Axes axes = tape.steps[step.args[i]].axes;
        in[i] = operand(tape, step.args[i]);
        if (on_grid || axes == 0 || (axes & long_axes_) == long_axes_) continue;
        if (spread_.size() < step.arity * stride) spread_.resize(step.arity * stride);
        spread(tape, step.args[i], &spread_[i * stride]);
        in[i] = {&spread_[i * stride]};
    }
    if (needed_.nearly_all()) {
        step.kernel(constants_of(step), in.data(), count, out);
    } else {
        needed_.run(step, in, count, static_cast<float*>(out));
    }
    return true;
}

void Runner::run_rows(const Tape& tape, const Step& step, void* out) const {
    // A row runs through as many axes as every argument either follows or ignores together.
    const Axes axes = step.axes & long_axes_;
    const std::size_t row_axis = axes == 0 ? kX : std::countr_zero(axes);
    Extent loops{1, 1, 1};
    std::size_t row_length = 1;
    bool joined = true;
    for (std::size_t axis = row_axis; axis < kAxisCount; ++axis) {
        if (!has(axes, axis)) continue;
        joined = joined && std::ranges::all_of(step.arguments(), [&](NodeId id) {
                     return has(tape.steps[id].axes, axis) == has(tape.steps[id].axes, row_axis);
                 });
        (joined ? row_length : loops[axis]) *= extent_[axis];
    }
    if (step.axes == 0) row_length = kMaxLanes;

    std::array<Cursor, 3> cursors;
    for (std::size_t i = 0; i < step.arity; ++i) {
        cursors[i].start(tape.steps[step.args[i]], values_[step.args[i]], extent_, row_axis);
    }
    auto* row = static_cast<std::byte*>(out);
    std::array<Operand, 3> in;
    for (std::size_t y = 0; y < loops[kY]; ++y) {
        for (std::size_t z = 0; z < loops[kZ]; ++z, row += row_length * size_of(step.type)) {
            for (std::size_t i = 0; i < step.arity; ++i) in[i] = cursors[i].row(z, y);
            step.kernel(constants_of(step), in.data(), row_length, row);
        }
    }
}

bool Runner::emit(const Tape& tape, NodeId output, const Kernels& kernels, const Destination& to) const {
    const Step& step = tape.steps[output];
    const bool one_row = to.stride[kZ] == extent_[kX] && has(step.axes, kX) == has(step.axes, kZ);
    const std::size_t rows = one_row ? 1 : extent_[kZ];
    Cursor cursor;
    cursor.start(step, values_[output], extent_, kX);
    bool finite = true;
    for (std::size_t y = 0; y < extent_[kY]; ++y) {
        for (std::size_t z = 0; z < rows; ++z) {
            float* out = to.data + z * to.stride[kZ] + y * to.stride[kY];
            finite &= kernels.emit(cursor.row(z, y), extent_[kX] * (one_row ? extent_[kZ] : 1), out);
        }
    }
    return finite;
}

void Runner::spread(const Tape& tape, NodeId output, void* out) const {
    const std::size_t size = size_of(tape.steps[output].type);
    Cursor cursor;
    cursor.start(tape.steps[output], values_[output], extent_, kX);
    auto* to = static_cast<std::byte*>(out);
    for (std::size_t row = 0; row < extent_[kZ] * extent_[kY]; ++row) {
        const Operand from = cursor.row(row % extent_[kZ], row / extent_[kZ]);
        const std::size_t run = from.index_mask == 0 ? kMaxLanes : extent_[kX];
        for (std::size_t i = 0; i < extent_[kX]; i += run)
            to = std::copy_n(static_cast<const std::byte*>(from.data), std::min(run, extent_[kX] - i) * size, to);
    }
}

}  // namespace drumlin::field
