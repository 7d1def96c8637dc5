#pragma once

#include <memory>

#include "scene/scene.hpp"

namespace drumlin::viewer {

struct SceneKind {
    View::Form form;
    std::string_view name;  ///< As after `--view`.
    Result<std::unique_ptr<Scene>> (*make)(const Host& host);
};

/// Every view, in the order in which the view key visits them.
[[nodiscard]] std::span<const SceneKind> scene_kinds();

/// The view asked for, else the recipe's, else the map.
[[nodiscard]] SceneKind choose_scene(std::optional<View::Form> asked, const World& world);

}  // namespace drumlin::viewer
