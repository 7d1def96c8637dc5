#include "ui/saves_panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace drumlin::viewer {
namespace {

std::string counted(std::uint64_t count, std::string_view thing) {
    return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string age_in_words(std::filesystem::file_time_type written) {
    const auto age = std::filesystem::file_time_type::clock::now() - written;
    const std::int64_t minutes = std::chrono::duration_cast<std::chrono::minutes>(age).count();
    if (minutes < 1) return "just now";
    if (minutes < 60) return counted(minutes, "minute") + " ago";
    return (minutes < 48 * 60 ? counted(minutes / 60, "hour") : counted(minutes / (24 * 60), "day")) + " ago";
}

std::string about_save(const ListedSave& save) {
    if (!save.summary) return "Cannot be opened";
    std::string text =
        fmt::format("{}, seed {}", std::filesystem::path(save.summary->recipe).filename().string(), save.summary->seed);
    if (!save.summary->settings.empty())
        text += fmt::format(", {} set", counted(save.summary->settings.size(), "param"));
    return fmt::format("{} · {} · {}", text, counted(save.summary->chunks, "chunk"), age_in_words(save.written));
}

/// What the world that was left has, where this one has something else.
std::string difference(const World& left, const World& here) {
    const std::string& name = left.recipe().sources().front().name;
    if (name != here.recipe().sources().front().name) return std::filesystem::path(name).filename().string();
    if (left.seed().text() != here.seed().text()) return "seed " + left.seed().text();
    for (const Param& param : left.params()) {
        const auto ours = std::ranges::find(here.params(), param.name, &Param::name);
        if (ours != here.params().end() && ours->value != param.value)
            return fmt::format("{} = {}", param.name, to_text(param.value));
    }
    return identity_of(left) == identity_of(here) ? "another save" : "the recipe as it was";
}

void carry_over(const Workbench& bench) {
    const Result<CarryReport> report = bench.session.keeper().carry_over();
    if (!report) return bench.messages.warn(report.error());
    std::string news = fmt::format("Carried over {}.", counted(report->carried, "block"));
    if (report->left > 0) news += fmt::format(" {} lay outside this world, or on its own edits.", report->left);
    bench.messages.tell(news);
}

}  // namespace

bool draw_saves(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    Keeper& keeper = bench.session.keeper();
    const SaveStatus status = keeper.save().status();
    const std::filesystem::path& present = status.file;
    const char* lacking = status.has_edits ? "Not saved yet" : "None until you build";
    widgets.label("Save");
    if (!widgets.begin_list("saves", present.empty() ? lacking : present.filename().string())) return false;
    if (ImGui::IsWindowAppearing()) keeper.refresh_list();
    const bool renames = widgets.item("Save edits as…", false);
    if (const auto& saves = keeper.list(); saves && !saves->empty()) {
        ImGui::Separator();
        for (const ListedSave& save : *saves) {
            if (widgets.item(save.file.filename().string(), save.file == present, about_save(save)))
                save.summary ? bench.session.open(save.file.string()) : bench.messages.warn(save.summary.error());
        }
    }
    Widgets::end_list();
    return renames;
}

void draw_left_edits(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    Keeper& keeper = bench.session.keeper();
    if (!keeper.left()) return;
    const World left = keeper.left()->voxels().world();
    ImGui::Separator();
    widgets.text(fmt::format("Your edits stayed with {}.", difference(left, bench.session.world())), kAccent,
                 widgets.theme().small);
    const float cross = ImGui::GetFrameHeight();
    const float width = (ImGui::GetContentRegionAvail().x - cross) / 2 - ImGui::GetStyle().ItemSpacing.x;
    const bool goes_back = widgets.button("edits.back", "Go back", width);
    widgets.tip("Return to the world that has them");
    ImGui::SameLine();
    const bool carries = widgets.button("edits.carry", "Carry over", width);
    widgets.tip("Mine and place the same blocks here. That world keeps them too");
    ImGui::SameLine();
    if (widgets.button("edits.dismiss", "×", cross)) keeper.forget_left();
    widgets.tip("Leave them in their save");
    if (goes_back) bench.session.go_back();
    if (carries) carry_over(bench);
}

void tell_of_saves(const Workbench& bench) {
    Keeper& keeper = bench.session.keeper();
    std::string text;
    bool warns = false;
    for (const Notice& notice : keeper.shelf().take_notices()) {
        text += (text.empty() ? "" : "\n") + (notice.is_warning ? in_words({notice.text}) : notice.text);
        warns = warns || notice.is_warning;
    }
    if (!text.empty()) bench.messages.add(text, warns);

    if (!bench.report.wanted()) return;
    const SaveStatus status = keeper.save().status();
    const char* settled = status.file.empty() ? "none" : "saved";
    bench.report.add("save.file", status.file.string());
    bench.report.add("save.state", status.error ? "failing" : status.unsaved ? "saving" : settled);
    bench.report.add("save.chunks", std::to_string(keeper.save().voxels().edited_chunks().size()));
}

}  // namespace drumlin::viewer
