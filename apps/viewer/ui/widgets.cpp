#include "ui/widgets.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace drumlin::viewer {
namespace {

#if IMGUI_VERSION_NUM < 18700
constexpr ImGuiKey kKeypadEnter = ImGuiKey_KeyPadEnter;
#else
constexpr ImGuiKey kKeypadEnter = ImGuiKey_KeypadEnter;
#endif

bool is_pressed(ImGuiKey key) { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key)); }

std::string hidden(const std::string& name) { return "##" + name; }

float or_rest_of_line(float width) { return width > 0 ? width : ImGui::GetContentRegionAvail().x; }

void begin_overlay(const char* name, ImVec2 at, ImVec2 pivot, ImU32 color, ImVec2 padding, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
}

void keep_window_in_view() {
    const ImVec2 at = ImGui::GetWindowPos();
    const ImVec2 size = ImGui::GetWindowSize();
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const ImVec2 within(std::max(std::min(at.x, display.x - size.x), 0.F),
                        std::max(std::min(at.y, display.y - size.y), 0.F));
    if (!ImGui::IsWindowAppearing() && (within.x != at.x || within.y != at.y)) ImGui::SetWindowPos(within);
}

}  // namespace

double Scale::share_of(double value) const {
    if (!(range.low < range.high)) return 0;
    const double within = std::clamp(value, range.low, range.high);
    return logarithmic ? std::log(within / range.low) / std::log(range.high / range.low)
                       : (within - range.low) / (range.high - range.low);
}

double Scale::value_at(double share) const {
    const double exact =
        logarithmic ? range.low * std::pow(range.high / range.low, share) : std::lerp(range.low, range.high, share);
    const double unit =
        step.value_or(std::pow(10.0, std::floor(std::log10(logarithmic ? exact : range.high - range.low)) - 2));
    if (!(unit > 0) || (step != 1.0 && (share <= 0 || share >= 1))) return share <= 0 ? range.low : range.high;
    const double start = step && step != 1.0 ? range.low : 0;
    const double rounded = start + std::round((exact - start) / unit) * unit;
    // Twelve digits drop the dust that 0.1 + 0.2 leaves.
    const double tidy = step == 1.0 ? rounded : parse_number(fmt::format("{:.12g}", rounded)).value_or(rounded);
    const Range allowed = step == 1.0 ? Range{std::ceil(range.low), std::floor(range.high)} : range;
    return std::min(std::max(std::abs(tidy) < unit * 1e-9 ? 0 : tidy, allowed.low), allowed.high);
}

float Widgets::length(float at_ordinary_density) const { return std::round(at_ordinary_density * theme_.density); }

float Widgets::share_of_line(int count) {
    return std::floor((ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count);
}

void Widgets::mark(std::string_view name) {
    if (!report_.wanted() || !ImGui::IsItemVisible()) return;
    const ImVec2 from = ImGui::GetItemRectMin();
    const ImVec2 to = ImGui::GetItemRectMax();
    report_.add(fmt::format("control.{}", name), fmt::format("{} {} {} {}", from.x, from.y, to.x, to.y));
}

void Widgets::text(std::string_view text, ImU32 color, ImFont* font, bool wrap) const {
    ImGui::PushFont(font != nullptr ? font : ImGui::GetFont());
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    if (wrap) ImGui::PushTextWrapPos();
    ImGui::TextUnformatted(text.empty() ? "" : text.data(), text.empty() ? nullptr : text.data() + text.size());
    if (wrap) ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void Widgets::heading(std::string_view words) const {
    ImGui::Dummy({0, 0});
    ImGui::Separator();
    text(words, kText, theme_.strong);
}

void Widgets::label(std::string_view words, float indent) const {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(words, kDimText);
    ImGui::SameLine(left + length(indent));
}

void Widgets::swatch(const Swatch& swatch) const {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float side = ImGui::GetTextLineHeight();
    const float inset = length(1);
    ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + inset}, {at.x + side - 2 * inset, at.y + side - inset},
                                              opaque(swatch.color), length(3));
    ImGui::Dummy({side - 2 * inset, side});
    ImGui::SameLine();
    text(swatch.name);
}

void Widgets::rows(const char* name, std::span<const Row> rows, ImU32 label_color) const {
    if (rows.empty() || !ImGui::BeginTable(name, 2, ImGuiTableFlags_SizingFixedFit)) return;
    for (const Row& row : rows) {
        ImGui::TableNextColumn();
        text(row.label, label_color);
        ImGui::TableNextColumn();
        text(row.text);
    }
    ImGui::EndTable();
}

void Widgets::tip(std::string_view words) const {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return;
    ImGui::BeginTooltip();
    text(words, kText, theme_.small);
    ImGui::EndTooltip();
}

bool Widgets::button(const std::string& name, const std::string& label, float width, bool primary) {
    ImGui::PushStyleColor(ImGuiCol_Button, primary ? kDeepAccent : kRaised);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, primary ? IM_COL32(0x2a, 0x8c, 0x72, 0xff) : kHovered);
    const bool pressed = ImGui::Button((label + "###" + name).c_str(), {or_rest_of_line(width), 0});
    ImGui::PopStyleColor(2);
    mark(name);
    return pressed;
}

bool Widgets::square(const std::string& name, float side, bool chosen, const std::string& label) {
    ImGui::PushStyleColor(ImGuiCol_Button, chosen ? kHovered : kRaised);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, kHovered);
    ImGui::PushStyleColor(ImGuiCol_Border, kAccent);
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, chosen ? length(2) : 0);
    const bool pressed = ImGui::Button((label + "###" + name).c_str(), {side, side});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(3);
    mark(name);
    return pressed;
}

std::optional<bool> Widgets::toggle(const std::string& name, bool on) {
    const float width = length(36);
    const float radius = length(10);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const bool pressed = ImGui::InvisibleButton(name.c_str(), {width, ImGui::GetFrameHeight()});
    mark(name);
    const float middle = at.y + ImGui::GetFrameHeight() / 2;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled({at.x, middle - radius}, {at.x + width, middle + radius}, on ? kDeepAccent : kRaised, radius);
    canvas.AddCircleFilled({on ? at.x + width - radius : at.x + radius, middle}, radius - length(3),
                           on || ImGui::IsItemHovered() ? kText : kDimText, 24);
    return pressed ? std::optional(!on) : std::nullopt;
}

std::optional<double> Widgets::slider(const std::string& name, double value, const Scale& scale) {
    const float radius = length(7);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(or_rest_of_line(0), 4 * radius), length(18));
    ImGui::InvisibleButton(name.c_str(), size);
    mark(name);
    const float left = at.x + radius;
    const float travel = size.x - 2 * radius;
    const float pointer = ImGui::GetIO().MousePos.x;
    // Taking hold of the knob does not move it.
    const bool on_knob = std::abs(pointer - left - travel * scale.share_of(value)) <= radius;
    const bool moved = ImGui::IsItemActivated() ? !on_knob : ImGui::GetIO().MouseDelta.x != 0;
    const bool dragged = ImGui::IsItemActive() && ImGui::IsMousePosValid() && moved;
    const double now = dragged ? scale.value_at(std::clamp((pointer - left) / travel, 0.F, 1.F)) : value;

    const ImVec2 knob(left + travel * static_cast<float>(scale.share_of(now)), at.y + size.y / 2);
    const float half = length(2);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled({at.x, knob.y - half}, {at.x + size.x, knob.y + half}, kRaised, half);
    canvas.AddRectFilled({at.x, knob.y - half}, {knob.x, knob.y + half}, kDeepAccent, half);
    canvas.AddCircleFilled(knob, radius, ImGui::IsItemHovered() || ImGui::IsItemActive() ? kText : kAccent, 24);
    return now != value ? std::optional(now) : std::nullopt;
}

std::optional<std::size_t> Widgets::segments(const std::string& name, std::span<const std::string> labels,
                                             std::size_t chosen) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {length(3), ImGui::GetStyle().ItemSpacing.y});
    const float width = share_of_line(static_cast<int>(labels.size()));
    std::optional<std::size_t> picked;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (i > 0) ImGui::SameLine();
        if (button(name + '.' + labels[i], labels[i], i + 1 < labels.size() ? width : 0, i == chosen) && i != chosen)
            picked = i;
    }
    ImGui::PopStyleVar();
    return picked;
}

bool Widgets::begin_list(const std::string& name, const std::optional<std::string>& shown) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFrameHeight();
    const float full = shown ? or_rest_of_line(0) : height;
    if (button(name, "", full)) ImGui::OpenPopup(name.c_str());

    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec4 room(at.x, at.y, at.x + full - height, at.y + height);
    if (shown)
        canvas.AddText(nullptr, 0, {at.x + padding.x, at.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                       shown->c_str(), nullptr, 0, &room);
    const ImVec2 tip(at.x + full - height / 2, at.y + height / 2 + length(2));
    const ImVec2 chevron[] = {{tip.x - length(4), tip.y - length(4)}, tip, {tip.x + length(4), tip.y - length(4)}};
    canvas.AddPolyline(chevron, 3, kDimText, 0, 1.5F * theme_.density);

    if (!ImGui::IsPopupOpen(name.c_str())) return false;
    const float below = at.y + height + length(3);
    const float space = ImGui::GetIO().DisplaySize.y - below - length(8);
    ImGui::SetNextWindowPos({at.x + full, below}, ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowSizeConstraints({std::max(full, length(160)), 0}, {at.x + full, std::max(space, height)});
    open_list_ = name;
    return ImGui::BeginPopup(name.c_str(), ImGuiWindowFlags_NoMove);
}

bool Widgets::item(const std::string& label, bool chosen, std::string_view about) {
    // The label is drawn apart, since ImGui would read "##" in it as an identifier.
    const ImVec2 at = ImGui::GetCursorPos();
    const float height = ImGui::GetTextLineHeight() * (about.empty() ? 1 : 2);
    ImGui::PushID(static_cast<int>(at.y));
    const bool picked = ImGui::Selectable("", chosen, 0, {0, height});
    ImGui::PopID();
    mark(open_list_ + '.' + label);
    ImGui::SetCursorPos(at);
    text(label);
    if (!about.empty()) {
        ImGui::SetCursorPosY(at.y + ImGui::GetTextLineHeight() + length(2));
        text(about, chosen ? kText : kDimText, theme_.small);
    }
    return picked;
}

void Widgets::end_list() {
    if (is_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

std::optional<std::string> Widgets::box(const std::string& name, const std::string& value, float width) {
    std::string typed = value;
    ImGui::SetNextItemWidth(or_rest_of_line(width));
    const auto draft = drafts_.find(name);
    if (draft != drafts_.end()) typed = draft->second;
    const bool edited = ImGui::InputText(hidden(name).c_str(), &typed, ImGuiInputTextFlags_AutoSelectAll);
    mark(name);
    if (ImGui::IsItemActive()) {
        report_.add("typing", name);
        if (edited) drafts_[name] = typed;
        return {};
    }
    const bool finished = drafts_.erase(name) > 0 && ImGui::IsItemDeactivated();
    return finished && typed != value ? std::optional(typed) : std::nullopt;
}

std::optional<double> Widgets::number_box(const std::string& name, double value, float width) {
    std::optional<std::string> typed = box(name, to_text(value), width);
    if (!typed) return {};
    std::erase(*typed, ' ');
    return parse_number(*typed);
}

bool Widgets::live_box(const std::string& name, std::string& value) {
    ImGui::SetNextItemWidth(or_rest_of_line(0));
    ImGui::InputText(hidden(name).c_str(), &value, ImGuiInputTextFlags_AutoSelectAll);
    mark(name);
    if (ImGui::IsItemActive()) report_.add("typing", name);
    return ImGui::IsItemDeactivated() && (is_pressed(ImGuiKey_Enter) || is_pressed(kKeypadEnter));
}

void Widgets::begin_card(const char* name, ImVec2 at, ImVec2 pivot, ImU32 color, bool is_urgent) const {
    begin_overlay(name, at, pivot, color, {length(12), length(9)},
                  ImGuiWindowFlags_NoInputs | (is_urgent ? 0 : ImGuiWindowFlags_NoBringToFrontOnFocus));
    if (is_urgent) ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
}

void Widgets::begin_bar(const char* name, ImVec2 at, ImVec2 pivot, float padding) {
    begin_overlay(name, at, pivot, kCard, {padding, padding},
                  ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
}

bool Widgets::begin_dialog(const std::string& title, ImVec2 at, ImVec2 pivot, float width) {
    ImGui::SetNextWindowPos(at, ImGuiCond_Appearing, pivot);
    ImGui::SetNextWindowSizeConstraints({length(width), 0}, {length(width), ImGui::GetIO().DisplaySize.y - length(24)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::Begin(title.c_str(), nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar();
    keep_window_in_view();
    ImGui::AlignTextToFramePadding();
    text(title, kText, theme_.strong);
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight());
    return !button("close." + title, "×", ImGui::GetFrameHeight());
}

}  // namespace drumlin::viewer
