#include "session/safe_files.hpp"

#include <fmt/core.h>

#include <drumlin/files.hpp>

#include "platform/files.hpp"

namespace drumlin::viewer {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> cannot_write(const fs::path& path, std::error_code error) {
    return fail(fmt::format("cannot write '{}': {}", path.string(), error.message()),
                error == std::errc::file_exists ? "choose another name" : "");
}

Result<fs::path> write_numbered(const std::string& stem, std::string_view extension, std::string_view bytes) {
    for (int number = 1;; ++number) {
        const fs::path path = fmt::format("{}{}{}", stem, number == 1 ? "" : fmt::format("-{}", number), extension);
        const std::error_code error = platform::create_file(path, bytes);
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

Result<fs::path> write_new_file(const std::string& stem, std::string_view extension,
                                const std::function<Result<void>(const fs::path&)>& write) {
    platform::Cleanup give_up_name;
    const auto claim = [&] {
        const platform::Uninterrupted whole;
        return write_numbered(stem, extension, {}).map([&](const fs::path& path) {
            give_up_name.set([path] {
                if (std::error_code ignored; fs::is_empty(path, ignored)) fs::remove(path, ignored);
            });
            return path;
        });
    };
    return claim().and_then([&](const fs::path& path) { return write(path).map([&] { return path; }); });
}

Result<void> replace_file(const fs::path& path, std::string_view expected, std::string_view bytes) {
    std::error_code error;
    const fs::path target = fs::canonical(path, error);
    if (!error) error = platform::check_writable(target);
    if (error) return cannot_write(path, error);
    const platform::Uninterrupted whole;
    const fs::path hidden = target.parent_path() / fmt::format(".{}", target.filename().string());
    return write_numbered(hidden.string(), ".draft", bytes).and_then([&](const fs::path& draft) {
        Result<void> published = publish(draft, target, expected);
        if (!published) fs::remove(draft, error);
        return published;
    });
}

std::string typed_path(const std::string& text) {
    const fs::path home = platform::home_folder();
    if (!home.empty() && text.starts_with("~/")) return home.string() + text.substr(1);
    return text.starts_with('-') ? "./" + text : text;
}

}  // namespace drumlin::viewer
