#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace drumlin::cli {

[[nodiscard]] inline std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// The items of an option's list, trimmed. There is always one more of them than of separators.
[[nodiscard]] inline std::vector<std::string_view> items_of(std::string_view text, char separator = ',') {
    std::vector<std::string_view> items;
    for (std::size_t begin = 0; begin <= text.size();) {
        const std::size_t end = std::min(text.find(separator, begin), text.size());
        items.push_back(trimmed(text.substr(begin, end - begin)));
        begin = end + 1;
    }
    return items;
}

}  // namespace drumlin::cli
