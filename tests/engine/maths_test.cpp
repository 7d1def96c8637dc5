// Our transcendentals, against libm's.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "base/srgb.hpp"
#include "engine/support.hpp"
#include "field/kernels.hpp"

namespace drumlin::test {
namespace {

using field::Op;
using field::Type;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

double run(Op op, Type type, double a, double b, Simd simd = available_simd().back()) {
    std::array<field::Splat, 3> values{};
    values[0].fill(type, a);
    values[1].fill(type, b);
    const std::array in{Operand{values.data(), 0}, Operand{&values[1], 0}};
    field::kernels_for(simd, type).of(op)(nullptr, in.data(), 1, &values[2]);
    return field::read_value(type, &values[2]);
}

// The error may be `units` of the last place, of the larger of the result and `scale(a, b)`.
void expect_close(
    Op op, const std::function<double(double, double)>& exact, Range first, Range second, double units,
    const std::function<double(double, double)>& scale = [](double, double) { return 0; }) {
    for (const Type type : {Type::f32, Type::f64}) {
        const double epsilon = type == Type::f32 ? 0x1p-23 : 0x1p-52;
        Random random(1);
        for (int i = 0; i < 20'000; ++i) {
            const double a = static_cast<float>(random.real(first.low, first.high));
            const double b = static_cast<float>(random.real(second.low, second.high));
            const double expected = exact(a, b);
            ASSERT_NEAR(run(op, type, a, b), expected, units * epsilon * std::max(std::abs(expected), scale(a, b)))
                << a << ", " << b;
        }
    }
}

TEST(Maths, ExpAndLogAreGoodToTheLastPlaces) {
    expect_close(
        Op::exp, [](double a, double) { return std::exp(a); }, {-80, 80}, {}, 2);
    expect_close(
        Op::log, [](double a, double) { return std::log(a); }, {1e-6, 3}, {}, 3);
    expect_close(
        Op::log, [](double a, double) { return std::log(a); }, {1, 1e30}, {}, 3);
    EXPECT_NEAR(run(Op::log, Type::f64, 1e-320, 0), std::log(1e-320), 1e-12);
    EXPECT_NEAR(run(Op::exp, Type::f64, 709.5, 0) / std::exp(709.5), 1, 1e-15);
}

TEST(Maths, SinAndCosAreAsGoodAsTheirArgument) {
    const auto size = [](double a, double) { return std::abs(a) + 1; };
    for (const double reach : {7.0, 1e4}) {
        expect_close(
            Op::sin, [](double a, double) { return std::sin(a); }, {-reach, reach}, {}, 2, size);
        expect_close(
            Op::cos, [](double a, double) { return std::cos(a); }, {-reach, reach}, {}, 2, size);
    }
    EXPECT_EQ(run(Op::sin, Type::f64, std::numbers::pi, 0), 0);
    EXPECT_EQ(run(Op::cos, Type::f64, std::numbers::pi, 0), -1);
    EXPECT_EQ(run(Op::cos, Type::f32, 0, 0), 1);
}

TEST(Maths, Atan2AndPowAreClose) {
    expect_close(
        Op::atan2, [](double a, double b) { return std::atan2(a, b); }, {-5, 5}, {-5, 5}, 4);
    expect_close(
        Op::pow, [](double a, double b) { return std::pow(a, b); }, {0.01, 30}, {-4, 4}, 30);
}

TEST(Maths, WholePowersAreExact) {
    for (const Type type : {Type::f32, Type::f64}) {
        EXPECT_EQ(run(Op::pow, type, 10, 6), 1e6);
        EXPECT_EQ(run(Op::pow, type, -3, 5), -243);
        EXPECT_EQ(run(Op::pow, type, 2, -10), 0x1p-10);
        EXPECT_EQ(run(Op::pow, type, 49, 0.5), 7);
        EXPECT_EQ(run(Op::pow, type, 0, 0), 1);
        EXPECT_EQ(run(Op::pow, type, 0, 2.5), 0);
        EXPECT_EQ(run(Op::pow, type, -1, 101), -1);
        EXPECT_TRUE(std::isnan(run(Op::pow, type, -2, 0.3)));
    }
}

// Pruning treats -0 as 0, which is sound only while nothing tells them apart.
TEST(Maths, AwkwardValuesAgreeOnEveryInstructionSetAndLieInTheirIntervals) {
    const std::vector<double> awkward{0.0,   -0.0,   1,       -1,        0.5,        -0.5,        0.49999997, 2.5,
                                      -3,    65,     1e-42,   1e-30,     -1e-30,     1e9,         3e38,       -3e38,
                                      1e300, 1e-310, 8388609, kInfinity, -kInfinity, std::nan("")};
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    for (const Type type : {Type::f32, Type::f64}) {
        const auto typed = [&](double value) { return type == Type::f32 ? static_cast<float>(value) : value; };
        for (Op op = Op::negate; op <= Op::atan2; op = static_cast<Op>(static_cast<int>(op) + 1)) {
            const field::Node node{
                .op = op, .type = type, .arity = static_cast<std::uint8_t>(op < Op::add ? 1 : 2), .args = {0, 1}};
            for (const double a : awkward) {
                for (const double b : awkward) {
                    SCOPED_TRACE(
                        fmt::format("op {} of {} bytes on {} and {}", static_cast<int>(op), size_of(type), a, b));
                    const double value = run(op, type, typed(a) + 0.0, typed(b) + 0.0, Simd::scalar);
                    for (const Simd simd : available_simd()) ASSERT_PRED2(same, run(op, type, a, b, simd), value);
                    const std::array args{field::Interval::of(typed(a)), field::Interval::of(typed(b))};
                    const field::Interval interval = field::bound(node, std::span(args).first(node.arity));
                    ASSERT_TRUE(std::isnan(value) ? interval.maybe_nan
                                                  : interval.low <= value && value <= interval.high)
                        << value << " outside " << interval.low << " to " << interval.high;
                }
            }
        }
    }
}

TEST(Srgb, AgreesWithTheStandardsFormulaBothWays) {
    for (int channel = 0; channel < 256; ++channel) {
        const double share = channel / 255.0;
        const double light = share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
        EXPECT_FLOAT_EQ(to_linear(channel), light);
        EXPECT_EQ(to_srgb(light), channel);
    }
    EXPECT_EQ(to_srgb(0.5), 188);
    EXPECT_EQ(to_srgb(7), 255);
    EXPECT_EQ(to_srgb(NAN), 0);
}

}  // namespace
}  // namespace drumlin::test
