#include "noise/random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/random.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "noise/cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {
namespace {

void random(const void* constants, const Operand* in, std::size_t count, void* out) {
    const std::uint64_t stream = *static_cast<const std::uint64_t*>(constants);
    for (std::size_t i = 0; i < count; i += kLanes) {
        // Two words of state, so that rows with equal hashes are too rare to meet.
        Words first = splat(static_cast<std::uint32_t>(stream));
        Words second = splat(static_cast<std::uint32_t>(stream >> 32U));
        Floats nan = hn::Zero(kFloat);
        unroll<3>([&](auto axis) DRUMLIN_LAMBDA {
            const double* cells = in[axis].template at<double>(i);
            const Doubles lower = load(cells) + splat(0.0);  // Makes -0 into 0.
            const Doubles upper = load(cells + kUpperHalf) + splat(0.0);
            nan = nan + join_narrowed(nan_unless_finite(lower), nan_unless_finite(upper));
            first = stir(stir(first ^ weave_high_words(lower, upper)) + second);
            second = stir(second ^ weave_low_words(lower, upper)) + first;
        });
        store(unwoven(fraction_of(stir(stir(second)))) + nan, static_cast<float*>(out) + i);
    }
}

}  // namespace
}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::noise {

Kernel random_kernel(Simd simd) { return DRUMLIN_FOR_SIMD(simd, random); }

}  // namespace drumlin::noise
#endif
