#pragma once

#include <string>

#include "export/engines/frame.hpp"
#include "export/format.hpp"

namespace drumlin::exporting {

/// Adds the surface of the sea, lakes and rivers as one model, to stand at the engine's origin.
/// Returns its file's name, which is empty if there is no water.
[[nodiscard]] Result<std::string> add_water(const Job& job, const EngineFrame& frame, Range share);

}  // namespace drumlin::exporting
