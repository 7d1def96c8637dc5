// The part of files.hpp that is the same on every system.

#include "platform/files.hpp"

#include <random>
#include <string>

namespace drumlin::platform {

namespace fs = std::filesystem;

std::error_code File::name_draft(const std::function<std::error_code(const fs::path&)>& make) {
    std::random_device random;
    const std::uint64_t number = std::uint64_t{random()} << 32U | random();
    const fs::path name = target_.parent_path() / (".drumlin-" + std::to_string(number) + ".tmp");
    const Uninterrupted whole;
    if (const std::error_code error = make(name)) return error;
    draft_ = name;
    remove_draft_.set([name] {
        std::error_code ignored;
        fs::remove(name, ignored);
    });
    return {};
}

std::error_code File::write(std::span<const std::byte> bytes, std::optional<std::uint64_t> offset) {
    // On Windows, a write at an offset moves the file's own position.
    if (!offset && !target_.empty()) {
        offset = end_;
        end_ += bytes.size();
    }
    while (!bytes.empty()) {
        const std::size_t before = bytes.size();
        if (const std::error_code error = write_some(bytes, offset)) return error;
        if (offset) *offset += before - bytes.size();
    }
    return {};
}

std::error_code File::publish() {
    const Uninterrupted whole;
    std::error_code error;
    fs::rename(draft_, target_, error);
    if (!error) remove_draft_.dismiss();
    return error;
}

std::error_code create_file(const fs::path& path, std::string_view bytes) {
    const Uninterrupted whole;
    File file;
    if (const std::error_code error = file.open_new(path)) return error;
    std::error_code error = file.write(std::as_bytes(std::span(bytes)));
    if (!error && !bytes.empty()) error = file.sync();
    if (const std::error_code closing = file.close(); !error) error = closing;
    if (std::error_code ignored; error) fs::remove(path, ignored);
    return error;
}

}  // namespace drumlin::platform
