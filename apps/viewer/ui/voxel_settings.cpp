#include "ui/voxel_settings.hpp"

#include <fmt/core.h>

#include "blocks/picture.hpp"

namespace drumlin::viewer {
namespace {

/// Ends a line that has a label, with the value and a slider of whole numbers.
std::optional<double> short_slider(Widgets& widgets, const std::string& name, double value, std::string_view unit,
                                   Range range) {
    widgets.text(fmt::format("{:.0f} {}", value, unit));
    ImGui::SameLine(widgets.length(150));
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + widgets.length(4));
    return widgets.slider(name, value, {range, 1, true});
}

}  // namespace

void draw_voxel_settings(const Workbench& bench, const Settings& in_force, Settings& settings) {
    if (!in_force.radius || !in_force.chunks_per_frame) return;
    Widgets& widgets = bench.widgets;
    widgets.label("Blocks to");
    if (const auto slid = short_slider(widgets, "radius", *in_force.radius, "m", blocks::kRadii))
        settings.radius = slid;
    widgets.tip("How far from the player the world is drawn as blocks");
    widgets.label("Per frame");
    if (const auto slid = short_slider(widgets, "chunks_per_frame", *in_force.chunks_per_frame, "", {1, 256}))
        settings.chunks_per_frame = slid;
    widgets.tip("The most chunks that may appear in one frame");
    widgets.label("Chunk bounds");
    settings.show_bounds = widgets.toggle("bounds", settings.show_bounds).value_or(settings.show_bounds);
}

}  // namespace drumlin::viewer
