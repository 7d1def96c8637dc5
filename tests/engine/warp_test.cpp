// The short cuts that points take: sharing lattice points with their neighbours, and skipping what a mask hides.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/support.hpp"
#include "field/evaluate.hpp"
#include "noise/noise.hpp"

namespace drumlin::test {
namespace {

using Route = std::array<std::vector<double>, 3>;

// Rows of a warped grid, in periods of the first octave. Some samples are thrown aside, or are not finite.
Route random_route(Random& random, std::size_t count, double period) {
    const auto width = random.pick<std::size_t>({128, 128, 37, 100'000});
    const double step = random.pick({1e-4, 1e-3, 4e-3, 0.02, -0.003}) * period;
    const double jitter = random.pick({0.0, 0.0, 1.0, 30.0}) * step;
    const int odd_one_in = random.pick({100'000, 100'000, 300});
    Route route;
    for (std::size_t axis = 0; axis < route.size(); ++axis) {
        const double origin = random.pick({0.0, 0.0, 0.0, 3e4, -1e9, 1e12}) + period * random.real(-2, 2);
        const double sway = random.real(0, 40) * step;
        for (std::size_t i = 0; i < count + kMaxLanes; ++i) {
            const auto along = static_cast<double>(axis == 0 ? i % width : i / width);
            const double wave = std::abs(std::fmod(static_cast<double>(i % width) / 50, 2) - 1);
            route[axis].push_back(origin + step * along + sway * wave + jitter * random.real(-1, 1));
            if (!random.one_in(odd_one_in)) continue;
            using Limits = std::numeric_limits<double>;
            route[axis].back() += random.pick({period, -7 * period, 1e40, Limits::infinity(), Limits::quiet_NaN()});
        }
    }
    return route;
}

bool same_value(float a, float b) {
    return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b) || (std::isnan(a) && std::isnan(b));
}

// A lone point takes the whole formula, with no tables and no short cut.
TEST(Warps, ARunOfPointsEqualsEachPointAlone) {
    for (std::uint64_t trial = 0; trial < trials(420); ++trial) {
        Random random(trial);
        const noise::Settings settings{.kind = static_cast<noise::Kind>(trial % 7),
                                       .dimensions = 2 + trial / 7 % 2,
                                       .fractal = static_cast<noise::Fractal>(random.whole(0, 2)),
                                       .octaves = random.pick<std::size_t>({1, 3, 6}),
                                       .period = random.pick({0.003, 1.0, 137.3, 6000.0}),
                                       .lacunarity = random.pick({2.0, 2.13, 0.6}),
                                       .stream = random.bits()};
        const auto count = random.pick<std::size_t>({64, 259, 1024, 2117});
        const Route route = random_route(random, count, settings.period);
        const auto run = [&](const noise::Noise& noise, std::size_t first, std::size_t size) {
            const Operand in[] = {{&route[0][first]}, {&route[1][first]}, {&route[2][first]}};
            std::vector<float> values(size + kMaxLanes);
            noise.points_kernel()(&noise.octaves(), in, size, values.data());
            return values;
        };
        const noise::Noise fastest(settings, checked(default_simd()));
        std::vector<float> alone;
        for (std::size_t i = 0; i < count; ++i) alone.push_back(run(fastest, i, 1)[0]);
        for (const Simd simd : available_simd()) {
            const std::vector<float> together = run(noise::Noise(settings, simd), 0, count);
            const auto first_wrong = std::mismatch(alone.begin(), alone.end(), together.begin(), same_value).first;
            ASSERT_EQ(first_wrong - alone.begin(), count) << "trial " << trial << " on " << name_of(simd);
        }
    }
}

TEST(Masks, ChangeNoValue) {
    const std::string fields = R"toml(
        [fields]
        wx = "x + 30 * perlin(period = 90, octaves = 2)"
        a  = "perlin(wx, z, period = 70, octaves = 4, fractal = 'ridged')"
        b  = "cellular(period = 40, octaves = 2)"
        c  = "simplex3(wx, y, z, period = 50)"
        m  = "smoothstep(0, 0.2, perlin(wx, z, period = 200, octaves = 3))"
        n  = "smoothstep(-0.1, 0.1, value(period = 150))"
        w  = "clamp(sin(x / 40 + z / 70) * 3, 0, 1)"
        t  = "smoothstep(0, 0.1, perlin3(period = 120))"
    )toml";
    std::uint64_t seed = 0;
    for (const std::string raw : {"9 * a * m",
                                  "m * n * (a + b)",
                                  "a * m * n * w * t",
                                  "a * m + a",
                                  "a * m + a * n",
                                  "a * m + b * (1 - m)",
                                  "mix(a, b, m)",
                                  "mix(a, c, t) * n",
                                  "mix(a, a * b, w)",
                                  "m * m * n",
                                  "if(m > 0.5, a, b * n)",
                                  "if(a > 0, a, b)",
                                  "c * m",
                                  "c * t + a * t",
                                  "sqrt(a) * m",
                                  "m / floor(3 * b)",
                                  "mix(1, log(a), m)",
                                  "mix(sin(log(a - 0.3)), b, m)",
                                  "mix(b, sin(log(a - 0.3)), m)",
                                  "exp(200 * a) * m",
                                  "sqrt(max(a, -0.99) + 0.99) * n",
                                  "slope(a * m)",
                                  "perlin(x + 50 * a, z, period = 9) * m"}) {
        const std::string recipe =
            fmt::format("{}\nraw = '{}'\nf = 'if(raw == raw, clamp(raw, -1e30, 1e30), 12345)'", fields, raw);
        const Field fast = checked(world_of(recipe, {.seed = Seed(++seed)}).field("f"));
        const Field plain = checked(world_of(recipe, {.seed = Seed(seed), .optimise = false}).field("f"));
        for (const Grid& grid : {Grid{{-300, 256, 2}, {0, 70, 5}, Axis{}},
                                 Grid{{1e12, 77, 3}, {9, 45, 6}, Axis{0, 5, 20}}, Grid{{0, 1}, {0, 999}, Axis{}}}) {
            EXPECT_TRUE(samples(fast, grid) == samples(plain, grid)) << raw;
        }
        std::vector<double> line(1203);
        for (std::size_t i = 0; i < line.size(); ++i) line[i] = 0.7 * static_cast<double>(i);
        const auto along_line = [&](const Field& field) {
            std::vector<float> values(line.size());
            checked(field.sample({line, line, line}, values));
            return values;
        };
        EXPECT_TRUE(along_line(fast) == along_line(plain)) << raw;
    }
}

// Gives 1 everywhere, though its bounds do not say so, and counts the samples that it is asked for.
class CountingSampler final : public field::Sampler {
  public:
    CountingSampler() { describe({.kernel = run, .constants = this, .has_grid = true}); }

    [[nodiscard]] field::Interval bound(std::span<const field::Interval> /*args*/, bool /*tight*/) const override {
        return field::Interval::of({-1, 1});
    }

    mutable std::size_t asked = 0;

  private:
    static void run(const void* self, const Operand* /*in*/, std::size_t count, void* out) {
        static_cast<const CountingSampler*>(self)->asked += count;
        std::fill_n(static_cast<float*>(out), count, 1.0F);
    }
};

TEST(Masks, SpareANoiseTheSamplesThatTheyHide) {
    using field::Op;
    field::Graph graph(checked(default_simd()), true);
    const CountingSampler counter;
    const field::NodeId sheared = graph.apply(Op::add, {field::kX, field::kZ});
    const field::NodeId noise =
        graph.sample(counter, field::Type::f64, std::array<field::NodeId, 2>{sheared, field::kZ});
    // It is 0 west of a diagonal that crosses the one tile, so no bound can drop the noise.
    const field::NodeId mask = graph.apply(Op::ease, {graph.apply(Op::subtract, {sheared, graph.constant(127)})});
    const field::Program program(graph, {graph.apply(Op::multiply, {noise, mask})});

    std::vector<float> values(std::size_t{128} * 64);
    ASSERT_TRUE(field::evaluate(program, {{0, 128}, {0, 64}}, std::array{values.data()}, 1));
    EXPECT_EQ(std::ranges::count(values, 1.0F), 63 * 64 / 2);
    EXPECT_LT(counter.asked, values.size() / 3);
}

}  // namespace
}  // namespace drumlin::test
