// The quality of Drumlin's own noises.

#include "noise/noise.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

class EachNoise : public testing::TestWithParam<std::string> {
  protected:
    static Field field(const std::string& settings, const Seed& seed = Seed()) {
        return field_of(fmt::format("{}({})", GetParam(), settings), {.seed = seed});
    }
    static std::vector<float> plane(const Field& noise, double x, double z, double step, std::int64_t side = 200) {
        return samples(noise, {{x, side, step}, {z, side, step}, Axis{}});
    }
};

INSTANTIATE_TEST_SUITE_P(, EachNoise,
                         testing::Values("perlin", "simplex", "value", "cellular", "perlin3", "simplex3", "value3",
                                         "cellular3"),
                         [](const auto& instance) { return instance.param; });

double mean_of(const std::vector<float>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double covariance(const std::vector<float>& a, const std::vector<float>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size()) -
           mean_of(a) * mean_of(b);
}

double correlation(const std::vector<float>& a, const std::vector<float>& b) {
    return covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b));
}

TEST_P(EachNoise, IsAsVariedFarOutAsAtTheOrigin) {
    const Field noise = field("period = 128, octaves = 3");
    const auto roughness = [&](double origin) {
        double sum = 0;
        for (int row = 0; row < 50; ++row) {
            const std::vector<float> line = samples(noise, {{origin, 256}, {origin + row * 500}, Axis{origin}});
            EXPECT_GE(std::set(line.begin(), line.end()).size(), 254) << origin;
            for (std::size_t i = 1; i < line.size(); ++i) sum += std::abs(line[i] - line[i - 1]);
        }
        return sum;
    };
    for (const double far : {1e12, -1e12}) EXPECT_NEAR(roughness(far) / roughness(0), 1, 0.15);
}

TEST_P(EachNoise, GivesUnrelatedWorldsForRelatedSeeds) {
    std::vector<std::vector<float>> worlds;
    for (const char* seed : {"0", "1", "2", "-1", "-2", "-3", "2147483648", "4294967295", "4294967296", "a", "b"}) {
        worlds.push_back(plane(field("period = 2, octaves = 2", checked(Seed::parse(seed))), 0, 0, 2.31));
        for (std::size_t i = 0; i + 1 < worlds.size(); ++i)
            EXPECT_LT(std::abs(correlation(worlds[i], worlds.back())), 0.025) << seed;
    }
}

TEST_P(EachNoise, IsOrdinaryAtTheOrigin) {
    std::vector<float> at_origin;
    for (std::uint64_t seed = 0; seed < 400; ++seed)
        at_origin.push_back(checked(field("period = 64", Seed(seed)).at(0, 0, 0)));
    const std::vector<float> elsewhere =
        samples(field("period = 64"), {{0, 30, 77.7}, {0, 30, 77.7}, Axis{0, 30, 77.7}});
    EXPECT_NEAR(covariance(at_origin, at_origin) / covariance(elsewhere, elsewhere), 1, 0.25);
}

TEST_P(EachNoise, DoesNotRepeatOrStreakAlongTheLattice) {
    const Field noise = field("period = 1");
    const std::vector<float> here = plane(noise, 0, 0, 3);
    for (const double shift : {3.0, 6.0, 9.0, 15.0, 255.0, 768.0, 867.0, 3072.0, 12288.0, 196608.0}) {
        for (const auto& [x, z] : {std::pair{shift, 0.0}, {0.0, shift}, {shift, shift}, {shift, -shift}}) {
            EXPECT_LT(std::abs(correlation(here, plane(noise, x, z, 3))), 0.025) << x << ", " << z;
        }
    }
}

TEST_P(EachNoise, IsEquallyRoughInEveryDirection) {
    const Field noise = field("period = 1");
    const std::vector<float> here = plane(noise, 0, 0, 0.731, 300);
    std::vector<double> roughness;
    for (int turn = 0; turn < 8; ++turn) {
        const double angle = turn * std::numbers::pi / 8;
        roughness.push_back(
            1 - correlation(here, plane(noise, 0.02 * std::cos(angle), 0.02 * std::sin(angle), 0.731, 300)));
    }
    EXPECT_LT(std::ranges::max(roughness) / std::ranges::min(roughness), 1.15);
}

TEST_P(EachNoise, StaysWithinOneAndHasNoJumps) {
    for (const std::string fractal : {"fbm", "ridged", "billow"}) {
        const std::vector<float> line =
            samples(field("period = 1, fractal = '" + fractal + "'"), {{0, 400'000, 0.01}, {0.3}, Axis{}});
        const auto [low, high] = std::ranges::minmax(line);
        EXPECT_GE(low, -1);
        EXPECT_LE(high, 1);
        EXPECT_GT(high - low, 1);
        EXPECT_EQ(std::ranges::adjacent_find(line, [](float a, float b) { return std::abs(a - b) > 0.16; }),
                  line.end());
    }
}

TEST(Noise, SixAwkwardSeedsAreSixWorlds) {
    std::set<std::vector<float>> worlds;
    for (const char* seed : {"0", "-2", "-3", "2147483648", "4294967295", "18446744073709551615"}) {
        worlds.insert(samples(field_of("perlin(period = 9)", {.seed = checked(Seed::parse(seed))}), square(0, 4)));
    }
    EXPECT_EQ(worlds.size(), 6);
}

TEST(Noise, FourOctavePerlinHasItsDocumentedTypicalRange) {
    const std::vector<float> values =
        samples(field_of("abs(perlin(period = 10, octaves = 4)) < 0.43"), square(0, 300, 7.3));
    EXPECT_NEAR(mean_of(values), 0.98, 0.01);
}

// Distance changes no faster than position, so a missed feature point would show as a jump at a cell's edge.
TEST(Noise, CellularDistancesAreTheTrueOnes) {
    for (const std::size_t dimensions : {2, 3}) {
        for (const auto& [output, kind] :
             {std::pair{"nearest", noise::Kind::nearest}, {"second", noise::Kind::second}}) {
            const Field field =
                field_of(fmt::format("cellular{}(period = 1, output = '{}')", dimensions == 3 ? "3" : "", output));
            const std::vector<float> line = samples(field, {{0, 3'000'000, 0.01}, {0.3}, Axis{}});
            const double most = noise::limits_of(kind, dimensions).steepest * 0.01 + 1e-5;
            EXPECT_EQ(std::ranges::adjacent_find(line, [&](float a, float b) { return std::abs(a - b) > most; }),
                      line.end())
                << output;
        }
    }
}

TEST(Noise, RandomIsUniformConstantInACellAndUnrelatedBetweenCells) {
    const Field cells = field_of("random(period = 4)");
    EXPECT_EQ(checked(cells.at(-4, 0)), checked(cells.at(-0.01, 3.99)));
    const std::vector<float> here = samples(cells, square(-600, 300, 4));
    EXPECT_GE(std::ranges::min(here), 0);
    EXPECT_LT(std::ranges::max(here), 1);
    EXPECT_NEAR(mean_of(here), 0.5, 0.005);
    EXPECT_NEAR(covariance(here, here), 1.0 / 12, 0.002);
    for (const double shift : {4.0, 8.0, 0x1p34}) {
        EXPECT_LT(std::abs(correlation(here, samples(cells, {{shift - 600, 300, 4}, {-600, 300, 4}}))), 0.015);
        EXPECT_LT(std::abs(correlation(here, samples(cells, {{-600, 300, 4}, {shift - 600, 300, 4}}))), 0.015);
    }
}

// Deriving the limits: a noise is a sum of one term for each lattice point, and each point's gradient is
// free. So the worst case at a place is the sum of each term's own worst, and only places need searching.
class WorstCase {
  public:
    using Vector = std::array<double, 3>;

    WorstCase(noise::Kind kind, std::size_t dimensions) : kind_(kind), n_(dimensions) {}

    // The greatest value at `place`, or the greatest slope there along `direction`.
    [[nodiscard]] double at(const Vector& place, const Vector* direction) const {
        constexpr double kNudge = 1e-6;
        Vector beside = place;
        for (std::size_t a = 0; a < n_ && direction != nullptr; ++a) beside[a] += kNudge * (*direction)[a];
        double sum = 0;
        for (unsigned corner = 0; corner < 1U << n_; ++corner) {
            double worst = -1e300;
            for (std::size_t g = 0; g < 16; ++g) {
                worst =
                    std::max(worst, direction == nullptr ? term(corner, g, place)
                                                         : (term(corner, g, beside) - term(corner, g, place)) / kNudge);
            }
            sum += worst;
        }
        return sum;
    }

    // Climbs from many starts.
    [[nodiscard]] double greatest(bool slope) const {
        Random random(n_);
        double best = 0;
        for (int start = 0; start < 60; ++start) {
            std::array<Vector, 2> state{{{0.5, 0.5, 0.5}, {}}};
            double height = 0;
            for (int step = 0; step < 700; ++step) {
                const double reach = std::pow(0.987, step);
                auto [within, direction] = state;
                for (std::size_t a = 0; a < n_; ++a) {
                    within[a] = std::clamp(within[a] + random.real(-reach, reach), 0.0, 1.0);
                    direction[a] += random.real(-reach, reach);
                }
                const double length = std::hypot(direction[0], direction[1], direction[2]);
                for (double& part : direction) part /= length;
                if (const double value = at(unskewed(within), slope ? &direction : nullptr); value > height) {
                    height = value;
                    state = {within, direction};
                }
            }
            best = std::max(best, height);
        }
        return best;
    }

  private:
    [[nodiscard]] Vector unskewed(Vector index) const {
        const double shift = kind_ == noise::Kind::simplex
                                 ? (index[0] + index[1] + (n_ == 3 ? index[2] : 0)) / static_cast<double>(n_ + 3)
                                 : 0;
        for (double& part : index) part -= shift;
        return index;
    }

    [[nodiscard]] double term(unsigned corner, std::size_t gradient, const Vector& place) const {
        const Vector point = unskewed({1.0 * (corner & 1U), 1.0 * (corner >> 1U & 1U), 1.0 * (corner >> 2U)});
        double dot = 0;
        double weight = 1;
        double square = 0;
        for (std::size_t a = 0; a < n_; ++a) {
            const double d = place[a] - point[a];
            const double t = 1 - std::abs(d);
            dot += d * (n_ == 2 ? noise::kGradients2[a][gradient] : noise::kGradients3[a][gradient]);
            weight *= t * t * t * (t * (t * 6 - 15) + 10);
            square += d * d;
        }
        if (kind_ == noise::Kind::simplex)
            return std::pow(std::max(noise::kSimplexReachSquared - square, 0.0), 4) * dot;
        return weight * (kind_ == noise::Kind::perlin ? dot : (gradient % 2 == 0 ? 1 : -1));
    }

    noise::Kind kind_;
    std::size_t n_;
};

TEST(Noise, ItsLimitsAreThoseOfItsWorstCase) {
    for (const noise::Kind kind : {noise::Kind::perlin, noise::Kind::value, noise::Kind::simplex}) {
        for (const std::size_t dimensions : {2, 3}) {
            SCOPED_TRACE(fmt::format("kind {} in {}D", static_cast<int>(kind), dimensions));
            const noise::Limits limits = noise::limits_of(kind, dimensions);
            const WorstCase worst(kind, dimensions);
            const double peak = worst.greatest(false) / limits.peak;
            const double steepest = worst.greatest(true) / limits.peak / limits.steepest;
            EXPECT_TRUE(peak > 0.999 && peak <= 1) << peak;
            EXPECT_TRUE(steepest > 0.98 && steepest <= 1) << steepest;
        }
    }
}

}  // namespace
}  // namespace drumlin::test
