#pragma once

// Ways to write a file that lose nothing that was there.

#include <drumlin/result.hpp>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace drumlin::viewer {

/// Claims "STEM.EXT", or else the first of "STEM-2.EXT", "STEM-3.EXT" and so on that is free, for `write` to fill.
[[nodiscard]] Result<std::filesystem::path> write_new_file(
    const std::string& stem, std::string_view extension,
    const std::function<Result<void>(const std::filesystem::path&)>& write);

/// Puts `bytes` in place of the file's in one step, through links and keeping its permissions.
/// Fails, changing nothing, unless the file still holds `expected`.
[[nodiscard]] Result<void> replace_file(const std::filesystem::path& path, std::string_view expected,
                                        std::string_view bytes);

/// A path as typed into a box: "~/" is the home folder, and a leading "-" is neither an option nor standard output.
[[nodiscard]] std::string typed_path(const std::string& text);

}  // namespace drumlin::viewer
