// Work on the bits within the lanes of vectors.

#if defined(DRUMLIN_BASE_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_BASE_BITS_INL
#undef DRUMLIN_BASE_BITS_INL
#else
#define DRUMLIN_BASE_BITS_INL
#endif

#include <limits>

#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::simd::HWY_NAMESPACE {

/// The number of the lowest set bit, from its exponent as a float.
template <class V>
HWY_INLINE V lowest_bit(V words) {
    const hn::DFromV<V> tag;
    const auto lowest = hn::BitCast(hn::RebindToSigned<hn::DFromV<V>>{}, words & (hn::Zero(tag) - words));
    const V exponent = hn::ShiftRight<23>(hn::BitCast(tag, hn::ConvertTo(hn::RebindToFloat<hn::DFromV<V>>{}, lowest)));
    return (exponent + hn::Set(tag, 1)) & hn::Set(tag, 31);
}

/// One step of a bit transpose, for rows that are `Distance` apart in the matrix and `Gap` apart in the array.
template <int Distance, int Gap, class V, int Count>
HWY_INLINE void swap_bit_blocks(V (&rows)[Count]) {
    using Lane = hn::TFromV<V>;
    const V lower =
        hn::Set(hn::DFromV<V>{}, static_cast<Lane>(std::numeric_limits<Lane>::max() / ((1U << Distance) + 1)));
    for (int i = 0; i < Count; ++i) {
        if ((i & Gap) != 0) continue;
        const V differ = (hn::ShiftRight<Distance>(rows[i]) ^ rows[i + Gap]) & lower;
        rows[i] = rows[i] ^ hn::ShiftLeft<Distance>(differ);
        rows[i + Gap] = rows[i + Gap] ^ differ;
    }
}

}  // namespace drumlin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
