#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <drumlin/files.hpp>
#include <drumlin/save.hpp>
#include <fstream>

#include "base/path.hpp"
#include "platform/files.hpp"

namespace drumlin {
namespace {

namespace fs = std::filesystem;

struct NamedFile {
    const Source* file;
    std::string path;  ///< From the recipe's folder, unless it is absolute.
};

std::vector<NamedFile> files_named_by(const Recipe& recipe) {
    const std::string folder = beside(recipe.sources().front().name, "");
    std::vector<NamedFile> files;
    for (const Source& file : recipe.inputs().subspan(1)) {
        if (!file.built_in)
            files.push_back({&file, file.name.substr(file.name.starts_with(folder) ? folder.size() : 0)});
    }
    return files;
}

bool holds_bytes(const std::string& path, const std::string& bytes) {
    std::error_code missing;
    if (!fs::is_regular_file(as_path(path), missing)) return false;
    const Result<std::string> present = FileAssets().read(path, bytes.size());
    return present && *present == bytes;
}

/// How many folders above its start a path reaches on its way.
int climb_of(const std::string& path) {
    int depth = 0;
    int climb = 0;
    for (const fs::path& part : as_path(path)) {
        depth += part == ".." ? -1 : int{part != "." && !part.empty()};
        climb = std::max(climb, -depth);
    }
    return climb;
}

/// Gives a file that was named from the root a place beside the recipe, whose text then names that.
void make_relative(NamedFile& named, std::string& text) {
    const std::string& name = named.file->name;
    if (as_path(named.path).has_root_path())
        named.path = as_portable_text("files" / as_path(named.path).relative_path());
    if (!as_path(name).has_root_path()) return;
    for (const char quote : {'"', '\''}) {
        for (std::size_t at = text.find(quote + name); at != std::string::npos; at = text.find(quote + name, at + 1))
            text.replace(at + 1, name.size(), named.path);
    }
}

Result<void> put_file(const std::string& path, const std::string& bytes) {
    if (holds_bytes(path, bytes)) return {};  // A recipe may spell one file's name in two ways.
    std::error_code error;
    fs::path folder;
    for (const fs::path& part : as_path(path).parent_path()) fs::create_directory(folder /= part, error);
    std::ofstream file(as_path(path), std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    if (!file) return fail(fmt::format("cannot write '{}': {}", path, std::generic_category().message(errno)));
    return {};
}

// The files that a recipe names may not be there, seen from the copy's folder.
Result<void> check_copy(const Source& copy) {
    const FileAssets disk;
    return Recipe::parse(copy, &disk).map([](const Recipe&) {});
}

Result<void> put_files(const std::vector<NamedFile>& files, const Source& copy) {
    std::error_code ignored;
    fs::create_directories(as_path(copy.name).parent_path(), ignored);
    for (const NamedFile& named : files) {
        if (Result<void> put = put_file(beside(copy.name, named.path), named.file->text); !put) return put;
    }
    return check_copy(copy);
}

// A save may be a stranger's, so nothing of it is written outside a folder that did not exist.
Result<Source> unpack_files(const Recipe& recipe, Source copy) {
    std::vector<NamedFile> files = files_named_by(recipe);
    const auto is_there = [&](const NamedFile& named) {
        return holds_bytes(beside(copy.name, named.path), named.file->text);
    };
    if (std::ranges::all_of(files, is_there)) return check_copy(copy).map([&] { return copy; });

    const fs::path folder = as_path(copy.name).replace_extension();
    if (std::error_code error; !fs::create_directory(folder, error)) {
        const bool is_taken = !error || error == std::errc::file_exists;
        return fail(fmt::format("cannot make the folder '{}' for the recipe and its files: {}", as_text(folder),
                                is_taken ? "it exists already" : error.message()),
                    is_taken ? "choose another name" : "");
    }
    int climb = 0;
    for (NamedFile& named : files) {
        make_relative(named, copy.text);
        climb = std::max(climb, climb_of(named.path));
    }
    fs::path home = folder;
    for (; climb > 0; --climb) home /= "recipe";
    copy.name = as_portable_text(home / as_path(copy.name).filename());
    const Result<void> put = put_files(files, copy);
    if (std::error_code ignored; !put) fs::remove_all(folder, ignored);
    return put.map([&] { return copy; });
}

Result<std::string> write_copy(const Source& copy) {
    const std::error_code error = platform::create_file(as_path(copy.name), copy.text);
    if (!error) return copy.name;
    return fail(fmt::format("cannot create '{}': {}", copy.name, error.message()),
                error == std::errc::file_exists ? "a new recipe never replaces a file: choose another name" : "");
}

}  // namespace

Result<std::string> create_recipe_file(Source copy, const Recipe* saved) {
    if (saved == nullptr) return check_copy(copy).and_then([&] { return write_copy(copy); });
    const platform::Uninterrupted all_files_or_none;
    return unpack_files(*saved, std::move(copy)).and_then(write_copy);
}

}  // namespace drumlin
