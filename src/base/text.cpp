#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace drumlin {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

// Insertions, deletions, replacements and swaps of neighbours that turn a into b, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    std::vector<std::size_t> two_above = row;
    const auto same = [&](std::size_t i, std::size_t j) { return lower(a[i - 1]) == lower(b[j - 1]); };
    for (std::size_t i = 1; i <= a.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string lower_case(std::string text) {
    for (char& letter : text) letter = lower(letter);
    return text;
}

std::size_t character_count(std::string_view text) { return std::ranges::count_if(text, starts_character); }

std::size_t character_offset(std::string_view text, std::size_t index) {
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        if (starts_character(text[offset]) && index-- == 0) return offset;
    }
    return text.size();
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    return number;
}

std::string quoted_list(const std::vector<std::string>& names) {
    constexpr std::size_t kMostShown = 12;
    std::string list;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i == kMostShown) return fmt::format("{} and {} more", list, names.size() - i);
        if (i > 0) list += i + 1 == names.size() ? " and " : ", ";
        list += fmt::format("'{}'", names[i]);
    }
    return list;
}

std::string suggest(std::string_view name, const std::vector<std::string>& known, std::string_view plural) {
    constexpr std::size_t kLongestCompared = 64;  // Comparing takes quadratic time.
    const std::string* nearest = nullptr;
    std::size_t limit = std::max<std::size_t>(name.size() / 3, 1) + 1;
    for (const std::string& candidate : known) {
        if (std::max(name.size(), candidate.size()) > kLongestCompared) continue;
        if (const std::size_t distance = edit_distance(name, candidate); distance < limit) {
            limit = distance;
            nearest = &candidate;
        }
    }
    if (nearest != nullptr) return fmt::format("did you mean '{}'?", *nearest);
    if (known.empty()) return fmt::format("there are no {}", plural);
    return fmt::format("the {} are {}", plural, quoted_list(known));
}

}  // namespace drumlin
