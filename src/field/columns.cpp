#include "field/columns.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/lease.hpp"
#include "field/logic.hpp"

namespace drumlin::field {
namespace {

constexpr std::size_t kPadding = kMaxLanes * sizeof(double);

Mask::Holds verdict(const Interval& condition) {
    if (!condition.single()) return Mask::Holds::somewhere;
    return condition.is(0) ? Mask::Holds::nowhere : Mask::Holds::everywhere;
}

void keep_bits(std::span<const std::uint32_t> bits, std::size_t columns, Mask& mask) {
    mask.words.assign(bits.begin(), bits.end());
    const std::size_t words = bits.size() / kSlabLayers;
    const std::uint32_t spare = ~(~0U >> (32 * words - columns));
    std::uint32_t any = 0;
    std::uint32_t all = ~0U;
    for (std::uint32_t* layer = mask.words.data(); layer != mask.words.data() + bits.size(); layer += words) {
        layer[words - 1] |= spare;
        for (std::size_t i = 0; i < words; ++i) all &= layer[i];
        layer[words - 1] &= ~spare;
        for (std::size_t i = 0; i < words; ++i) any |= layer[i];
    }
    mask.holds = Mask::Holds::somewhere;
    if (any == 0 || all == ~0U) mask.holds = any == 0 ? Mask::Holds::nowhere : Mask::Holds::everywhere;
}

}  // namespace

struct Columns::Scratch {
    TapeEditor editor;
    Runner runner;
    Tape tape;
    std::vector<NodeId> outputs;
    std::vector<const void*> inputs;
    std::vector<Interval> intervals;
    std::array<double, kSlabLayers + kMaxLanes> y{};
    Logic logic;

    void place(Layers layers) {
        intervals[kY] = Interval::of({static_cast<double>(layers.low), static_cast<double>(layers.high - 1)});
    }
};

Columns::Columns(const Program& program, Layout layout, std::span<const double> x, std::span<const double> z,
                 std::span<const void* const> given)
    : program_(&program), width_(x.size()), depth_(layout == Layout::grid ? z.size() : 1) {
    const bool scattered = layout == Layout::scattered;
    const Extent extent{width_, depth_, 1};
    const std::size_t count = program.inputs + program.flat.outputs.size();
    const auto keep = [&](const void* data, Type type, Axes axes) {
        if (scattered && axes != 0) axes = bit_of(kX);
        const std::size_t samples = axes == 0 ? kMaxLanes : sample_count(axes, extent);

        offsets_.push_back(values_.size());
        values_.resize(round_up(values_.size() + samples * size_of(type) + kPadding, kPadding));
        std::memcpy(&values_[offsets_.back()], data, samples * size_of(type));
        axes_.push_back(axes);
        intervals_.push_back(program.kernels(type).measure(data, samples));
    };
    // Room for all, so that nothing moves: an output may be one of the inputs.
    std::size_t room = (x.size() + z.size()) * sizeof(double) + 3 * count * kPadding;
    for (const Type type : program.given_types) room += size() * size_of(type);
    for (const NodeId output : program.flat.outputs) {
        const Step& step = program.flat.steps[output];
        room += (scattered ? width_ : sample_count(step.axes, extent)) * size_of(step.type);
    }
    values_.reserve(room);
    keep(x.data(), Type::f64, bit_of(kX));
    keep(z.data(), Type::f64, bit_of(kZ));
    offsets_.push_back(0);
    axes_.push_back(bit_of(kY));
    intervals_.push_back(Interval::of(0.0));
    for (std::size_t i = 0; i < given.size(); ++i) keep(given[i], program.given_types[i], kFlatAxes);
    if (program.flat.outputs.empty()) return;

    const Lease<Scratch> lease;
    Scratch& scratch = lease.get();
    scratch.inputs.clear();
    for (const std::size_t offset : offsets_) scratch.inputs.push_back(&values_[offset]);
    const bool prunes = program.optimised && program.flat.decides;
    const Tape& flat = prunes ? scratch.editor.shorten(program.flat, intervals_) : program.flat;
    if (scattered) {
        scratch.runner.run_points(flat, scratch.inputs, width_);
    } else {
        scratch.runner.run_grid(flat, scratch.inputs, extent);
    }
    for (const NodeId output : flat.outputs)
        keep(scratch.runner.value(output), flat.steps[output].type, flat.steps[output].axes);
}

std::size_t Columns::bytes() const { return values_.capacity() + offsets_.size() * (sizeof(Interval) + 16); }

const Tape& Columns::narrowed(Scratch& scratch, std::span<const std::size_t> outputs) const {
    scratch.inputs.clear();
    for (const std::size_t offset : offsets_) scratch.inputs.push_back(&values_[offset]);
    scratch.inputs[kY] = scratch.y.data();
    scratch.intervals = intervals_;
    scratch.outputs.clear();
    for (const std::size_t output : outputs) scratch.outputs.push_back(program_->tall.outputs[output]);
    scratch.editor.narrow(program_->tall, scratch.outputs, axes_, scratch.tape);
    return scratch.tape;
}

const Tape& Columns::run_flat(Scratch& scratch, std::size_t output) const {
    narrowed(scratch, std::array{output});
    scratch.editor.finish(scratch.tape);
    scratch.runner.run_grid(scratch.tape, scratch.inputs, {width_, depth_, 1});
    return scratch.tape;
}

void Columns::read_exactly(std::size_t output, void* out) const {
    const Lease<Scratch> lease;
    const Tape& tape = run_flat(lease.get(), output);
    lease.get().runner.spread(tape, tape.outputs[0], out);
}

bool Columns::read(std::size_t output, float* out) const {
    const Lease<Scratch> lease;
    Scratch& scratch = lease.get();
    const Tape& tape = run_flat(scratch, output);
    const NodeId step = tape.outputs[0];
    return scratch.runner.emit(tape, step, program_->kernels(tape.steps[step].type), {out, {1, width_, size()}});
}

void Columns::foresee(std::span<const std::size_t> outputs, Layers layers, std::span<Mask::Holds> out) const {
    std::ranges::fill(out, Mask::Holds::somewhere);
    if (!program_->optimised) return;
    const Lease<Scratch> lease;
    Scratch& scratch = lease.get();
    const Tape& tape = narrowed(scratch, outputs);
    scratch.place(layers);
    const std::span<const Interval> intervals = scratch.editor.bound(tape, scratch.intervals);
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = verdict(intervals[tape.outputs[i]]);
}

void Columns::test(std::span<const std::size_t> outputs, std::int64_t y, std::span<Mask> out) const {
    const Lease<Scratch> lease;
    test(lease.get(), narrowed(lease.get(), outputs), y, out);
}

void Columns::test(Scratch& scratch, const Tape& whole, std::int64_t y, std::span<Mask> out) const {
    scratch.place({y, y + kSlabLayers});
    for (std::int64_t layer = 0; layer < kSlabLayers; ++layer) scratch.y[layer] = static_cast<double>(y + layer);
    const Tape& tape = program_->optimised ? scratch.editor.prune(whole, scratch.intervals) : whole;
    const auto is_constant = [&](NodeId id) { return tape.steps[id].op == Op::constant; };
    if (!std::ranges::all_of(tape.outputs, is_constant))
        scratch.logic.run(*program_, tape, scratch.inputs, {width_, depth_, kSlabLayers});
    for (std::size_t i = 0; i < out.size(); ++i) {
        if (is_constant(tape.outputs[i])) {
            out[i].holds = verdict(Interval::of(tape.steps[tape.outputs[i]].value));
        } else {
            keep_bits(scratch.logic.bits(tape.outputs[i]), size(), out[i]);
        }
    }
}

void Columns::descend(std::size_t output, Layers layers, const std::function<bool(std::int64_t, Mask&)>& visit) const {
    const Lease<Scratch> lease;
    Scratch& scratch = lease.get();
    const Tape& tape = narrowed(scratch, std::array{output});
    Mask mask;
    // In slabs, with the highest run last.
    std::vector<Layers> pending{{divide_down(layers.low, kSlabLayers), divide_down(layers.high - 1, kSlabLayers) + 1}};
    while (!pending.empty()) {
        const Layers run = pending.back();
        pending.pop_back();
        if (run.high - run.low == 1) {
            test(scratch, tape, run.low * kSlabLayers, {&mask, 1});
            if (mask.holds != Mask::Holds::nowhere && !visit(run.low * kSlabLayers, mask)) return;
            continue;
        }
        scratch.place({run.low * kSlabLayers, run.high * kSlabLayers});
        if (program_->optimised && scratch.editor.bound(tape, scratch.intervals)[tape.outputs[0]].is(0)) continue;
        const std::int64_t middle = run.low + (run.high - run.low) / 2;
        pending.insert(pending.end(), {{run.low, middle}, {middle, run.high}});
    }
}

std::vector<std::int64_t> Columns::tops(std::size_t output, Layers layers,
                                        const std::function<void(std::int64_t, Mask&)>& keep) const {
    std::vector<std::int64_t> tops(size(), kNoTop);
    std::vector<std::uint32_t> unseen(divide_up<std::size_t>(size(), 32), ~0U);
    unseen.back() >>= unseen.size() * 32 - size();
    std::size_t left = size();
    descend(output, layers, [&](std::int64_t first, Mask& mask) {
        for (std::int64_t y = std::min(first + kSlabLayers, layers.high);
             y-- > std::max(first, layers.low) && left > 0;) {
            for (std::size_t i = 0; i < unseen.size(); ++i) {
                std::uint32_t found = mask.word(y - first, i) & unseen[i];
                unseen[i] ^= found;
                for (; found != 0; found &= found - 1, --left) tops[32 * i + std::countr_zero(found)] = y;
            }
        }
        if (keep) keep(first, mask);
        return left > 0;
    });
    return tops;
}

}  // namespace drumlin::field
