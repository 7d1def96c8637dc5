#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace drumlin {

/// Drumlin's paths are UTF-8 on every system.
[[nodiscard]] inline std::filesystem::path as_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

/// Whether it has no folder or extension, and so may name a built-in recipe.
[[nodiscard]] inline bool is_bare_name(std::string_view text) {
    return text.find_first_of("./\\") == std::string_view::npos;
}

}  // namespace drumlin
