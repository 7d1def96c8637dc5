#include "field/mask_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/mask_kernels.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::field::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

HWY_INLINE void store_words(Words words, std::uint32_t* out) { store(words, out); }
HWY_INLINE void store_words(Longs words, std::uint32_t* out) {
    constexpr hn::Rebind<std::uint32_t, decltype(kLong)> kHalf;
    hn::StoreU(hn::TruncateTo(kHalf, words), kHalf, out);
}

template <Comparison C, class V>
HWY_INLINE auto holds(V a, V b) {
    if constexpr (C == Comparison::less) return a < b;
    if constexpr (C == Comparison::less_equal) return a <= b;
    if constexpr (C == Comparison::greater) return a > b;
    if constexpr (C == Comparison::greater_equal) return a >= b;
    if constexpr (C == Comparison::size_less) return hn::Abs(a) < b;
}

// Goes down the layers of `Vectors` vectors of columns. A comparison that holds is -1, so subtracting it sets a bit.
template <Comparison C, class T, bool SecondVaries, std::size_t Vectors>
HWY_INLINE void compare_strip(const Comparands in, std::size_t column, std::uint32_t* out) {
    constexpr hn::ScalableTag<T> kTag;
    constexpr hn::RebindToUnsigned<decltype(kTag)> kBits;
    constexpr std::size_t kStep = hn::MaxLanes(kTag);
    hn::Vec<decltype(kBits)> bits[Vectors];
    for (auto& some : bits) some = hn::Zero(kBits);
    for (std::size_t layer = in.bits.high - in.bits.low; layer-- > 0;) {
        const T* a = static_cast<const T*>(in.data[0]) + layer * in.layer_stride[0] + column;
        const T* b = static_cast<const T*>(in.data[1]) + layer * in.layer_stride[1];
        unroll<Vectors>([&](auto v) DRUMLIN_LAMBDA {
            const auto mask = holds<C>(load(a + v * kStep), SecondVaries ? load(b + column + v * kStep) : splat(*b));
            bits[v] = bits[v] + bits[v] - hn::BitCast(kBits, hn::VecFromMask(kTag, mask));
        });
    }
    unroll<Vectors>([&](auto v) DRUMLIN_LAMBDA {
        store_words(hn::ShiftLeftSame(bits[v], static_cast<int>(in.bits.low)), out + column + v * kStep);
    });
}

template <Comparison C, class T, bool SecondVaries>
void compare_as(const Comparands& in, std::uint32_t* out) {
    constexpr std::size_t kStep = hn::MaxLanes(hn::ScalableTag<T>{});
    constexpr std::size_t kWide = HWY_TARGET == HWY_SCALAR ? 1 : 8;
    std::size_t column = 0;
    for (; column + kWide * kStep <= in.columns; column += kWide * kStep)
        compare_strip<C, T, SecondVaries, kWide>(in, column, out);
    for (; column < in.columns; column += kStep) compare_strip<C, T, SecondVaries, 1>(in, column, out);
}

void compare(Comparison comparison, Type type, bool second_varies, const Comparands& in, std::uint32_t* out) {
    unroll<static_cast<std::size_t>(Comparison::size_less) + 1>([&](auto i) DRUMLIN_LAMBDA {
        constexpr auto kC = static_cast<Comparison>(decltype(i)::value);
        if (comparison != kC) return;
        if (type == Type::f32)
            return (second_varies ? compare_as<kC, float, true> : compare_as<kC, float, false>)(in, out);
        (second_varies ? compare_as<kC, double, true> : compare_as<kC, double, false>)(in, out);
    });
}

void compare_y(Comparison comparison, std::int64_t first, Type type, const void* values, std::size_t columns,
               std::uint32_t* out) {
    const Longs toggle = splat(holds_above(comparison) ? ~std::uint64_t{0} : 0);
    for (std::size_t i = 0; i < columns; i += kDoubleLanes) {
        const Doubles value = type == Type::f32 ? widen(hn::LoadU(kNarrow, static_cast<const float*>(values) + i))
                                                : load(static_cast<const double*>(values) + i);
        const Doubles edge =
            turns_past(comparison) ? hn::Floor(value) + splat(1.0) : hn::Neg(hn::Floor(hn::Neg(value)));
        const Doubles under = least(greatest(edge - splat(static_cast<double>(first)), splat(0.0)), splat(32.0));
        const Longs count = hn::BitCast(kLong, under + splat(kToLowBits)) & splat(std::uint64_t{63});
        const Longs below = (splat(std::uint64_t{1}) << count) - splat(std::uint64_t{1});
        store_words(hn::IfThenZeroElse(hn::RebindMask(kLong, hn::IsNaN(value)), below ^ toggle), out + i);
    }
}

HWY_INLINE Words words_at(const Bits& bits, std::size_t i) {
    return (load(bits.words + i) & splat(bits.keep)) ^ splat(bits.toggle);
}

void both(Bits a, Bits b, std::size_t columns, std::uint32_t* out) {
    for (std::size_t i = 0; i < columns; i += kLanes) store(words_at(a, i) & words_at(b, i), out + i);
}

std::array<std::uint32_t, 2> write(Bits bits, std::size_t columns, std::uint32_t* out) {
    Words any = hn::Zero(kWord);
    Words all = hn::Not(any);
    for (std::size_t i = 0; i < columns; i += kLanes) {
        Words words = bits.keep == 0 ? splat(bits.toggle) : words_at(bits, i);
        if (columns - i < kLanes)
            words = hn::IfThenElse(hn::FirstN(kWord, columns - i), words, splat(hn::GetLane(words)));
        store(words, out + i);
        any = any | words;
        all = all & words;
    }
    std::array<std::array<std::uint32_t, kLanes>, 2> lanes;
    store(any, lanes[0].data());
    store(all, lanes[1].data());
    std::array<std::uint32_t, 2> layers{0, ~0U};
    for (std::size_t i = 0; i < kLanes; ++i) layers = {layers[0] | lanes[0][i], layers[1] & lanes[1][i]};
    return layers;
}

MaskKernels all_mask_kernels() { return {compare, compare_y, both, write}; }

}  // namespace
}  // namespace drumlin::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::field {

MaskKernels mask_kernels(Simd simd) { return DRUMLIN_FOR_SIMD(simd, all_mask_kernels)(); }

}  // namespace drumlin::field
#endif
