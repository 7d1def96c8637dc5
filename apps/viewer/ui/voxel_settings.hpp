#pragma once

#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// The panel's controls for blocks, if the scene has any. What the user changes goes in `settings`.
void draw_voxel_settings(const Workbench& bench, const Settings& in_force, Settings& settings);

}  // namespace drumlin::viewer
