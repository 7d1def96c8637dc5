#pragma once

#include <array>
#include <cstdint>
#include <drumlin/grid.hpp>
#include <drumlin/recipe.hpp>
#include <optional>
#include <string>

namespace drumlin::assets {

/// What an export wrote beside its file.
struct RasterSidecar {
    std::string format;
    std::array<std::int64_t, 2> size;
    std::array<double, 2> origin;
    double step;
    std::optional<Range> range;  ///< Only if the file holds values, and not colours.
};

/// Absent if there is no such file, or it is another program's. Throws a `Failure` if it is damaged.
[[nodiscard]] std::optional<RasterSidecar> read_raster_sidecar(const std::string& path, const Assets& files);

}  // namespace drumlin::assets
