#include "field/walk.hpp"

#include <algorithm>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/walk.cpp"
#include <hwy/foreach_target.h>

#include "base/dice.hpp"
#include "base/dispatch.hpp"
#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::field::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

void look_up(const void* constants, const Operand* in, std::size_t count, void* out) {
    const auto& levels = *static_cast<const std::vector<float>*>(constants);
    const Doubles last = splat(static_cast<double>(levels.size() - 1));
    const auto place = [&](Doubles step) DRUMLIN_LAMBDA {
        return hn::Min(hn::IfThenElseZero(step > splat(0.0), step), last) + splat(kToLowBits);
    };
    for (std::size_t i = 0; i < count; i += kLanes) {
        const Doubles lower = load(in[0].at<double>(i));
        const Doubles upper = load(in[0].at<double>(i) + kUpperHalf);
        const Floats level =
            hn::GatherIndex(kFloat, levels.data(), hn::BitCast(kInt, join_low_bits(place(lower), place(upper))));
        store(level + join_narrowed(nan_unless_finite(lower), nan_unless_finite(upper)), static_cast<float*>(out) + i);
    }
}

}  // namespace
}  // namespace drumlin::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::field {
namespace {

class WalkSampler final : public Sampler {
  public:
    WalkSampler(const Walk& walk, Simd simd) : levels_(walk.steps), tree_(2 * walk.steps) {
        const auto within = [&](double level) {
            return static_cast<float>(std::clamp(level, walk.limits.low, walk.limits.high));
        };
        Dice dice(walk.stream);
        float level = within(0);
        for (std::size_t i = 0; i < walk.steps; ++i) {
            levels_[i] = level = within(level + static_cast<double>(dice.below(3) - 1));
            tree_[walk.steps + i] = {level, level};
        }
        for (std::size_t node = walk.steps; node-- > 1;) tree_[node] = tree_[2 * node].with(tree_[2 * node + 1]);
        describe({.kernel = DRUMLIN_FOR_SIMD(simd, look_up), .constants = &levels_});
    }

    [[nodiscard]] Interval bound(std::span<const Interval> args, bool /*tight*/) const override {
        const std::size_t steps = levels_.size();
        const auto leaf = [&](double step) {
            return steps + (step > 0 ? static_cast<std::size_t>(std::min(step, static_cast<double>(steps - 1))) : 0);
        };
        std::size_t first = leaf(args[0].low);
        Span all = tree_[first];
        for (std::size_t end = leaf(args[0].high) + 1; first < end; first /= 2, end /= 2) {
            if (first % 2 == 1) all = all.with(tree_[first++]);
            if (end % 2 == 1) all = all.with(tree_[--end]);
        }
        return {all.low, all.high, !args[0].finite()};
    }

  private:
    struct Span {
        float low;
        float high;

        [[nodiscard]] Span with(Span other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
    };

    std::vector<float> levels_;
    std::vector<Span> tree_;  ///< Node n spans nodes 2n and 2n + 1, and the second half are the steps.
};

}  // namespace

std::unique_ptr<Sampler> make_walk(const Walk& walk, Simd simd) { return std::make_unique<WalkSampler>(walk, simd); }

}  // namespace drumlin::field
#endif
