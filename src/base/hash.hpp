#pragma once

// Worlds depend on every bit of these hashes.

#include <cstdint>
#include <string_view>

namespace drumlin {

/// A bijection in which each input bit flips about half of the output bits (SplitMix64's step).
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t bits) {
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
}

[[nodiscard]] constexpr std::uint64_t hash_with(std::uint64_t hash, std::uint64_t number) {
    return scramble(scramble(hash) ^ number);
}

[[nodiscard]] constexpr std::uint64_t hash_with(std::uint64_t hash, std::string_view text) {
    hash = hash_with(hash, text.size());
    for (const char byte : text) hash = scramble(hash ^ static_cast<unsigned char>(byte));
    return hash;
}

}  // namespace drumlin
