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
    /// At Ctrl-C, once the edits are written, this gets what `run_viewer` would give, and then the process ends.
    /// The text is empty if the window was too busy to say.
    std::function<void(const Result<std::string>&)> on_stop = [](const Result<std::string>&) {};
};

/// Shows `world`, which is of `opened`'s recipe, until the user closes the window. Gives the command that
/// shows the world that it ended on.
[[nodiscard]] Result<std::string> run_viewer(Window& window, OpenedRecipe opened, const World& world,
                                             const ViewOptions& options);

}  // namespace drumlin::viewer
