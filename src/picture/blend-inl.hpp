// The vector arithmetic that the picture's kernels share.

#if defined(DRUMLIN_PICTURE_BLEND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_PICTURE_BLEND_INL
#undef DRUMLIN_PICTURE_BLEND_INL
#else
#define DRUMLIN_PICTURE_BLEND_INL
#endif

#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::picture::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;
using V = Floats;

HWY_INLINE V all(float value) { return splat(value); }
HWY_INLINE V unit(V value) { return hn::Min(hn::Max(value, all(0)), all(1)); }
HWY_INLINE V mix(V from, V to, V share) { return from + (to - from) * share; }

/// Eases from 0 at `from` to 1 at `to`.
HWY_INLINE V ease(float from, float to, V value) {
    const V t = unit((value - all(from)) * all(1 / (to - from)));
    return t * t * (all(3) - t - t);
}

}  // namespace drumlin::picture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
