#pragma once

#include <drumlin/picture.hpp>
#include <functional>

#include "export/format.hpp"

namespace drumlin::exporting {

/// Paints windows of one map, from any thread.
struct MapPainter {
    MapStyle style;
    std::function<Result<void>(const Window& window, std::span<std::uint8_t> rgb)> paint;
};

/// For the map that the job asks for, but of `world`. It must not outlive the job.
[[nodiscard]] Result<MapPainter> make_map_painter(const Job& job, const World& world);

}  // namespace drumlin::exporting
