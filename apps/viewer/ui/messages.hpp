#pragma once

#include <drumlin/result.hpp>
#include <optional>
#include <string>

#include "ui/widgets.hpp"

namespace drumlin::viewer {

/// An error's message and help as one sentence or two.
[[nodiscard]] std::string in_words(const Error& error);

/// What lies over the picture for a while: news that fades, and the error that keeps a world from being shown.
class Messages {
  public:
    void tell(std::string news);
    /// For news with a path in it, which takes as long to read as a warning.
    void tell_at_length(std::string news, bool is_warning);
    /// Likewise, for news that the user did not ask for: it goes under the last, if that is still showing.
    void add(const std::string& news, bool is_warning);
    void warn(const Error& error);
    /// When the news will next need a frame.
    [[nodiscard]] std::optional<double> expiry() const;

    void draw(Widgets& widgets, Report& report, Pixel picture, const std::optional<Error>& error);

  private:
    std::string news_;
    std::size_t latest_from_ = 0;  ///< Where in it the last piece starts.
    bool is_warning_ = false;
    double until_ = 0;
};

}  // namespace drumlin::viewer
