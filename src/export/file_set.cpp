#include "export/file_set.hpp"

#include <crc64.h>
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/hash.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace drumlin::exporting {
namespace {

namespace fs = std::filesystem;

/// Whether `name` can only lead downwards from a folder, on any system.
bool stays_inside(const std::string& name) {
    const fs::path path = as_path(name);
    return !name.empty() && !path.has_root_path() && path.has_filename() && name.find('\0') == std::string::npos &&
           std::none_of(path.begin(), path.end(), [](const fs::path& part) { return part == ".." || part == "."; });
}

std::string plain_name(std::string_view name) {
    constexpr std::size_t kLongest = 48;
    std::string plain;
    for (const char byte : name) {
        const bool is_letter = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
        if (is_letter || is_digit(byte) || (byte == '-' && !plain.empty())) {
            plain += byte;
        } else if (!plain.empty() && plain.back() != '_') {
            plain += '_';
        }
        if (plain.size() == kLongest) break;
    }
    if (plain.ends_with('_')) plain.pop_back();
    return plain.empty() ? "unnamed" : plain;
}

Result<void> cannot_write(const fs::path& path, std::error_code error) {
    return explain_writing(fmt::format("'{}'", as_text(path.lexically_normal())), error);
}

}  // namespace

std::optional<Fingerprint> fingerprint_of(const fs::path& path) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return {};
    std::ifstream file(path, std::ios::binary);
    std::vector<char> block(std::size_t{1} << 16);
    Fingerprint print;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
        print.crc = crc64_ecma_refl(print.crc, reinterpret_cast<unsigned char*>(block.data()), file.gcount());
        print.bytes += file.gcount();
    }
    return file.eof() ? std::optional(print) : std::nullopt;
}

std::uint64_t checksum_of(std::span<const Source> inputs) {
    std::uint64_t sum = 0;
    for (const Source& input : inputs)
        sum = hash_with(
            sum, crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(input.text.data()), input.text.size()));
    return sum;
}

std::vector<std::string> file_names(const std::vector<std::string>& names) {
    std::set<std::string> taken{"con", "prn", "aux", "nul"};  // Windows keeps these for devices.
    for (int port = 0; port < 10; ++port) taken.insert({fmt::format("com{}", port), fmt::format("lpt{}", port)});
    std::map<std::string, int> copies;
    std::vector<std::string> safe;
    for (const std::string& name : names) {
        const std::string plain = plain_name(name);
        std::string chosen = plain;
        while (!taken.insert(lower_case(chosen)).second)
            chosen = fmt::format("{}_{}", plain, ++copies[lower_case(plain)] + 1);
        safe.push_back(chosen);
    }
    return safe;
}

void FileSet::open(const fs::path& record, Listing earlier, std::span<const Source> inputs) {
    folder_ = record.has_parent_path() ? record.parent_path() : ".";
    // Always the same, so that the next export clears away what a killed one left.
    drafts_ = folder_ / as_path(fmt::format(".drumlin-{:016x}.tmp", hash_with(0, as_text(record.filename()))));
    earlier_ = std::move(earlier);
    std::erase_if(earlier_, [](const auto& entry) { return !stays_inside(entry.first); });
    inputs_ = inputs;
}

Result<void> FileSet::create_folder() {
    const platform::Uninterrupted whole;
    std::error_code error;
    if (fs::create_directory(folder_, error)) {
        remove_folder_.set([this] {
            std::error_code not_empty;
            fs::remove(folder_, not_empty);
        });
    }
    return cannot_write(folder_, error);
}

Result<void> FileSet::check_room(std::uint64_t bytes) const {
    return folder_.empty() ? Result<void>() : check_disk(folder_, bytes, fmt::format("to '{}'", as_text(folder_)));
}

Result<void> FileSet::open_drafts() {
    if (folder_.empty()) return fail("this export is several files, so it cannot go to a stream", "use -o FILE");
    const std::lock_guard guard(mutex_);
    if (lock_.held()) return {};
    std::error_code error;
    fs::create_directory(drafts_, error);
    if (error) return cannot_write(folder_, error);
    if (!lock_.take(drafts_))
        return fail(fmt::format("another export is writing the same files in '{}'", as_text(folder_)));
    remove_drafts_.set([this] {
        // At Ctrl-C, a library may still be making and deleting files in it.
        std::error_code failed;
        for (int tries = 0; tries == 0 || (failed && tries < 8); ++tries) fs::remove_all(drafts_, failed);
    });
    for (fs::directory_iterator left(drafts_, error); !error && left != fs::directory_iterator(); left.increment(error))
        fs::remove_all(left->path(), error);
    return cannot_write(drafts_, error);
}

Result<void> FileSet::check_replaceable(const std::string& name, const Fingerprint& fresh) const {
    const fs::path path = folder_ / as_path(name);
    const std::string shown = as_text(path.lexically_normal());
    std::error_code error;
    if (!fs::exists(fs::symlink_status(path, error))) {
        return error == std::errc::no_such_file_or_directory ? Result<void>() : cannot_write(path, error);
    }
    if (auto allowed = check_not_input(path, inputs_); !allowed) return allowed;
    const std::optional<Fingerprint> present = fingerprint_of(path);
    const auto listed = earlier_.find(name);
    if (present == fresh || (listed != earlier_.end() && present == listed->second)) return {};
    return fail(fmt::format("cannot write '{}': {}", shown,
                            listed == earlier_.end() ? "it is already there, and no earlier export lists it"
                                                     : "it has been changed since it was exported"),
                "move it away, or choose another name for the output");
}

Result<fs::path> FileSet::draft_of(const std::string& name) {
    if (!stays_inside(name)) return fail(fmt::format("'{}' cannot be the name of an exported file", name));
    const platform::Uninterrupted whole;
    return open_drafts().and_then([&] {
        fs::path draft = drafts_ / as_path(name);
        std::error_code error;
        fs::create_directories(draft.parent_path(), error);
        return cannot_write(folder_ / as_path(name), error).map([&] { return draft; });
    });
}

Result<void> FileSet::enlist(const std::string& name) {
    const std::optional<Fingerprint> fresh = fingerprint_of(drafts_ / as_path(name));
    if (!fresh) return cannot_write(folder_ / as_path(name), std::make_error_code(std::errc::io_error));
    return check_replaceable(name, *fresh).map([&] {
        const std::lock_guard guard(mutex_);
        added_[name] = *fresh;
    });
}

void FileSet::withdraw(const std::string& name) {
    const std::lock_guard guard(mutex_);
    added_.erase(name);
}

Result<void> FileSet::add_by_path(const std::string& name, const std::function<Result<void>(const fs::path&)>& write) {
    return draft_of(name).and_then(write).and_then([&] { return enlist(name); });
}

Result<void> FileSet::add_together(std::span<const std::string> names,
                                   const std::function<Result<void>(std::span<Output>)>& write) {
    std::vector<Output> outputs(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        auto opened = draft_of(names[i]).and_then([&](const fs::path& draft) {
            return outputs[i].open_part(draft, (folder_ / as_path(names[i])).lexically_normal());
        });
        if (!opened) return opened;
    }
    Result<void> done = write(outputs);
    for (std::size_t i = 0; done && i < names.size(); ++i)
        done = outputs[i].close().and_then([&] { return outputs[i].publish(); }).and_then([&] {
            return enlist(names[i]);
        });
    return done;
}

Result<void> FileSet::add(const std::string& name, const std::function<Result<void>(Output&)>& write) {
    return add_together({&name, 1}, [&](std::span<Output> outputs) { return write(outputs.front()); });
}

Result<void> FileSet::add(const std::string& name, std::string_view bytes) {
    return add(name, [&](Output& output) { return output.write(bytes); });
}

void FileSet::remove_stale() const {
    for (const auto& [name, print] : earlier_) {
        const fs::path path = folder_ / as_path(name);
        // Other maps may have been given a tileset, with its image.
        if (earlier_.contains(name.substr(0, name.rfind('.')) + ".tsx")) continue;
        if (added_.contains(name) || !check_not_input(path, inputs_) || fingerprint_of(path) != print) continue;
        std::error_code not_empty;
        for (fs::path part = as_path(name); !part.empty() && !not_empty; part = part.parent_path())
            fs::remove(folder_ / part, not_empty);
    }
}

Result<void> FileSet::publish() {
    // First, since a new name may differ from a stale one only in letter case.
    remove_stale();
    for (const auto& [name, print] : added_) {
        const fs::path path = folder_ / as_path(name);
        std::error_code error;
        fs::create_directories(path.parent_path(), error);
        if (!error) fs::rename(drafts_ / as_path(name), path, error);
        if (error) return cannot_write(path, error);
    }
    return {};
}

}  // namespace drumlin::exporting
