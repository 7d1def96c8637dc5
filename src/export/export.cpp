#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <drumlin/export.hpp>

#include "base/float_mode.hpp"
#include "export/format.hpp"
#include "export/output.hpp"
#include "export/sidecar.hpp"

namespace drumlin {
namespace {

using namespace exporting;

constexpr std::array kFormats{&kPngFormat, &kMapFormat, &kF32Format, &kNpyFormat};

/// The names of the formats that have `ability`, or of all.
std::string format_names(bool Format::*ability = nullptr) {
    std::vector<std::string_view> names;
    for (const Format* format : kFormats) {
        if (ability == nullptr || format->*ability) names.push_back(format->about.name);
    }
    return fmt::to_string(fmt::join(names, ", "));
}

Result<const Format*> find_format(std::string_view name, const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    for (const Format* format : kFormats) {
        if (name.empty() ? format->about.extension == extension : format->about.name == name) return format;
    }
    return fail(name.empty() ? fmt::format("cannot tell the format from the name '{}'", path.string())
                             : fmt::format("there is no format named '{}'", name),
                fmt::format("give --format one of: {}", format_names()));
}

Result<void> check_request(const Format& format, const Field& field, const ExportOptions& options) {
    const std::string_view name = format.about.name;
    const std::string solid_formats = format_names(&Format::takes_y);
    if (options.region.y && !format.takes_y) {
        return fail(fmt::format("the {} format is flat, so it cannot take --y", name),
                    fmt::format("these formats can: {}", solid_formats));
    }
    if (field.depends_on_y() && !options.region.y) {
        return fail(fmt::format("the field '{}' depends on y, and no layers were chosen", field.name()),
                    fmt::format("add --y LOW,HIGH and use one of these formats: {}", solid_formats));
    }
    if (!options.range) return {};
    if (!format.takes_range) {
        return fail(fmt::format("the {} format holds values as they are, so it cannot take --range", name),
                    fmt::format("these formats can: {}", format_names(&Format::takes_range)));
    }
    const auto [low, high] = *options.range;
    if (!std::isfinite(high - low) || low >= high) {
        return fail(fmt::format("the range must run from a lower number to a higher, not from {} to {}", low, high));
    }
    return {};
}

/// Writes and closes the job's output, without publishing it.
Result<ExportReport> write_alone(const Format& format, const Job& job) {
    return format.write(job).and_then([&](const Written& written) {
        ExportReport report{
            .format = format.about, .grid = job.grid, .range = written.range, .bytes = job.output.bytes_written()};
        return job.output.close().map([&] { return report; });
    });
}

Result<ExportReport> write_with_sidecar(const Format& format, const Job& job) {
    // Opened first, so that a name that cannot be written is known before the work.
    Output sidecar;
    const auto path = std::filesystem::path(*job.output.target()) += ".json";
    auto report = sidecar.open(path, job.world.recipe().sources()).and_then([&] { return write_alone(format, job); });
    if (!report) return report;

    report->sidecar = path;
    const std::string text = sidecar_text(job.world, job.field, *report);
    return sidecar.write(std::as_bytes(std::span(text)))
        .and_then([&] { return sidecar.close(); })
        .and_then([&] { return job.output.publish(); })
        .and_then([&] { return sidecar.publish(); })
        .and_then([&] { return report; });
}

}  // namespace

std::vector<ExportFormat> export_formats() {
    std::vector<ExportFormat> formats(kFormats.size());
    std::ranges::transform(kFormats, formats.begin(), &Format::about);
    return formats;
}

Result<ExportFormat> choose_format(std::string_view name, const std::filesystem::path& path) {
    return find_format(name, path).map([](const Format* format) { return format->about; });
}

Result<ExportReport> export_file(const World& world, const std::filesystem::path& path, const ExportOptions& options) {
    const StandardFloatMode mode;
    const auto format = find_format(options.format, path);
    if (!format) return tl::unexpected(format.error());
    const auto field = world.field(options.field);
    if (!field) return tl::unexpected(field.error());
    const auto grid = region_grid(world, options.region);
    if (!grid) return tl::unexpected(grid.error());

    Output output;
    const Job job{.world = world, .field = *field, .grid = *grid, .options = options, .output = output};
    return check_request(**format, *field, options)
        .and_then([&] { return output.open(path, world.recipe().sources()); })
        .and_then([&] { return output.target() ? write_with_sidecar(**format, job) : write_alone(**format, job); });
}

}  // namespace drumlin
