#pragma once

// A contact sheet: the same small map for each of several seeds.

#include "export/format.hpp"

namespace drumlin::exporting {

/// Fills in what the options leave out, so that a thumbnail shows the world's bounds or the world at large.
[[nodiscard]] Region thumbnail_region(const World& world, const ExportOptions& options);

/// The job's grid is that of one thumbnail.
[[nodiscard]] Result<Written> write_sheet(const Job& job);

}  // namespace drumlin::exporting
