#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <drumlin/decoders.hpp>
#include <drumlin/files.hpp>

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

/// Empty unless the save has edits and none lies over or under the grid. It points to those nearest the player.
std::string missed_edits(const Save& save, const Grid& grid) {
    const auto meets = [](const auto& axis, std::int64_t start) {
        return static_cast<double>(start + kChunkSide) > axis.origin &&
               static_cast<double>(start) < axis.position(axis.count);
    };
    const Player player = save.player().value_or(Player{});
    const auto distance = [&](const BlockPos& at) {
        return std::abs(static_cast<double>(at.x) - player.x) + std::abs(static_cast<double>(at.z) - player.z);
    };
    std::optional<BlockPos> nearest;
    for (const EditedChunk& chunk : save.voxels().edited_chunks()) {
        const BlockPos corner = chunk.at.origin();
        if (meets(grid.x, corner.x) && meets(grid.z, corner.z)) return {};
        const BlockPos middle{corner.x + kChunkSide / 2, corner.y, corner.z + kChunkSide / 2};
        if (!nearest || distance(middle) < distance(*nearest)) nearest = middle;
    }
    if (!nearest) return {};
    return fmt::format(
        "note: none of the save's edits lie in this region; for those around {},{}, add --origin {},{}\n", nearest->x,
        nearest->z, nearest->x - grid.x.count / 2, nearest->z - grid.z.count / 2);
}

Result<ExportReport> export_with_progress(const World& world, const std::string& output, ExportOptions options) {
    ProgressBar bar;
    const bool shares_terminal = output == "-" && is_terminal(stdout);
    options.progress = [&](double done) {
        if (!shares_terminal) bar.show(done);
        return true;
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
            Result<ExportReport> report = export_with_progress(opened.world, command.output, options);
            const bool is_of_blocks =
                report && (report->grid.y ? !report->format.takes_field : options.form == SceneForm::voxel);
            if (opened.save && is_of_blocks) report->advice += missed_edits(*opened.save, report->grid);
            return report;
        })
        .map([&](const ExportReport& report) { tell(summary(command, report)); });
}

}  // namespace drumlin::cli
