#pragma once

#include <memory>

#include "scene/scene.hpp"

namespace drumlin::viewer {

/// The height mesh under a sky, with water, shadows and trees, seen from a free or flying camera.
[[nodiscard]] Result<std::unique_ptr<Scene>> make_mesh_scene(const Host& host);

}  // namespace drumlin::viewer
