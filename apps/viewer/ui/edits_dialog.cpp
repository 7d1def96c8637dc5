#include "ui/edits_dialog.hpp"

#include <fmt/core.h>

#include "session/safe_files.hpp"

namespace drumlin::viewer {

void EditsDialog::open(const Workbench& bench) {
    const std::filesystem::path recipe = bench.session.world().recipe().sources().front().name;
    name_ = fmt::format("my-{}{}", recipe.stem().string(), kSaveExtension);
    open_ = true;
    quitting_ = false;
    error_.reset();
}

bool EditsDialog::allows_quitting(const Workbench& bench) {
    if (given_up_ || bench.session.keeper().flush()) return true;
    if (!open_) open(bench);
    quitting_ = true;
    return false;
}

bool EditsDialog::draw(const Workbench& bench) {
    if (!open_) return false;
    Widgets& widgets = bench.widgets;
    open_ = widgets.begin_dialog(quitting_ ? "Some edits are not saved" : "Save edits as", bench.middle(), {0.5F, 0.5F},
                                 420);
    std::error_code ignored;
    widgets.note(quitting_
                     ? "Make room and save again, or give a file on another disk."
                     : fmt::format("The world and its edits go to a new file in {}, and are saved there from now on.",
                                   std::filesystem::current_path(ignored).string()));
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    const bool entered = widgets.live_box("edits.name", name_);
    if (error_) widgets.note(in_words(*error_), kWarning);
    bench.report.add("edits.error", error_ ? error_->message : "");
    const float width = quitting_ ? Widgets::share_of_line(2) : 0;
    bool finished = false;
    if (widgets.button("edits.save", quitting_ ? "Save and quit" : "Save", width, true) || entered) {
        std::filesystem::path file = typed_path(name_);
        if (file.has_filename() && file.extension() != kSaveExtension) file += kSaveExtension;
        Keeper& keeper = bench.session.keeper();
        const Result<void> saved = quitting_ && keeper.flush() ? Result<void>() : keeper.rescue(file);
        error_ = saved ? std::nullopt : std::optional(saved.error());
        finished = saved.has_value();
    }
    if (quitting_) {
        ImGui::SameLine();
        if (widgets.button("edits.discard", "Quit and lose them")) finished = given_up_ = true;
    }
    ImGui::End();
    if (finished) open_ = false;
    return finished && quitting_;
}

}  // namespace drumlin::viewer
