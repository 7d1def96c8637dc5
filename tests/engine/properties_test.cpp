// The promise of purity, over random recipes. Every comparison is of bits.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "engine/random_recipe.hpp"

namespace drumlin::test {
namespace {

struct Trial {
    Random random;
    std::string recipe;
    Grid grid;
    Field field;
    std::vector<float> values;

    [[nodiscard]] Field with(const WorldOptions& options) const {
        return checked(world_of(recipe, options).field("f"));
    }
};

// Every other trial is a lone noise, which takes the routes that write straight to the caller.
void for_trials(std::uint64_t count, const std::function<void(Trial&)>& check) {
    for (std::uint64_t number = 0; number < trials(count) && !testing::Test::HasFailure(); ++number) {
        Random random(number);
        const std::string recipe = number % 2 == 0 ? random_recipe(random) : recipe_for(random_noise(random));
        const Grid grid = random_grid(random);
        SCOPED_TRACE(fmt::format("trial {}\n{}", number, recipe));
        const Field field = checked(world_of(recipe).field("f"));
        Trial trial{random, recipe, grid, field, samples(field, grid)};
        check(trial);
    }
}

testing::AssertionResult same_bits(const std::vector<float>& a, const std::vector<float>& b) {
    if (a.size() != b.size()) return testing::AssertionFailure() << "the sizes differ";
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (std::bit_cast<std::uint32_t>(a[i]) == std::bit_cast<std::uint32_t>(b[i])) continue;
        return testing::AssertionFailure() << fmt::format("sample {} is {} and {}", i, a[i], b[i]);
    }
    return testing::AssertionSuccess();
}

// Calls `visit(x, z, y)` with each sample's indices, in storage order.
void for_each_index(const Grid& grid, const std::function<void(std::int64_t, std::int64_t, std::int64_t)>& visit) {
    for (std::int64_t y = 0; y < grid.y->count; ++y) {
        for (std::int64_t z = 0; z < grid.z.count; ++z) {
            for (std::int64_t x = 0; x < grid.x.count; ++x) visit(x, z, y);
        }
    }
}

Grid random_part(Random& random, const Grid& grid) {
    const auto part = [&](const Axis& axis) {
        const std::int64_t begin = random.whole(0, axis.count - 1);
        return axis.slice(begin, random.whole(1, axis.count - begin));
    };
    return {part(grid.x), part(grid.z), part(*grid.y)};
}

std::vector<float> values_in(const Trial& trial, const Grid& part, std::int64_t stride = 1) {
    std::vector<float> values;
    for_each_index(part, [&](std::int64_t x, std::int64_t z, std::int64_t y) {
        const std::int64_t row = (part.y->first + y) * stride * trial.grid.z.count + (part.z.first + z) * stride;
        values.push_back(trial.values.at(row * trial.grid.x.count + (part.x.first + x) * stride));
    });
    return values;
}

TEST(Purity, AGridEqualsItsPointsInAnyOrder) {
    for_trials(1500, [](Trial& trial) {
        std::vector<double> xs;
        std::vector<double> zs;
        std::vector<double> ys;
        for_each_index(trial.grid, [&](std::int64_t x, std::int64_t z, std::int64_t y) {
            xs.push_back(trial.grid.x.position(x));
            zs.push_back(trial.grid.z.position(z));
            ys.push_back(trial.grid.y->position(y));
        });
        if (trial.random.one_in(2)) {
            for (std::size_t i = 0; i < xs.size(); ++i) {
                const std::size_t other = trial.random.whole(0, static_cast<std::int64_t>(i));
                for (std::vector<double>* axis : {&xs, &zs, &ys}) std::swap((*axis)[i], (*axis)[other]);
                std::swap(trial.values[i], trial.values[other]);
            }
        }
        std::vector<float> values(xs.size());
        checked(trial.field.sample({xs, zs, ys}, values));
        ASSERT_TRUE(same_bits(values, trial.values));
        for (std::size_t i = 0; i < xs.size(); i += 97) {
            ASSERT_TRUE(same_bits({checked(trial.field.at(xs[i], ys[i], zs[i]))}, {trial.values[i]}));
        }
    });
}

TEST(Purity, AnyPartOfARegionEqualsTheWhole) {
    for_trials(1000, [](Trial& trial) {
        for (int i = 0; i < 4; ++i) {
            const Grid part = random_part(trial.random, trial.grid);
            ASSERT_TRUE(same_bits(samples(trial.field, part), values_in(trial, part)));
        }
    });
}

TEST(Purity, ACoarserStepGivesTheSameValuesWhereItLands) {
    for_trials(1000, [](Trial& trial) {
        const auto stride = trial.random.pick<std::int64_t>({2, 4, 8});  // These keep the positions exact.
        const auto coarse = [&](const Axis& axis) {
            return Axis{axis.origin, (axis.count + stride - 1) / stride, axis.step * static_cast<double>(stride)};
        };
        const Grid grid{coarse(trial.grid.x), coarse(trial.grid.z), coarse(*trial.grid.y)};
        ASSERT_TRUE(same_bits(samples(trial.field, grid), values_in(trial, grid, stride)));
    });
}

TEST(Purity, EveryInstructionSetEqualsScalar) {
    for_trials(600, [](Trial& trial) {
        const std::vector<float> scalar = samples(trial.with({.simd = Simd::scalar}), trial.grid);
        for (const Simd simd : available_simd()) {
            if (simd == Simd::scalar) continue;
            ASSERT_TRUE(same_bits(samples(trial.with({.simd = simd}), trial.grid), scalar)) << name_of(simd);
        }
    });
}

TEST(Purity, ManyThreadsEqualOne) {
    for_trials(40, [](Trial& trial) {
        // Large enough to be shared out.
        Grid grid = trial.grid;
        grid.x.count = 530;
        grid.z.count = trial.random.one_in(2) ? 400 : 20;
        grid.y->count = 400 / grid.z.count;
        const std::vector<float> alone = samples(trial.field, grid, {1});
        ASSERT_TRUE(same_bits(samples(trial.field, grid, {0}), alone));
        ASSERT_TRUE(same_bits(samples(trial.field, grid, {2}), alone));
    });
}

TEST(Purity, OptimisedEqualsUnoptimised) {
    for_trials(2500, [](Trial& trial) {
        ASSERT_TRUE(same_bits(samples(trial.with({.optimise = false}), trial.grid), trial.values));
    });
}

TEST(Bounds, EverySampleLiesWithinThosePromisedForItsBox) {
    for_trials(2500, [](Trial& trial) {
        for (int i = 0; i < 6; ++i) {
            const Grid part = i == 0 ? trial.grid : random_part(trial.random, trial.grid);
            const auto range = [](const Axis& axis) { return Range{axis.position(0), axis.position(axis.count - 1)}; };
            const Range bounds = checked(trial.field.bounds({range(part.x), range(part.z), range(*part.y)}));
            const auto [low, high] = std::ranges::minmax(values_in(trial, part));
            ASSERT_LE(bounds.low, low);
            ASSERT_GE(bounds.high, high);
        }
    });
}

TEST(RandomRecipes, UseEveryFunctionAndMostlyVary) {
    std::string all;
    int varied = 0;
    int count = 0;
    for_trials(600, [&](Trial& trial) {
        all += trial.recipe;
        varied += std::ranges::min(trial.values) < std::ranges::max(trial.values) ? 1 : 0;
        ++count;
    });
    for (const FunctionHelp& function : function_help()) {
        // Each new place costs it a tenth of a second, so tests/erosion draws fewer recipes, all of which call it.
        if (function.name == "erode") continue;
        EXPECT_NE(all.find(fmt::format("{}(", function.name)), std::string::npos) << function.name;
    }
    EXPECT_GT(varied, count * 2 / 3);
}

}  // namespace
}  // namespace drumlin::test
