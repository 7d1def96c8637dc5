#include "field/masks.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "field/sampler.hpp"

namespace drumlin::field {
namespace {

// How likely a value is to be exactly 0 or 1 over whole regions. A `mask` is made of such factors alone.
enum class Flatness : std::uint8_t { none, masked, mask };

Flatness flatness_of(const Tape& tape, const Step& step, const std::vector<Flatness>& known) {
    if (step.truth || step.op == Op::ease) return Flatness::mask;
    if (step.op == Op::widen || step.op == Op::narrow) return known[step.args[0]];
    if (step.op == Op::select) return Flatness::masked;
    if (step.arity != 2) return Flatness::none;
    const auto is_constant = [&](std::size_t i) { return tape.steps[step.args[i]].op == Op::constant; };
    const Flatness first = known[step.args[0]];
    const Flatness second = known[step.args[1]];
    const bool scaled = is_constant(0) || is_constant(1);
    if (step.op == Op::min || step.op == Op::max) return scaled ? Flatness::mask : std::min(first, second);
    if (step.op == Op::subtract) return is_constant(0) ? second : Flatness::none;
    if (step.op != Op::multiply) return Flatness::none;
    return scaled || first == second ? std::max(first, second) : Flatness::masked;
}

bool can_be_covered(const Step& step) {
    return step.op == Op::sampler && step.sampler->traits().has_grid && !step.sampler->traits().costly;
}

std::size_t mask_argument(const Step& step) { return step.op == Op::mix ? 2 : 0; }

// Whether the result ignores what the mask hides: it would not if that could be infinite or NaN.
bool discards(const Step& step, std::span<const Interval> intervals) {
    std::array args{intervals[step.args[0]], intervals[step.args[1]], intervals[step.args[2]]};
    if (step.op == Op::multiply) return args[1].finite();
    return std::ranges::all_of(std::array{0.0, 1.0}, [&](double level) {
        args[mask_argument(step)] = Interval::of(level);
        return chosen_argument(step.op, args).has_value();
    });
}

// Depth first from the outputs, taking each mask before the other arguments.
void put_masks_first(Tape& tape) {
    constexpr NodeId kUnplaced = ~NodeId{0};
    std::vector<NodeId> places(tape.steps.size(), kUnplaced);
    std::vector<NodeId> stack(tape.outputs.rbegin(), tape.outputs.rend());
    std::vector<Step> steps;
    while (!stack.empty()) {
        const NodeId id = stack.back();
        Step step = tape.steps[id];
        const std::size_t depth = stack.size();
        for (std::size_t i = step.arity; i-- > 0;) {
            const NodeId argument = step.args[(i + (step.masks ? mask_argument(step) : 0)) % step.arity];
            if (places[argument] == kUnplaced) stack.push_back(argument);
        }
        if (stack.size() > depth) continue;
        stack.pop_back();
        if (places[id] != kUnplaced) continue;
        for (NodeId& argument : step.arguments()) argument = places[argument];
        places[id] = static_cast<NodeId>(steps.size());
        steps.push_back(step);
    }
    tape.steps = std::move(steps);
    for (NodeId& output : tape.outputs) output = places[output];
}

std::optional<Cover> cover_of(const Step& step, std::size_t argument) {
    const std::size_t mask = mask_argument(step);
    if (!step.masks || argument == mask) return std::nullopt;
    return Cover{step.args[mask], argument != 1};
}

// A whole stretch is read. What pads a short last one can only make it count as needed.
template <class T>
bool stretch_is(const void* values, std::size_t first, T level) {
    const T* from = static_cast<const T*>(values) + first;
    if (*from != level) return false;
    unsigned others = 0;
#pragma GCC unroll 1  // Unrolled first, it would not be vectorised.
    for (std::size_t i = 0; i < NeededStretches::kLength; ++i) others |= from[i] != level ? ~0U : 0U;
    return others == 0;
}

}  // namespace

void plan_masks(Tape& tape, std::span<const Interval> intervals) {
    std::vector<Flatness> flatness(tape.steps.size());
    std::vector<bool> reads_noise(tape.steps.size());
    bool any = false;
    for (NodeId id = 0; id < tape.steps.size(); ++id) {
        Step& step = tape.steps[id];
        flatness[id] = flatness_of(tape, step, flatness);
        reads_noise[id] = can_be_covered(step) ||
                          std::ranges::any_of(step.arguments(), [&](NodeId from) { return reads_noise[from]; });
        if (!reads_noise[id] || (step.op != Op::multiply && step.op != Op::mix && step.op != Op::select)) continue;
        if (step.op == Op::multiply && flatness[step.args[1]] > flatness[step.args[0]])
            std::swap(step.args[0], step.args[1]);
        const NodeId mask = step.args[mask_argument(step)];
        step.masks = tape.steps[mask].arity > 0 && flatness[mask] != Flatness::none && discards(step, intervals);
        any = any || step.masks;
    }
    if (any) put_masks_first(tape);
}

void find_covers(Tape& tape) {
    tape.covers.clear();
    if (std::ranges::none_of(tape.steps, &Step::masks)) return;
    // A step is covered by the masks that stand between it and the outputs along every route.
    tape.covers.resize(tape.steps.size());
    for (const NodeId output : tape.outputs) tape.covers[output].reached = true;
    for (auto id = static_cast<NodeId>(tape.steps.size()); id-- > 0;) {
        const Step& step = tape.steps[id];
        Covers& own = tape.covers[id];
        for (std::size_t i = 0; i < step.arity; ++i) {
            Covers route = own;
            if (const auto cover = cover_of(step, i); cover && route.count < route.list.size())
                route.list[route.count++] = *cover;
            Covers& theirs = tape.covers[step.args[i]];
            if (!theirs.reached) theirs = route;
            theirs.reached = true;
            theirs.keep_if([&](const Cover& cover) { return std::ranges::count(route.all(), cover) > 0; });
        }
        own.keep_if([&](const Cover& cover) {
            return can_be_covered(step) && cover.mask < id && tape.steps[cover.mask].axes == step.axes;
        });
    }
}

void NeededStretches::find(const Tape& tape, NodeId id, std::span<const void* const> values, std::size_t count,
                           bool any_will_do) {
    starts_.clear();
    nearly_all_ = true;
    if (tape.covers.empty() || tape.covers[id].count == 0) return;
    const std::span<const Cover> covers = tape.covers[id].all();
    for (std::size_t first = 0; first < count; first += kLength) {
        const auto hides = [&](const Cover& cover) {
            return tape.steps[cover.mask].type == Type::f32
                       ? stretch_is<float>(values[cover.mask], first, cover.at_one)
                       : stretch_is<double>(values[cover.mask], first, cover.at_one);
        };
        if (std::ranges::any_of(covers, hides)) continue;
        if (any_will_do) return;
        starts_.push_back(first);
    }
    nearly_all_ = starts_.size() * kLength * 16 > count * 15;
}

void NeededStretches::run(const Step& step, std::span<const Operand> in, std::size_t count, float* out) {
    step.kernel(constants_of(step), in.data(), 1, out);
    std::fill_n(out + 1, count - 1, *out);
    if (starts_.empty()) return;

    const std::size_t stretches = starts_.size();
    if (packed_.size() < (step.arity + 1U) * stretches) packed_.resize((step.arity + 1U) * stretches);
    std::array<Operand, 3> packed;
    for (std::size_t a = 0; a < step.arity; ++a) {
        Splat* to = &packed_[a * stretches];
        packed[a] = {to};
        for (const std::size_t start : starts_) std::memcpy(to++, in[a].at<double>(start), kLength * sizeof(double));
    }
    // Only the last stretch of all can be short.
    const std::size_t samples = (stretches - 1) * kLength + std::min(kLength, count - starts_.back());
    auto* results = reinterpret_cast<float*>(&packed_[step.arity * stretches]);
    step.kernel(constants_of(step), packed.data(), samples, results);
    for (std::size_t i = 0; i < stretches; ++i)
        std::memcpy(out + starts_[i], results + i * kLength, kLength * sizeof(float));
}

}  // namespace drumlin::field
