#pragma once

// Generated textures that repeat without a seam.

#include "gl/objects.hpp"

namespace drumlin::viewer {

/// Starts painting them on other threads. They are painted once, at the latest when first asked for.
void prepare_patterns();

/// Fine relief. Red and green are the tilt of broken rock, blue is its shade, and alpha is lumps of foliage.
[[nodiscard]] gl::Texture make_grain();

/// With mipmaps. Red and green are the tilt of waves, blue is cloud, and alpha is broad patches.
[[nodiscard]] gl::Texture make_billows();

}  // namespace drumlin::viewer
