#pragma once

// Commands for a POSIX shell that do what the window does, when run in the viewer's working folder.

#include <drumlin/export.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace drumlin::viewer {

/// `word`, in quotes if a shell would otherwise change it.
[[nodiscard]] std::string shell_word(std::string_view word);

/// A save, with the seed and values that a command gets by naming it.
struct NamedSave {
    NamedSave(const std::filesystem::path& path, const World& world)
        : file(path.string()), seed(world.seed().text()), params(world.params().begin(), world.params().end()) {}

    std::string file;
    std::string seed;
    std::vector<Param> params;
};

// A `save` is named in place of the world's recipe.

[[nodiscard]] std::string view_command(const World& world, const std::optional<NamedSave>& save = {});
/// Of `options` it holds the format, field and region.
[[nodiscard]] std::string export_command(const World& world, const std::string& path, const ExportOptions& options,
                                         const std::optional<NamedSave>& save = {});

}  // namespace drumlin::viewer
