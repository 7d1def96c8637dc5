#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace drumlin {

/// Drumlin's paths are UTF-8 on every system. A path's own conversions would use the host's code page on Windows.
[[nodiscard]] inline std::filesystem::path as_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

[[nodiscard]] inline std::string as_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// With '/' between the parts, for a name that is stored or compared.
[[nodiscard]] inline std::string as_portable_text(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

/// The path that `file` means when it names `path`.
[[nodiscard]] inline std::string beside(std::string_view file, std::string_view path) {
    return as_portable_text(as_path(file).parent_path() / as_path(path));
}

/// Whether it has no folder or extension, and so may name a built-in recipe.
[[nodiscard]] inline bool is_bare_name(std::string_view text) {
    return text.find_first_of("./\\") == std::string_view::npos;
}

}  // namespace drumlin
