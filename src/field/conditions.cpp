#include "field/conditions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/lease.hpp"

namespace drumlin::field {
namespace {

using Role = Circuit::Gate::Role;

// Values are computed for about this many blocks at a time, and compared while they are in the nearest cache.
constexpr std::size_t kBandSamples = 8192;

// A float that any other compares with as it does with `value`.
float stand_in(double value, Comparison comparison) {
    constexpr float kHighest = std::numeric_limits<float>::infinity();
    const auto nearest = static_cast<float>(value);
    if (turns_past(comparison)) return nearest > value ? std::nextafter(nearest, -kHighest) : nearest;
    return nearest < value ? std::nextafter(nearest, kHighest) : nearest;
}

struct Forecast {
    Estimate estimate;
    std::vector<std::uint32_t> wanted;
};

}  // namespace

/// The work on one slab. Kept from one to the next for its buffers.
class Conditions::Trial {
  public:
    void run(const Conditions& conditions, const Slab& slab, std::span<const std::uint32_t> wanted,
             std::span<Mask> out) {
        const Circuit& circuit = conditions.circuit_;
        kernels_ = &conditions.kernels_;
        slab_ = slab;
        width_ = conditions.extent_[kX];
        estimate_.make(circuit, {{slab.y, slab.y + kSlabLayers}}, wanted, conditions.optimised_);
        lay_out(circuit);
        for (const Circuit::Group& group : circuit.groups) {
            if (estimate_.needed(group) != 0) compute(group, conditions.optimised_);
        }
        for (std::size_t gate = 0; gate < circuit.gates.size(); ++gate) {
            if (estimate_[gate].needed != 0) pass(circuit, gate);
        }
        for (std::size_t i = 0; i < out.size(); ++i) {
            const Bits& whole = bits_[circuit.outputs[i]];
            const Bits bits{whole.words, whole.keep & wanted[i], whole.toggle & wanted[i]};
            out[i].any = out[i].all = 0;
            if ((bits.keep | bits.toggle) == 0) continue;
            out[i].words.resize(width_ * conditions.extent_[kZ] + kMaxLanes);
            const auto [any, all] = kernels_->write(bits, columns(), &out[i].words[slab.first_row * width_]);
            out[i].any = any;
            out[i].all = all;
        }
    }

  private:
    [[nodiscard]] std::size_t columns() const { return slab_.rows * width_; }

    // A gate's bits are right where it is needed, and where bounds have settled it.
    void lay_out(const Circuit& circuit) {
        const std::size_t stride = round_up(columns(), kMaxLanes) + kMaxLanes;
        std::size_t room = 0;
        for (std::size_t gate = 0; gate < circuit.gates.size(); ++gate)
            room += estimate_[gate].needed != 0 ? stride : 0;
        if (words_.size() < room) words_.resize(room);
        bits_.resize(circuit.gates.size());
        const std::uint32_t* next = words_.data();
        for (std::size_t gate = 0; gate < circuit.gates.size(); ++gate) {
            bits_[gate] = {next, estimate_[gate].needed, estimate_[gate].surely};
            if (estimate_[gate].needed != 0) next += stride;
        }
    }

    [[nodiscard]] std::uint32_t* room_of(std::size_t gate) { return &words_[bits_[gate].words - words_.data()]; }

    void pass(const Circuit& circuit, std::size_t gate) {
        const auto [role, reads] = circuit.gates[gate];
        if (role == Role::both) bits_[gate] = both(bits_[reads[0]], bits_[reads[1]], room_of(gate));
        if (role == Role::either) bits_[gate] = ~both(~bits_[reads[0]], ~bits_[reads[1]], room_of(gate));
        if (role == Role::opposite) bits_[gate] = ~bits_[reads[0]];
        if (role != Role::edge) return;
        const Circuit::Edge& edge = circuit.edges[reads[0]];
        kernels_->compare_y(edge.comparison, slab_.y, edge.type,
                            edge.values + slab_.first_row * width_ * size_of(edge.type), columns(), room_of(gate));
    }

    [[nodiscard]] Bits both(Bits a, Bits b, std::uint32_t* room) const {
        if (b.keep == 0) std::swap(a, b);
        if (a.keep == 0) return {b.words, b.keep & a.toggle, b.toggle & a.toggle};
        kernels_->both(a, b, columns(), room);
        return {room, ~0U, 0};
    }

    // The group's tape, without what these layers do not need.
    const Tape& tape_for(const Circuit::Group& group, Layers layers, bool prunes) {
        const auto is_needed = [&](const Circuit::Test& test) { return estimate_[test.gate].needed != 0; };
        const Tape* tape = &group.tape;
        if (group.wide_steps > 1 && !std::ranges::all_of(group.tests, is_needed)) {
            const std::size_t kept = std::ranges::find_if(group.tests, is_needed) - group.tests.begin();
            outputs_ = group.tape.outputs;
            for (std::size_t i = 0; i < outputs_.size(); ++i) {
                if (!is_needed(group.tests[i / 2])) outputs_[i] = outputs_[2 * kept];
            }
            editor_.narrow(group.tape, outputs_, {}, narrowed_);
            editor_.finish(narrowed_);
            tape = &narrowed_;
        }
        return prunes && tape->decides ? editor_.shorten(*tape, estimate_.inputs(group, layers)) : *tape;
    }

    void compute(const Circuit::Group& group, bool prunes) {
        const Layers bits = hull_of(estimate_.needed(group));
        const auto layers = static_cast<std::size_t>(bits.high - bits.low);
        const Tape& tape = tape_for(group, {slab_.y + bits.low, slab_.y + bits.high}, prunes);
        std::iota(y_.begin(), y_.end(), static_cast<double>(slab_.y + bits.low));
        inputs_.assign(group.inputs.size(), y_.data());

        const std::size_t most_rows = group.wide_steps == 0 ? slab_.rows : divide_up(kBandSamples, width_ * layers);
        const std::size_t band = divide_up(slab_.rows, divide_up(slab_.rows, most_rows));
        for (std::size_t row = 0; row < slab_.rows; row += band) {
            for (const Step& step : tape.steps) {
                if (step.op != Op::input || step.input() == 0) continue;
                const auto [data, axes] = group.inputs[step.input()];
                const std::size_t in_row = (axes & bit_of(kZ)) == 0 ? 0 : (axes & bit_of(kX)) == 0 ? 1 : width_;
                inputs_[step.input()] = data + (slab_.first_row + row) * in_row * size_of(step.type);
            }
            extent_ = {width_, std::min(band, slab_.rows - row), layers};
            runner_.run_grid(tape, inputs_, extent_);
            for (std::size_t i = 0; i < group.tests.size(); ++i) {
                const auto [gate, comparison] = group.tests[i];
                if (estimate_[gate].needed == 0) continue;
                compare(tape, {tape.outputs[2 * i], tape.outputs[2 * i + 1]}, comparison, bits.low,
                        hull_of(estimate_[gate].needed), room_of(gate) + row * width_);
            }
        }
    }

    // Compares two values of the last run, whose first layer was that of bit `first`, in the layers of `bits`.
    void compare(const Tape& tape, std::array<NodeId, 2> values, Comparison comparison, std::int64_t first, Layers bits,
                 std::uint32_t* out) {
        const Type type = tape.steps[values[0]].type;
        const bool second_varies = (tape.steps[values[1]].axes & kFlatAxes) != 0;
        const auto skipped = static_cast<std::size_t>(bits.low - first);
        const std::size_t columns = extent_[kX] * extent_[kZ];
        const bool level = !second_varies && (tape.steps[values[0]].axes & kFlatAxes) == 0;
        Comparands in{{}, {}, level ? 1 : columns, bits};
        for (std::size_t side = 0; side < (second_varies ? 2 : 1); ++side) {
            const Step& step = tape.steps[values[side]];
            const void* data = runner_.value(values[side]);
            in.layer_stride[side] = (step.axes & bit_of(kY)) != 0 ? in.columns : 0;
            if (sample_count(step.axes & kFlatAxes, extent_) != in.columns) {
                spread_[side].resize(in.columns * extent_[kY] + kMaxLanes);
                runner_.spread(tape, values[side], spread_[side].data());
                data = spread_[side].data();
                in.layer_stride[side] = in.columns;
            }
            in.data[side] = static_cast<const std::byte*>(data) + skipped * in.layer_stride[side] * size_of(type);
        }
        std::array<float, kSlabLayers> narrowed;
        if (!second_varies) {
            const Step& step = tape.steps[values[1]];
            in.layer_stride[1] = step.axes != 0 ? 1 : 0;
            in.data[1] = static_cast<const std::byte*>(runner_.value(values[1])) +
                         skipped * in.layer_stride[1] * size_of(step.type);
            // The second may be a double, or the 0 that a condition is compared with.
            if (step.type != type) {
                for (std::int64_t i = 0; i < (step.axes != 0 ? bits.high - bits.low : 1); ++i)
                    narrowed[i] = stand_in(read_value(step.type, in.data[1], i), comparison);
                in.data[1] = narrowed.data();
            }
        }
        kernels_->compare(comparison, type, second_varies, in, out);
        if (level) std::fill(out + 1, out + columns, *out);
    }

    const MaskKernels* kernels_ = nullptr;
    Slab slab_{};
    std::size_t width_ = 0;
    Extent extent_{};  // Of the last run.
    Estimate estimate_;
    std::vector<Bits> bits_;  // By gate.
    std::vector<std::uint32_t> words_;
    TapeEditor editor_;
    Tape narrowed_;
    std::vector<NodeId> outputs_;
    Runner runner_;
    std::array<double, kSlabLayers + kMaxLanes> y_{};
    std::vector<const void*> inputs_;
    std::array<std::vector<double>, 2> spread_;
};

Conditions::Conditions(const Columns& columns, std::span<const std::size_t> outputs)
    : circuit_(columns, outputs),
      extent_(columns.extent()),
      optimised_(columns.program().optimised),
      kernels_(mask_kernels(columns.program().simd)) {}

void Conditions::foresee(Layers layers, std::span<Holds> out) const {
    const Lease<Forecast> lease;
    auto& [estimate, wanted] = lease.get();
    const Ladder ladder{layers, divide_up(layers.high - layers.low, kSlabLayers)};
    const std::uint32_t rungs = ladder.all();
    wanted.assign(out.size(), rungs);
    estimate.make(circuit_, ladder, wanted, optimised_);
    for (std::size_t i = 0; i < out.size(); ++i) {
        const Estimate::Odds& odds = estimate[circuit_.outputs[i]];
        out[i] = (odds.maybe & rungs) == 0     ? Holds::nowhere
                 : (~odds.surely & rungs) == 0 ? Holds::everywhere
                                               : Holds::somewhere;
    }
}

Holds Conditions::foresee(Layers layers) const {
    Holds holds{};
    foresee(layers, {&holds, 1});
    return holds;
}

void Conditions::test(const Slab& slab, std::span<const std::uint32_t> wanted, std::span<Mask> out) const {
    Lease<Trial>().get().run(*this, slab, wanted, out);
}

bool Conditions::descend(Layers layers, const std::function<bool(std::int64_t)>& visit) const {
    if (layers.high - layers.low == kSlabLayers) return visit(layers.low);
    const Ladder ladder{layers, divide_up(layers.high - layers.low, 32 * kSlabLayers) * kSlabLayers};
    std::uint32_t open = ladder.all();
    {
        const Lease<Forecast> lease;
        lease.get().estimate.make(circuit_, ladder, {&open, 1}, optimised_);
        open &= lease.get().estimate[circuit_.outputs[0]].maybe;
    }
    while (open != 0) {
        const std::int64_t rung = hull_of(open).high - 1;
        open ^= 1U << rung;
        if (!descend(ladder.rungs({rung, rung + 1}), visit)) return false;
    }
    return true;
}

void Conditions::tops(Layers layers, std::span<std::int32_t> out, const Keep& keep) const {
    std::ranges::fill(out, kNoTop);
    // A grid shares work between its layers, but points do not, unless they are few enough to be run along y.
    const std::int64_t at_once = keep || out.size() < kMaxLanes ? kSlabLayers : extent_[kZ] > 1 ? 16 : 4;
    Slab slab{0, 0, extent_[kZ]};
    Mask mask;
    descend({slab_of(layers.low), slab_of(layers.high - 1) + kSlabLayers}, [&](std::int64_t y) {
        slab.y = y;
        for (std::int64_t high = kSlabLayers; high > 0 && slab.rows > 0; high -= at_once) {
            const std::uint32_t sought = bits_of({high - at_once, high}) & bits_of(layers, y);
            test(keep ? Slab{y, 0, extent_[kZ]} : slab, keep ? ~0U : sought, mask);
            if (mask.any == 0) continue;
            for (std::size_t i = slab.first_row * extent_[kX]; i < (slab.first_row + slab.rows) * extent_[kX]; ++i) {
                const std::uint32_t word = mask.words[i] & sought;
                const auto top = static_cast<std::int32_t>(y + 31 - std::countl_zero(word | 1U));
                out[i] = std::max(out[i], word != 0 ? top : kNoTop);
            }
            if (keep) keep(y, mask);
            const auto is_done = [&](std::size_t row) {
                return std::ranges::min(out.subspan(row * extent_[kX], extent_[kX])) != kNoTop;
            };
            for (; slab.rows > 0 && is_done(slab.first_row); --slab.rows) ++slab.first_row;
            while (slab.rows > 0 && is_done(slab.first_row + slab.rows - 1)) --slab.rows;
        }
        return slab.rows > 0;
    });
}

}  // namespace drumlin::field
