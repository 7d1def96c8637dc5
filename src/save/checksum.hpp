#pragma once

#include <xxhash.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace drumlin::save {

/// Starts at 0. Each part makes it the XXH64 of that part, with the sum so far as the seed.
class Checksum {
  public:
    Checksum& add(std::string_view bytes) {
        sum_ = XXH64(bytes.data(), bytes.size(), sum_);
        return *this;
    }

    /// As eight bytes, the lowest first.
    Checksum& add(std::int64_t number) {
        std::array<char, 8> bytes{};
        for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(number >> (8 * i));
        return add({bytes.data(), bytes.size()});
    }

    /// Signed, as SQLite's integers are.
    [[nodiscard]] std::int64_t value() const { return static_cast<std::int64_t>(sum_); }

  private:
    std::uint64_t sum_ = 0;
};

}  // namespace drumlin::save
