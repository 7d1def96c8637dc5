// Multiplying and adding with one rounding, to the same bits on every processor.
//
// Those that lack the instruction work in doubles, at about ten times the cost of a product and a sum.

#if defined(DRUMLIN_BASE_FUSED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_BASE_FUSED_INL
#undef DRUMLIN_BASE_FUSED_INL
#else
#define DRUMLIN_BASE_FUSED_INL
#endif

#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::simd::HWY_NAMESPACE {

// `fused` is a b + c, `fused_less` is a b - c, and `fused_from` is c - a b.

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_SSE4

/// Of the two doubles around an inexact sum, the odd one. Rounding that to a float is as good as rounding the sum.
HWY_NOINLINE inline Doubles sum_rounded_to_odd(Doubles a, Doubles b) {
    const Doubles sum = a + b;
    const Doubles from_b = sum - a;
    const Doubles outwards = ((a - (sum - from_b)) + (b - from_b)) * sum;
    const auto ones_where = [](auto mask) DRUMLIN_LAMBDA { return hn::BitCast(kLong, hn::VecFromMask(kDouble, mask)); };
    const Longs towards_zero = hn::BitCast(kLong, sum) + ones_where(outwards < splat(0.0));
    return hn::BitCast(kDouble, towards_zero | hn::ShiftRight<63>(ones_where(hn::Abs(outwards) > splat(0.0))));
}

HWY_INLINE Floats fused(Floats a, Floats b, Floats c) {
    const auto lower = [](Floats values) DRUMLIN_LAMBDA { return widen(lower_half(values)); };
    const auto upper = [](Floats values) DRUMLIN_LAMBDA { return widen(upper_half(values)); };
    const Doubles product[] = {lower(a) * lower(b), upper(a) * upper(b)};  // These are exact.
    Doubles sum[] = {product[0] + lower(c), product[1] + upper(c)};
    // Rounding twice goes wrong only from halfway between two floats, where a double's last 28 bits are 0. So they are
    // when nothing is added to c, which is common and harmless.
    const auto round_number = hn::ShiftLeft<4>(weave_low_words(sum[0], sum[1])) == hn::Zero(kWord);
    if (HWY_UNLIKELY(!hn::AllFalse(kFloat, hn::AndNot(a == hn::Zero(kFloat), hn::RebindMask(kFloat, round_number))))) {
        sum[0] = sum_rounded_to_odd(product[0], lower(c));
        sum[1] = sum_rounded_to_odd(product[1], upper(c));
    }
    return join_narrowed(sum[0], sum[1]);
}

HWY_INLINE Floats fused_less(Floats a, Floats b, Floats c) { return fused(a, b, hn::Neg(c)); }
HWY_INLINE Floats fused_from(Floats a, Floats b, Floats c) { return fused(hn::Neg(a), b, c); }

#else

static_assert(HWY_NATIVE_FMA, "Highway was told not to fuse, which would change every world");

HWY_INLINE Floats fused(Floats a, Floats b, Floats c) { return hn::MulAdd(a, b, c); }
HWY_INLINE Floats fused_less(Floats a, Floats b, Floats c) { return hn::MulSub(a, b, c); }
HWY_INLINE Floats fused_from(Floats a, Floats b, Floats c) { return hn::NegMulAdd(a, b, c); }

#endif

}  // namespace drumlin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
