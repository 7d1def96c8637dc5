#pragma once

#include "export/format.hpp"
#include "export/sizes.hpp"

namespace drumlin::exporting {

/// Fails if the tile or the shard makes no sense for any format.
[[nodiscard]] Result<void> check_tiling(const ExportOptions& options);

/// The rule for a bake's default size.
[[nodiscard]] SizeRule whole_tiles(std::int64_t side);

/// Writes the job's grid into `folder` as tiles, each an export of its own, keeping those that are already there.
[[nodiscard]] Result<ExportReport> bake(const Format& format, const Job& job, const std::filesystem::path& folder);

}  // namespace drumlin::exporting
