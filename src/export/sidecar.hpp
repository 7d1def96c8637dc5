#pragma once

#include <string>

#include "export/format.hpp"

namespace drumlin::exporting {

inline constexpr std::string_view kManifestName = "manifest.json";

/// JSON with all that is needed to read an export and to make it again.
[[nodiscard]] std::string sidecar_text(const Format& format, const Job& job, const Written& written);

/// What an earlier export's sidecar or manifest says of its files.
struct SidecarRecord {
    std::string format = {};
    Listing files = {};
    std::optional<Range> range = {};
    std::map<std::string, std::string> values = {};  ///< Of its other keys but "sources", as compact JSON.
};

/// Absent if there is no such file, or Drumlin did not write it.
[[nodiscard]] std::optional<SidecarRecord> read_record(const std::filesystem::path& path);
[[nodiscard]] std::optional<SidecarRecord> parse_record(std::string_view text);

/// `text` as a JSON string, with its quotes.
[[nodiscard]] std::string json_string(std::string_view text);

}  // namespace drumlin::exporting
