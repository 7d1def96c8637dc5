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

/// Calls `body(d, i)` on whole vectors of T that together cover `first` up to `end`.
template <class T, class Body>
HWY_INLINE void for_lanes(std::size_t first, std::size_t end, const Body& body) {
    const hn::ScalableTag<T> whole;
    std::size_t i = first;
    for (; i + hn::Lanes(whole) <= end; i += hn::Lanes(whole)) body(whole, i);
    for (; i < end; ++i) body(hn::CappedTag<T, 1>(), i);
}

/// Drops the fraction, and saturates.
template <class D, class V>
HWY_INLINE auto to_bytes(D /*d*/, V values) {
    return hn::DemoteTo(hn::Rebind<std::uint8_t, D>(), hn::ConvertTo(hn::Rebind<std::int32_t, D>(), values));
}

// In doubles, since floats would round some values to the wrong step.
void quantise(std::span<const float> values, Range range, std::endian order, std::uint8_t* out) {
    const double scale = std::min(65535 / (range.high - range.low), std::numeric_limits<double>::max());
    for_lanes<double>(0, values.size(), [&](auto d, std::size_t i) HWY_ATTR {
        const hn::Rebind<std::int32_t, decltype(d)> d32;
        const hn::Rebind<std::uint16_t, decltype(d)> d16;
        const auto value = hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, decltype(d)>(), &values[i]));
        const auto level = (value - hn::Set(d, range.low)) * hn::Set(d, scale) + hn::Set(d, 0.5);
        const auto word = hn::DemoteTo(d16, hn::DemoteTo(d32, level));  // Both saturate.
        hn::StoreU(order == std::endian::little ? word : hn::ShiftLeft<8>(word) | hn::ShiftRight<8>(word), d16,
                   reinterpret_cast<std::uint16_t*>(out) + i);
    });
}

void paint_normals(const float* heights, std::size_t width, double step, std::span<std::uint8_t> rgb) {
    constexpr float kSteepest = 1e18F;  // Its square is finite.
    const auto per_rise = static_cast<float>(std::clamp(0.5 / step, 1e-30, 1e30));
    const std::size_t stride = width + 2;
    for (std::size_t row = 0; row < rgb.size() / 3 / width; ++row) {
        const float* middle = heights + (row + 1) * stride + 1;
        for_lanes<float>(0, width, [&](auto d, std::size_t i) HWY_ATTR {
            const auto fall = [&](const float* from, const float* to) HWY_ATTR {
                const auto slope = (hn::LoadU(d, from + i) - hn::LoadU(d, to + i)) * hn::Set(d, per_rise);
                return hn::Min(hn::Max(slope, hn::Set(d, -kSteepest)), hn::Set(d, kSteepest));
            };
            const auto east = fall(middle - 1, middle + 1);
            const auto north = fall(middle + stride, middle - stride);
            const auto up = hn::Set(d, 127.5F) / hn::Sqrt(east * east + north * north + hn::Set(d, 1));
            const auto zero = hn::Set(d, 128);
            hn::StoreInterleaved3(to_bytes(d, east * up + zero), to_bytes(d, north * up + zero), to_bytes(d, up + zero),
                                  hn::Rebind<std::uint8_t, decltype(d)>(), &rgb[3 * (row * width + i)]);
        });
    }
}

// Rounding the running total, and not each weight, keeps the sum.
void weights_to_bytes(std::span<const float> weights, std::size_t count, std::uint8_t* out) {
    for_lanes<float>(0, count, [&](auto d, std::size_t i) HWY_ATTR {
        const hn::Rebind<std::uint8_t, decltype(d)> d8;
        auto total = hn::Zero(d);
        auto given = hn::Zero(d8);
        for (; i + count < weights.size(); i += count) {
            total = total + hn::LoadU(d, &weights[i]);
            const auto rounded = to_bytes(d, total * hn::Set(d, 255) + hn::Set(d, 0.5F));
            hn::StoreU(rounded - given, d8, out + i);
            given = rounded;
        }
        hn::StoreU(hn::Set(d8, 255) - given, d8, out + i);
    });
}

void weights_to_control(std::span<float> weights, std::size_t count) {
    for_lanes<float>(0, count, [&](auto d, std::size_t i) HWY_ATTR {
        auto most = hn::LoadU(d, &weights[i]);
        auto next = hn::Zero(d);
        auto base = hn::Zero(d);
        auto overlay = hn::Zero(d);
        for (std::size_t plane = 1; plane * count < weights.size(); ++plane) {
            const auto weight = hn::LoadU(d, &weights[plane * count + i]);
            const auto id = hn::Set(d, static_cast<float>(plane));
            overlay = hn::IfThenElse(weight > most, base, hn::IfThenElse(weight > next, id, overlay));
            base = hn::IfThenElse(weight > most, id, base);
            next = hn::Max(next, hn::Min(weight, most));
            most = hn::Max(most, weight);
        }
        const auto blend = next / (most + next) * hn::Set(d, 255) + hn::Set(d, 0.5F);
        overlay = hn::IfThenElse(blend < hn::Set(d, 1), base, overlay);
        const auto bits = [&](auto whole) HWY_ATTR {
            return hn::BitCast(hn::RebindToUnsigned<decltype(d)>(),
                               hn::ConvertTo(hn::RebindToSigned<decltype(d)>(), whole));
        };
        const auto control =
            hn::ShiftLeft<27>(bits(base)) | hn::ShiftLeft<22>(bits(overlay)) | hn::ShiftLeft<14>(bits(blend));
        hn::StoreU(hn::BitCast(d, control), d, &weights[i]);
    });
}

void interleave_four(const std::uint8_t* planes, std::size_t count, std::uint8_t* pixels) {
    for_lanes<std::uint8_t>(0, count, [&](auto d, std::size_t i) HWY_ATTR {
        const auto plane = [&](std::size_t index) HWY_ATTR { return hn::LoadU(d, planes + index * count + i); };
        hn::StoreInterleaved4(plane(0), plane(1), plane(2), plane(3), d, pixels + 4 * i);
    });
}

void add_alpha(std::span<const Color> colors, std::uint8_t alpha, std::uint8_t* rgba) {
    for_lanes<std::uint8_t>(0, colors.size(), [&](auto d, std::size_t i) HWY_ATTR {
        auto red = hn::Zero(d);
        auto green = red;
        auto blue = red;
        hn::LoadInterleaved3(d, reinterpret_cast<const std::uint8_t*>(colors.data()) + 3 * i, red, green, blue);
        hn::StoreInterleaved4(red, green, blue, hn::Set(d, alpha), d, rgba + 4 * i);
    });
}

void exr_differences(std::span<const std::uint8_t> bytes, std::uint8_t* out) {
    const std::size_t half = bytes.size() / 2;
    out[0] = bytes[0];
    out[half] = static_cast<std::uint8_t>(bytes[1] - bytes[bytes.size() - 2] + 128);
    for_lanes<std::uint8_t>(1, half, [&](auto d, std::size_t i) HWY_ATTR {
        auto even = hn::Zero(d);
        auto odd = even;
        auto last_even = even;
        auto last_odd = even;
        hn::LoadInterleaved2(d, &bytes[2 * i], even, odd);
        hn::LoadInterleaved2(d, &bytes[2 * i - 2], last_even, last_odd);
        hn::StoreU(even - last_even + hn::Set(d, 128), d, out + i);
        hn::StoreU(odd - last_odd + hn::Set(d, 128), d, out + half + i);
    });
}

}  // namespace drumlin::exporting::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::exporting {

Range range_of(Simd simd, std::span<const float> values) {
    return field::kernels_for(simd, field::Type::f32).measure(values.data(), values.size()).range();
}

void quantise(Simd simd, std::span<const float> values, Range range, std::endian order, std::span<std::uint8_t> out) {
    DRUMLIN_FOR_SIMD(simd, quantise)(values, range, order, out.data());
}

void paint_normals(Simd simd, std::span<const float> heights, std::size_t width, double step,
                   std::span<std::uint8_t> rgb) {
    DRUMLIN_FOR_SIMD(simd, paint_normals)(heights.data(), width, step, rgb);
}

void weights_to_bytes(Simd simd, std::span<const float> weights, std::size_t count, std::span<std::uint8_t> out) {
    DRUMLIN_FOR_SIMD(simd, weights_to_bytes)(weights, count, out.data());
}

void weights_to_control(Simd simd, std::span<float> weights, std::size_t count) {
    DRUMLIN_FOR_SIMD(simd, weights_to_control)(weights, count);
}

void interleave_four(Simd simd, std::span<const std::uint8_t> planes, std::span<std::uint8_t> pixels) {
    DRUMLIN_FOR_SIMD(simd, interleave_four)(planes.data(), planes.size() / 4, pixels.data());
}

void add_alpha(Simd simd, std::span<const Color> colors, std::uint8_t alpha, std::span<std::uint8_t> rgba) {
    DRUMLIN_FOR_SIMD(simd, add_alpha)(colors, alpha, rgba.data());
}

void exr_differences(Simd simd, std::span<const std::uint8_t> bytes, std::span<std::uint8_t> out) {
    DRUMLIN_FOR_SIMD(simd, exr_differences)(bytes, out.data());
}

}  // namespace drumlin::exporting
#endif
