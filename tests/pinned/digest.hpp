#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <drumlin/color.hpp>
#include <ranges>
#include <type_traits>

#include "base/hash.hpp"

namespace drumlin::test {

/// A hash of numbers, and of lists of them. It never reads padding, so any compiler gives the same.
class Digest {
  public:
    template <class... Things>
    void add(const Things&... things) {
        (add_one(things), ...);
    }

    /// 0 if it was given no number.
    [[nodiscard]] std::uint64_t value() const { return hash_; }

  private:
    template <class Thing>
    void add_one(const Thing& thing) {
        if constexpr (std::ranges::range<Thing>) {
            for (const auto& item : thing) add_one(item);
        } else if constexpr (std::is_same_v<Thing, Color>) {
            add(thing.red, thing.green, thing.blue);
        } else if constexpr (std::is_same_v<Thing, float>) {
            add(std::bit_cast<std::uint32_t>(thing));
        } else if constexpr (std::is_same_v<Thing, double>) {
            add(std::bit_cast<std::uint64_t>(thing));
        } else {
            hash_ = hash_with(hash_, static_cast<std::uint64_t>(thing));
        }
    }

    std::uint64_t hash_ = 0;
};

}  // namespace drumlin::test
