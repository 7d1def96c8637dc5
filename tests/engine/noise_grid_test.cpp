// The grid paths against the point path, at the sizes, densities and alignments where they change their ways.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>

#include "engine/support.hpp"
#include "noise/noise.hpp"

namespace drumlin::test {
namespace {

using GridShape = std::array<std::size_t, 3>;

noise::Settings random_noise_settings(Random& random) {
    using noise::Fractal;
    using noise::Kind;
    return {.kind = random.pick({Kind::perlin, Kind::value, Kind::simplex, Kind::simplex, Kind::nearest, Kind::second,
                                 Kind::difference, Kind::cell_value}),
            .dimensions = random.pick<std::size_t>({2, 3}),
            .fractal = random.pick({Fractal::fbm, Fractal::fbm, Fractal::ridged, Fractal::billow}),
            .octaves = random.pick<std::size_t>({1, 1, 2, 3, 5}),
            .period = random.pick({4.0, 8.0, 20.0, 50.0, 200.0}) * random.real(1, 2.5),
            .stream = random.bits()};
}

GridShape random_grid_shape(Random& random, std::size_t dimensions) {
    GridShape shape =
        dimensions == 2
            ? random.pick<GridShape>({{136, 132, 1}, {1056, 4, 1}, {8, 1032, 1}, {32, 32, 1}, {288, 40, 1}, {1, 9, 1}})
            : random.pick<GridShape>({{72, 20, 18}, {136, 20, 5}, {16, 40, 20}, {8, 2, 1032}, {1, 5, 9}});
    for (std::size_t axis = 0; axis < 2; ++axis) shape[axis] += random.one_in(3) ? random.whole(1, 7) : 0;
    return shape;
}

// Mostly even steps; but a coordinate may be any function of its own axis.
std::vector<double> random_coordinates(Random& random, std::size_t count) {
    const double origin = random.pick({0.0, -3e7, 1e12}) + random.real(-200, 50);
    const double step = random.pick({1.0, 1.0, 1.0, 1.0, 1.0, -1.0, 0.37, 0.0, 3.0});
    const double wobble = random.pick({0, 0, 0, 0, 0, 2, 20});
    std::vector<double> coordinates(count + kMaxLanes);
    for (std::size_t i = 0; i < count; ++i)
        coordinates[i] = origin + static_cast<double>(i) * step + random.real(-wobble, wobble);
    if (random.one_in(12)) {
        coordinates[random.whole(0, static_cast<std::int64_t>(count) - 1)] +=
            random.pick({300.0, 1e9, std::numeric_limits<double>::infinity()});
    }
    return coordinates;
}

// Writes what `job` should, by the point path.
void fill_by_points(const noise::Noise& noise, const noise::GridJob& job) {
    std::vector<float> row(job.count[0] + kMaxLanes);
    for (std::size_t y = 0; y < job.count[2]; ++y) {
        for (std::size_t z = 0; z < job.count[1]; ++z) {
            const std::vector<double> zs(kMaxLanes, job.coordinates[1][z]);
            const std::vector<double> ys(kMaxLanes, job.coordinates[2][y]);
            const std::array<Operand, 3> in{{{job.coordinates[0]}, {zs.data(), 0}, {ys.data(), 0}}};
            noise.points_kernel()(&noise.octaves(), in.data(), job.count[0], row.data());
            std::copy_n(row.data(), job.count[0], job.out + z * job.stride[1] + y * job.stride[2]);
        }
    }
}

TEST(Purity, ANoiseFillsAGridWithItsPointsAndWritesNothingElse) {
    const std::vector<Simd> sets = available_simd();
    for (std::uint64_t trial = 0; trial < trials(1500); ++trial) {
        Random random(trial);
        const noise::Settings settings = random_noise_settings(random);
        const GridShape shape = random_grid_shape(random, settings.dimensions);
        const std::array coordinates{random_coordinates(random, shape[0]), random_coordinates(random, shape[1]),
                                     random_coordinates(random, shape[2])};
        const std::size_t row = shape[0] + random.pick({0, 0, 3, 8});
        noise::GridJob job{.coordinates = {coordinates[0].data(), coordinates[1].data(), coordinates[2].data()},
                           .count = shape,
                           .stride = {1, row, row * shape[1]}};
        const std::size_t margin = random.pick({16, 17, 18, 20, 24, 31});

        constexpr float kUntouched = 7;
        std::vector<float> wanted(row * shape[1] * shape[2] + 2 * margin, kUntouched);
        std::vector<float> got = wanted;
        job.out = wanted.data() + margin;
        fill_by_points(noise::Noise(settings, sets.back()), job);
        job.out = got.data() + margin;
        const Simd simd = random.one_in(2) ? sets.back() : sets[trial % sets.size()];
        noise::Noise(settings, simd).grid(job);

        const auto differs = std::ranges::mismatch(got, wanted, [](float a, float b) {
            return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b) ||
                   (std::isnan(a) && std::isnan(b));
        });
        ASSERT_TRUE(differs.in1 == got.end())
            << fmt::format("trial {} on {}: float {} is {}, not {}", trial, name_of(simd), differs.in1 - got.begin(),
                           *differs.in1, *differs.in2);
    }
}

}  // namespace
}  // namespace drumlin::test
