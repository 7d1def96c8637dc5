#include "ui/param_rows.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::viewer {
namespace {

/// An end that the recipe leaves open comes from the default, so that it does not run away from a drag.
Scale scale_of(const Param& param, const Recipe& recipe) {
    const auto written = std::ranges::find(recipe.params(), param.name, &Param::name);
    const double* given = written == recipe.params().end() ? nullptr : std::get_if<double>(&written->value);
    const double usual = given != nullptr ? *given : 0;
    const double reach = usual != 0 ? std::abs(usual) : param.step == 1.0 ? 10 : 1;
    const double low = param.min.value_or(usual > 0 ? 0 : usual - 2 * reach);
    const double high = std::max(param.max.value_or(usual + 2 * reach), low);
    return {.range = {low, high}, .step = param.step, .logarithmic = low > 0 && high >= 50 * low};
}

double allowed(const Param& param, double value) {
    if (param.step == 1.0) value = std::round(value);
    return std::min(std::max(value, param.min.value_or(value)), param.max.value_or(value));
}

/// Its name, and a way back to the recipe's value. Leaves `room` at the right of the line.
void draw_name(const Workbench& bench, const Param& param, float room) {
    Widgets& widgets = bench.widgets;
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - room;
    ImGui::AlignTextToFramePadding();
    widgets.text(param.name, param.is_set ? kAccent : kText);
    if (param.is_set) {
        const float side = ImGui::GetFrameHeight();
        ImGui::SameLine(right - side - widgets.length(4));
        if (widgets.button("reset." + param.name, "×", side)) bench.session.reset(param.name);
        widgets.tip("Back to the recipe's value");
    }
    ImGui::SameLine(right);
}

std::optional<ParamValue> draw_number(const Workbench& bench, const Param& param, double value) {
    draw_name(bench, param, bench.widgets.length(78));
    const std::optional<double> typed = bench.widgets.number_box("value." + param.name, value);
    const std::optional<double> slid =
        bench.widgets.slider("param." + param.name, value, scale_of(param, bench.session.world().recipe()));
    if (typed) return allowed(param, *typed);
    return slid;
}

std::optional<ParamValue> draw_choice(const Workbench& bench, const Param& param, const std::string& value) {
    draw_name(bench, param, bench.widgets.length(130));
    if (!bench.widgets.begin_list("param." + param.name, value)) return {};
    std::optional<ParamValue> picked;
    for (const std::string& choice : param.choices) {
        if (bench.widgets.item(choice, choice == value)) picked = choice;
    }
    Widgets::end_list();
    return picked;
}

std::optional<ParamValue> draw_control(const Workbench& bench, const Param& param) {
    if (const auto* number = std::get_if<double>(&param.value)) return draw_number(bench, param, *number);
    if (const auto* choice = std::get_if<std::string>(&param.value)) return draw_choice(bench, param, *choice);
    draw_name(bench, param, bench.widgets.length(40));
    return bench.widgets.toggle("param." + param.name, std::get<bool>(param.value));
}

}  // namespace

void draw_params(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    const std::vector<Param> params = bench.session.params();
    if (params.empty()) widgets.note("This recipe has none. Each number under [params] becomes a slider here.");
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {widgets.length(8), widgets.length(2)});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {widgets.length(8), widgets.length(4)});
    for (const Param& param : params) {
        if (const std::optional<ParamValue> value = draw_control(bench, param)) bench.session.set(param.name, *value);
        if (!param.doc.empty()) widgets.note(param.doc);
        ImGui::Dummy({0, widgets.length(8)});
    }
    ImGui::PopStyleVar(2);
}

}  // namespace drumlin::viewer
