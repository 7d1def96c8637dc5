#pragma once

#include "session/session.hpp"
#include "ui/messages.hpp"
#include "ui/stage.hpp"
#include "ui/widgets.hpp"

namespace drumlin::viewer {

/// What the panel, the dialogs and the overlays all work with.
struct Workbench {
    Session& session;
    Stage& stage;
    Messages& messages;
    Widgets& widgets;
    Report& report;

    /// Of the picture, where dialogs open.
    [[nodiscard]] ImVec2 middle() const {
        return {static_cast<float>(stage.size().x) / 2, static_cast<float>(stage.size().y) / 2};
    }
};

}  // namespace drumlin::viewer
