#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <drumlin/seed.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace drumlin {
namespace {

// Godot's hash(String), which runs over code points. Absent unless the text is UTF-8.
std::optional<std::uint32_t> godot_hash(std::string_view text) {
    std::uint32_t hash = 5381;
    while (!text.empty()) {
        const auto lead = static_cast<unsigned char>(text[0]);
        const auto ones = static_cast<std::size_t>(std::countl_one(lead));
        const std::size_t length = character_offset(text, 1);
        if (ones == 1 || length > 4 || length != std::max<std::size_t>(ones, 1)) return std::nullopt;
        std::uint32_t code_point = lead & (0xFFU >> ones);
        for (const char byte : text.substr(1, length - 1)) {
            code_point = code_point << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
        }
        hash = hash * 33 + code_point;
        text.remove_prefix(length);
    }
    return hash;
}

}  // namespace

Seed::Seed(std::uint64_t number)
    : text_(std::to_string(number)), bits_(number), classic_bits_(static_cast<std::uint32_t>(number)) {}

Result<Seed> Seed::parse(std::string_view text) {
    const bool negative = text.starts_with('-');
    const std::string_view digits = text.substr(negative || text.starts_with('+') ? 1 : 0);
    Seed seed;
    if (!digits.empty() && std::ranges::all_of(digits, is_digit)) {
        std::uint64_t size = 0;
        const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), size);
        if (read.ec != std::errc{} || (negative && size > std::uint64_t{1} << 63U)) {
            return fail(fmt::format("the seed {} does not fit in 64 bits", text),
                        "use a number from -9223372036854775808 to 18446744073709551615, or any text");
        }
        seed = Seed(negative ? 0 - size : size);
    } else {
        const auto classic = godot_hash(text);
        if (!classic) return fail("the seed is not UTF-8 text");
        seed.bits_ = hash_with(0, text);
        seed.classic_bits_ = *classic;
    }
    seed.text_ = text;
    return seed;
}

}  // namespace drumlin
