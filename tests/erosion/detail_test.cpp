#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "erosion/worlds.hpp"

namespace drumlin::test {
namespace {

std::vector<float> coarse(const std::string& expression, double detail, const Grid& grid = square(-900, 200, 9.7)) {
    return samples(world_of(recipe_for(expression)), "f", grid, {detail});
}

struct Difference {
    Difference(const std::vector<float>& a, const std::vector<float>& b) {
        for (std::size_t i = 0; i < a.size(); ++i) {
            mean += (a[i] - b[i]) / static_cast<double>(a.size());
            rms += std::pow(a[i] - b[i], 2) / static_cast<double>(a.size());
        }
        rms = std::sqrt(rms);
    }

    double mean = 0;
    double rms = 0;
};

TEST(Detail, OctavesUnderItGoAndTheRestKeepTheirWeight) {
    // Periods of 256, 128 and 64 stay: seven eighths of the weight of an endless series.
    const std::vector<float> three = coarse("perlin(period = 256, octaves = 3) * 1.75 / (2 - 1 / 128)", 0);
    for (const char* same : {"perlin(period = 256, octaves = 8)", "perlin(x / 256, z / 256, period = 1, octaves = 8)",
                             "perlin(-(x * -4), 4 * z + 0 * x, period = 1024, octaves = 8)"}) {
        EXPECT_LT(Difference(coarse(same, 33), three).rms, 1e-6) << same;
        EXPECT_LT(Difference(coarse(same, 64), three).rms, 1e-6) << same;
        EXPECT_GT(Difference(coarse(same, 32), three).rms, 1e-2) << same;
    }
}

TEST(Detail, NothingGoesWhereItsSizeCannotBeTold) {
    for (const char* kept : {"perlin(period = 2)", "perlin(x / 100, z, period = 8, octaves = 3)",
                             "perlin(sqrt(abs(x)), z, period = 8, octaves = 3)"}) {
        EXPECT_EQ(coarse(kept, 50), coarse(kept, 0)) << kept;
    }
}

TEST(Detail, RidgesAndCellsKeepTheirMeanHeightAndStayPure) {
    for (const char* noise : {"perlin(fractal = 'ridged'", "simplex(fractal = 'billow'", "cellular(output = 'nearest'",
                              "perlin3(x, 5, z, fractal = 'ridged'"}) {
        const std::string expression = fmt::format("{}, period = 100, octaves = 6, persistence = 0.8)", noise);
        const std::vector<float> values = coarse(expression, 40);
        const Difference change(values, coarse(expression, 0));
        EXPECT_GT(change.rms, 0.02) << noise;
        EXPECT_LT(std::abs(change.mean), 0.02) << noise;

        const Field field = checked(world_of(recipe_for(expression)).field("f", {40}));
        for (std::int64_t i = 0; i < 200; ++i) {
            const double x = square(-900, 200, 9.7).x.position(i);
            const Range bounds = checked(field.bounds({{x, x}, {-900, -900}}));
            ASSERT_EQ(checked(field.at(x, -900)), values[i]) << noise;
            ASSERT_TRUE(bounds.low <= values[i] && values[i] <= bounds.high) << noise;
        }
    }
}

TEST(Detail, ACoarseViewOfErodedLandIsNearTheFineOne) {
    const World world = Eroding{kIsland}.world();
    const Grid grid = square(-1200, 150, 16);
    const std::vector<float> fine = samples(world, "height", grid);
    for (const auto& [detail, most] : {std::pair{2.0, 0.5}, {16.0, 6.0}, {64.0, 20.0}}) {
        const Difference change(samples(world, "height", grid, {detail}), fine);
        EXPECT_GT(change.rms, 0) << detail;
        EXPECT_LT(change.rms, most) << detail;
    }
    EXPECT_EQ(samples(world, "height", grid, {300}), samples(world, "base", grid, {300}));
}

TEST(Detail, MainRiversStayWhereTheyAreAndShowInACoarseMap) {
    constexpr double kStep = 16;
    const World world = Eroding{kIsland}.world();
    const Grid grid = square(-2400, 300, kStep);
    const std::vector<float> height = samples(world, "height", grid, {kStep});
    const std::vector<float> water = samples(world, "water_level", grid, {kStep});
    int points = 0;
    int shown = 0;
    for (const River& river : checked(world.rivers(around(0, 0, 4400)))) {
        for (const RiverPoint& point : river.points) {
            if (point.catchment < 0.11) continue;
            const auto corner = static_cast<std::size_t>((point.z + 2400) / kStep) * 300 +
                                static_cast<std::size_t>((point.x + 2400) / kStep);
            ++points;
            shown += std::ranges::any_of(std::array{corner, corner + 1, corner + 300, corner + 301},
                                         [&](std::size_t i) { return water[i] > height[i]; });
        }
    }
    EXPECT_GT(points, 1000);
    EXPECT_GT(shown, points * 0.97);
}

}  // namespace
}  // namespace drumlin::test
