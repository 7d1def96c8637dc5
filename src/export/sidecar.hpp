#pragma once

#include <drumlin/export.hpp>
#include <string>

namespace drumlin::exporting {

/// JSON with all that is needed to read an export and to make it again.
[[nodiscard]] std::string sidecar_text(const World& world, const Field& field, const ExportReport& report);

}  // namespace drumlin::exporting
