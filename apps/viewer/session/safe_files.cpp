#include "session/safe_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <drumlin/files.hpp>

namespace drumlin::viewer {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

tl::unexpected<Error> cannot_write(const fs::path& path, std::error_code error) {
    return fail(fmt::format("cannot write '{}': {}", path.string(), error.message()),
                error == std::errc::file_exists ? "choose another name" : "");
}

/// Leaves nothing behind if it fails.
std::error_code write_new(const fs::path& path, std::string_view bytes) {
    std::FILE* file = std::fopen(path.c_str(), "wbx");
    if (file == nullptr) return last_error();
    const bool written = bytes.empty() || (std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                                           std::fflush(file) == 0 && ::fsync(::fileno(file)) == 0);
    std::error_code error = written ? std::error_code() : last_error();
    if (std::fclose(file) != 0 && !error) error = last_error();
    if (error) std::remove(path.c_str());
    return error;
}

Result<fs::path> write_numbered(const std::string& stem, std::string_view extension, std::string_view bytes) {
    for (int number = 1;; ++number) {
        const fs::path path = fmt::format("{}{}{}", stem, number == 1 ? "" : fmt::format("-{}", number), extension);
        const std::error_code error = write_new(path, bytes);
        if (!error) return path;
        if (error != std::errc::file_exists) return cannot_write(path, error);
    }
}

Result<void> publish(const fs::path& draft, const fs::path& target, std::string_view expected) {
    std::error_code error;
    const fs::perms permissions = fs::status(target, error).permissions();
    if (!error) fs::permissions(draft, permissions, error);  // Some file systems have none.
    const Result<std::string> present = FileAssets().read(target.string(), expected.size());
    if (!present || *present != expected) {
        return fail(fmt::format("'{}' has changed since this world was made from it, so it was left alone",
                                target.filename().string()),
                    "save again once it has loaded without an error");
    }
    fs::rename(draft, target, error);
    if (error) return cannot_write(target, error);
    return {};
}

}  // namespace

Result<void> create_file(const fs::path& path, std::string_view bytes) {
    if (const std::error_code error = write_new(path, bytes)) return cannot_write(path, error);
    return {};
}

Result<fs::path> write_new_file(const std::string& stem, std::string_view extension,
                                const std::function<Result<void>(const fs::path&)>& write) {
    return write_numbered(stem, extension, {}).and_then([&](const fs::path& path) {
        const Result<void> written = write(path);
        if (!written) std::remove(path.c_str());
        return written.map([&] { return path; });
    });
}

Result<void> replace_file(const fs::path& path, std::string_view expected, std::string_view bytes) {
    std::error_code error;
    const fs::path target = fs::canonical(path, error);
    if (!error && ::access(target.c_str(), W_OK) != 0) error = last_error();
    if (error) return cannot_write(path, error);
    const fs::path hidden = target.parent_path() / fmt::format(".{}", target.filename().string());
    return write_numbered(hidden.string(), ".draft", bytes).and_then([&](const fs::path& draft) {
        Result<void> published = publish(draft, target, expected);
        if (!published) fs::remove(draft, error);
        return published;
    });
}

std::string typed_path(const std::string& text) {
    const char* home = std::getenv("HOME");
    if (home != nullptr && text.starts_with("~/")) return home + text.substr(1);
    return text.starts_with('-') ? "./" + text : text;
}

}  // namespace drumlin::viewer
