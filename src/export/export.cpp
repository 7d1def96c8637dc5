#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <drumlin/export.hpp>

#include "base/float_mode.hpp"
#include "base/text.hpp"
#include "export/format.hpp"
#include "export/output.hpp"
#include "export/sheet.hpp"
#include "export/sidecar.hpp"

namespace drumlin {
namespace {

using namespace exporting;

constexpr std::array kFormats{&kPngFormat,   &kMapFormat,    &kF32Format,    &kNpyFormat,   &kCsvFormat,
                              &kTilesFormat, &kPointsFormat, &kRiversFormat, &kBlocksFormat};

/// The names of the formats that take all of `options`.
std::string format_names(std::initializer_list<bool Takes::*> options = {}) {
    std::vector<std::string_view> names;
    for (const Format* format : kFormats) {
        if (std::ranges::all_of(options, [&](auto option) { return format->takes.*option; }))
            names.push_back(format->about.name);
    }
    return fmt::to_string(fmt::join(names, ", "));
}

std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

Result<const Format*> find_format(std::string_view name, const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    for (const Format* format : kFormats) {
        if (name.empty() ? format->about.extension == extension : format->about.name == name) return format;
    }
    return fail(name.empty() ? fmt::format("cannot tell the format from the name '{}'", path.string())
                             : fmt::format("there is no format named '{}'", name),
                fmt::format("give --format one of: {}", format_names()));
}

Result<void> check_options(const Format& format, const ExportOptions& options) {
    struct Option {
        std::string_view name;
        bool Takes::*taken;
        bool given;
    };
    for (const auto& [name, taken, given] : {Option{"--field", &Takes::field, options.field.has_value()},
                                             {"--step", &Takes::step, options.region.step.value_or(1) != 1},
                                             {"--y", &Takes::y, options.region.y.has_value()},
                                             {"--range", &Takes::range, options.range.has_value()},
                                             {"--detail", &Takes::detail, options.detail.has_value()},
                                             {"--seeds", &Takes::seeds, !options.seeds.empty()},
                                             {"--tile-pixels", &Takes::tile_pixels, options.tile_pixels.has_value()},
                                             {"--json", &Takes::json, options.json}}) {
        if (!given || format.takes.*taken) continue;
        return fail(fmt::format("the {} format cannot take {}", format.about.name, name),
                    fmt::format("these formats can: {}", format_names({taken})));
    }
    if (!options.range) return {};
    const auto [low, high] = *options.range;
    if (!std::isfinite(high - low) || low >= high) {
        return fail(fmt::format("the range must run from a lower number to a higher, not from {} to {}", low, high));
    }
    return {};
}

Result<std::optional<Field>> open_field(const World& world, const Format& format, const ExportOptions& options,
                                        Detail detail) {
    if (!format.takes.field) return std::nullopt;
    return world.field(options.field.value_or("height"), detail)
        .and_then([&](const Field& field) -> Result<std::optional<Field>> {
            if (!field.depends_on_y() || options.region.y) return field;
            return fail(fmt::format("the field '{}' depends on y, and no layers were chosen", field.name()),
                        fmt::format("add --y LOW,HIGH and use one of these formats: {}",
                                    format_names({&Takes::field, &Takes::y})));
        });
}

/// Writes and closes the job's output, and then the sidecar if there is one. Publishes neither.
Result<ExportReport> write_files(const Format& format, const Job& job, Output* sidecar) {
    const Result<Written> written = format.write(job);
    if (!written) return tl::unexpected(written.error());
    ExportReport report{.format = format.about,
                        .grid = written->grid.value_or(job.grid),
                        .range = written->range,
                        .points = written->points,
                        .bytes = job.output.bytes_written()};
    Result<void> closed = job.output.close();
    if (closed && sidecar != nullptr)
        closed = sidecar->write(sidecar_text(format, job, *written)).and_then([&] { return sidecar->close(); });
    return closed.map([&] { return report; });
}

Result<ExportReport> write_with_sidecar(const Format& format, const Job& job) {
    // Opened first, so that a name that cannot be written is known before the work.
    Output sidecar;
    const auto path = std::filesystem::path(*job.output.target()) += ".json";
    auto report =
        sidecar.open(path, job.world.recipe().inputs()).and_then([&] { return write_files(format, job, &sidecar); });
    if (!report) return report;

    report->sidecar = path;
    return job.output.publish().and_then([&] { return sidecar.publish(); }).and_then([&] { return report; });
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
    const bool sheet = !options.seeds.empty();
    const std::string extension = extension_of(path);
    const auto found =
        find_format(options.format.empty() && sheet && extension == ".png" ? "map" : options.format, path);
    if (!found) return tl::unexpected(found.error());
    const Format& format = **found;
    const auto grid = check_options(format, options).and_then([&] {
        return region_grid(world, sheet ? thumbnail_region(world, options) : options.region);
    });
    if (!grid) return tl::unexpected(grid.error());
    const Detail detail = options.detail.value_or(format.usual_detail ? format.usual_detail(grid->x.step) : Detail{});
    const auto field = open_field(world, format, options, detail);
    if (!field) return tl::unexpected(field.error());

    Output output;
    const Job job{.world = world,
                  .field = *field ? &**field : nullptr,
                  .grid = *grid,
                  .detail = detail,
                  .options = options,
                  .extension = extension,
                  .output = output};
    return output.open(path, world.recipe().inputs()).and_then([&] {
        return output.target() ? write_with_sidecar(format, job) : write_files(format, job, nullptr);
    });
}

}  // namespace drumlin
