#pragma once

#include "picture/art/canvas.hpp"

namespace drumlin::art {

/// Adds the sets of `kShoreTerrain` and the like.
void add_trim(SheetMaker& sheet);

}  // namespace drumlin::art
