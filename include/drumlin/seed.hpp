#pragma once

#include <cstdint>
#include <drumlin/result.hpp>
#include <string>
#include <string_view>

namespace drumlin {

/// Chooses one of a recipe's worlds: a 64-bit number, or any text.
class Seed {
  public:
    explicit Seed(std::uint64_t number = 0);

    /// A decimal integer in -2^63..2^64-1 is itself, modulo 2^64; a larger one is an error.
    /// Any other UTF-8 text is hashed as it stands, with no trimming or case folding.
    [[nodiscard]] static Result<Seed> parse(std::string_view text);

    /// Text that parses to this seed.
    [[nodiscard]] const std::string& text() const { return text_; }
    /// What Drumlin's own noises use.
    [[nodiscard]] std::uint64_t bits() const { return bits_; }
    /// What `godot_noise` and `p5_noise` use: a number's low half, or Godot's hash of a text.
    [[nodiscard]] std::uint32_t classic_bits() const { return classic_bits_; }

  private:
    std::string text_;
    std::uint64_t bits_;
    std::uint32_t classic_bits_;
};

}  // namespace drumlin
