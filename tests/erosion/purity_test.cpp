#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstring>

#include "erosion/inside.hpp"
#include "erosion/view.hpp"
#include "erosion/worlds.hpp"

namespace drumlin::test {
namespace {

constexpr std::array<std::string_view, 5> kOutputs{"height", "water_level", "river_distance", "catchment", "flow"};

std::size_t differences(std::span<const float> a, std::span<const float> b) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
        count += std::bit_cast<std::uint32_t>(a[i]) != std::bit_cast<std::uint32_t>(b[i]) ? 1 : 0;
    return count;
}

// Between them, the first four trials use every argument, with and without a sea, near the origin and far from it.
struct Trial {
    explicit Trial(int number) : seed(number), random(number) {
        const double far = number % 2 == 0 ? 0 : random.pick({1e12, -1e12});
        recipe.arguments = fmt::format(", scale = {}, strength = {}, river_width = {}", random.pick({1000, 2500, 4000}),
                                       random.real(0.4, 2), random.pick({12, 20, 30}));
        if (number % 4 == 1) recipe.arguments += ", terraces = 14, roughness = 2";
        if (number % 4 == 2) recipe.arguments += ", protect = 6 * perlin(period = 400) - 1";
        recipe.sea_level = number % 4 == 3 ? std::nullopt : std::optional(random.real(-60, -20));
        recipe.fields = "warped = 'at(height, x + 30 * perlin(period = 50), z) + slope(height)'";
        world = recipe.world(seed);
        const RiverPoint centre = on_a_river(*world, around(far, -far, 900));
        const double step = number % 4 == 0 ? 1 : random.real(0.7, 2.5);
        grid = {{std::floor(centre.x) - 140, 291, step}, {std::floor(centre.z) - 130, 270, step}};
    }

    int seed;
    Random random;
    Eroding recipe;
    std::optional<World> world;
    Grid grid;
};

std::span<Trial> all_trials() {
    static std::vector<Trial> all = [] {
        std::vector<Trial> made;
        made.reserve(trials(4));
        for (int number = 0; number < static_cast<int>(trials(4)); ++number) made.emplace_back(number);
        return made;
    }();
    return all;
}

void expect_parts_match(const Field& field, const Grid& grid, std::span<const float> whole, Random& random) {
    for (int part = 0; part < 12; ++part) {
        const std::int64_t columns = random.pick({1, 3, 8, 34, 131});
        const std::int64_t rows = random.pick({1, 2, 34, 70});
        const std::int64_t column = random.whole(0, grid.x.count - columns);
        const std::int64_t row = random.whole(0, grid.z.count - rows);
        const std::vector<float> values = samples(field, {grid.x.slice(column, columns), grid.z.slice(row, rows)});
        for (std::int64_t j = 0; j < rows; ++j) {
            ASSERT_EQ(differences(std::span(values).subspan(j * columns, columns),
                                  whole.subspan((row + j) * grid.x.count + column)),
                      0);
        }
    }
}

void expect_points_match(const Field& field, const Grid& grid, std::span<const float> whole, Random& random) {
    std::vector<double> x;
    std::vector<double> z;
    std::vector<float> expected;
    // Runs of neighbours share a patch, and so fill whole vectors.
    for (std::int64_t i = 0; expected.size() < 3001; ++i) {
        if (i >= std::ssize(whole) || random.one_in(10)) i = random.whole(0, std::ssize(whole) - 1);
        x.push_back(grid.x.position(i % grid.x.count));
        z.push_back(grid.z.position(i / grid.x.count));
        expected.push_back(whole[i]);
    }
    std::vector<float> values(expected.size());
    checked(field.sample({x, z}, values));
    EXPECT_EQ(differences(values, expected), 0);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = checked(field.at(x[i], z[i]));
    EXPECT_EQ(differences(values, expected), 0);
}

void expect_bounds_hold(const Field& field, const Grid& grid, std::span<const float> whole, Random& random) {
    for (int box = 0; box < 150; ++box) {
        const std::int64_t side = random.pick({1, 4, 32, 100});
        const std::int64_t column = random.whole(0, grid.x.count - side);
        const std::int64_t row = random.whole(0, grid.z.count - side);
        // One box in ten is too large for patches.
        const double wider = box % 10 == 0 ? 1e6 : 0;
        const Range bounds =
            checked(field.bounds({{grid.x.position(column) - wider, grid.x.position(column + side - 1)},
                                  {grid.z.position(row), grid.z.position(row + side - 1)}}));
        ASSERT_TRUE(std::isfinite(bounds.high - bounds.low));
        for (std::int64_t j = row; j < row + side; ++j) {
            const auto [low, high] = std::ranges::minmax(whole.subspan(j * grid.x.count + column, side));
            ASSERT_GE(low, bounds.low);
            ASSERT_LE(high, bounds.high);
        }
    }
}

TEST(ErosionPurity, PartsAndPointsHaveTheBitsOfTheWholeAndLieWithinTheirBounds) {
    for (Trial& trial : all_trials()) {
        for (const double detail : {0.0, trial.random.pick({1.5, 6.0, 40.0}), 1000.0}) {
            for (const std::string_view name :
                 {kOutputs[0], kOutputs[1], kOutputs[2], kOutputs[3], kOutputs[4], {"warped"}}) {
                SCOPED_TRACE(
                    fmt::format("{} at detail {}, seed {}\n{}", name, detail, trial.seed, trial.recipe.text()));
                const Field field = checked(trial.world->field(name, {detail}));
                const std::vector<float> whole = samples(field, trial.grid);
                if (detail == 0) {
                    ASSERT_LT(std::ranges::min(whole), std::ranges::max(whole));
                }
                expect_parts_match(field, trial.grid, whole, trial.random);
                expect_points_match(field, trial.grid, whole, trial.random);
                expect_bounds_hold(field, trial.grid, whole, trial.random);
            }
        }
    }
}

TEST(ErosionPurity, InstructionSetThreadsOrderAndOptimisingChangeNoBit) {
    const std::vector<Simd> sets = available_simd();
    for (Trial& trial : all_trials()) {
        SCOPED_TRACE(trial.recipe.text());
        const Simd simd = sets[static_cast<std::size_t>(trial.seed + trial.seed / 2) % sets.size()];
        const World other = trial.recipe.world(trial.seed, {.simd = simd, .optimise = trial.seed % 4 != 1});
        // The far corner first, and the outputs backwards.
        checked(checked(other.field("flow")).at(trial.grid.x.position(290), trial.grid.z.position(269)));
        for (auto name = kOutputs.rbegin(); name != kOutputs.rend(); ++name) {
            EXPECT_EQ(differences(samples(checked(other.field(*name)), trial.grid, {0}),
                                  samples(*trial.world, *name, trial.grid)),
                      0)
                << *name << " on " << name_of(simd);
        }
    }
}

TEST(NestedPrograms, APositionThatIsNaNOrOutOfReachSpoilsNoOtherSample) {
    for (const char* land : {"height = 'erode(base)'", "solid = 'y < base'"}) {
        const World world = world_of(fmt::format(R"toml(
            [fields]
            base   = "20 + 5 * perlin(period = 500) * if(x + z > 1e3, 1, 0) + if(x > 1.2e12, 100, 0)"
            {}
            there  = "at(height, sqrt(x), z)"
            warped = "at(height, sqrt(x + z), z)"
            far    = "at(height, x * 5e11, z)"
            f      = "if(there == there, there, -1)"
            g      = "if(warped == warped, warped, -1)"
            h      = "if(far == far, far, -1)"
        )toml",
                                                 land));
        const Grid grid{{-16, 32}, {0, 4}};
        for (const char* name : {"f", "g"}) {
            const Field field = checked(world.field(name));
            const std::vector<float> values = samples(field, grid);
            for (std::int64_t i = 0; i < std::ssize(values); ++i) {
                const double x = grid.x.position(i % 32);
                const double z = grid.z.position(i / 32);
                ASSERT_EQ(values[i], checked(field.at(x, z))) << land << ": " << name << " at " << x << ", " << z;
                ASSERT_EQ(values[i] == -1, x + (*name == 'g' ? z : 0) < 0) << land << ": " << name;
            }
        }
        const std::vector<float> far = samples(checked(world.field("h")), {{3, 4}, {0, 1}});
        EXPECT_NEAR(far[0], 120, 20) << land;
        EXPECT_EQ(far[3], -1) << land;
    }
}

TEST(ErosionPurity, TheCacheSizeChangesNoBit) {
    const Eroding recipe{kIsland, ", scale = 1000"};
    const Grid grid{{700, 100}, {200, 100}};
    const std::vector<float> expected = samples(recipe.world(), "height", grid);
    for (const std::size_t bytes : {0, 1 << 20}) {
        const World small = recipe.world(1, {.erosion_cache_bytes = bytes});
        const Grid part = bytes == 0 ? Grid{grid.x, grid.z.slice(0, 8)} : grid;
        EXPECT_EQ(differences(samples(small, "height", part), expected), 0) << bytes;
    }
}

std::vector<float> grid_of(const std::shared_ptr<const erosion::Terrain>& terrain, erosion::Output output, double from,
                           double step, double detail = 0) {
    constexpr std::size_t kSide = 400;
    std::vector<double> positions(kSide + kMaxLanes);
    for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = from + step * static_cast<double>(i);
    std::vector<float> values(kSide * kSide);
    erosion::View(terrain, output, detail)
        .grid({{positions.data(), positions.data()}, {kSide, kSide, 1}, values.data(), {1, kSide, 0}});
    return values;
}

// Too narrow a halo or margin would show along the edges of tiles, so this moves them all.
TEST(ErosionPurity, TheTileSizeChangesNoBit) {
    const auto expect_same = [](const Eroding& recipe, double from, double step, double detail) {
        const Inside inside(recipe);
        erosion::Model model = inside.resolved.rivers->model();
        model.tile_cells = 37;
        const auto other = std::make_shared<const erosion::Terrain>(std::move(model));
        for (const auto output : {erosion::Output::height, erosion::Output::water_level, erosion::Output::flow}) {
            EXPECT_EQ(differences(grid_of(inside.resolved.rivers, output, from, step, detail),
                                  grid_of(other, output, from, step, detail)),
                      0)
                << recipe.arguments << ", output " << static_cast<int>(output);
        }
    };
    expect_same({kEndless, ", river_width = 40, protect = perlin(period = 900) > 0.6", {}}, 1e12, 4, 0);
    expect_same({kEndless, ", river_width = 50", -60}, -700, 3, 0);
    expect_same({kEndless, "", -20}, -20000, 30, 30);
    expect_same({kContinents, ", scale = 128000"}, -40000, 150, 200);
}

TEST(ErosionBounds, AChunksBoundsAreNearlyAsCloseAsThoseOfItsBase) {
    const World world = Eroding{kIsland}.world();
    const Field height = checked(world.field("height"));
    const Field base = checked(world.field("base"));
    const Field water = checked(world.field("water_level"));
    double slack = 0;
    int dry = 0;
    for (int i = 0; i < 400; ++i) {
        const double x = 600 + 32 * (i % 20);
        const double z = 32 * (i - i % 20) / 20.0;
        const auto width = [&](const Field& field) {
            const Range range = checked(field.bounds({{x, x + 32}, {z, z + 32}}));
            return range.high - range.low;
        };
        slack += (width(height) - width(base)) / 400;
        dry += width(water) == 0 ? 1 : 0;
    }
    EXPECT_LT(slack, 24);
    EXPECT_GT(dry, 280);
}

}  // namespace
}  // namespace drumlin::test
