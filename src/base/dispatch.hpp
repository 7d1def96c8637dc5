#pragma once

#include <hwy/highway.h>

#include <array>
#include <drumlin/simd.hpp>

/// The copy of `function` compiled for `simd`, which must be available. Highway's own dispatch
/// keeps one choice for the whole process, which a host may rely on; ours belongs to each world.
#define DRUMLIN_FOR_SIMD(simd, function)                                                                              \
    std::array<decltype(&HWY_STATIC_DISPATCH(function)), 5>{HWY_CHOOSE_FALLBACK(function), HWY_CHOOSE_NEON(function), \
                                                            HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function),     \
                                                            HWY_CHOOSE_AVX3(function)}                                \
        .at(static_cast<std::size_t>(simd))
