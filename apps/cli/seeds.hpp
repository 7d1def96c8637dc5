#pragma once

#include <drumlin/seed.hpp>
#include <string_view>
#include <vector>

namespace drumlin::cli {

/// Reads seeds, and ranges of whole numbers such as 1..24, parted by commas. Fails past `kMaxSheetSeeds`.
[[nodiscard]] Result<std::vector<Seed>> parse_seeds(std::string_view text);

}  // namespace drumlin::cli
