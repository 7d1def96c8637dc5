#include "field/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/kernels.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "base/maths-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::field::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

// Floored, and kept from 0 up to but not including the divisor, whatever the rounding.
template <class V>
HWY_INLINE V modulo(V a, V b) {
    const V zero = like(a, 0);
    V rest = a - b * hn::Floor(a / b);
    const V nan = nan_unless_finite(rest);
    const auto wrong_sign = [&](V value)
                                DRUMLIN_LAMBDA { return hn::IfThenElse(b < zero, hn::Neg(value), value) < zero; };
    rest = hn::IfThenElse(wrong_sign(rest), rest + b, rest);
    return hn::IfThenZeroElse(hn::Or(wrong_sign(rest), hn::Abs(rest) >= hn::Abs(b)), rest) + nan;
}

// Measured from the nearer end, so that it is exact at both and never overshoots between them.
template <class V>
HWY_INLINE V mixed(V a, V b, V t) {
    const auto first_half = t < like(t, 0.5);
    return hn::IfThenElse(first_half, a, b) + (b - a) * hn::IfThenElse(first_half, t, t - like(t, 1));
}

template <class V>
HWY_INLINE V eased(V t) {
    const V one = like(t, 1);
    t = hn::IfThenZeroElse(t < like(t, 0), hn::IfThenElse(t > one, one, t));
    const V cubic = t * t * (like(t, 3) - (t + t));
    return hn::IfThenElse(cubic > one, one, cubic);
}

template <Op O, class V>
HWY_INLINE V apply(V a) {
    if constexpr (O == Op::negate) return hn::Neg(a);
    if constexpr (O == Op::abs) return hn::Abs(a);
    if constexpr (O == Op::floor) return hn::Floor(a);
    if constexpr (O == Op::round) return rounded(a);
    if constexpr (O == Op::sqrt) return hn::Sqrt(a);
    if constexpr (O == Op::exp) return exponential(a);
    if constexpr (O == Op::log) return logarithm(a);
    if constexpr (O == Op::sin) return sine(a);
    if constexpr (O == Op::cos) return cosine(a);
    if constexpr (O == Op::ease) return eased(a);
}

template <Op O, class V>
HWY_INLINE auto apply(V a, V b) {
    if constexpr (O == Op::add) return a + b;
    if constexpr (O == Op::subtract) return a - b;
    if constexpr (O == Op::multiply) return a * b;
    if constexpr (O == Op::divide) return a / (b + like(b, 0));  // The sum makes -0 into 0.
    if constexpr (O == Op::min) return least(a, b);
    if constexpr (O == Op::max) return greatest(a, b);
    if constexpr (O == Op::mod) return modulo(a, b);
    if constexpr (O == Op::pow) return power(a, b);
    if constexpr (O == Op::atan2) return arctangent(a, b);
    if constexpr (O == Op::less) return a < b;
    if constexpr (O == Op::less_equal) return a <= b;
    if constexpr (O == Op::equal) return a == b;
    if constexpr (O == Op::not_equal) return hn::Or(a<b, a> b);
}

// Floats, as many as a vector of T holds.
template <class T>
HWY_INLINE auto load_floats_as(const float* from) {
    if constexpr (std::is_same_v<T, float>) {
        return load(from);
    } else {
        return widen(hn::LoadU(kNarrow, from));
    }
}

template <class V>
HWY_INLINE auto as_floats(V values) {
    if constexpr (std::is_same_v<hn::TFromV<V>, float>) {
        return values;
    } else {
        return narrow(values);
    }
}

template <Op O, class T>
void kernel(const void* /*constants*/, const Operand* in, std::size_t count, void* results) {
    constexpr hn::ScalableTag<T> kTag;
    constexpr std::size_t kArity = O < Op::add ? 1 : (O < Op::mix ? 2 : 3);
    const Operand first = in[0];
    const Operand second = in[kArity / 2];
    const Operand last = in[kArity - 1];
    auto* out = static_cast<std::conditional_t<is_comparison(O) || O == Op::narrow, float, T>*>(results);
#pragma GCC unroll 2
    for (std::size_t i = 0; i < count; i += hn::MaxLanes(kTag)) {
        if constexpr (O == Op::widen) {
            store(load_floats_as<T>(first.at<float>(i)), out + i);
        } else if constexpr (O == Op::narrow) {
            store(as_floats(load(first.at<T>(i))), out + i);
        } else if constexpr (O == Op::select) {
            const auto otherwise = load_floats_as<T>(first.at<float>(i)) == hn::Zero(kTag);
            store(hn::IfThenElse(otherwise, load(last.at<T>(i)), load(second.at<T>(i))), out + i);
        } else if constexpr (O == Op::mix) {
            store(mixed(load(first.at<T>(i)), load(second.at<T>(i)), load(last.at<T>(i))), out + i);
        } else if constexpr (is_comparison(O)) {
            const auto holds = apply<O>(load(first.at<T>(i)), load(second.at<T>(i)));
            store(as_floats(hn::IfThenElseZero(holds, hn::Set(kTag, 1))), out + i);
        } else if constexpr (kArity == 2) {
            store(apply<O>(load(first.at<T>(i)), load(second.at<T>(i))), out + i);
        } else {
            store(apply<O>(load(first.at<T>(i))), out + i);
        }
    }
}

template <class T>
Kernel kernel_of(Op op) {
    constexpr auto kFirst = static_cast<std::size_t>(Op::widen);
    Kernel found = nullptr;
    unroll<static_cast<std::size_t>(Op::select) + 1 - kFirst>([&](auto i) DRUMLIN_LAMBDA {
        constexpr auto kOp = static_cast<Op>(kFirst + decltype(i)::value);
        if (op == kOp) found = kernel<kOp, T>;
    });
    return found;
}

template <class T>
bool emit(const Operand& operand, std::size_t count, float* out) {
    constexpr hn::Rebind<float, hn::ScalableTag<T>> kTag;
    constexpr std::size_t kStep = hn::MaxLanes(kTag);
    const Operand in = operand;
    auto nan = hn::Zero(kTag);
    std::size_t i = 0;
#pragma GCC unroll 4
    for (; i + kStep <= count; i += kStep) {
        const auto values = as_floats(load(in.at<T>(i))) + hn::Zero(kTag);
        nan = hn::Or(nan, nan_unless_finite(values));
        store(values, out + i);
    }
    bool finite = hn::AllTrue(kTag, nan == hn::Zero(kTag));
    for (; i < count; ++i) {
        out[i] = static_cast<float>(*in.at<T>(i)) + 0.0F;
        finite = finite && std::isfinite(out[i]);
    }
    return finite;
}

template <class T>
bool surely_within(const void* data, std::size_t count, double limit) {
    constexpr hn::ScalableTag<T> kTag;
    constexpr std::size_t kStep = hn::MaxLanes(kTag);
    constexpr std::size_t kSums = 4;
    if (count % (kSums * kStep) != 0) return false;
    const T* first = static_cast<const T*>(data);
    // No square is above the sum of them all, however that is rounded or fused.
    hn::Vec<decltype(kTag)> sums[kSums];
    for (auto& sum : sums) sum = hn::Zero(kTag);
    const auto add = [&](std::size_t n, const T* at)
                         DRUMLIN_LAMBDA { sums[n] = hn::MulAdd(load(at), load(at), sums[n]); };
    // Loads that straddle lines of the cache take twice as long, so only those at the two ends do.
    const std::size_t lead = kStep - reinterpret_cast<std::uintptr_t>(data) / sizeof(T) % kStep;
    std::size_t i = lead;
    for (; i + kSums * kStep <= count; i += kSums * kStep)
        unroll<kSums>([&](auto n) DRUMLIN_LAMBDA { add(n, first + i + n * kStep); });
    if (count > 0) add(0, first);
    if (count > 0) unroll<kSums>([&](auto n) DRUMLIN_LAMBDA { add(n, first + count - (n + 1) * kStep); });
    return hn::AllTrue(kTag, (sums[0] + sums[1]) + (sums[2] + sums[3]) < like(sums[0], limit * limit));
}

template <class T>
Interval measure(const void* data, std::size_t count) {
    constexpr hn::ScalableTag<T> kTag;
    constexpr std::size_t kStep = hn::MaxLanes(kTag);
    const T* values = static_cast<const T*>(data);
    auto low = hn::Set(kTag, values[0]);
    auto high = low;
    auto nan = hn::IsNaN(low);
    const auto include = [&](auto a, auto b) DRUMLIN_LAMBDA {
        low = hn::Min(low, hn::Min(a, b));
        high = hn::Max(high, hn::Max(a, b));
        nan = hn::Or(nan, hn::IsNaN(a - b));  // Two equal infinities count too, which is safe.
    };
    std::size_t i = 0;
    for (; i + 2 * kStep <= count; i += 2 * kStep) include(load(values + i), load(values + i + kStep));
    for (; i < count; ++i) include(hn::Set(kTag, values[i]), hn::Set(kTag, values[i]));
    if (!hn::AllFalse(kTag, nan)) return {};
    return {hn::GetLane(hn::MinOfLanes(kTag, low)), hn::GetLane(hn::MaxOfLanes(kTag, high)), false};
}

Kernels kernels(Type type) {
    if (type == Type::f32) return {kernel_of<float>, emit<float>, measure<float>, surely_within<float>};
    return {kernel_of<double>, emit<double>, measure<double>, surely_within<double>};
}

}  // namespace
}  // namespace drumlin::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::field {

Kernels kernels_for(Simd simd, Type type) { return DRUMLIN_FOR_SIMD(simd, kernels)(type); }

}  // namespace drumlin::field
#endif
