#include <fmt/core.h>

#include <cerrno>
#include <drumlin/files.hpp>
#include <filesystem>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {
namespace {

namespace fs = std::filesystem;

Result<void> create_file(const fs::path& path, std::string_view text) {
    const auto failure = [&](int code) {
        return fail(fmt::format("cannot create '{}': {}", path.string(), std::generic_category().message(code)),
                    code == EEXIST ? "'new' never replaces a file: choose another name" : "");
    };
    const SignalGuard guard;
    std::FILE* file = std::fopen(path.string().c_str(), "wbx");
    if (file == nullptr) return failure(errno);
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) == 0 && written) return {};
    const int code = errno;
    std::error_code ignored;
    fs::remove(path, ignored);
    return failure(code);
}

}  // namespace

Result<void> run(const Common& common, const NewCommand& command) {
    fs::path path = command.name;
    if (!path.has_filename()) return fail(fmt::format("'{}' is not a name for a file", command.name));
    if (path.extension() != ".toml") path += ".toml";

    const auto text = open_world(common).and_then(recipe_text);
    if (!text) return tl::unexpected(text.error());
    // The files that a recipe names may not be there, seen from the copy's folder.
    const FileAssets files;
    return Recipe::parse({.name = path.string(), .text = *text}, &files)
        .and_then([&](const Recipe&) { return create_file(path, *text); })
        .map([&] {
            tell(fmt::format("wrote {0}; see it with: drumlin export {0} -o map.png --format map\n", path.string()));
        });
}

}  // namespace drumlin::cli
