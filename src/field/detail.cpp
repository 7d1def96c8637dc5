#include "field/detail.hpp"

#include <algorithm>
#include <map>

#include "field/sampler.hpp"

namespace drumlin::field {
namespace {

// How fast a value grows along each axis, by its linear part: a warp that is added to a coordinate does not count.
using Slope = std::array<double, kAxisCount>;

Slope combine(const Slope& a, double times, const Slope& b = {}) {
    return {b[0] + times * a[0], b[1] + times * a[1], b[2] + times * a[2]};
}

Slope slope_of(const Tape& tape, const Step& step, std::span<const Slope> slopes) {
    const Step& left = tape.steps[step.args[0]];
    const Step& right = tape.steps[step.args[1]];
    const Slope& first = slopes[step.args[0]];
    const Slope& second = slopes[step.args[1]];
    Slope slope{};
    switch (step.op) {
        case Op::input:
            if (step.input() < kAxisCount) slope[step.input()] = 1;
            return slope;
        case Op::widen:
        case Op::narrow: return first;
        case Op::negate: return combine(first, -1);
        case Op::add: return combine(second, 1, first);
        case Op::subtract: return combine(second, -1, first);
        case Op::multiply:
            if (left.op == Op::constant) return combine(second, left.value);
            return right.op == Op::constant ? combine(first, right.value) : slope;
        case Op::divide: return right.op == Op::constant ? combine(first, 1 / right.value) : slope;
        default: return slope;
    }
}

// How far the sampler's slowest argument moves in a metre; 0 if that cannot be told.
double stretch_of(const Tape& tape, const Step& step, std::span<const Slope> slopes) {
    double least = std::numeric_limits<double>::infinity();
    for (const NodeId argument : step.arguments()) {
        const auto& [x, z, y] = slopes[argument];
        const double rate = std::sqrt(x * x + z * z + y * y);
        if (tape.steps[argument].op != Op::constant) least = std::isnan(rate) ? 0 : std::min(least, rate);
    }
    return std::isfinite(least) ? least : 0;
}

}  // namespace

std::vector<std::shared_ptr<const Sampler>> coarsen(Tape& tape, double detail) {
    std::vector<Slope> slopes(tape.steps.size());
    std::vector<std::shared_ptr<const Sampler>> owned;
    std::map<std::pair<const Sampler*, double>, const Sampler*> copies;
    for (std::size_t i = 0; i < tape.steps.size(); ++i) {
        Step& step = tape.steps[i];
        slopes[i] = slope_of(tape, step, slopes);
        const double size = step.op == Op::sampler ? detail * stretch_of(tape, step, slopes) : 0;
        if (size == 0) continue;
        const auto [copy, is_new] = copies.try_emplace({step.sampler, size}, step.sampler);
        if (std::unique_ptr<Sampler> coarse = is_new ? step.sampler->coarser(size) : nullptr)
            copy->second = owned.emplace_back(std::move(coarse)).get();
        step.sampler = copy->second;
        step.kernel = step.sampler->traits().kernel;
    }
    return owned;
}

}  // namespace drumlin::field
