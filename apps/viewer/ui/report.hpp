#pragma once

#include <string>
#include <string_view>

namespace drumlin::viewer {

/// Tells scripts and tests what the window shows and where its controls are: a line of name, tab and text for each
/// fact, in the file that DRUMLIN_VIEWER_REPORT names. Without that variable it does nothing.
class Report {
  public:
    Report();

    [[nodiscard]] bool wanted() const { return !path_.empty(); }
    void add(std::string_view name, std::string_view text);
    /// Replaces the file with what was added since last time.
    void publish();

  private:
    std::string path_;
    std::string text_;
};

}  // namespace drumlin::viewer
