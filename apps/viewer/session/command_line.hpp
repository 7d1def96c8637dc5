#pragma once

// Commands for a POSIX shell that do what the window does, when run in the viewer's working folder.

#include <drumlin/export.hpp>
#include <string>
#include <string_view>

namespace drumlin::viewer {

/// `word`, in quotes if a shell would otherwise change it.
[[nodiscard]] std::string shell_word(std::string_view word);

[[nodiscard]] std::string view_command(const World& world);
/// Of `options` it holds the format, field and region.
[[nodiscard]] std::string export_command(const World& world, const std::string& path, const ExportOptions& options);

}  // namespace drumlin::viewer
