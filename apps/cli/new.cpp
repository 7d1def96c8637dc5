#include <fmt/core.h>

#include <drumlin/files.hpp>
#include <filesystem>

#include "commands.hpp"
#include "platform/files.hpp"
#include "terminal.hpp"

namespace drumlin::cli {
namespace {

namespace fs = std::filesystem;

Result<void> create_file(const fs::path& path, std::string_view text) {
    const std::error_code error = platform::create_file(path, text);
    if (!error) return {};
    return fail(fmt::format("cannot create '{}': {}", path.string(), error.message()),
                error == std::errc::file_exists ? "'new' never replaces a file: choose another name" : "");
}

}  // namespace

Result<void> run(const Common& common, const NewCommand& command) {
    fs::path path = command.name;
    if (!path.has_filename()) return fail(fmt::format("'{}' is not a name for a file", command.name));
    if (!has_recipe_extension(path)) path += kRecipeExtension;

    std::optional<platform::Uninterrupted> all_files_or_none;
    const Result<Source> copy = open_world(common).and_then([&](const World& world) {
        return recipe_text(world).and_then([&](const std::string& text) {
            const Source plain{path.string(), text};
            if (!is_meant_as_save(common.recipe)) return Result<Source>(plain);
            all_files_or_none.emplace();
            return unpack_files(world.recipe(), plain);
        });
    });
    if (!copy) return tl::unexpected(copy.error());
    // The files that a recipe names may not be there, seen from the copy's folder.
    const FileAssets files;
    return Recipe::parse(*copy, &files)
        .and_then([&](const Recipe&) { return create_file(copy->name, copy->text); })
        .map([&] { tell(fmt::format("wrote {0}; see it with: drumlin view {0}\n", copy->name)); });
}

}  // namespace drumlin::cli
