#include "ui/play_overlays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace drumlin::viewer {
namespace {

constexpr float kSlotSide = 46;
constexpr float kSlotGap = 4;
constexpr std::array<std::string_view, 4> kGaitNames{"standing", "falling", "swimming", "flying"};

std::string spoken(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return name;
}

ImVec2 middle_of_item() {
    const ImVec2 from = ImGui::GetItemRectMin();
    const ImVec2 to = ImGui::GetItemRectMax();
    return {(from.x + to.x) / 2, (from.y + to.y) / 2};
}

/// White on black, which shows against snow and in caves. Outside build mode it is a dot.
void draw_crosshair(const Workbench& bench, bool building) {
    const Pixel picture = bench.stage.size();
    const ImVec2 at(std::floor(static_cast<float>(picture.x) / 2), std::floor(static_cast<float>(picture.y) / 2));
    const float half = bench.widgets.length(1);
    const float arm = building ? bench.widgets.length(9) : half;
    for (const auto& [grown, color] : {std::pair{half, IM_COL32(0, 0, 0, 0x70)}, {0.F, IM_COL32_WHITE}}) {
        for (const ImVec2 reach : {ImVec2(arm + grown, half + grown), ImVec2(half + grown, arm + grown)}) {
            ImGui::GetBackgroundDrawList()->AddRectFilled({at.x - reach.x, at.y - reach.y},
                                                          {at.x + reach.x, at.y + reach.y}, color);
        }
    }
}

void report_play(const Workbench& bench, const Play& play, bool captured) {
    Report& report = bench.report;
    if (!report.wanted()) return;
    const Place place = bench.stage.scene().place();
    const Look look = place.look.value_or(Look{});
    const std::span<const BlockType> types = play.world.block_types();
    report.add("eye", fmt::format("{} {} {}", place.x, place.y.value_or(0), place.z));
    report.add("look", fmt::format("{} {}", look.yaw, look.pitch));
    report.add("gait", kGaitNames.at(static_cast<std::size_t>(play.gait)));
    report.add("hand", types[play.hotbar[play.slot]].name);
    report.add("building", play.building ? "yes" : "no");
    report.add("generation", play.paused ? "paused" : "running");
    report.add("ground", play.is_ground_drawn ? "drawn" : "undrawn");
    report.add("pointer", captured ? "captured" : "free");
    if (const std::optional<BlockPos>& aim = play.aim)
        report.add("aim", fmt::format("{} {} {} {}", aim->x, aim->y, aim->z, types[play.aimed_block].name));
}

}  // namespace

void PlayOverlays::take_input(const Workbench& bench, Input& input) {
    const std::optional<Play> play = bench.stage.scene().play();
    if (!play) {
        list_open_ = false;
        return controls_.capture_pointer(false);
    }
    if (input.pressed[Key::b]) {
        list_open_ = !list_open_;
        return controls_.capture_pointer(!list_open_);
    }
    if (controls_.has_pointer_captured()) return;
    bool captures = input.pressed[Key::f] && !play->building;
    for (const Key button : {Key::left_button, Key::right_button, Key::middle_button}) {
        captures = captures || input.pressed[button];
        input.pressed.set(button, false);
        input.held.set(button, false);
    }
    list_open_ = list_open_ && !captures;
    controls_.capture_pointer(captures);
}

bool PlayOverlays::dismiss() {
    if (!controls_.has_pointer_captured()) return std::exchange(list_open_, false);
    controls_.capture_pointer(false);
    return true;
}

void PlayOverlays::draw(const Workbench& bench) {
    if (const std::optional<Error> remark = bench.stage.scene().take_remark()) bench.messages.tell(in_words(*remark));
    const std::optional<Play> play = bench.stage.scene().play();
    if (!play) return;
    icons_.set_world(play->world);
    if (play->building || controls_.has_pointer_captured()) draw_crosshair(bench, play->building);
    draw_hint(bench, *play);
    draw_hotbar(bench, *play);
    if (list_open_) draw_list(bench, *play);
    report_play(bench, *play, controls_.has_pointer_captured());
}

void PlayOverlays::draw_hint(const Workbench& bench, const Play& play) const {
    Widgets& widgets = bench.widgets;
    std::vector<Row> keys{
        controls_.has_pointer_captured() ? Row{"Esc", "Free the pointer"} : Row{"Click", "Look with the mouse"},
        {"F", play.building ? "Stop building" : "Build"},
        {"V", play.gait == Play::Gait::flying ? "Stop flying" : "Fly"}};
    // Under the card that gives the position.
    widgets.begin_card("hint", {widgets.length(12), widgets.length(52)}, {0, 0});
    ImGui::PushFont(widgets.theme().small);
    widgets.rows("hint", keys, kAccent);
    if (play.paused) widgets.text("Generation is paused. G resumes it.", kWarning);
    ImGui::PopFont();
    ImGui::End();
}

void PlayOverlays::draw_hotbar(const Workbench& bench, const Play& play) {
    Widgets& widgets = bench.widgets;
    const Pixel picture = bench.stage.size();
    const float gap = widgets.length(kSlotGap);
    const auto count = static_cast<float>(play.hotbar.size() + 1);
    const float side =
        std::min(widgets.length(kSlotSide), std::floor((static_cast<float>(picture.x) - 4 * gap) / count) - gap);
    if (side < widgets.length(16)) return;
    const ImVec2 foot(static_cast<float>(picture.x) / 2, static_cast<float>(picture.y) - widgets.length(12));
    const std::span<const BlockType> types = play.world.block_types();
    const auto label_item = [&](const std::string& key) {
        const ImVec2 at = ImGui::GetItemRectMin();
        ImFont* font = widgets.theme().small;
        ImGui::GetWindowDrawList()->AddText(font, font->FontSize, {at.x + widgets.length(3), at.y}, kDimText,
                                            key.c_str());
    };

    widgets.begin_bar("hotbar", foot, {0.5F, 1}, gap);
    for (std::size_t slot = 0; slot < play.hotbar.size(); ++slot) {
        const std::string key = std::to_string(slot + 1);
        if (widgets.square("slot." + key, side, slot == play.slot)) bench.stage.scene().hold(play.hotbar[slot]);
        widgets.tip(spoken(types[play.hotbar[slot]].name));
        icons_.draw(play.hotbar[slot], middle_of_item(), 0.7F * side, play.building ? 1 : 0.55F);
        label_item(key);
        ImGui::SameLine(0, gap);
    }
    if (widgets.square("blocks", side, list_open_, "All")) list_open_ = !list_open_;
    widgets.tip("Choose any block (B)");
    label_item("B");
    ImGui::End();

    if (!play.building) return;
    widgets.begin_bar("in hand", {foot.x, foot.y - side - 3 * gap}, {0.5F, 1}, gap);
    widgets.text(fmt::format(" {} ", spoken(types[play.hotbar[play.slot]].name)), kText, widgets.theme().small);
    ImGui::End();
}

void PlayOverlays::draw_list(const Workbench& bench, const Play& play) {
    Widgets& widgets = bench.widgets;
    const Pixel picture = bench.stage.size();
    constexpr int kColumns = 9;
    constexpr float kMargins = 44;  // With room for a scroll bar.
    const ImVec2 middle(static_cast<float>(picture.x) / 2, 0.45F * static_cast<float>(picture.y));
    list_open_ = widgets.begin_dialog("Blocks", middle, {0.5F, 0.5F}, kColumns * (kSlotSide + kSlotGap) + kMargins);
    widgets.note(fmt::format("The one that you choose goes on key {}, unless it has a key.", play.slot + 1));

    const std::span<const BlockType> types = play.world.block_types();
    const int count = static_cast<int>(types.size());
    const float side = widgets.length(kSlotSide);
    const float gap = widgets.length(kSlotGap);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
    ImGuiListClipper rows;
    rows.Begin((count - 1 + kColumns - 1) / kColumns, side + gap);
    while (rows.Step()) {
        // Air is left out.
        for (int index = 1 + rows.DisplayStart * kColumns; index < std::min(1 + rows.DisplayEnd * kColumns, count);
             ++index) {
            const auto block = static_cast<BlockId>(index);
            if ((index - 1) % kColumns > 0) ImGui::SameLine();
            if (widgets.square("block." + types[block].name, side, block == play.hotbar[play.slot])) {
                bench.stage.scene().hold(block);
                list_open_ = false;
                controls_.capture_pointer(true);
            }
            widgets.tip(spoken(types[block].name));
            icons_.draw(block, middle_of_item(), 0.76F * side);
        }
    }
    ImGui::PopStyleVar();
    ImGui::End();
}

}  // namespace drumlin::viewer
