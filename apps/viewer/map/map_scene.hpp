#pragma once

#include <memory>

#include "scene/scene.hpp"

namespace drumlin::viewer {

/// The world from above, at any zoom.
[[nodiscard]] Result<std::unique_ptr<Scene>> make_map_scene(const Host& host);

}  // namespace drumlin::viewer
