#pragma once

#include <cstdint>
#include <drumlin/result.hpp>
#include <string_view>
#include <vector>

namespace drumlin {

/// An instruction set. All give the same bits; later ones are faster.
enum class Simd : std::uint8_t { scalar, neon, sse4, avx2, avx512 };

[[nodiscard]] std::string_view name_of(Simd simd);

/// The sets that this build has and this processor runs, slowest first.
[[nodiscard]] std::vector<Simd> available_simd();

/// The fastest available set, capped by the environment variable DRUMLIN_SIMD.
/// Fails if that variable names no set.
[[nodiscard]] Result<Simd> default_simd();

}  // namespace drumlin
