#pragma once

#include <optional>
#include <string>

#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// Asks for a new file for the edits: because the user wants one, or would otherwise lose them by quitting.
class EditsDialog {
  public:
    void open(const Workbench& bench);
    /// Whether the window may close. If not, it opens to ask.
    [[nodiscard]] bool allows_quitting(const Workbench& bench);
    /// Whether it was open.
    bool close() { return std::exchange(open_, false); }
    [[nodiscard]] bool is_open() const { return open_; }
    /// True if the window should now try to close again.
    [[nodiscard]] bool draw(const Workbench& bench);

  private:
    bool open_ = false;
    bool quitting_ = false;
    bool given_up_ = false;
    std::string name_;
    std::optional<Error> error_;
};

}  // namespace drumlin::viewer
