#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <drumlin/simd.hpp>

#include "base/text.hpp"

namespace drumlin {
namespace {

struct Target {
    std::string_view name;
    std::int64_t highway_bit;
};

// In the order of `Simd`.
constexpr std::array<Target, 5> kTargets{
    {{"scalar", HWY_SCALAR}, {"neon", HWY_NEON}, {"sse4", HWY_SSE4}, {"avx2", HWY_AVX2}, {"avx512", HWY_AVX3}}};

}  // namespace

std::string_view name_of(Simd simd) { return kTargets.at(static_cast<std::size_t>(simd)).name; }

std::vector<Simd> available_simd() {
    // Asking the processor is slow in a virtual machine. Every AArch64 has NEON, though Highway also asks for AES.
    static const std::int64_t usable = (hwy::SupportedTargets() | HWY_SCALAR | HWY_NEON) & HWY_TARGETS;
    std::vector<Simd> sets;
    for (std::size_t i = 0; i < kTargets.size(); ++i) {
        if ((usable & kTargets[i].highway_bit) != 0) sets.push_back(static_cast<Simd>(i));
    }
    return sets;
}

Result<Simd> default_simd() {
    std::vector<Simd> sets = available_simd();
    const char* setting = std::getenv("DRUMLIN_SIMD");
    if (const std::string_view cap = setting == nullptr ? "" : setting; !cap.empty()) {
        const auto* found = std::ranges::find(kTargets, cap, &Target::name);
        if (found == kTargets.end()) {
            return fail(fmt::format("DRUMLIN_SIMD is '{}', which is not an instruction set", cap),
                        suggest(cap, names_of(kTargets), "instruction sets"));
        }
        while (sets.size() > 1 && sets.back() > static_cast<Simd>(found - kTargets.begin())) sets.pop_back();
    }
    return sets.back();
}

}  // namespace drumlin
