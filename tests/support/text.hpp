#pragma once

#include <string>

namespace drumlin::test {

/// With its first `old` replaced. Throws if it has none.
[[nodiscard]] inline std::string replaced(std::string text, const std::string& old, const std::string& replacement) {
    return text.replace(text.find(old), old.size(), replacement);
}

}  // namespace drumlin::test
