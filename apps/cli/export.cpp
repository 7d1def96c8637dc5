#include <fmt/core.h>

#include <filesystem>

#include "commands.hpp"
#include "terminal.hpp"

namespace drumlin::cli {
namespace {

std::string summary(const std::string& output, const ExportReport& report) {
    const Grid& grid = report.grid;
    std::string text = fmt::format("wrote {}", output == "-" ? "standard output" : output);
    if (report.sidecar) text += fmt::format(" and {}", report.sidecar->string());
    text += fmt::format(": {}, {} x {}", report.format.name, grid.x.count, grid.z.count);
    if (grid.y) text += fmt::format(" x {} layers", grid.y->count);
    text += fmt::format(" from {},{} at step {}", grid.x.origin, grid.z.origin, grid.x.step);
    if (report.range) {
        text +=
            fmt::format(", range {},{}", static_cast<float>(report.range->low), static_cast<float>(report.range->high));
    }
    return text + '\n';
}

Result<ExportReport> export_with_progress(const World& world, const std::string& output, ExportOptions options) {
    // A stream has nothing to tidy away, and a write to it could wait for ever with the signal held back.
    std::error_code unreadable;
    std::optional<SignalGuard> guard;
    if (output != "-" && !std::filesystem::is_other(output, unreadable)) guard.emplace();
    ProgressBar bar;
    options.progress = [&](double done) {
        bar.show(done);
        return !SignalGuard::interrupted();
    };
    return export_file(world, output, options);
}

}  // namespace

Result<void> run(const Common& common, const ExportCommand& command) {
    if (command.output == "-" && is_terminal(stdout)) {
        return fail("standard output is a terminal, and an export is not text", "redirect it, or use -o FILE");
    }
    ExportOptions options = command.options;
    options.threads = common.threads;
    return open_world(common)
        .and_then([&](const World& world) { return export_with_progress(world, command.output, options); })
        .map([&](const ExportReport& report) { tell(summary(command.output, report)); });
}

}  // namespace drumlin::cli
