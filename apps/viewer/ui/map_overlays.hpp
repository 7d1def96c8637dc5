#pragma once

#include "session/probe.hpp"
#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// The ground under a pixel, rounded as it is shown, so that sampling at the position shown gives the values shown.
[[nodiscard]] Spot spot_at(const Stage& stage, const MapView& view, Pixel pixel);

void draw_readout(const Workbench& bench, const Reading& reading, bool with_fields);
void draw_legend(const Workbench& bench, const Legend& legend);
/// A scale bar on the map, and the camera's position elsewhere.
void draw_whereabouts(const Workbench& bench, bool loading);

}  // namespace drumlin::viewer
