#pragma once

#include <bit>
#include <string>
#include <type_traits>

namespace drumlin::exporting {

/// The bytes of each number in turn, lowest first.
template <class... Numbers>
[[nodiscard]] std::string packed(Numbers... numbers) {
    static_assert(std::endian::native == std::endian::little && (std::is_arithmetic_v<Numbers> && ...));
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    return bytes;
}

}  // namespace drumlin::exporting
