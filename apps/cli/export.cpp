#include <fmt/core.h>

#include <drumlin/decoders.hpp>
#include <drumlin/files.hpp>
#include <filesystem>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {
namespace {

std::string scene_summary(const SceneReport& scene) {
    std::string text =
        fmt::format("{} triangles within {:.3g} m and {} instances", scene.triangles, scene.max_error, scene.instances);
    if (scene.instances_left_out > 0) text += fmt::format(" (--instances left out about {})", scene.instances_left_out);
    return text + " in ";
}

std::string summary(const ExportCommand& command, const ExportReport& report) {
    const Grid& grid = report.grid;
    std::string text = fmt::format("wrote {}", command.output == "-" ? "standard output" : command.output);
    if (report.tiles) {
        text = fmt::format("wrote {} of {} tiles in {}", report.tiles->written, report.tiles->all, command.output);
        if (report.tiles->kept > 0) text += fmt::format(", and kept {}", report.tiles->kept);
    } else if (report.format.is_folder) {
        text = fmt::format("wrote {} files in {}", report.more_files + 1, command.output);
    } else if (report.sidecar) {
        if (report.more_files > 0) text += fmt::format(", {} more beside it", report.more_files);
        text += fmt::format(" and {}", report.sidecar->string());
    }
    text += fmt::format(": {}, ", report.format.name);
    if (report.points) text += fmt::format("{} in ", *report.points);
    if (report.scene) text += scene_summary(*report.scene);
    if (!command.options.seeds.empty()) text += fmt::format("{} of ", command.options.seeds.size());
    text += fmt::format("{} x {}", grid.x.count, grid.z.count);
    if (grid.y) text += fmt::format(" x {} layers", grid.y->count);
    text += fmt::format(" from {},{} at step {}", grid.x.origin, grid.z.origin, grid.x.step);
    if (grid.y) text += fmt::format(", y {},{}", grid.y->origin, grid.y->position(grid.y->count));
    if (report.range) {
        text +=
            fmt::format(", range {},{}", static_cast<float>(report.range->low), static_cast<float>(report.range->high));
    }
    return text + '\n' + report.advice;
}

Result<ExportReport> export_with_progress(const World& world, const std::string& output, ExportOptions options) {
    // A stream has nothing to tidy away, and a write to it could wait for ever with the signal held back.
    std::error_code unreadable;
    std::optional<SignalGuard> guard;
    if (output != "-" && !std::filesystem::is_other(output, unreadable)) guard.emplace();
    ProgressBar bar;
    const bool shares_terminal = output == "-" && is_terminal(stdout);
    options.progress = [&](double done) {
        if (!shares_terminal) bar.show(done);
        return !SignalGuard::interrupted();
    };
    return export_file(world, output, options);
}

}  // namespace

Result<void> run(const Common& common, const ExportCommand& command) {
    const auto format = choose_format(command.options.format, command.output);
    if (command.output == "-" && is_terminal(stdout) && format && !format->is_text) {
        return fail(fmt::format("standard output is a terminal, and the {} format is not text", format->name),
                    "redirect it, or use -o FILE");
    }
    ExportOptions options = command.options;
    options.threads = common.threads;
    if (command.tileset) {
        const auto tileset = standard_decoders().tileset(*command.tileset, FileAssets());
        if (!tileset) return tl::unexpected(tileset.error());
        options.tileset = *tileset;
    }
    return open_edited_world(common)
        .and_then([&](const EditedWorld& opened) {
            const std::optional<VoxelWorld> edits = opened.save ? std::optional(opened.save->voxels()) : std::nullopt;
            options.edits = edits ? &*edits : nullptr;
            return export_with_progress(opened.world, command.output, options);
        })
        .map([&](const ExportReport& report) { tell(summary(command, report)); });
}

}  // namespace drumlin::cli
