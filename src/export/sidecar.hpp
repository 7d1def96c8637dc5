#pragma once

#include <string>

#include "export/format.hpp"

namespace drumlin::exporting {

/// JSON with all that is needed to read an export and to make it again.
[[nodiscard]] std::string sidecar_text(const Format& format, const Job& job, const Written& written);

/// `text` as a JSON string, with its quotes.
[[nodiscard]] std::string json_string(std::string_view text);

}  // namespace drumlin::exporting
