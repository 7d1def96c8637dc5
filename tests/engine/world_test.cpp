#include <gmock/gmock.h>

#include <cfenv>
#include <cmath>
#include <thread>

#include "engine/support.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace drumlin::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Fields, GridsRunXFastestThenZThenY) {
    EXPECT_THAT(samples(field_of("x + 10 * z + 100 * y"), {{1, 2}, {3, 2}, Axis{5, 2}}),
                ElementsAre(531, 532, 541, 542, 631, 632, 641, 642));
    EXPECT_THAT(samples(field_of("z"), {{0, 2}, {3, 2}, Axis{5, 2}}), ElementsAre(3, 3, 4, 4, 3, 3, 4, 4));
}

TEST(Fields, SolidIsBelowTheHeightByDefault) {
    EXPECT_THAT(samples(checked(world_of("[fields]\nheight = 2").field("solid")), {{}, {}, Axis{0, 4}}),
                ElementsAre(1, 1, 0, 0));
}

TEST(Fields, NameTheFirstPositionThatIsNotFinite) {
    std::vector<float> out(std::size_t{1024} * 1024);
    EXPECT_EQ(message_of(field_of("sqrt(1400 - x - z)").grid(square(0, 1024), out)),
              "the field 'f' is NaN (not a number) at x = 1023, z = 378");
    const std::vector<double> xs{2, 0, 0};
    const std::vector<double> zs{5, 6, 7};
    EXPECT_EQ(message_of(field_of("1 / x").sample({xs, zs}, std::span(out).first(3))),
              "the field 'f' is infinite at x = 0, z = 6");
    EXPECT_THAT(message_of(field_of("x * 1e300").at(1, 0)), HasSubstr("is infinite"));
}

TEST(Fields, RefusePositionsPastTheLimit) {
    const Field field = field_of("perlin(period = 9)");
    EXPECT_TRUE(field.at(kWorldLimit, -kWorldLimit));
    EXPECT_THAT(message_of(field.at(0, kWorldLimit + 1)), HasSubstr("z = 1099511627777 is past the limit"));
    std::vector<float> out(4);
    EXPECT_THAT(message_of(field.grid(square(kWorldLimit, 2), out)), HasSubstr("past the limit"));
    EXPECT_THAT(message_of(field.bounds({{0, 2e12}, {0, 1}})), HasSubstr("past the limit"));
    for (const double bad : {2e12, std::nan(""), -HUGE_VAL}) {
        std::vector<double> xs(5000);
        xs[4321] = bad;
        out.resize(xs.size());
        EXPECT_THAT(message_of(field.sample({xs, xs}, out)), HasSubstr("position"));
    }
}

TEST(Fields, RefuseRequestsThatDoNotFit) {
    const Field field = field_of("y");
    std::vector<float> out(4);
    EXPECT_THAT(message_of(field.grid(square(0, 2), out)), HasSubstr("depends on y"));
    EXPECT_THAT(message_of(field.at(0, 0)), HasSubstr("depends on y"));
    EXPECT_THAT(message_of(field.grid(square(0, 3), out)), HasSubstr("holds 4 values, but 9 are needed"));
    EXPECT_THAT(message_of(field.grid(square(0, 0), out)), HasSubstr("at least 1 sample"));
    EXPECT_THAT(message_of(field.grid(square(0, 2, 0), out)), HasSubstr("step must be a positive number"));
    EXPECT_THAT(message_of(sample_count(square(0, std::int64_t{1} << 32))), HasSubstr("at most 2^60"));
    const std::vector<double> three(3);
    EXPECT_THAT(message_of(field.sample({three, {}, three}, out)), HasSubstr("differ in length"));
    EXPECT_THAT(world_of("[fields]\nheight = 1").field("hieght").error().help, HasSubstr("did you mean 'height'?"));
}

TEST(Fields, IgnoreAndRestoreTheHostsFloatingPointMode) {
    const std::string expression = "perlin(period = 137.3, octaves = 3) * 1e-39 + exp(x / 7) / 3 * 1e-40";
    const std::vector<float> expected = samples(field_of(expression), square(0.1, 40, 0.3));
    std::thread([&] {
        std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
        _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
        EXPECT_EQ(samples(field_of(expression), square(0.1, 40, 0.3)), expected);
        const volatile float one = 1;
        EXPECT_GT(one + 1e-10F, one);
    }).join();
}

TEST(Fields, CanBeSharedByManyThreads) {
    const Field field = field_of("simplex(period = 90, octaves = 3) * smoothstep(0, 0.3, perlin(period = 400))");
    const std::vector<float> expected = samples(field, square(0, 300));
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads)
        thread = std::jthread([&] { EXPECT_EQ(samples(field, square(0, 300), {0}), expected); });
}

TEST(Fields, SlopeSaysHowToGetIt) {
    const Result<Field> slope = world_of("[fields]\nheight = 'x'").field("slope");
    ASSERT_FALSE(slope);
    EXPECT_TRUE(slope.error().help.ends_with("add steepness = 'slope' to [fields]"));
    EXPECT_NEAR(checked(checked(world_of("[fields]\nheight = 'x'\nsteepness = 'slope'").field("slope")).at(0, 0)), 45,
                1e-4);
}

}  // namespace
}  // namespace drumlin::test
