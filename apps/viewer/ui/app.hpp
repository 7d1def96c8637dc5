#pragma once

#include <optional>

#include "scene/scene.hpp"
#include "session/session.hpp"
#include "ui/window.hpp"

namespace drumlin::viewer {

struct ViewOptions {
    std::optional<View::Form> form = {};
    std::optional<Place> place = {};
    std::optional<Look> look = {};
    Settings settings = {};
    Threads threads = {};
};

/// Shows `world`, which is of `opened`'s recipe, until the user closes the window. Gives the world that it ended on.
[[nodiscard]] Result<World> run_viewer(Window& window, const OpenedRecipe& opened, const World& world,
                                       const ViewOptions& options);

}  // namespace drumlin::viewer
