#include "export/replacing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/path.hpp"

namespace drumlin::exporting {
namespace {

/// Others are only read, and a checksum would slow the fastest of them.
constexpr std::array kEditedFormats{&kTmxFormat, &kPngFormat, &kR16Format,  &kTiffFormat,
                                    &kExrFormat, &kVoxFormat, &kSchemFormat};

std::string crc_as_json(const Fingerprint& print) { return fmt::format(R"("{:016x}")", print.crc); }

/// Nothing, if it is not a plain file.
std::string first_bytes(const std::filesystem::path& path) {
    constexpr std::uintmax_t kMost = 64;
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) return {};
    std::string bytes(std::min(size, kMost), '\0');
    bytes.resize(std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)).gcount());
    return bytes;
}

}  // namespace

Result<void> check_own_export(const std::filesystem::path& file, const std::filesystem::path& sidecar,
                              const std::optional<SidecarRecord>& earlier) {
    constexpr const char* kHelp = "move it away, or choose another name for the output";
    if (!earlier) {
        // A damaged one of ours still starts with its first key.
        const std::string start = first_bytes(sidecar);
        if (start.empty() || start.find(R"("drumlin")") != std::string::npos) return {};
        return fail(fmt::format("cannot write '{}': it is already there, and not from an export", as_text(sidecar)),
                    kHelp);
    }
    const auto sealed = earlier->values.find("crc64");
    if (sealed == earlier->values.end()) return {};
    const std::optional<Fingerprint> present = fingerprint_of(file);
    if (!present || present->bytes == 0 || crc_as_json(*present) == sealed->second) return {};
    return fail(fmt::format("cannot write '{}': it has been changed since it was exported", as_text(file)), kHelp);
}

std::optional<Fingerprint> seal_of(const Format& format, const Output& output) {
    const bool is_edited = std::ranges::find(kEditedFormats, &format) != kEditedFormats.end();
    return is_edited && output.target() ? fingerprint_of(output.draft()) : std::nullopt;
}

}  // namespace drumlin::exporting
