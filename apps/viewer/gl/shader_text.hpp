#pragma once

#include <drumlin/result.hpp>
#include <string>
#include <string_view>

namespace drumlin::viewer::gl {

/// A compiled-in shader file, with each `#include "name"` line replaced by that file, once.
[[nodiscard]] Result<std::string> shader_text(std::string_view file);

}  // namespace drumlin::viewer::gl
