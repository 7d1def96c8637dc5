#pragma once

#include <string>
#include <vector>

#include "ui/controls.hpp"
#include "ui/edits_dialog.hpp"
#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// The controls at the right of the window.
class Panel {
  public:
    static constexpr float kWidth = 320;

    /// Adds what its buttons ask for to `commands`.
    void draw(const Workbench& bench, std::vector<Command>& commands, EditsDialog& edits_dialog);

    [[nodiscard]] bool shows_field_values() const { return field_values_; }

  private:
    void draw_recipe_list(const Workbench& bench);
    void draw_view(const Workbench& bench);

    std::vector<std::string> files_;  ///< Recipes that have been opened, or were near when the list last opened.
    bool field_values_ = true;
};

}  // namespace drumlin::viewer
