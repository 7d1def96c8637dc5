#pragma once

#include <fmt/core.h>

#include <string>

namespace drumlin::viewer {

/// With that many decimal places, and never as "-0".
[[nodiscard]] inline std::string fixed_text(double number, int places) {
    const std::string text = fmt::format("{:.{}f}", number, places);
    return text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos ? text.substr(1) : text;
}

}  // namespace drumlin::viewer
