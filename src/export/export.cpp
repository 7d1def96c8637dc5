#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <drumlin/export.hpp>
#include <drumlin/tileset.hpp>

#include "base/float_mode.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "export/bake/bake.hpp"
#include "export/format.hpp"
#include "export/output.hpp"
#include "export/replacing.hpp"
#include "export/sheet.hpp"
#include "export/sidecar.hpp"
#include "export/sizes.hpp"

namespace drumlin {
namespace {

using namespace exporting;

// clang-format off
constexpr std::array kFormats{
    &kPngFormat,
    &kMapFormat,
    &kNormalsFormat,
    &kR16Format,
    &kTiffFormat,
    &kExrFormat,
    &kF32Format,
    &kNpyFormat,
    &kCsvFormat,
    &kTilesFormat,
    &kTmxFormat,
    &kPointsFormat,
    &kRiversFormat,
    &kBlocksFormat,
    &kUnityFormat,
    &kUnrealFormat,
    &kTerrain3dFormat,
    &kVoxFormat,
    &kSchemFormat,
    &kLuantiFormat,
    &kGlbFormat,
};
// clang-format on

/// The names of the formats that take all of `options`.
std::string format_names(std::initializer_list<bool Takes::*> options = {}) {
    std::vector<std::string_view> names;
    for (const Format* format : kFormats) {
        if (std::ranges::all_of(options, [&](auto option) { return format->takes.*option; }))
            names.push_back(format->about.name);
    }
    return fmt::to_string(fmt::join(names, ", "));
}

std::string extension_of(const std::filesystem::path& path) { return lower_case(as_text(path.extension())); }

ExportFormat described(const Format* format) {
    ExportFormat about = format->about;
    about.takes_field = format->takes.field;
    about.takes_step = format->takes.step;
    return about;
}

Result<const Format*> find_format(std::string_view name, const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    for (const Format* format : kFormats) {
        const bool suits =
            !extension.empty() && (extension == format->about.extension || extension == format->other_extension);
        if (name.empty() ? suits : format->about.name == name) return format;
    }
    return fail(name.empty() ? fmt::format("cannot tell the format from the name '{}'", as_text(path))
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
                                             {"--tile", &Takes::tile, options.tile.has_value()},
                                             {"--shard", &Takes::shard, options.shard.has_value()},
                                             {"--form", &Takes::scene, options.form.has_value()},
                                             {"--triangles", &Takes::scene, options.triangles.has_value()},
                                             {"--max-error", &Takes::scene, options.max_error.has_value()},
                                             {"--instances", &Takes::scene, options.instances.has_value()},
                                             {"--gpu-instancing", &Takes::scene, options.gpu_instancing},
                                             {"--seeds", &Takes::seeds, !options.seeds.empty()},
                                             {"--tile-pixels", &Takes::tile_pixels, options.tile_pixels.has_value()},
                                             {"--tileset", &Takes::tileset, options.tileset != nullptr},
                                             {"--cliffs", &Takes::tileset, options.cliffs.has_value()},
                                             {"--slice", &Takes::tileset, options.slice.has_value()},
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

bool is_bake(const Format& format, const ExportOptions& options) { return options.tile && format.takes.shard; }

/// The region that was asked for, in whole tiles or pieces of terrain if its size was left open.
Result<Region> choose_region(const World& world, const Format& format, const ExportOptions& options) {
    if (!options.seeds.empty()) return thumbnail_region(world, options);
    if (auto valid = check_tiling(options); !valid) return tl::unexpected(valid.error());
    if (is_bake(format, options)) return with_legal_size(world, options.region, whole_tiles(*options.tile));
    if (format.sizes == nullptr) return options.region;
    return format.sizes(options.tile).and_then([&](const SizeRule& rule) {
        return with_legal_size(world, options.region, rule);
    });
}

Result<std::optional<Field>> open_field(const World& world, const Format& format, const ExportOptions& options,
                                        Detail detail) {
    if (!format.takes.field && format.sizes == nullptr) return std::nullopt;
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
    Result<Written> written = format.write(job);
    if (!written) return tl::unexpected(written.error());
    ExportReport report{.format = format.about,
                        .grid = written->grid.value_or(job.grid),
                        .range = written->range,
                        .points = written->points,
                        .scene = written->scene,
                        .bytes = job.output.bytes_written(),
                        .more_files = job.files.listing().size(),
                        .advice = written->advice};
    for (const auto& [name, print] : job.files.listing()) report.bytes += print.bytes;
    Result<void> closed = format.about.is_folder ? Result<void>() : job.output.close();
    if (closed && sidecar != nullptr) {
        written->seal = seal_of(format, job.output);
        closed = sidecar->write(sidecar_text(format, job, *written)).and_then([&] { return sidecar->close(); });
    }
    return closed.map([&] { return report; });
}

/// `path` is the sidecar or the manifest.
Result<ExportReport> write_and_publish(const Format& format, const Job& job, const std::filesystem::path& path) {
    // Opened first, so that a name that cannot be written is known before the work.
    Output sidecar;
    auto report =
        sidecar.open(path, job.world.recipe().inputs()).and_then([&] { return write_files(format, job, &sidecar); });
    if (!report) return report;

    report->sidecar = path;
    const platform::Uninterrupted all_or_none;
    return job.files.publish()
        .and_then([&] { return job.output.publish(); })
        .and_then([&] { return sidecar.publish(); })
        .and_then([&] { return report; });
}

Result<ExportReport> write_to_file(const Format& format, const Job& job, const std::filesystem::path& path) {
    std::vector<Source> inputs;
    for (const Source& input : job.world.recipe().inputs()) inputs.push_back({input.name, {}, input.built_in});
    if (job.options.tileset) {
        for (const std::string& file : job.options.tileset->files) inputs.push_back({file, {}});
    }
    return job.output.open(path, inputs).and_then([&] {
        if (!job.output.target()) return write_files(format, job, nullptr);
        const std::filesystem::path& file = *job.output.target();
        const auto sidecar = std::filesystem::path(file) += ".json";
        const std::optional<SidecarRecord> earlier = read_record(sidecar);
        job.files.open(sidecar, earlier.value_or(SidecarRecord{}).files, inputs);
        return check_not_input(sidecar, inputs)
            .and_then([&] { return check_own_export(file, sidecar, earlier); })
            .and_then([&] { return write_and_publish(format, job, sidecar); });
    });
}

Result<ExportReport> write_to_folder(const Format& format, const Job& job, const std::filesystem::path& folder) {
    std::error_code error;
    if (folder == "-" || folder.empty() ||
        (std::filesystem::exists(folder, error) && !std::filesystem::is_directory(folder, error))) {
        return fail(fmt::format("this export is a folder of files, and '{}' is not a folder", as_text(folder)),
                    "give -o the name of a folder, new or old");
    }
    if (is_bake(format, job.options)) return bake(format, job, folder);
    const std::filesystem::path manifest = folder / kManifestName;
    const std::optional<SidecarRecord> earlier = read_record(manifest);
    if (std::filesystem::exists(manifest, error) && (!earlier || earlier->format != format.about.name)) {
        return fail(fmt::format("cannot write '{}': it is already there, and not from an earlier {} export",
                                as_text(manifest), format.about.name),
                    "choose another folder");
    }
    job.files.open(manifest, earlier.value_or(SidecarRecord{}).files, job.world.recipe().inputs());
    return job.files.create_folder().and_then([&] { return write_and_publish(format, job, manifest); });
}

}  // namespace

std::vector<ExportFormat> export_formats() {
    std::vector<ExportFormat> formats(kFormats.size());
    std::ranges::transform(kFormats, formats.begin(), described);
    return formats;
}

Result<ExportFormat> choose_format(std::string_view name, const std::filesystem::path& path) {
    return find_format(name, path).map(described);
}

Region::Size legal_size(const ExportFormat& format, Region::Size size) {
    const Result<const Format*> found = find_format(format.name, {});
    if (!found || (*found)->sizes == nullptr) return size;
    const SizeRule rule = *(*found)->sizes({});
    const std::optional<Pieces> pieces = rule.covering({size.width - rule.shared, size.depth - rule.shared});
    return pieces && !rule.cut(size) ? rule.size_of(*pieces) : size;
}

Result<ExportReport> export_file(const World& world, const std::filesystem::path& path, const ExportOptions& options) {
    const StandardFloatMode mode;
    const bool sheet = !options.seeds.empty();
    const std::string extension = extension_of(path);
    const auto found =
        find_format(options.format.empty() && sheet && extension == ".png" ? "map" : options.format, path);
    if (!found) return tl::unexpected(found.error());
    const Format& format = **found;
    const auto grid = check_options(format, options)
                          .and_then([&] { return choose_region(world, format, options); })
                          .and_then([&](const Region& region) { return region_grid(world, region); });
    if (!grid) return tl::unexpected(grid.error());
    const Detail detail = options.detail.value_or(format.usual_detail ? format.usual_detail(grid->x.step) : Detail{});
    const auto field = open_field(world, format, options, detail);
    if (!field) return tl::unexpected(field.error());

    FileSet files;
    Output output;
    const Job job{.world = world,
                  .field = *field ? &**field : nullptr,
                  .grid = *grid,
                  .detail = detail,
                  .options = options,
                  .extension = extension,
                  .output = output,
                  .files = files};
    const bool is_folder = format.about.is_folder || is_bake(format, options);
    return is_folder ? write_to_folder(format, job, path) : write_to_file(format, job, path);
}

}  // namespace drumlin
