#include "ui/voxel_settings.hpp"

#include <fmt/core.h>

#include <cmath>

#include "blocks/picture.hpp"

namespace drumlin::viewer {

void draw_voxel_settings(const Workbench& bench, const Settings& in_force, Settings& settings) {
    if (!in_force.radius) return;
    Widgets& widgets = bench.widgets;
    widgets.label("Blocks to");
    widgets.text(fmt::format("{:.0f} m", *in_force.radius));
    ImGui::SameLine(widgets.length(150));
    if (const auto slid = widgets.slider("radius", *in_force.radius, {blocks::kRadii, 1, true})) settings.radius = slid;
    widgets.tip("How far from the player the world is drawn as blocks");

    if (in_force.chunks_per_frame) {
        widgets.label("Per frame");
        widgets.text(fmt::format("{:.0f}", *in_force.chunks_per_frame));
        ImGui::SameLine(widgets.length(150));
        if (const auto slid = widgets.slider("chunks_per_frame", *in_force.chunks_per_frame, {{1, 256}, 1, true}))
            settings.chunks_per_frame = slid;
        widgets.tip("The most chunks that may appear in one frame");
    }
    widgets.label("Chunk bounds");
    settings.show_bounds = widgets.toggle("bounds", settings.show_bounds).value_or(settings.show_bounds);
}

}  // namespace drumlin::viewer
