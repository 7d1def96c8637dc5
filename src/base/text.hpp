#pragma once

#include <cstddef>
#include <drumlin/recipe.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace drumlin {

[[nodiscard]] constexpr bool is_control(char byte) { return (byte >= 0 && byte < ' ') || byte == '\x7f'; }
[[nodiscard]] constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

[[nodiscard]] constexpr std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

/// Changes only ASCII letters, whatever the locale.
[[nodiscard]] std::string lower_case(std::string text);

/// Counts UTF-8 characters.
[[nodiscard]] std::size_t character_count(std::string_view text);
/// The byte at which character `index` starts, or the text's size if it has no such character.
[[nodiscard]] std::size_t character_offset(std::string_view text, std::size_t index);

/// The `name` member of each item.
template <class Items>
[[nodiscard]] std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(std::size(items));
    for (const auto& item : items) names.emplace_back(item.name);
    return names;
}

/// "'a', 'b' and 'c'", cut short if there are many.
[[nodiscard]] std::string quoted_list(const std::vector<std::string>& names);

/// "did you mean 'x'?" if one of `known` is close to `name`, or else "the <plural> are ...".
[[nodiscard]] std::string suggest(std::string_view name, const std::vector<std::string>& known,
                                  std::string_view plural);

}  // namespace drumlin
