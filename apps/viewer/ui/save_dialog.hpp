#pragma once

#include <optional>
#include <string>

#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// Writes tuned values back, and asks for a name if the recipe has no file.
class SaveDialog {
  public:
    void save(const Workbench& bench);
    /// Whether it was open.
    bool close() { return std::exchange(open_, false); }
    void draw(const Workbench& bench);

  private:
    void create(const Workbench& bench);

    bool open_ = false;
    std::string name_;
    std::optional<Error> error_;
};

}  // namespace drumlin::viewer
