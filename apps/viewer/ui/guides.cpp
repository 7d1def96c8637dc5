#include "ui/guides.hpp"

#include <fmt/core.h>

namespace drumlin::viewer {
namespace {

const std::vector<Row> kMapKeys{{"Double click", "Go there in 3D"},
                                {"Right drag, Shift+drag", "Mark a region to export"}};

const std::vector<Row> kPlayKeys{{"B", "Choose any block"}, {"Click, Esc", "Capture the pointer, free it"}};

const std::vector<Row> kCommonKeys{{"Tab", "Change view, keeping the place"},
                                   {"Home", "Go back to the start"},
                                   {"End", "New seed"},
                                   {"F5", "Regenerate, with the same seed"},
                                   {"Ctrl+S", "Save the seed and values in the recipe"},
                                   {"Ctrl+E", "Export a region"},
                                   {"F1", "This help"},
                                   {"F2", "Screenshot"},
                                   {"F3", "Statistics and bounds"},
                                   {"F4", "Hide or show the panel"},
                                   {"Esc", "Close a dialog"},
                                   {"Ctrl+Q", "Quit"}};

}  // namespace

bool draw_help(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    std::vector<Row> keys = bench.stage.scene().help();
    if (bench.stage.map_view()) keys.insert(keys.end(), kMapKeys.begin(), kMapKeys.end());
    if (bench.stage.scene().play()) keys.insert(keys.end(), kPlayKeys.begin(), kPlayKeys.end());
    // A long list goes beside the common one, if there is room.
    constexpr float kTwoColumns = 760;
    const bool side_by_side = keys.size() > 8 && ImGui::GetIO().DisplaySize.x >= widgets.length(kTwoColumns);
    if (!side_by_side) {
        keys.emplace_back();
        keys.insert(keys.end(), kCommonKeys.begin(), kCommonKeys.end());
    }

    const bool open = widgets.begin_dialog("Keys", bench.middle(), {0.5F, 0.5F}, side_by_side ? kTwoColumns : 520);
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {widgets.length(10), widgets.length(3)});
    const float top = ImGui::GetCursorPosY();
    widgets.rows("keys", keys, kAccent);
    if (side_by_side) {
        const float bottom = ImGui::GetCursorPosY();
        ImGui::SetCursorPos({widgets.length(410), top});
        widgets.rows("common keys", kCommonKeys, kAccent);
        ImGui::SetCursorPosY(std::max(bottom, ImGui::GetCursorPosY()));
    }
    ImGui::PopStyleVar();
    ImGui::Separator();
    widgets.note("Save the recipe's file in any editor and the world follows. Drop a recipe on the window to open it.");
    ImGui::End();
    return open;
}

void draw_statistics(const Workbench& bench, std::vector<Row> rows) {
    Widgets& widgets = bench.widgets;
    for (Row& row : bench.stage.scene().statistics()) rows.push_back(std::move(row));
    const float margin = widgets.length(12);
    widgets.begin_card("statistics", {static_cast<float>(bench.stage.size().x) - margin, margin}, {1, 0});
    ImGui::PushFont(widgets.theme().small);
    widgets.rows("statistics", rows);
    ImGui::PopFont();
    ImGui::End();
    for (const Row& row : rows) bench.report.add("statistics." + row.label, row.text);
}

}  // namespace drumlin::viewer
