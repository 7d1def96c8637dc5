#include "export/kernels.hpp"

#include <algorithm>
#include <limits>

#include "field/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "export/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dispatch.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::exporting::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// In doubles, since floats would round some values to the wrong step.
void quantise(std::span<const float> values, Range range, std::uint8_t* out) {
    const double scale = std::min(65535 / (range.high - range.low), std::numeric_limits<double>::max());
    const auto convert = [&](auto d, std::size_t i) HWY_ATTR {
        const hn::Rebind<std::int32_t, decltype(d)> d32;
        const hn::Rebind<std::uint16_t, decltype(d)> d16;
        const auto value = hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, decltype(d)>(), &values[i]));
        const auto level = (value - hn::Set(d, range.low)) * hn::Set(d, scale) + hn::Set(d, 0.5);
        const auto word = hn::DemoteTo(d16, hn::DemoteTo(d32, level));  // Both saturate.
        hn::StoreU(hn::ShiftLeft<8>(word) | hn::ShiftRight<8>(word), d16, reinterpret_cast<std::uint16_t*>(out) + i);
    };
    const hn::ScalableTag<double> whole;
    std::size_t i = 0;
    for (; i + hn::Lanes(whole) <= values.size(); i += hn::Lanes(whole)) convert(whole, i);
    for (; i < values.size(); ++i) convert(hn::CappedTag<double, 1>(), i);
}

}  // namespace drumlin::exporting::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::exporting {

Range range_of(Simd simd, std::span<const float> values) {
    return field::kernels_for(simd, field::Type::f32).measure(values.data(), values.size()).range();
}

void quantise(Simd simd, std::span<const float> values, Range range, std::span<std::uint8_t> out) {
    DRUMLIN_FOR_SIMD(simd, quantise)(values, range, out.data());
}

}  // namespace drumlin::exporting
#endif
