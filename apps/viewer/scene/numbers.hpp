#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>

namespace drumlin::viewer {

/// With that many decimal places, and never as "-0".
[[nodiscard]] inline std::string fixed_text(double number, int places) {
    const std::string text = fmt::format("{:.{}f}", number, places);
    return text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos ? text.substr(1) : text;
}

/// Such as "250 m" or "1.5 km", and never with an exponent.
[[nodiscard]] inline std::string distance_text(double metres) {
    if (metres >= 1e5) return fmt::format("{:.0f} km", metres / 1000);
    return metres >= 999.5 ? fmt::format("{:.3g} km", metres / 1000) : fmt::format("{:.3g} m", metres);
}

/// The largest of 1, 2, 5, 10 and so on that is not above `limit`.
[[nodiscard]] inline double round_length(double limit) {
    const double power = std::pow(10.0, std::floor(std::log10(limit)));
    return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

}  // namespace drumlin::viewer
