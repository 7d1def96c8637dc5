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

    const Result<Source> copy = open_world(common).and_then([&](const World& world) {
        return recipe_text(world).and_then([&](const std::string& text) {
            const Source plain{path.string(), text};
            return is_meant_as_save(common.recipe) ? unpack_files(world.recipe(), plain) : plain;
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
