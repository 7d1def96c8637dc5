#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/support.hpp"

namespace drumlin::test {
namespace {

struct Example {
    std::string expression;
    double expected;
};

// Each is tried with v as a constant, which folds; as a 64-bit value; and as a 32-bit one.
void expect_values(double v, const std::vector<Example>& examples) {
    for (const auto& [expression, expected] : examples) {
        for (const std::string& definition :
             {fmt::format("{}", v), std::string("x"), fmt::format("{} + 0 * perlin(period = 9)", v)}) {
            const World world = world_of(fmt::format("[fields]\nv = \"{}\"\nf = \"{}\"", definition, expression));
            EXPECT_EQ(checked(checked(world.field("f")).at(v, 0)), static_cast<float>(expected))
                << expression << " with v = " << definition;
        }
    }
}

float value_of(const std::string& expression, double x = 0, double z = 0) {
    return checked(field_of(expression).at(x, z));
}

TEST(Language, OperatorsBindAsInMaths) {
    expect_values(2, {{"1 + v * 3", 7},
                      {"(1 + v) * 3", 9},
                      {"10 - v - 3", 5},
                      {"12 / v / 3", 2},
                      {"-v * -v", 4},
                      {"v - -1", 3},
                      {"+v", 2},
                      {"v * .5 + 1_000 + 1e-0", 1002},
                      {"v # a comment", 2},
                      {"1 + 2 * v < 6", 1}});
}

TEST(Language, ConditionsCountAsZeroOrOne) {
    expect_values(2, {{"(v < 2) + (v <= 2) * 2 + (v > 2) * 4 + (v >= 2) * 8 + (v == 2) * 16 + (v != 2) * 32", 26},
                      {"v > 1 or v > 3 and false", 1},
                      {"not v > 3 and true", 1},
                      {"not not v > 3", 0},
                      {"v in (1, 2)", 1},
                      {"v in (1, 3)", 0},
                      {"if(v > 1, 5, 7)", 5},
                      {"if(v > 3, true, v > 1) and true", 1}});
}

TEST(Language, RoundingFollowsItsRules) {
    expect_values(-1, {{"floor(v)", -1},
                       {"floor(v / 2)", -1},
                       {"round(v / 2)", -1},
                       {"round(v * -2.5)", 3},
                       {"round(v * 0.4)", 0},
                       {"mod(v, 8)", 7},
                       {"mod(-v, -8)", -7},
                       {"mod(v * 8, 8)", 0},
                       {"mod(v * 1e-30, 8)", 0},
                       {"abs(v)", 1}});
}

TEST(Language, ShapingFunctionsGiveTheirDefinedValues) {
    expect_values(3, {{"min(5, v, 4)", 3},
                      {"max(1, v)", 3},
                      {"clamp(v)", 1},
                      {"clamp(v, 4, 9)", 4},
                      {"mix(10, 20, v)", 40},
                      {"mix(0.1, 0.7, v / 3)", 0.7},
                      {"smoothstep(2, 6, v)", 0.15625},
                      {"smoothstep(6, 2, v)", 0.84375},
                      {"smoothstep(0, 1, v)", 1},
                      {"smoothstep(3, 3, v)", 1},
                      {"remap(v, 2, 4, 10, 30)", 20},
                      {"length(v, 4)", 5},
                      {"length(v, 4, 12)", 13},
                      {"sqrt(v * 3)", 3},
                      {"pow(v, 2)", 9},
                      {"smooth_min(v, 3, 2)", 2.5},
                      {"smooth_max(v, 3, 2)", 3.5},
                      {"smooth_min(v, 9, 2)", 3},
                      {"smooth_min(v, 3, 0)", 3},
                      {"terrace(v, 10)", 0},
                      {"terrace(v + 4, 10)", 10},
                      {"terrace(v + 2, 10)", 5},
                      {"terrace(v + 1, 10, ramp = 0)", 0}});
}

TEST(Language, ACurvePassesThroughItsPointsAndIsLevelBeyond) {
    expect_values(3, {{"curve(v, [[1, 10], [3, 50], [4, 0]])", 50},
                      {"curve(v, [[5, 10], [6, 50]])", 10},
                      {"curve(v, [[1, 10], [2, 50]])", 50},
                      {"curve(v, [[2, 0], [6, 8]], smooth = false)", 2},
                      {"curve(v, [[2, 0], [4, 8]])", 4},
                      {"curve(v, [[0, 7]])", 7}});
    const std::vector<float> rising =
        samples(field_of("curve(x, [[0, 0], [10, 1], [11, 100], [40, 101]])"), {{0, 400, 0.1}, {}});
    EXPECT_TRUE(std::ranges::is_sorted(rising));
}

TEST(Language, PathsMeasureToTheirNearestPoint) {
    const std::string road = "([[0, 0], [30, 0], [30, 0], [30, 40]])";
    EXPECT_EQ(value_of("path_distance" + road, 10, -7), 7);
    EXPECT_EQ(value_of("path_distance" + road, 33, 44), 5);
    EXPECT_EQ(value_of("path_along" + road, 35, 12), 42);
    EXPECT_EQ(value_of("path_along" + road, 20, 10), 20);
    EXPECT_EQ(value_of("path_distance([[3, 4]])"), 5);
}

TEST(Language, ALongPathEqualsTheLeastOfItsSegments) {
    Random random(5);
    std::string points = "[0, 0]";
    std::string previous = points;
    std::string least = "min(1e9";
    for (int i = 0; i < 50; ++i) {
        const std::string next = fmt::format("[{}, {}]", i * 20, random.whole(-300, 300));
        points += ", " + next;
        least += fmt::format(", path_distance([{}, {}])", std::exchange(previous, next), next);
    }
    EXPECT_EQ(samples(field_of("path_distance([" + points + "])"), square(-400, 60, 25)),
              samples(field_of(least + ")"), square(-400, 60, 25)));
}

TEST(Language, NaNIsPassedOnButComparesFalseAndIsIgnoredInABranchNotTaken) {
    expect_values(
        -1, {{"(sqrt(v) < 1) + (sqrt(v) >= 1) + (sqrt(v) == 1) + (sqrt(v) != 1)", 0}, {"if(v < 0, 4, sqrt(v))", 4}});
    for (const std::string use :
         {"min(n, 1)", "min(1, n)", "max(n, 1)", "max(1, n)", "clamp(n)", "0 * n", "smoothstep(0, 1, n)",
          "smoothstep(1, 1, n)", "mix(1, n, 0)", "curve(n, [[0, 0], [1, 1]])", "perlin(n, z, period = 9)",
          "simplex(n, z, period = 9)", "cellular(n, z, period = 9, output = 'value')", "random(n, z)",
          "path_along([[0, 0], [1, 1]], n, z)"}) {
        for (const Simd simd : available_simd()) {
            const World world = world_of(fmt::format("[fields]\nn = 'sqrt(x)'\nf = \"{}\"", use), {.simd = simd});
            std::vector<float> out(std::size_t{64} * 64);
            EXPECT_FALSE(checked(world.field("f")).grid(square(-100, 64), out)) << use;
        }
    }
}

TEST(Language, OutputsHaveNoNegativeZero) {
    EXPECT_FALSE(std::signbit(value_of("-x")));
    for (const float value : samples(field_of("0 * perlin(period = 3)"), square(0, 9)))
        EXPECT_FALSE(std::signbit(value));
}

TEST(Language, CoordinatesAreWideAndNoiseIsNarrow) {
    EXPECT_EQ(value_of("x - 1e12", 1e12 + 0.25), 0.25);
    EXPECT_EQ(value_of("(x + 0 * perlin(period = 9)) - 1e12", 1e12 + 3), 3);
    EXPECT_EQ(value_of("(0 * perlin(period = 9) + 1e12 + 3) - 1e12"), 0);
    EXPECT_EQ(value_of("0 * perlin(period = 9) + (1e12 + 3 - 1e12)"), 3);
    EXPECT_EQ(value_of("(true * 1e12 + 3) - 1e12"), 3);
}

TEST(Language, ConstantsThatAConditionChoosesKeepAllTheirBitsUntilTheyMeetNoise) {
    EXPECT_EQ(value_of("x - if(z > 0, 1000000000001, 0)", 1000000000001, 1), 0);
    EXPECT_EQ(value_of("x - (perlin(period = 9) < 2) * 20000001", 20000001), 0);
    EXPECT_EQ(value_of("x == if(z > 0, 0.1, 0.2)", 0.1, 1), 1);
    EXPECT_EQ(value_of("(if(z > 0, 20000001, 0) + 0 * perlin(period = 9)) - 20000000", 0, 1), 0);
}

TEST(Language, ACurveMayJumpBetweenPointsTooCloseForAFloat) {
    const std::string cliff = "curve(random(), [[0, 0], [0.5, 10], [0.50000001, 0], [1, 0]])";
    EXPECT_EQ(std::ranges::max(samples(field_of("min(" + cliff + ", 5)"), square(0, 40))), 5);
}

TEST(Language, AtReadsTheVeryValueThatIsThere) {
    const World world = world_of(R"toml([fields]
        height = "0.1 * x + 50 * perlin(x + 9 * simplex(period = 20), z, period = 70, octaves = 3)"
        rock = "height - y + perlin3(period = 9)"
        town = "at(height, 120, -45)"
        shifted = "at(height, x + 3, z)"
        above = "at(rock, x, y + 1, z)")toml");
    const auto field = [&](const char* name) { return checked(world.field(name)); };
    EXPECT_EQ(checked(field("town").at(0, 0)), checked(field("height").at(120, -45)));
    EXPECT_EQ(checked(field("shifted").at(1, 2)), checked(field("height").at(4, 2)));
    EXPECT_EQ(checked(field("above").at(1, 2, 3)), checked(field("rock").at(1, 3, 3)));
    EXPECT_FALSE(field_of("at(y + x, x, 5, z)").depends_on_y());
}

TEST(Language, SlopeIsInDegreesWhateverTheStep) {
    EXPECT_EQ(value_of("slope(x)"), 45);
    EXPECT_FLOAT_EQ(value_of("slope(0.6 * x - 0.8 * z, over = 5)", 1e9), 45);
    EXPECT_EQ(value_of("slope(abs(x))"), 0);
    const World world =
        world_of("[fields]\nheight = '30 * perlin(period = 50)'\nbare = 'slope'\ncalled = 'slope(height)'");
    EXPECT_EQ(samples(checked(world.field("bare")), square(0, 20, 7)),
              samples(checked(world.field("called")), square(0, 20, 7)));
}

TEST(Language, UsersNamesShadowBuiltInOnesAndFunctionsHaveTheirOwn) {
    const World world = world_of(R"toml([functions]
        "abs(v)" = "v + 100"
        "slope(a, b)" = "a / b"
        "twice(pi, sin)" = "pi * 2 + sin"
        [fields]
        pi = 3
        sin = "sin(0) + 1"
        height = "x"
        f = "abs(pi) + twice(sin = sin, pi = 10) + slope(slope, 45)")toml");
    EXPECT_EQ(checked(checked(world.field("f")).at(0, 0)), 125);
}

TEST(Language, AFieldCanNameAListOfPoints) {
    const World world = world_of("[fields]\nroad = '[[0, 0], [10, 0]]'\nf = 'path_distance(road) + path_along(road)'");
    EXPECT_EQ(checked(checked(world.field("f")).at(4, 3)), 7);
    EXPECT_EQ(world.field_names(), std::vector<std::string>{"f"});
}

std::vector<float> pattern(const std::string& fields, const std::string& name) {
    return samples(checked(world_of("[functions]\n'n()' = 'perlin(period = 9)'\n[fields]\n" + fields).field(name)),
                   square(0, 8));
}

TEST(Streams, DifferByOwnerAndOrdinalButNotByOtherCalls) {
    const std::vector<float> first = pattern("a = 'perlin(period = 9)'", "a");
    EXPECT_NE(pattern("b = 'perlin(period = 9)'", "b"), first);
    EXPECT_NE(pattern("a = 'if(true, 0, perlin(period = 9)) + perlin(period = 9)'", "a"), first);
    EXPECT_NE(pattern("a = 'n() - n()'", "a"), std::vector<float>(64));
    EXPECT_EQ(pattern("a = 'n()'", "a"), first);
    EXPECT_EQ(
        pattern(
            "c = 'n()'\na = \"0 * (c + simplex(period = 9) + perlin(period = 9, salt = 's')) + perlin(period = 9)\"",
            "a"),
        first);
}

TEST(Streams, TheListedSaltPinsACallThroughARename) {
    const std::string fields = "a = 'perlin(x + 0 * perlin(period = 5), z, period = 7) * 0 + perlin(period = 9)'";
    const std::vector<Stream> streams = world_of("[fields]\n" + fields).streams();
    ASSERT_EQ(streams.size(), 3);
    EXPECT_EQ(streams[2].salt, "a#2");
    EXPECT_EQ(streams[2].location.line, 2);
    EXPECT_EQ(streams[2].location.column, 62);
    EXPECT_EQ(pattern("renamed = \"perlin(period = 9, salt = 'a#2')\"", "renamed"), pattern(fields, "a"));
}

}  // namespace
}  // namespace drumlin::test
