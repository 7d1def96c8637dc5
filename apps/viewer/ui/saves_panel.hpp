#pragma once

#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// The panel's list of saves. True if the user asks to save the edits under another name.
[[nodiscard]] bool draw_saves(const Workbench& bench);
/// An offer to go back to the edits that were left, or to carry them over. It takes a line of text and one of buttons.
void draw_left_edits(const Workbench& bench);

/// Tells what has happened to the saves since the last frame.
void tell_of_saves(const Workbench& bench);

}  // namespace drumlin::viewer
