#pragma once

#include <vector>

#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// False once the user closes it.
[[nodiscard]] bool draw_help(const Workbench& bench);

/// `rows` are the window's own, and the scene's follow them.
void draw_statistics(const Workbench& bench, std::vector<Row> rows);

}  // namespace drumlin::viewer
