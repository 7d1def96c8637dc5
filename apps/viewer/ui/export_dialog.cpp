#include "ui/export_dialog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "session/command_line.hpp"
#include "session/safe_files.hpp"

namespace drumlin::viewer {
namespace {

namespace fs = std::filesystem;

/// The side of the square about the camera that stands for what is visible away from the map, in metres.
constexpr double kAroundCamera = 4096;
constexpr double kAroundCameraInBlocks = 256;
constexpr double kMetresPerSampleAroundCamera = 2;
constexpr Range kUsualLayers = {-64, 192};
const std::array<std::string, 2> kRegionNames{"Visible", "Dragged"};

Area visible_area(const Stage& stage, const ExportFormat& format) {
    if (const std::optional<MapView> view = stage.map_view()) return view->area();
    const Place place = stage.scene().place();
    const double side = format.takes_step ? kAroundCamera : kAroundCameraInBlocks;
    return {place.x - side / 2, place.z - side / 2, side, side};
}

/// About a sample for each pixel, in whole metres.
double usual_step(const Stage& stage, const ExportFormat& format) {
    if (!format.takes_step || format.name == "points") return 1;
    const std::optional<MapView> view = stage.map_view();
    const double metres = view ? view->metres_per_pixel : kMetresPerSampleAroundCamera;
    return std::max(std::exp2(std::round(std::log2(metres))), 1.0);
}

/// The start and length of whole steps that cover a stretch, as far as it lies in `limits`.
std::pair<double, double> covering(double start, double length, double step, Range limits) {
    const double low =
        std::clamp(std::floor(start / step) * step, limits.low, std::max(limits.high - step, limits.low));
    return {low, std::max(std::min(start + length, limits.high) - low, step)};
}

/// Two boxes side by side. True if either was changed.
bool draw_pair(Widgets& widgets, const std::string& label, double& first, double& second) {
    widgets.label(label);
    const std::optional<double> left = widgets.number_box("export." + label + ".0", first, Widgets::share_of_line(2));
    ImGui::SameLine();
    const std::optional<double> right = widgets.number_box("export." + label + ".1", second);
    first = left.value_or(first);
    second = right.value_or(second);
    return left || right;
}

/// To fit the line. ImGui would break it at any comma or full stop.
std::string broken_between_options(std::string command) {
    for (std::size_t line = 0, at = command.find(" -"); at != std::string::npos;) {
        const std::size_t next = command.find(" --", at + 1);
        const char* end = command.data() + std::min(next, command.size());
        if (ImGui::CalcTextSize(&command[line], end).x > ImGui::GetContentRegionAvail().x) {
            command[at] = '\n';
            line = at + 1;
        }
        at = next;
    }
    return command;
}

bool needs_layers(const World& world, const std::optional<std::string>& name) {
    return name && world.field(*name).map([](const Field& field) { return field.depends_on_y(); }).value_or(false);
}

}  // namespace

void ExportDialog::open(const Workbench& bench) {
    open_ = true;
    in_the_way_.reset();
    name_file(bench);
}

void ExportDialog::name_file(const Workbench& bench) {
    const fs::path recipe = bench.session.world().recipe().sources().front().name;
    const bool is_usual = file_ == usual_file_;
    const bool says_format =
        format_.takes_field &&
        choose_format({}, std::string("a").append(format_.extension)).value_or(ExportFormat{}).name == format_.name;
    usual_file_ = fmt::format("{}-{}{}", recipe.stem().string(),
                              field_.value_or(says_format ? "height" : std::string(format_.name)), format_.extension);
    if (is_usual) file_ = usual_file_;
}

void ExportDialog::set_area(const Workbench& bench, Area area) {
    if (!own_step_ || !format_.takes_step) step_ = usual_step(bench.stage, format_);
    const Area limits =
        bench.session.world().bounds().value_or(Area{-kWorldLimit, -kWorldLimit, 2 * kWorldLimit, 2 * kWorldLimit});
    std::tie(area_.x, area_.width) = covering(area.x, area.width, step_, {limits.x, limits.x + limits.width});
    std::tie(area_.z, area_.depth) = covering(area.z, area.depth, step_, {limits.z, limits.z + limits.depth});
}

Region::Size ExportDialog::size() const {
    const auto samples = [&](double length) {
        return static_cast<std::int64_t>(std::clamp(std::ceil(length / step_ - 1e-6), 1.0, 0x1p52));
    };
    return legal_size(format_, {samples(area_.width), samples(area_.depth)});
}

ExportOptions ExportDialog::options() const {
    return {.format = std::string(format_.name),
            .field = field_,
            .region = {.origin = Region::Origin{area_.x, area_.z},
                       .size = size(),
                       .step = step_ == 1 ? std::nullopt : std::optional(step_),
                       .y = y_}};
}

void ExportDialog::take_drag(const Workbench& bench, Input& input) {
    const std::optional<MapView> view = bench.stage.map_view();
    const bool left_marks = input.held[Key::shift] || (open_ && !follows_view_);
    const bool begins = input.pressed[Key::right_button] || (input.pressed[Key::left_button] && left_marks);
    if (view && input.pointer && begins) drag_from_ = view->ground_at(*input.pointer);
    if (!view || !(input.held[Key::left_button] || input.held[Key::right_button])) {
        if (std::exchange(drag_from_, std::nullopt) && !follows_view_ && !open_) open(bench);
    }
    if (!drag_from_ || !view || !input.pointer) return;
    if (const Pixel moved = std::exchange(input.drag, {}); moved.x == 0 && moved.y == 0) return;
    const Position to = view->ground_at(*input.pointer);
    follows_view_ = false;
    set_area(bench, {std::min(drag_from_->x, to.x), std::min(drag_from_->z, to.z), std::abs(to.x - drag_from_->x),
                     std::abs(to.z - drag_from_->z)});
}

void ExportDialog::draw_outline(const Workbench& bench) const {
    const std::optional<MapView> view = bench.stage.map_view();
    if (!view || follows_view_ || !(open_ || drag_from_)) return;
    const ImVec2 picture(static_cast<float>(view->width), static_cast<float>(view->height));
    const auto on_screen = [&](double x, double z) {
        const Pixel pixel = view->pixel_at(x, z);
        return ImVec2(static_cast<float>(std::round(std::clamp(pixel.x, -8.0, picture.x + 8.0))),
                      static_cast<float>(std::round(std::clamp(pixel.y, -8.0, picture.y + 8.0))));
    };
    const auto [width, depth] = size();
    const ImVec2 from = on_screen(area_.x, area_.z);
    const ImVec2 to =
        on_screen(area_.x + static_cast<double>(width) * step_, area_.z + static_cast<double>(depth) * step_);
    constexpr ImU32 kShade = IM_COL32(0, 0, 0, 0x68);
    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    canvas.PushClipRect({0, 0}, picture);
    canvas.AddRectFilled({0, 0}, {picture.x, from.y}, kShade);
    canvas.AddRectFilled({0, to.y}, picture, kShade);
    canvas.AddRectFilled({0, from.y}, {from.x, to.y}, kShade);
    canvas.AddRectFilled({to.x, from.y}, {picture.x, to.y}, kShade);
    canvas.AddRect(from, to, IM_COL32_WHITE, 0, 0, bench.widgets.length(2));
    canvas.PopClipRect();
}

void ExportDialog::draw_field(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    const World& world = bench.session.world();
    widgets.label("Field");
    constexpr const char* kUsual = "The format's own";
    if (widgets.begin_list("export.field", field_.value_or(kUsual))) {
        const std::optional<std::string> before = field_;
        if (widgets.item(kUsual, !field_)) field_.reset();
        for (const std::string& name : world.field_names()) {
            if (widgets.item(name, name == field_)) field_ = name;
        }
        if (field_ != before)
            y_ = needs_layers(world, field_) ? std::optional(y_.value_or(kUsualLayers)) : std::nullopt;
        Widgets::end_list();
    }
}

void ExportDialog::draw_format(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    widgets.label("Format");
    if (widgets.begin_list("export.format", std::string(format_.name))) {
        for (const ExportFormat& format : export_formats()) {
            if (!widgets.item(std::string(format.name), format.name == format_.name, format.summary)) continue;
            format_ = format;
            if (!format.takes_field) {
                field_.reset();
                y_.reset();
            }
            if (file_ != usual_file_) file_ = fs::path(file_).replace_extension(format.extension).string();
            if (!follows_view_) set_area(bench, area_);
        }
        Widgets::end_list();
    }
    if (format_.takes_field) draw_field(bench);
    name_file(bench);
    widgets.label(format_.is_folder ? "Folder" : "File");
    const std::string before = file_;
    widgets.live_box("export.file", file_);
    if (file_ != before) in_the_way_.reset();
}

void ExportDialog::draw_region(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    widgets.label("Region");
    if (const auto picked = widgets.segments("export.region", kRegionNames, follows_view_ ? 0 : 1))
        follows_view_ = *picked == 0;
    if (follows_view_) set_area(bench, visible_area(bench.stage, format_));

    if (draw_pair(widgets, "Origin", area_.x, area_.z)) follows_view_ = false;
    auto width = static_cast<double>(size().width);
    auto depth = static_cast<double>(size().depth);
    if (draw_pair(widgets, "Samples", width, depth)) {
        follows_view_ = false;
        area_.width = width * step_;
        area_.depth = depth * step_;
    }
    if (format_.takes_step) {
        widgets.label("Step, m");
        if (const std::optional<double> step = widgets.number_box("export.step", step_); step && *step > 0) {
            step_ = *step;
            own_step_ = true;
        }
    }
    if (y_) draw_pair(widgets, "Layers", y_->low, y_->high);
    if (!follows_view_ && bench.stage.map_view()) widgets.note("Drag on the map to mark another region.");
}

void ExportDialog::draw_command(const Workbench& bench) const {
    Widgets& widgets = bench.widgets;
    const std::string command =
        export_command(bench.session.world(), typed_path(file_), options(), bench.session.named_save());
    bench.report.add("export.command", command);
    ImGui::Separator();
    widgets.label("The same from a shell", 0);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - widgets.length(64));
    if (widgets.button("export.copy", "Copy")) {
        ImGui::SetClipboardText(command.c_str());
        bench.messages.tell("Copied the command.");
    }
    ImGui::PushFont(widgets.theme().mono);
    widgets.text(broken_between_options(command), kAccent, nullptr, true);
    ImGui::PopFont();
    ImGui::Separator();
}

void ExportDialog::draw_actions(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    if (job_.running()) {
        const float width = ImGui::GetContentRegionAvail().x - widgets.length(96);
        ImGui::ProgressBar(static_cast<float>(job_.progress()), {width, 0});
        ImGui::SameLine();
        if (widgets.button("export.cancel", "Cancel")) job_.cancel();
    } else if (in_the_way_) {
        widgets.text(fmt::format("{} exists. Replace it?", *in_the_way_), kWarning, nullptr, true);
        if (widgets.button("export.replace", "Replace", Widgets::share_of_line(2))) start(bench);
        ImGui::SameLine();
        if (widgets.button("export.keep", "Keep it", 0, true)) in_the_way_.reset();
    } else {
        if (error_) widgets.note(in_words(*error_), kWarning);
        if (!advice_.empty()) widgets.note(advice_);
        ImGui::BeginDisabled(file_.empty());
        if (widgets.button("export.start", "Export", 0, true)) {
            in_the_way_ = file_in_the_way(typed_path(file_));
            if (!in_the_way_) start(bench);
        }
        ImGui::EndDisabled();
    }
}

void ExportDialog::start(const Workbench& bench) {
    in_the_way_.reset();
    error_.reset();
    advice_.clear();
    writing_ = typed_path(file_);
    job_.start(bench.session.voxels(), writing_, options());
}

void ExportDialog::take_outcome(const Workbench& bench) {
    const std::optional<Result<ExportReport>> outcome = job_.take();
    if (!outcome) return;
    if (*outcome) {
        const std::string& advice = (*outcome)->advice;
        std::error_code ignored;
        advice_ = fs::exists(fs::path(writing_) / "how-to-import.txt", ignored)
                      ? fmt::format("See how-to-import.txt in {}.", writing_)
                      : advice.substr(0, advice.find('\n'));
        const Grid& grid = (*outcome)->grid;
        bench.messages.tell(fmt::format("Wrote {}: {} × {} samples.", writing_, grid.x.count, grid.z.count));
    } else if (job_.cancelled()) {
        bench.messages.tell("Cancelled the export. Nothing was written.");
    } else {
        error_ = outcome->error();
        if (!open_) bench.messages.warn(*error_);
    }
}

void ExportDialog::draw(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    take_outcome(bench);
    draw_outline(bench);
    const float margin = widgets.length(12);
    const ImVec2 corner(static_cast<float>(bench.stage.size().x) - margin, margin);
    if (!open_) {
        if (!job_.running()) return;
        widgets.begin_card("exporting", {corner.x, static_cast<float>(bench.stage.size().y) / 2}, {1, 0.5F});
        widgets.text(fmt::format("Exporting {}: {:.0f}%", writing_, 100 * job_.progress()));
        return ImGui::End();
    }
    // The question is about one file, which a new format or recipe may have changed.
    if (in_the_way_ && in_the_way_ != file_in_the_way(typed_path(file_))) in_the_way_.reset();
    open_ = widgets.begin_dialog("Export", corner, {1, 0}, 370);
    draw_format(bench);
    draw_region(bench);
    draw_command(bench);
    draw_actions(bench);
    bench.report.add("export.error", error_ ? error_->message : "");
    ImGui::End();
}

}  // namespace drumlin::viewer
