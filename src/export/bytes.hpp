#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace drumlin::exporting {

/// The bytes of each number in turn, lowest first.
template <class... Numbers>
[[nodiscard]] std::string packed(Numbers... numbers) {
    static_assert(std::endian::native == std::endian::little && (std::is_arithmetic_v<Numbers> && ...));
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    return bytes;
}

/// Appends the low `bytes` bytes of `value`.
inline void put_big_endian(std::string& out, std::integral auto value, std::size_t bytes) {
    while (bytes-- > 0) out += static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * bytes));
}

/// After its length in two big-endian bytes, as NBT and Luanti both have it.
inline void put_short_text(std::string& out, std::string_view text) {
    put_big_endian(out, text.size(), 2);
    out += text;
}

}  // namespace drumlin::exporting
