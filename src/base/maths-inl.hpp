// Transcendental functions of float or double vectors, from plain arithmetic, so that they give the
// same bits everywhere. Each reduces its argument and sums a truncated Taylor series.
// None of them tells -0 from 0.

#if defined(DRUMLIN_BASE_MATHS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_BASE_MATHS_INL
#undef DRUMLIN_BASE_MATHS_INL
#else
#define DRUMLIN_BASE_MATHS_INL
#endif

#include <limits>
#include <numbers>

#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::simd::HWY_NAMESPACE {

template <class V>
struct Format {
    using Limits = std::numeric_limits<hn::TFromV<V>>;
    using Bits = hn::RebindToUnsigned<hn::DFromV<V>>;
    static constexpr bool kWide = sizeof(hn::TFromV<V>) == 8;
    static constexpr int kMantissa = Limits::digits - 1;
    static constexpr int kBias = Limits::max_exponent - 1;
    /// The least number with no fraction bits.
    static constexpr double kWhole = static_cast<double>(std::uint64_t{1} << kMantissa);
};

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// ln 2 in two parts; the first is short, so that its product with an exponent is exact.
inline constexpr double kLn2Head = 0.693145751953125;
inline constexpr double kLn2Tail = 1.42860682030941723212e-6;

constexpr double inverse_factorial(std::size_t n) {
    double product = 1;
    for (std::size_t k = 2; k <= n; ++k) product *= static_cast<double>(k);
    return 1 / product;
}

/// The sum over k below the term count of t^k / (Stride k + First), or over its factorial.
template <std::size_t FloatTerms, std::size_t DoubleTerms, std::size_t Stride, std::size_t First, bool Factorial,
          class V>
HWY_INLINE V series(V t) {
    constexpr std::size_t kTerms = Format<V>::kWide ? DoubleTerms : FloatTerms;
    // Even and odd terms apart: two short chains run faster than one long one.
    const V square = t * t;
    V sums[2];
    unroll<kTerms>([&](auto i) DRUMLIN_LAMBDA {
        constexpr std::size_t kTerm = kTerms - 1 - decltype(i)::value;
        constexpr std::size_t kDivisor = Stride * kTerm + First;
        const V coefficient = like(t, Factorial ? inverse_factorial(kDivisor) : 1.0 / kDivisor);
        sums[kTerm % 2] = i < 2 ? coefficient : sums[kTerm % 2] * square + coefficient;
    });
    return sums[0] + sums[1] * t;
}

/// To the nearest whole number, with ties away from zero.
template <class V>
HWY_INLINE V rounded(V value) {
    const V size = hn::Abs(value);
    const V whole = hn::Floor(size);
    return hn::CopySignToAbs(whole + hn::IfThenElseZero(size - whole >= like(value, 0.5), like(value, 1)), value);
}

/// 2^n for a whole n within the normal exponents.
template <class V>
HWY_INLINE V power_of_two(V n) {
    using F = Format<V>;
    const auto biased = hn::BitCast(typename F::Bits{}, n + like(n, F::kWhole + F::kBias));
    return hn::BitCast(hn::DFromV<V>{}, hn::ShiftLeft<F::kMantissa>(biased));
}

template <class V>
HWY_INLINE V exponential(V x) {
    // Well past where the result is 0 or infinite, yet half of it is a normal exponent.
    const V limit = like(x, Format<V>::kBias);
    x = least(greatest(x, hn::Neg(limit)), limit);
    const V n = hn::Floor(x * like(x, std::numbers::log2e) + like(x, 0.5));
    const V rest = (x - n * like(x, kLn2Head)) - n * like(x, kLn2Tail);
    const V half = hn::Floor(n * like(x, 0.5));
    return series<8, 14, 1, 0, true>(rest) * power_of_two(half) * power_of_two(n - half);
}

template <class V>
HWY_INLINE V logarithm(V x) {
    using F = Format<V>;
    const hn::DFromV<V> d;
    const V one = like(x, 1);
    const auto denormal = x < like(x, F::Limits::min());
    const V normal = hn::IfThenElse(denormal, x * like(x, F::kWhole), x);

    // normal = mantissa * 2^n, with the mantissa between sqrt(1/2) and sqrt(2).
    const V biased = hn::BitCast(d, hn::ShiftRight<F::kMantissa>(hn::BitCast(typename F::Bits{}, normal)));
    V n = hn::Or(biased, like(x, F::kWhole)) - like(x, F::kWhole + F::kBias);
    V mantissa = hn::Or(hn::AndNot(like(x, kInfinity), normal), one);
    const auto high = mantissa > like(x, std::numbers::sqrt2);
    mantissa = hn::IfThenElse(high, mantissa * like(x, 0.5), mantissa);
    n = n + hn::IfThenElseZero(high, one) - hn::IfThenElseZero(denormal, like(x, F::kMantissa));

    const V s = (mantissa - one) / (mantissa + one);
    const V result = ((s + s) * series<5, 11, 2, 1, false>(s * s) + n * like(x, kLn2Tail)) + n * like(x, kLn2Head);
    const V not_positive = hn::IfThenElse(x == like(x, 0), like(x, -kInfinity), like(x, kNaN));
    return hn::IfThenElse(x > like(x, 0), hn::IfThenElse(x == like(x, kInfinity), x, result), not_positive);
}

/// sin(2 pi turns + QuarterTurns pi / 2), exact at quarter turns and never outside -1..1.
template <int QuarterTurns, class V>
HWY_INLINE V sine_of_turns(V turns) {
    const V quarter = like(turns, 0.25);
    const V half = like(turns, 0.5);
    const V rest = turns - rounded(turns);
    const V size = hn::Abs(rest);
    const V folded =
        QuarterTurns == 1 ? quarter - size : hn::CopySignToAbs(hn::IfThenElse(size > quarter, half - size, size), rest);

    // Past an eighth of a turn, the cosine's series is the short one.
    const V from_top = quarter - hn::Abs(folded);
    const auto near_top = from_top < like(turns, 0.125);
    const V angle = hn::IfThenElse(near_top, from_top, folded) * like(turns, 2 * std::numbers::pi);
    const V t = hn::Neg(angle * angle);
    return hn::IfThenElse(near_top, hn::CopySign(series<6, 9, 2, 0, true>(t), folded),
                          angle * series<5, 9, 2, 1, true>(t));
}

template <class V>
HWY_INLINE V sine(V radians) {
    return sine_of_turns<0>(radians / like(radians, 2 * std::numbers::pi));
}

template <class V>
HWY_INLINE V cosine(V radians) {
    return sine_of_turns<1>(radians / like(radians, 2 * std::numbers::pi));
}

/// The angle of (x, y) from the x axis, in (-pi, pi]; 0 at the origin.
template <class V>
HWY_INLINE V arctangent(V y, V x) {
    const V zero = like(x, 0);
    const V one = like(x, 1);
    const auto steep = hn::Abs(y) > hn::Abs(x);
    const V small = hn::Abs(hn::IfThenElse(steep, x, y));
    const V large = hn::Abs(hn::IfThenElse(steep, y, x));
    V ratio = hn::IfThenElse(small == large, hn::IfThenZeroElse(large == zero, one), small / large);

    const auto turned = ratio > like(x, std::numbers::sqrt2 - 1);
    ratio = hn::IfThenElse(turned, (ratio - one) / (ratio + one), ratio);
    V angle = ratio * series<9, 20, 2, 1, false>(hn::Neg(ratio * ratio));
    angle = angle + hn::IfThenElseZero(turned, like(x, std::numbers::pi / 4));
    angle = hn::IfThenElse(steep, like(x, std::numbers::pi / 2) - angle, angle);
    angle = hn::IfThenElse(x < zero, like(x, std::numbers::pi) - angle, angle);
    return hn::IfThenElse(y < zero, hn::Neg(angle), angle);
}

/// Small whole exponents are multiplied out, so that pow(10, 2) is exactly 100; 0.5 is a square root.
template <class V>
HWY_INLINE V power(V base, V exponent) {
    const hn::DFromV<V> d;
    const V zero = like(base, 0);
    const V one = like(base, 1);
    const V half = like(base, 0.5);
    base = base + zero;
    const auto whole = hn::Floor(exponent) == exponent;
    const auto multiplied = hn::And(whole, hn::Abs(exponent) <= like(base, 64));
    const auto halved = [&](V n) DRUMLIN_LAMBDA { return hn::Floor(n * half); };
    const auto odd = [&](V n) DRUMLIN_LAMBDA { return n - (halved(n) + halved(n)) == one; };

    V result = one;
    V square = base;
    for (V left = hn::IfThenElseZero(multiplied, hn::Abs(exponent)); !hn::AllTrue(d, left == zero);) {
        result = hn::IfThenElse(odd(left), result * square, result);
        square = square * square;
        left = halved(left);
    }
    if (!hn::AllFalse(d, exponent < zero)) result = hn::IfThenElse(exponent < zero, one / result, result);
    if (!hn::AllTrue(d, multiplied)) {
        V general = exponential(exponent * logarithm(hn::IfThenElse(whole, hn::Abs(base), base)));
        general = hn::IfThenElse(hn::And(base < zero, odd(exponent)), hn::Neg(general), general);
        if (!hn::AllFalse(d, exponent == half)) general = hn::IfThenElse(exponent == half, hn::Sqrt(base), general);
        result = hn::IfThenElse(multiplied, result, general);
    }
    return hn::IfThenElse(hn::IsNaN(base), base, result);
}

}  // namespace drumlin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
