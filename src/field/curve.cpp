#include "field/curve.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/curve.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "base/vectors-inl.hpp"

#ifndef DRUMLIN_FIELD_CURVE_SHARED
#define DRUMLIN_FIELD_CURVE_SHARED
namespace drumlin::field {
namespace {

// From `start` up to `end`: a cubic in t, which runs from 0 to 1. The last piece is one point wide.
template <class T>
struct Piece {
    T start;
    T end;
    T width;
    std::array<T, 4> coefficients;
    T low;
    T high;
};

template <class T>
const Piece<T>& piece_at(const std::vector<Piece<T>>& pieces, T input) {
    const auto after = std::ranges::upper_bound(pieces, input, {}, &Piece<T>::start);
    return after == pieces.begin() ? pieces.front() : *(after - 1);
}

}  // namespace
}  // namespace drumlin::field
#endif

HWY_BEFORE_NAMESPACE();
namespace drumlin::field::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

template <class T>
void curve(const void* constants, const Operand* in, std::size_t count, void* out) {
    constexpr hn::ScalableTag<T> kTag;
    const auto& pieces = *static_cast<const std::vector<Piece<T>>*>(constants);
    const auto set = [](T value) DRUMLIN_LAMBDA { return hn::Set(hn::ScalableTag<T>{}, value); };
    const Piece<T>* piece = pieces.data();
    for (std::size_t i = 0; i < count; i += hn::MaxLanes(kTag)) {
        const auto input = least(greatest(load(in->at<T>(i)), set(pieces.front().start)), set(pieces.back().start));
        auto result = input;
        // Neighbouring samples nearly always fall in one piece, so this seldom goes round twice.
        for (auto waiting = hn::Not(hn::IsNaN(input));;) {
            const auto inside = hn::And(input >= set(piece->start), input < set(piece->end));
            const auto t = (input - set(piece->start)) / set(piece->width);
            const std::array<T, 4>& c = piece->coefficients;
            const auto value = set(c[0]) + t * (set(c[1]) + t * (set(c[2]) + t * set(c[3])));
            result = hn::IfThenElse(inside, hn::Min(hn::Max(value, set(piece->low)), set(piece->high)), result);
            waiting = hn::AndNot(inside, waiting);
            if (hn::AllFalse(kTag, waiting)) break;
            piece = &piece_at(pieces, in->at<T>(i)[hn::FindKnownFirstTrue(kTag, waiting)]);
        }
        store(result, static_cast<T*>(out) + i);
    }
}

Kernel curve_kernel(Type type) { return type == Type::f32 ? curve<float> : curve<double>; }

}  // namespace
}  // namespace drumlin::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::field {
namespace {

// The slope at each point. It is 0 at peaks and dips, and at the ends, to meet the level beyond them.
double slope_at(const std::vector<Pair>& points, std::size_t i) {
    if (i == 0 || i + 1 == points.size()) return 0;
    const double left = points[i][0] - points[i - 1][0];
    const double right = points[i + 1][0] - points[i][0];
    const double before = (points[i][1] - points[i - 1][1]) / left;
    const double after = (points[i + 1][1] - points[i][1]) / right;
    if (!(before * after > 0)) return 0;
    return 3 * (left + right) / ((left + 2 * right) / before + (2 * left + right) / after);
}

template <class T>
class Curve final : public Sampler {
  public:
    Curve(const std::vector<Pair>& points, bool smooth, Type type, Simd simd) {
        const auto round = [](double value) { return static_cast<T>(value); };
        for (std::size_t i = 0; i + 1 < points.size(); ++i) {
            const auto [start, from] = points[i];
            const auto [end, to] = points[i + 1];
            if (round(start) == round(end)) continue;
            const double rise = to - from;
            const double first = smooth ? slope_at(points, i) * (end - start) : rise;
            const double last = smooth ? slope_at(points, i + 1) * (end - start) : rise;
            const double cubed = (first - rise) + (last - rise);
            pieces_.push_back({round(start),
                               round(end),
                               round(end) - round(start),
                               {round(from), round(first), round((rise - first) - cubed), round(cubed)},
                               round(std::min(from, to)),
                               round(std::max(from, to))});
        }
        const T level = round(points.back()[1]);
        pieces_.push_back({round(points.back()[0]), std::numeric_limits<T>::infinity(), 1, {level}, level, level});
        describe({.kernel = DRUMLIN_FOR_SIMD(simd, curve_kernel)(type),
                  .constants = &pieces_,
                  .result = type,
                  .decides = true});
    }

    [[nodiscard]] Interval bound(std::span<const Interval> args, bool /*tight*/) const override {
        const Piece<T>& first = piece_at(pieces_, static_cast<T>(args[0].low));
        const Piece<T>& last = piece_at(pieces_, static_cast<T>(args[0].high));
        const Range start = near(first, args[0].low);
        const Range end = near(last, args[0].high);
        Interval result{std::min(start.low, end.low), std::max(start.high, end.high), args[0].maybe_nan};
        // Each piece only rises or only falls, so any other extreme is where two meet. They can
        // differ there, if a piece between them was too narrow for T.
        for (const Piece<T>* piece = &first; piece != &last; ++piece) {
            const T leaving = piece->coefficients[0] == piece->low ? piece->high : piece->low;
            const T entering = piece[1].coefficients[0];
            result.low = std::min<double>({result.low, leaving, entering});
            result.high = std::max<double>({result.high, leaving, entering});
        }
        return result;
    }

  private:
    // Holds the kernel's value at `input`, and whatever its rounding adds nearby.
    static Range near(const Piece<T>& piece, double input) {
        const std::array<T, 4>& c = piece.coefficients;
        if (input < piece.start) return {c[0], c[0]};
        const double t = std::min((input - piece.start) / piece.width, 1.0);
        const double value = c[0] + t * (c[1] + t * (c[2] + t * c[3]));
        const double slack = 1e-5 * (std::abs(piece.low) + std::abs(piece.high)) + std::numeric_limits<float>::min();
        return {std::max<T>(static_cast<T>(value - slack), piece.low),
                std::min<T>(static_cast<T>(value + slack), piece.high)};
    }

    std::vector<Piece<T>> pieces_;
};

}  // namespace

std::unique_ptr<Sampler> make_curve(const std::vector<Pair>& points, bool smooth, Type type, Simd simd) {
    if (type == Type::f32) return std::make_unique<Curve<float>>(points, smooth, type, simd);
    return std::make_unique<Curve<double>>(points, smooth, type, simd);
}

}  // namespace drumlin::field
#endif
