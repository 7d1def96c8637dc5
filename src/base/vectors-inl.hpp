// Vector types, and the operations on which Highway's targets would otherwise disagree.
//
// Kernels must also avoid MulAdd where its rounding shows (it is fused on only some targets: see fused-inl.hpp), Round
// (wrong just below 0.5 on the scalar one), and Min or Max where an operand may be NaN.

#if defined(DRUMLIN_BASE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_BASE_VECTORS_INL
#undef DRUMLIN_BASE_VECTORS_INL
#else
#define DRUMLIN_BASE_VECTORS_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "base/operand.hpp"

/// Goes after the parameters of a kernel's lambda. One that is not inlined forces its vectors into memory.
#define DRUMLIN_LAMBDA HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace drumlin::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloat;
inline constexpr hn::ScalableTag<double> kDouble;
inline constexpr hn::ScalableTag<std::int32_t> kInt;
inline constexpr hn::ScalableTag<std::uint32_t> kWord;
inline constexpr hn::ScalableTag<std::uint64_t> kLong;
/// As many floats as `kDouble` has doubles.
inline constexpr hn::Rebind<float, hn::ScalableTag<double>> kNarrow;

using Floats = hn::Vec<hn::ScalableTag<float>>;
using Doubles = hn::Vec<hn::ScalableTag<double>>;
using Words = hn::Vec<hn::ScalableTag<std::uint32_t>>;
using Longs = hn::Vec<hn::ScalableTag<std::uint64_t>>;
using NarrowFloats = hn::Vec<hn::Rebind<float, hn::ScalableTag<double>>>;
using FloatMask = hn::Mask<hn::ScalableTag<float>>;

inline constexpr std::size_t kLanes = hn::MaxLanes(kFloat);
inline constexpr std::size_t kDoubleLanes = hn::MaxLanes(kDouble);
static_assert(kLanes <= kMaxLanes);
/// Whether loops are laid out for 32 vector registers. NEON has them too, but its loops have not been timed.
inline constexpr bool kManyRegisters = HWY_TARGET == HWY_AVX3;

/// Adding this to a whole number below 2^51 leaves that number in the low bits of the sum.
inline constexpr double kToLowBits = 0x1.8p52;

/// Calls `body(i)` for each i below N, as a compile-time constant, so that small arrays stay in registers.
template <std::size_t N, class Body>
HWY_INLINE void unroll(const Body& body) {
    if constexpr (N > 0) {
        unroll<N - 1>(body);
        body(std::integral_constant<std::size_t, N - 1>{});
    }
}

/// Calls `body(flag)` with the flag as a compile-time constant.
template <class Body>
HWY_INLINE void with_flag(bool flag, const Body& body) {
    flag ? body(std::true_type{}) : body(std::false_type{});
}

HWY_INLINE Floats splat(float value) { return hn::Set(kFloat, value); }
HWY_INLINE Doubles splat(double value) { return hn::Set(kDouble, value); }
HWY_INLINE Words splat(std::uint32_t value) { return hn::Set(kWord, value); }
HWY_INLINE Longs splat(std::uint64_t value) { return hn::Set(kLong, value); }

/// `value` in every lane of a vector like V.
template <class V>
HWY_INLINE V like(V /*model*/, double value) {
    return hn::Set(hn::DFromV<V>{}, static_cast<hn::TFromV<V>>(value));
}

template <class T>
HWY_INLINE auto load(const T* from) {
    return hn::LoadU(hn::ScalableTag<T>{}, from);
}

template <class V>
HWY_INLINE void store(V values, hn::TFromV<V>* to) {
    hn::StoreU(values, hn::DFromV<V>{}, to);
}

/// Stores no more than `room` lanes.
HWY_INLINE void store(Floats values, float* to, std::size_t room) {
    if (HWY_LIKELY(room >= kLanes)) return store(values, to);
#if HWY_TARGET == HWY_AVX3
    hn::BlendedStore(values, hn::FirstN(kFloat, room), kFloat, to);
#else
    float lanes[kLanes];
    store(values, lanes);
    std::copy_n(lanes, room, to);
#endif
}

/// Takes a number, since an address past an array's end is harmless here but not as pointer arithmetic.
HWY_INLINE void prefetch(std::uintptr_t address) {
    hwy::Prefetch(reinterpret_cast<const char*>(address));  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
HWY_INLINE void prefetch_past(const T* items, std::int64_t count) {
    prefetch(reinterpret_cast<std::uintptr_t>(items) + count * sizeof(T));
}

/// Rounds to float; too large a value becomes infinite.
HWY_INLINE NarrowFloats narrow(Doubles values) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(kNarrow, static_cast<float>(hn::GetLane(values)));  // DemoteTo would saturate.
#else
    return hn::DemoteTo(kNarrow, values);
#endif
}

HWY_INLINE Doubles widen(NarrowFloats values) { return hn::PromoteTo(kDouble, values); }

/// The scalar target's one lane is both.
HWY_INLINE NarrowFloats lower_half(Floats values) {
#if HWY_TARGET == HWY_SCALAR
    return values;
#else
    return hn::LowerHalf(kNarrow, values);
#endif
}

HWY_INLINE NarrowFloats upper_half(Floats values) {
#if HWY_TARGET == HWY_SCALAR
    return values;
#else
    return hn::UpperHalf(kNarrow, values);
#endif
}

/// Reads the words as signed.
HWY_INLINE Floats to_floats(Words words) { return hn::ConvertTo(kFloat, hn::BitCast(kInt, words)); }

/// For whole numbers below 2^22. Negative ones wrap.
HWY_INLINE Words to_words(Floats whole) {
    const Floats to_low_bits = splat(0x1.8p23F);
    return hn::BitCast(kWord, whole + to_low_bits) - hn::BitCast(kWord, to_low_bits);
}

/// One vector of floats or words spans two of doubles, except on the scalar target, which ignores `upper`.
HWY_INLINE Floats join_narrowed(Doubles lower, [[maybe_unused]] Doubles upper) {
#if HWY_TARGET == HWY_SCALAR
    return narrow(lower);
#else
    return hn::Combine(kFloat, narrow(upper), narrow(lower));
#endif
}

/// One word of each double. Shuffles are quick only within 128 bits, so a wider vector's lanes come out woven: two from
/// `lower`, two from `upper`, and so on.
template <bool High>
HWY_INLINE Words weave_words(Doubles lower, [[maybe_unused]] Doubles upper) {
#if HWY_TARGET == HWY_SCALAR
    return splat(static_cast<std::uint32_t>(hn::GetLane(hn::BitCast(kLong, lower)) >> (High ? 32U : 0U)));
#elif HWY_TARGET == HWY_AVX2
    return hn::BitCast(kWord, Floats{_mm256_shuffle_ps(hn::BitCast(kFloat, lower).raw, hn::BitCast(kFloat, upper).raw,
                                                       High ? 0b11'01'11'01 : 0b10'00'10'00)});
#elif HWY_TARGET == HWY_AVX3
    return hn::BitCast(kWord, Floats{_mm512_shuffle_ps(hn::BitCast(kFloat, lower).raw, hn::BitCast(kFloat, upper).raw,
                                                       High ? 0b11'01'11'01 : 0b10'00'10'00)});
#else
    return High ? hn::ConcatOdd(kWord, hn::BitCast(kWord, upper), hn::BitCast(kWord, lower))
                : hn::ConcatEven(kWord, hn::BitCast(kWord, upper), hn::BitCast(kWord, lower));
#endif
}

/// Puts woven lanes in order.
template <class V>
HWY_INLINE V unwoven(V values) {
#if HWY_TARGET == HWY_AVX2
    return hn::BitCast(hn::DFromV<V>{}, Words{_mm256_permute4x64_epi64(hn::BitCast(kWord, values).raw, 0b11'01'10'00)});
#elif HWY_TARGET == HWY_AVX3
    constexpr std::int64_t kPairs[] = {0, 2, 4, 6, 1, 3, 5, 7};
    return hn::BitCast(hn::DFromV<V>{},
                       hn::TableLookupLanes(hn::BitCast(kLong, values), hn::SetTableIndices(kLong, kPairs)));
#else
    return values;
#endif
}

HWY_INLINE Words weave_low_words(Doubles lower, Doubles upper) { return weave_words<false>(lower, upper); }
HWY_INLINE Words weave_high_words(Doubles lower, Doubles upper) { return weave_words<true>(lower, upper); }
HWY_INLINE Words join_low_bits(Doubles lower, Doubles upper) { return unwoven(weave_low_words(lower, upper)); }

/// Where the upper of those two vectors of doubles starts.
inline constexpr std::size_t kUpperHalf = kLanes / 2;

/// The lesser, or NaN if either is.
template <class V>
HWY_INLINE V least(V a, V b) {
    return hn::IfThenElse(hn::Or(a < b, hn::IsNaN(a)), a, b);
}

template <class V>
HWY_INLINE V greatest(V a, V b) {
    return hn::IfThenElse(hn::Or(a > b, hn::IsNaN(a)), a, b);
}

/// Zero for a finite value and NaN for any other: add it to a result that would lose a NaN.
template <class V>
HWY_INLINE V nan_unless_finite(V value) {
    return value * like(value, 0);
}

}  // namespace drumlin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
