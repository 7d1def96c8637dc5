// Processors with no fused multiply-add must round exactly as those with one do.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pinned/fused_test.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "base/fused-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::test::HWY_NAMESPACE {

void fuse_all(const float* a, const float* b, const float* c, std::size_t count, float* more, float* less,
              float* from) {
    using namespace simd::HWY_NAMESPACE;
    for (std::size_t i = 0; i < count; i += kLanes) {
        store(fused(load(a + i), load(b + i), load(c + i)), more + i);
        store(fused_less(load(a + i), load(b + i), load(c + i)), less + i);
        store(fused_from(load(a + i), load(b + i), load(c + i)), from + i);
    }
}

}  // namespace drumlin::test::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>
#include <vector>

namespace drumlin::test {
namespace {

struct FusedCases {
    std::vector<float> a;
    std::vector<float> b;
    std::vector<float> c;

    void add(float first, float second, float third) {
        a.push_back(first);
        b.push_back(second);
        c.push_back(third);
    }
};

FusedCases fused_cases() {
    std::mt19937 random(1);
    const auto sign = [&] { return random() % 2 == 0 ? 1.0F : -1.0F; };
    const auto of_size = [&](int exponent) {
        return sign() * std::ldexp(static_cast<float>(random() >> 8U | 1U << 23U), exponent - 23);
    };
    const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
    FusedCases cases;
    for (int i = 0; i < 4096; ++i) {
        cases.add(of_size(between(-30, 30)), of_size(between(-30, 30)), of_size(between(-60, 60)));
        cases.add(of_size(between(-75, -65)), of_size(between(-75, -65)), of_size(between(-149, -126)));
        // All that is left is the product's own rounding error.
        const float a = of_size(0);
        const float b = of_size(0);
        cases.add(a, b, sign() * a * b);
        cases.add(0, of_size(0), of_size(0));
        // A hair under half of c's last place, which a double takes for exactly half.
        const float hair = std::ldexp(static_cast<float>(between(0, 9)), -23);
        const int size = between(-126, 60);
        cases.add(std::ldexp(1 + hair, size / 2), sign() * std::ldexp(1 - hair, size - size / 2 - 24), of_size(size));
    }
    return cases;
}

TEST(Pinned, FusedMultiplyAddRoundsOnceOnEveryInstructionSet) {
    const auto [a, b, c] = fused_cases();
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    int spoilt_by_doubles = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
        spoilt_by_doubles += static_cast<float>(double{a[i]} * b[i] + c[i]) != std::fma(a[i], b[i], c[i]) ? 1 : 0;
    ASSERT_GT(spoilt_by_doubles, 1000);

    for (const Simd simd : available_simd()) {
        std::vector<float> more(a.size());
        std::vector<float> less(a.size());
        std::vector<float> from(a.size());
        DRUMLIN_FOR_SIMD(simd, fuse_all)(a.data(), b.data(), c.data(), a.size(), more.data(), less.data(), from.data());
        for (std::size_t i = 0; i < a.size(); ++i) {
            ASSERT_EQ(bits(more[i]), bits(std::fma(a[i], b[i], c[i]))) << "case " << i << " on " << name_of(simd);
            ASSERT_EQ(bits(less[i]), bits(std::fma(a[i], b[i], -c[i]))) << "case " << i << " on " << name_of(simd);
            ASSERT_EQ(bits(from[i]), bits(std::fma(-a[i], b[i], c[i]))) << "case " << i << " on " << name_of(simd);
        }
    }
}

}  // namespace
}  // namespace drumlin::test
#endif
