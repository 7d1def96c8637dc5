#pragma once

#include "map/pages.hpp"

namespace drumlin::viewer {

/// A world's tiles: in their colours, and from close by as a `tmx` export draws them.
[[nodiscard]] Result<PageSource> tile_source(const World& world);

}  // namespace drumlin::viewer
