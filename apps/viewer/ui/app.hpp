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
    /// Once this holds, closing the window asks no questions.
    std::function<bool()> interrupted = [] { return false; };
};

/// Shows `world`, which is of `opened`'s recipe, until the user closes the window. Gives the command that
/// shows the world that it ended on.
[[nodiscard]] Result<std::string> run_viewer(Window& window, OpenedRecipe opened, const World& world,
                                             const ViewOptions& options);

}  // namespace drumlin::viewer
