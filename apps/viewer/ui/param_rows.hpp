#pragma once

#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// A slider, switch or list for each of the world's params.
void draw_params(const Workbench& bench);

}  // namespace drumlin::viewer
