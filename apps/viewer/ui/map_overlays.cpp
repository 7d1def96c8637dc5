#include "ui/map_overlays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "scene/numbers.hpp"

namespace drumlin::viewer {
namespace {

constexpr std::size_t kMostSwatches = 24;

/// Without an exponent.
std::string position_text(double position) {
    std::string text = fixed_text(position, 3);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

/// In as many columns as the picture's height calls for and its width allows.
void draw_values(const Workbench& bench, const Reading& reading) {
    Widgets& widgets = bench.widgets;
    ImGui::Separator();
    ImGui::PushFont(widgets.theme().small);
    const Pixel picture = bench.stage.size();
    const double line = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
    const auto most_rows = static_cast<std::size_t>(std::max((picture.y - widgets.length(200)) / line, 1.0));
    const auto most_columns = static_cast<std::size_t>(std::clamp(picture.x / widgets.length(220), 1.0, 16.0));
    const std::size_t count = std::min(reading.values.size(), most_rows * most_columns);
    const std::size_t columns = (count + most_rows - 1) / most_rows;
    const std::size_t rows = (count + columns - 1) / columns;
    if (ImGui::BeginTable("values", static_cast<int>(2 * columns), ImGuiTableFlags_SizingFixedFit)) {
        for (std::size_t column = 0; column < columns; ++column) {
            ImGui::TableSetupColumn(nullptr);
            ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, widgets.length(76));
        }
        for (std::size_t cell = 0; cell < rows * columns; ++cell) {
            const std::size_t index = cell % columns * rows + cell / columns;
            if (index >= count) continue;
            if (cell % columns == 0) ImGui::TableNextRow();
            const auto& [field, value, depends_on_y] = reading.values[index];
            ImGui::TableNextColumn();
            widgets.text(depends_on_y ? field + " *" : field, kDimText);
            ImGui::TableNextColumn();
            widgets.text(value ? fmt::format("{:.5g}", *value + 0.F) : "no value", value ? kText : kWarning);
        }
        ImGui::EndTable();
    }
    if (count < reading.values.size())
        widgets.text(fmt::format("and {} more", reading.values.size() - count), kDimText);
    if (std::ranges::any_of(reading.values, &Reading::Value::depends_on_y))
        widgets.text("* at y " + position_text(reading.y), kDimText);
    ImGui::PopFont();
}

void draw_ramp(Widgets& widgets, const Legend& legend) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size(widgets.length(240), widgets.length(12));
    const float stride = size.x / static_cast<float>(legend.ramp.size() - 1);
    for (std::size_t i = 0; i + 1 < legend.ramp.size(); ++i) {
        const ImU32 left = opaque(legend.ramp[i]);
        const ImU32 right = opaque(legend.ramp[i + 1]);
        const float x = at.x + stride * static_cast<float>(i);
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor({x, at.y}, {x + stride, at.y + size.y}, left, right, right,
                                                            left);
    }
    ImGui::Dummy(size);
    const float start = ImGui::GetCursorPosX();
    for (const float share : {0.F, 0.5F, 1.F}) {
        const double value = std::lerp(legend.range.low, legend.range.high, double{share});
        const bool is_dust = std::abs(value) < 1e-9 * (legend.range.high - legend.range.low);
        const std::string text = fmt::format("{:.6g}", is_dust ? 0 : value);
        if (share > 0) ImGui::SameLine(start + std::floor(share * (size.x - ImGui::CalcTextSize(text.c_str()).x)));
        widgets.text(text);
    }
}

void draw_scale_bar(const Workbench& bench, const MapView& view) {
    Widgets& widgets = bench.widgets;
    const double metres = round_length(widgets.length(140) * view.metres_per_pixel);
    const auto pixels = static_cast<float>(std::round(metres / view.metres_per_pixel));
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float line = widgets.length(2);
    const float base = at.y + widgets.length(12);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled({at.x, base - line}, {at.x + pixels, base}, kText);
    for (const float x : {at.x, at.x + pixels - line})
        canvas.AddRectFilled({x, base - 4 * line}, {x + line, base}, kText);
    ImGui::Dummy({pixels, ImGui::GetTextLineHeight()});
    ImGui::SameLine();
    widgets.text(distance_text(metres));
    bench.report.add("scale", distance_text(metres));
}

}  // namespace

Spot spot_at(const Stage& stage, const MapView& view, Pixel pixel) {
    const std::optional<Layer> layer = stage.scene().status().settings.layer;
    const std::optional<Legend> legend = stage.scene().legend();
    const bool tiles = layer && layer->kind == Layer::Kind::tiles;
    const double per_metre = std::pow(10.0, std::max(std::ceil(-std::log10(view.metres_per_pixel)), 0.0));
    const auto rounded = [&](double position) {
        return tiles ? std::floor(position) : std::round(position * per_metre) / per_metre;
    };
    const Position ground = view.ground_at({pixel.x + 0.5, pixel.y + 0.5});
    return {rounded(ground.x), rounded(ground.z),
            layer && legend && legend->has_y ? std::optional(layer->y) : std::nullopt};
}

void draw_readout(const Workbench& bench, const Reading& reading, bool with_fields) {
    Widgets& widgets = bench.widgets;
    const std::string x = position_text(reading.spot.x);
    const std::string z = position_text(reading.spot.z);
    widgets.begin_card("readout", {widgets.length(12), widgets.length(12)}, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {widgets.length(7), widgets.length(4)});
    widgets.text(fmt::format("x {}   z {}", x, z), kText, widgets.theme().strong);
    const std::optional<Layer> layer = bench.stage.scene().status().settings.layer;
    const bool tiles = layer && layer->kind == Layer::Kind::tiles;
    if (const std::optional<Swatch>& cover = tiles ? reading.tile : reading.biome) widgets.swatch(*cover);
    if (reading.height && !tiles) {
        widgets.text(reading.water_depth ? fmt::format("{} m, under {:.1f} m of water", fixed_text(*reading.height, 1),
                                                       *reading.water_depth)
                                         : fmt::format("{} m high", fixed_text(*reading.height, 1)),
                     kDimText);
    }
    if (with_fields && !reading.values.empty()) draw_values(bench, reading);
    ImGui::PopStyleVar();
    ImGui::End();

    if (!bench.report.wanted()) return;
    bench.report.add("readout", x + ' ' + z);
    if (reading.biome) bench.report.add("readout.biome", reading.biome->name);
    for (const Reading::Value& read : reading.values) {
        if (read.value) bench.report.add("field." + read.field, fmt::format("{}", *read.value));
    }
}

void draw_legend(const Workbench& bench, const Legend& legend) {
    Widgets& widgets = bench.widgets;
    const Pixel picture = bench.stage.size();
    const float margin = widgets.length(12);
    widgets.begin_card("legend", {static_cast<float>(picture.x) - margin, static_cast<float>(picture.y) - margin},
                       {1, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {widgets.length(7), widgets.length(4)});
    widgets.text(legend.title, kText, widgets.theme().strong);
    ImGui::PushFont(widgets.theme().small);
    if (!legend.ramp.empty()) draw_ramp(widgets, legend);
    const std::size_t count = std::min(legend.swatches.size(), kMostSwatches);
    for (const Swatch& swatch : std::span(legend.swatches).first(count)) widgets.swatch(swatch);
    if (count < legend.swatches.size())
        widgets.text(fmt::format("and {} more", legend.swatches.size() - count), kDimText);
    ImGui::PopFont();
    ImGui::PopStyleVar();
    ImGui::End();
    bench.report.add("legend", fmt::format("{} {} {}", legend.title, legend.range.low, legend.range.high));
}

void draw_whereabouts(const Workbench& bench, bool loading) {
    Widgets& widgets = bench.widgets;
    const float margin = widgets.length(12);
    // A player's hotbar takes the bottom of the picture.
    const float down = bench.stage.kind().form == View::Form::voxel ? 0 : 1;
    widgets.begin_card("whereabouts",
                       {margin, std::lerp(margin, static_cast<float>(bench.stage.size().y) - margin, down)}, {0, down});
    if (const std::optional<MapView> view = bench.stage.map_view()) {
        draw_scale_bar(bench, *view);
    } else {
        const Place place = bench.stage.scene().place();
        widgets.text(fmt::format("x {}   y {}   z {}", fixed_text(place.x, 0), fixed_text(place.y.value_or(0), 0),
                                 fixed_text(place.z, 0)));
    }
    if (loading) {
        ImGui::SameLine();
        widgets.text("loading…", kAccent);
    }
    ImGui::End();
}

}  // namespace drumlin::viewer
