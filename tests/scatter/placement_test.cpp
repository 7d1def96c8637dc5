#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "scatter/worlds.hpp"

namespace drumlin::test {
namespace {

using testing::HasSubstr;

std::vector<Instance> instances(const World& world, const Area& area, Threads threads = {1}) {
    return checked(world.scatter(area, threads));
}

auto order_of(const Instance& it) { return std::tuple(it.rule, it.z, it.x, it.anchor.y); }
double apart(const Instance& a, const Instance& b) { return std::hypot(a.x - b.x, a.z - b.z); }

TEST(Scatter, PartsMakeUpTheWholeAtAnySplit) {
    std::size_t seen = 0;
    for (std::uint64_t trial = 0; trial < trials(120); ++trial) {
        Random random(trial);
        const ScatteredWorld made(random);
        SCOPED_TRACE(made.recipe);
        const World world = world_of(made.recipe);
        const auto [x, z, width, depth] = made.area;
        const std::vector<Instance> whole = instances(world, made.area);
        seen += whole.size();
        // Half of the cuts pass exactly through an instance.
        const bool through = !whole.empty() && random.one_in(2);
        const double left = through ? whole[whole.size() / 2].x - x : random.whole(0, 30000) / 1024.0;
        const double top = through ? whole[whole.size() / 2].z - z : random.whole(0, 30000) / 1024.0;
        std::vector<Instance> joined;
        for (const Area& part : {Area{x + left, z + top, width - left, depth - top},
                                 {x, z, left, top},
                                 {x + left, z, width - left, top},
                                 {x, z + top, left, depth - top}}) {
            for (const Instance& it : instances(world, part)) joined.push_back(it);
        }
        std::ranges::sort(joined, {}, order_of);
        ASSERT_EQ(joined, whole);

        const auto rule = static_cast<std::uint32_t>(random.whole(0, std::ssize(made.clearances) - 1));
        std::erase_if(joined, [&](const Instance& it) { return it.rule != rule; });
        ASSERT_EQ(checked(world.scatter_of(std::array{rule, rule}, made.area)), joined);
    }
    EXPECT_GT(seen, 5000);
}

TEST(Scatter, IsTheSameOnAnyThreadsAndInstructionSetAndUnoptimised) {
    std::size_t seen = 0;
    for (std::uint64_t trial = 0; trial < trials(8); ++trial) {
        Random random(trial + 1000);
        const ScatteredWorld made(random);
        SCOPED_TRACE(made.recipe);
        const World world = world_of(made.recipe);
        const std::vector<Instance> expected = instances(world, made.area);
        seen += expected.size();
        for (const Simd simd : available_simd())
            ASSERT_EQ(instances(world_of(made.recipe, {.simd = simd}), made.area), expected);
        ASSERT_EQ(instances(world_of(made.recipe, {.optimise = false}), made.area), expected);
        const Area wide{made.area.x, made.area.z, 330, 170};
        std::vector<Instance> shared = instances(world, wide, {0});
        ASSERT_TRUE(std::ranges::is_sorted(shared, {}, order_of));
        std::erase_if(shared, [&](const Instance& it) {
            return it.x >= wide.x + made.area.width || it.z >= wide.z + made.area.depth;
        });
        ASSERT_EQ(shared, expected);
    }
    EXPECT_GT(seen, 0);
}

TEST(Scatter, KeepsSpacingAndClearance) {
    std::size_t seen = 0;
    for (std::uint64_t trial = 0; trial < trials(40); ++trial) {
        Random random(trial + 2000);
        const ScatteredWorld made(random);
        SCOPED_TRACE(made.recipe);
        const World world = world_of(made.recipe);
        const auto rules = world.scatter_rules();
        const std::vector<Instance> all = instances(world, made.area);
        seen += all.size();
        std::size_t too_near = 0;
        for (std::size_t i = 0; i < all.size(); ++i) {
            for (std::size_t j = i + 1; j < all.size(); ++j) {
                const Instance& a = all[i];
                const Instance& b = all[j];
                const bool layered = rules[a.rule].all_surfaces || rules[b.rule].all_surfaces;
                const double level = apart(a, b);
                if (a.rule != b.rule) {
                    too_near += std::hypot(level, layered ? a.y - b.y : 0) < made.clearances[a.rule] ? 1 : 0;
                } else if (level < rules[a.rule].spacing) {
                    too_near += layered && level == 0 && a.anchor.y != b.anchor.y ? 0 : 1;
                }
            }
        }
        ASSERT_EQ(too_near, 0);
    }
    EXPECT_GT(seen, 100);
}

TEST(Scatter, OnlyWhatStandsKeepsOthersAway) {
    const auto with = [](const std::string& castles, const std::string& huts) {
        return world_of("[fields]\nheight = 0\n[[scatter]]\nname = 'castle'\nspacing = 90\nclearance = " + castles +
                        "\n[[scatter]]\nname = 'hut'\nspacing = 25\nclearance = " + huts +
                        "\n[[scatter]]\nname = 'tree'\nspacing = 4\n");
    };
    std::vector<Instance> expected;
    for (const Instance& it : instances(with("0", "0"), {-200, -200, 400, 400})) {
        const auto blocks = [&](const Instance& other) {
            return other.rule < it.rule && apart(it, other) < (other.rule == 0 ? 40 : 12);
        };
        if (std::none_of(expected.begin(), expected.begin() + std::min<std::ptrdiff_t>(std::ssize(expected), 300),
                         blocks))
            expected.push_back(it);
    }
    std::erase_if(expected,
                  [](const Instance& it) { return it.x < -140 || it.x >= 140 || it.z < -140 || it.z >= 140; });
    ASSERT_FALSE(expected.empty());
    EXPECT_EQ(instances(with("40", "12"), {-140, -140, 280, 280}), expected);
}

TEST(Scatter, IsCloselyAndEvenlyPacked) {
    for (const double spacing : {0.1, 3.0, 1000.0}) {
        const World world = world_of(flat_with("spacing = " + std::to_string(spacing)));
        const double side = 320 * spacing;
        const std::vector<Instance> all = instances(world, {-side / 2, -side / 2, side, side});
        std::vector<float> density(1);
        checked(world.surface(square(0, 1), {.density = density}));
        EXPECT_NEAR(all.size() / (side * side * density[0]), 1, 0.01);
        EXPECT_GT(density[0] * spacing * spacing, spacing < 1 ? 0.53 : 0.6);

        // Rows of half a spacing hold about 100 each. A seam in the pattern would be a crowded or an empty one.
        std::vector<int> rows(640);
        for (const Instance& it : all) ++rows[static_cast<std::size_t>((it.z + side / 2) / spacing * 2)];
        EXPECT_GT(std::ranges::min(rows), 55);
        EXPECT_LT(std::ranges::max(rows), 140);
        double nearest = side;
        for (std::size_t i = 0; i < all.size(); ++i) {
            for (std::size_t j = i + 1; j < all.size() && all[j].z - all[i].z < spacing; ++j) {
                if (std::abs(all[j].x - all[i].x) < spacing) nearest = std::min(nearest, apart(all[i], all[j]));
            }
        }
        EXPECT_GE(nearest, spacing);
    }
}

TEST(Scatter, ObeysConditionsAtTheAnchorsColumn) {
    const std::string ground =
        "[fields]\nheight = '40 * perlin(period = 60)'\ngood = 'slope < 25 and mod(x, 2) == 0'\n[[scatter]]\nname = "
        "'it'\nspacing = 2\n";
    const World world = world_of(ground + "when = 'good'");
    const Field good = checked(world.field("good"));
    const Field height = checked(world.field("height"));
    std::vector<Instance> expected = instances(world_of(ground), {-90, -90, 180, 180});
    std::erase_if(expected,
                  [&](const Instance& it) { return checked(good.at(std::floor(it.x), std::floor(it.z))) == 0; });
    ASSERT_GT(expected.size(), 100);
    EXPECT_EQ(instances(world, {-90, -90, 180, 180}), expected);
    for (const Instance& it : expected) {
        ASSERT_EQ(it.y, checked(height.at(it.anchor.x, it.anchor.z)));
        ASSERT_EQ(it.anchor, (BlockPos{std::llround(std::floor(it.x)), std::llround(std::ceil(it.y)),
                                       std::llround(std::floor(it.z))}));
    }
}

TEST(Scatter, DensityThinsAsItsMapSays) {
    const World world = world_of(
        "[fields]\nheight = 'z + 150'\n[world]\nsea_level = 0\nbounds = { origin = [-100, -200], size = [700, 400] }\n"
        "[[scatter]]\nname = 'it'\nspacing = 2\ndensity = 'x / 400'");
    for (const double x : {-100.0, 50.0, 200.0, 400.0, 550.0}) {
        const Area area{x, -300, 100, 600};
        std::vector<float> map(100 * 600);
        checked(world.surface({{x, 100}, {-300, 600}}, {.density = map}));
        double expected = 0;
        for (const float density : map) expected += density;
        EXPECT_NEAR(instances(world, area).size(), expected, 3 * std::sqrt(expected)) << x;
    }
}

TEST(Scatter, StaysWithinTheBounds) {
    const World world =
        world_of(flat_with("spacing = 0.2\n[world]\nbounds = { origin = [-3.5, 2], size = [7.25, 5] }"));
    const std::vector<Instance> all = instances(world, {-1e9, -1e9, 2e9, 2e9});
    ASSERT_GT(all.size(), 400);
    for (const Instance& it : all) ASSERT_TRUE(it.anchor.x >= -3 && it.x < 3.75 && it.z >= 2 && it.z < 7);
    const World endless = world_of(flat_with("structure = 'boulder'\nspacing = 3"));
    EXPECT_GT(instances(endless, {kWorldLimit - 40, -kWorldLimit, 41, 40}).size(), 50);
    EXPECT_THAT(endless.scatter({kWorldLimit, 0, 10, 10}).error().message, HasSubstr("x"));
}

TEST(Scatter, FindsEveryFloorWithRoom) {
    const auto floors = [](const std::string& keys) {
        const World world = world_of(
            "[fields]\nheight = 100.5\nsolid = 'y < height and not (y >= 16 and y < 19) and not (y >= -70 and y < "
            "-30)'\n"
            "[[scatter]]\nname = 'it'\n" +
            keys);
        std::set<double> found;
        for (const Instance& it : instances(world, {0, 0, 30, 30})) found.insert(it.y);
        return found;
    };
    EXPECT_EQ(floors(""), std::set{100.5});
    EXPECT_EQ(floors("surfaces = 'all'"), (std::set<double>{-70, 16, 100.5}));
    EXPECT_EQ(floors("surfaces = 'all'\nwhen = 'y < height - 5'"), (std::set<double>{-70, 16}));
    EXPECT_EQ(floors("surfaces = 'all'\nwhen = 'y == 16'"), std::set{16.0});
    EXPECT_EQ(floors("surfaces = 'all'\nstructure = 'oak'"), (std::set<double>{-70, 100.5}));
}

TEST(Scatter, SpreadsTurnsSizesAndVariants) {
    const std::vector<Instance> all =
        instances(world_of(flat_with("spacing = 1\nsize = [2, 5]\nvariants = 3")), {0, 0, 100, 100});
    std::array<int, 3 * 3 * 4> counts{};
    for (const Instance& it : all)
        ++counts.at((it.variant * 3 + static_cast<int>(it.size - 2)) * 4 + static_cast<int>(it.turn / 90));
    for (const int count : counts) EXPECT_NEAR(count, all.size() / 36.0, 50);
}

TEST(Scatter, SparseRulesReachFarAndAbsurdRequestsAreRefused) {
    const World mixed = world_of(
        "[fields]\nheight = 0\n[[scatter]]\nname = 'tree'\nspacing = 1\nclearance = 0.3\n"
        "[[scatter]]\nname = 'town'\nspacing = 10000\n");
    EXPECT_NEAR(checked(mixed.scatter_of(std::array{1U}, {0, 0, 1e6, 1e6})).size(), 5100, 300);
    for (const Area& area : {Area{0, 0, 1e6, 1e6}, {-1e12, 0, 2e12, 0.01}, {-1e12, -1e12, 2e12, 2e12}})
        EXPECT_THAT(mixed.scatter(area).error().message, HasSubstr("at most 100000000 sites"));
    EXPECT_THAT(mixed.scatter_of(std::array{2U}, {}).error().message, HasSubstr("no scatter rule 2"));

    std::string chain = "[fields]\nheight = 0\n";
    for (const char* spacing : {"1", "30", "900", "27000"})
        chain += std::string("[[scatter]]\nname = 'a") + spacing + "'\nspacing = " + spacing + "\nclearance = '32 * " +
                 spacing + "'\n";
    chain += "[[scatter]]\nname = 'last'\nspacing = 1\n";
    EXPECT_THAT(world_of(chain).scatter({0, 0, 10, 10}).error().message, HasSubstr("clearances call for more than"));
}

TEST(Scatter, ADensityThatIsNotANumberIsAnError) {
    const World world = world_of(flat_with("density = 'sqrt(x)'"));
    std::vector<float> map(4);
    EXPECT_THAT(world.scatter({-50, 0, 100, 100}).error().message, HasSubstr("the density of 'it' is NaN"));
    EXPECT_THAT(world.surface(square(-1, 2), {.density = map}).error().message,
                HasSubstr("'it' is NaN (not a number) at x = -1, z = -1"));
    EXPECT_THAT(world.surface(square(0, 3), {.density = map}).error().message, HasSubstr("9 are needed"));
}

}  // namespace
}  // namespace drumlin::test
