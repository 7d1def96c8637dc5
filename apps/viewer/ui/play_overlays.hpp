#pragma once

#include "ui/block_icons.hpp"
#include "ui/controls.hpp"
#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// What a scene with a player needs of the window: the captured pointer, a crosshair, the hotbar and the list of
/// blocks.
class PlayOverlays {
  public:
    explicit PlayOverlays(Controls& controls) : controls_(controls) {}

    /// Captures or frees the pointer, and takes from `input` the click that captured it.
    void take_input(const Workbench& bench, Input& input);
    void draw(const Workbench& bench);
    /// Frees the pointer, or else closes the list. False if there was neither to do.
    bool dismiss();

  private:
    void draw_hotbar(const Workbench& bench, const Play& play);
    void draw_list(const Workbench& bench, const Play& play);
    void draw_hint(const Workbench& bench, const Play& play) const;

    Controls& controls_;
    BlockIcons icons_;
    bool list_open_ = false;
};

}  // namespace drumlin::viewer
