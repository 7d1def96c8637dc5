#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace drumlin::exporting {

/// These append the low `bytes` bytes of `value`.
inline void put_big_endian(std::string& out, std::integral auto value, std::size_t bytes) {
    while (bytes-- > 0) out += static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * bytes));
}

inline void put_little_endian(std::string& out, std::integral auto value, std::size_t bytes) {
    for (std::size_t i = 0; i < bytes; ++i) out += static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * i));
}

/// After its length in two big-endian bytes, as NBT and Luanti both have it.
inline void put_short_text(std::string& out, std::string_view text) {
    put_big_endian(out, text.size(), 2);
    out += text;
}

}  // namespace drumlin::exporting
