#pragma once

#include <memory>

#include "scene/scene.hpp"

namespace drumlin::viewer {

/// The world's blocks, through the eyes of a player who walks, flies and builds.
[[nodiscard]] Result<std::unique_ptr<Scene>> make_voxel_scene(const Host& host);

}  // namespace drumlin::viewer
