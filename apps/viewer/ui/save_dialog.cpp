#include "ui/save_dialog.hpp"

#include <fmt/core.h>

#include <drumlin/files.hpp>

#include "session/safe_files.hpp"

namespace drumlin::viewer {

void SaveDialog::save(const Workbench& bench) {
    if (open_) return create(bench);
    const std::string file = bench.session.world().recipe().sources().front().name;
    if (!bench.session.has_file()) {
        open_ = true;
        name_ = fmt::format("my-{}.toml", std::filesystem::path(file).stem().string());
        error_.reset();
    } else if (!bench.session.tuned()) {
        bench.messages.tell(fmt::format("{} has these values already.", file));
    } else if (const Result<void> saved = bench.session.save()) {
        bench.messages.tell(fmt::format("Saved the values in {}.", file));
    } else {
        bench.messages.warn(saved.error());
    }
}

void SaveDialog::create(const Workbench& bench) {
    std::filesystem::path path = typed_path(name_);
    if (!path.has_filename()) {
        error_ = Error{"give the file a name"};
        return;
    }
    if (!has_recipe_extension(path)) path += kRecipeExtension;
    if (const Result<void> saved = bench.session.save_as(path.string()); !saved) {
        error_ = saved.error();
        return;
    }
    open_ = false;
    bench.messages.tell(fmt::format("Saved {}. Edit it in any editor, and the world follows.", bench.session.name()));
}

void SaveDialog::draw(const Workbench& bench) {
    if (!open_) return;
    Widgets& widgets = bench.widgets;
    open_ = widgets.begin_dialog("Save as a new recipe", bench.middle(), {0.5F, 0.5F}, 420);
    std::error_code ignored;
    widgets.note(fmt::format("This recipe has no file of its own. A copy, with your seed and values, goes in {}.",
                             std::filesystem::current_path(ignored).string()));
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    const bool entered = widgets.live_box("save.name", name_);
    if (error_) widgets.note(in_words(*error_), kWarning);
    bench.report.add("save.error", error_ ? error_->message : "");
    if (widgets.button("save.create", "Save", 0, true) || entered) create(bench);
    ImGui::End();
}

}  // namespace drumlin::viewer
