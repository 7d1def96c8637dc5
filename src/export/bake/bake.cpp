// A bake's manifest is written before any tile and never changes. It claims the folder for one world and one set of
// options, and is all that shards share. A tile is done once its sidecar names that bake and the tile's own checksum.

#include "export/bake/bake.hpp"

#include <fmt/core.h>

#include <atomic>

#include "base/hash.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "export/bake/tiling.hpp"
#include "export/height_scale.hpp"
#include "export/sidecar.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::int64_t kMostTiles = 1 << 24;

class Bake {
  public:
    Bake(const Format& format, const Job& job, const std::filesystem::path& folder)
        : format_(format),
          job_(job),
          folder_(folder),
          manifest_(folder / kManifestName),
          tiling_{job.grid, *job.options.tile},
          prefix_(file_names({&format == &kNormalsFormat ? "normals" : job.field->name()}).front() + "_x"),
          settings_(settings_in(*parse_record(manifest_text({})))) {
        for (const auto& [key, value] : settings_) id_ = hash_with(hash_with(id_, key), value);
    }

    Result<ExportReport> run();

  private:
    using Settings = std::map<std::string, std::string>;

    /// All that decides the tiles. The recipe's path does not, and a measured range follows from the rest.
    static Settings settings_in(SidecarRecord record) {
        for (const char* key : {"recipe", "range"}) record.values.erase(key);
        return std::move(record.values);
    }

    [[nodiscard]] std::string manifest_text(std::optional<Range> range) const;
    [[nodiscard]] Result<std::optional<SidecarRecord>> check_folder() const;
    [[nodiscard]] Result<void> claim_folder(std::optional<Range> range);
    [[nodiscard]] Result<void> write_tiles(const Job& job, Range share);
    [[nodiscard]] Result<void> write_tile(std::int64_t index, const Job& part);
    [[nodiscard]] Result<Written> write_samples(const Job& part, const std::filesystem::path& path);
    [[nodiscard]] Result<void> set_aside(const std::filesystem::path& tile);
    [[nodiscard]] Error with_advice(Error error) const;
    [[nodiscard]] std::string stamp(std::int64_t index, const Fingerprint& print) const;

    const Format& format_;
    const Job& job_;
    std::filesystem::path folder_;
    std::filesystem::path manifest_;
    Tiling tiling_;
    std::string prefix_;
    Settings settings_;
    std::uint64_t id_ = 0;

    std::atomic<bool> clipped_ = false;
    std::atomic<std::uint64_t> set_aside_ = 0;
    std::atomic<std::uint64_t> written_ = 0;
    std::atomic<std::uint64_t> kept_ = 0;
    std::atomic<std::uint64_t> bytes_ = 0;
    std::optional<platform::Cleanup> withdraw_claim_;
};

std::string Bake::manifest_text(std::optional<Range> range) const {
    const auto& asked = job_.options.range;
    const std::string facts = fmt::format(
        R"({{"tile":{},"tiles_across":{},"tiles_down":{},"pattern":"{}{{x}}_y{{y}}{}","given_range":{},"inputs":"{:016x}"}})",
        tiling_.side, tiling_.across, tiling_.down, prefix_, format_.about.extension,
        asked ? fmt::format("[{},{}]", asked->low, asked->high) : "null", checksum_of(job_.world.recipe().inputs()));
    return sidecar_text(format_, job_, {.range = range, .facts = facts});
}

/// The manifest of this same bake, or none if the folder is free for it.
Result<std::optional<SidecarRecord>> Bake::check_folder() const {
    constexpr const char* kHelp =
        "give the same recipe and options to go on with it; or use another folder, or delete its tiles and manifest";
    std::error_code error;
    std::optional<std::string> tile;
    // Looked for before the manifest, which another shard would have written before its first tile.
    for (std::filesystem::directory_iterator entry(folder_, error), end; !error && !tile && entry != end;
         entry.increment(error)) {
        const std::string name = as_text(entry->path().filename());
        if (name.starts_with(prefix_) && is_digit(name[prefix_.size()])) tile = as_text(entry->path());
    }
    if (!std::filesystem::exists(manifest_, error)) {
        if (!tile) return std::nullopt;
        return fail(fmt::format("'{}' is named like a tile, but the folder has no {}", *tile, kManifestName),
                    "use another folder");
    }
    const std::optional<SidecarRecord> record = read_record(manifest_);
    if (!record || !record->values.contains("pattern"))
        return fail(fmt::format("'{}' is already there, and not from a bake", as_text(manifest_)),
                    "use another folder");

    Settings theirs = settings_in(*record);
    if (theirs == settings_) return record;
    std::vector<std::string> differences;
    for (const char* key : {"drumlin", "inputs", "seed", "params", "format", "field", "origin", "size", "step", "y",
                            "detail", "tile", "given_range"}) {
        if (theirs[key] != (settings_.contains(key) ? settings_.at(key) : "")) differences.emplace_back(key);
    }
    return fail(fmt::format("'{}' holds another bake, whose {} differs{}{}", as_text(folder_), kManifestName,
                            differences.empty() ? "" : " in ", quoted_list(differences)),
                kHelp);
}

Result<void> Bake::claim_folder(std::optional<Range> range) {
    const platform::Uninterrupted whole;
    Output output;
    return output.open(manifest_, job_.world.recipe().inputs())
        .and_then([&] { return output.write(manifest_text(range)); })
        .and_then([&] { return output.close(); })
        .and_then([&] { return output.publish_if_absent(); })
        .and_then([&](bool published) {
            // With no tile to protect, leave the folder free for a corrected command. Another shard may have tiles.
            if (published && !job_.options.shard) {
                withdraw_claim_.emplace().set([this] {
                    if (std::error_code ignored; written_ == 0 && kept_ == 0)
                        std::filesystem::remove(manifest_, ignored);
                });
            }
            return published ? Result<void>() : check_folder().map([](const auto&) {});
        });
}

/// As compact JSON, which is how a `SidecarRecord` gives it back.
std::string Bake::stamp(std::int64_t index, const Fingerprint& print) const {
    return fmt::format(R"({{"id":"{:016x}","tile":[{},{}],"bytes":{},"crc64":"{:016x}"}})", id_, index % tiling_.across,
                       index / tiling_.across, print.bytes, print.crc);
}

/// A shard whose range clips measures only that tile: the whole region would be many times its share.
Result<Written> Bake::write_samples(const Job& part, const std::filesystem::path& path) {
    if (!part.options.shard || part.scale == nullptr) return format_.write(part);
    Job tile = part;
    tile.scale = nullptr;
    Written written;
    bool clips = false;
    const Result<Range> done = with_height_scale(tile, [&](const HeightScale& scale, Range) {
        Job scaled = part;
        scaled.scale = &scale;
        Result<void> made = format_.write(scaled).map([&](const Written& facts) { written = facts; });
        clips = scale.has_clipped();
        return made;
    });
    if (done) return written;
    if (!clips) return tl::unexpected(done.error());
    clipped_ = true;
    return fail(fmt::format("in '{}', {}", as_text(path), done.error().message),
                "give every shard a wider --range, with a margin for the other tiles");
}

/// A tile that differs from what this bake wrote may have been painted on.
Result<void> Bake::set_aside(const std::filesystem::path& tile) {
    std::filesystem::path aside = tile;
    std::error_code error;
    while (std::filesystem::exists(aside, error))
        aside.replace_filename(std::filesystem::path("changed_") += aside.filename());
    std::filesystem::rename(tile, aside, error);
    ++set_aside_;
    return explain_writing(fmt::format("'{}'", as_text(aside)), error);
}

/// A range that clips can never finish the bake, and no other range is let into its folder.
Error Bake::with_advice(Error error) const {
    std::error_code ignored;
    if (clipped_ && std::filesystem::exists(manifest_, ignored)) {
        error.help += fmt::format("; first delete the tiles and {} in '{}', which have the old range", kManifestName,
                                  as_text(folder_));
    }
    return error;
}

Result<void> Bake::write_tile(std::int64_t index, const Job& part) {
    const std::filesystem::path path = folder_ / fmt::format("{}{}_y{}{}", prefix_, index % tiling_.across,
                                                             index / tiling_.across, format_.about.extension);
    const auto beside = std::filesystem::path(path) += ".json";
    if (std::optional<SidecarRecord> record = read_record(beside)) {
        const std::optional<Fingerprint> print = fingerprint_of(path);
        if (print && record->values["bake"] == stamp(index, *print)) return ++kept_, Result<void>();
        const std::string ours = stamp(index, {});
        if (print && print->bytes > 0 && record->values["bake"].starts_with(ours.substr(0, ours.find("\"bytes\"")))) {
            if (auto moved = set_aside(path); !moved) return moved;
        }
    }
    const std::span<const Source> inputs = part.world.recipe().inputs();
    Output output;
    Result<Written> written =
        output.open(path, inputs).and_then([&] { return write_samples(part.writing(output), path); });
    if (!written) return tl::unexpected(written.error());

    const platform::Uninterrupted both_or_neither;
    Output sidecar;
    return output.close()
        .and_then([&] { return output.publish(); })
        .and_then([&] { return sidecar.open(beside, inputs); })
        .and_then([&] {
            ++written_;
            bytes_ += output.bytes_written();
            written->facts =
                fmt::format(R"({{"bake":{}}})", stamp(index, fingerprint_of(path).value_or(Fingerprint{})));
            return sidecar.write(sidecar_text(format_, part, *written));
        })
        .and_then([&] { return sidecar.close(); })
        .and_then([&] { return sidecar.publish(); });
}

/// A shard's tiles are neighbours, which share what erosion has solved.
Result<void> Bake::write_tiles(const Job& job, Range share) {
    const auto [index, count] = job.options.shard.value_or(Shard{});
    const std::int64_t place = (index + count - 1) % count;
    return for_each_tile(job, tiling_, tiling_.count() * place / count, tiling_.count() * (place + 1) / count, share,
                         [&](std::int64_t tile, const Job& part) { return write_tile(tile, part); });
}

Result<ExportReport> Bake::run() {
    if (tiling_.count() > kMostTiles) {
        return fail(fmt::format("a bake can have at most {} tiles, not {}", kMostTiles, tiling_.count()),
                    "use a larger --tile");
    }
    const Result<std::optional<SidecarRecord>> earlier = check_folder();
    if (!earlier) return tl::unexpected(earlier.error());

    ExportOptions options = job_.options;
    if (*earlier && !options.range) options.range = (*earlier)->range;
    const auto write = [&](const HeightScale* scale, Range share) {
        Job job = job_;
        job.scale = scale;
        const auto range = scale != nullptr ? std::optional(scale->range()) : std::nullopt;
        return (*earlier ? Result<void>() : claim_folder(range)).and_then([&] { return write_tiles(job, share); });
    };
    ExportReport report{.format = format_.about, .grid = job_.grid, .sidecar = manifest_};
    const auto scaled = [&](const HeightScale& scale, Range share) {
        Result<void> written = write(&scale, share);
        if (scale.has_clipped()) clipped_ = true;
        return written;
    };
    const Result<void> done =
        format_.takes.range
            ? with_height_scale(job_.with(options), scaled).map([&](Range range) { report.range = range; })
            : write(nullptr, {0, 1});
    if (!done) {
        withdraw_claim_.reset();
        return tl::unexpected(with_advice(done.error()));
    }
    if (set_aside_ > 0) {
        report.advice = fmt::format(
            "warning: {} of the tiles had been changed; those versions are now named changed_*\n", set_aside_.load());
    }
    report.bytes = bytes_;
    report.tiles = {.all = static_cast<std::uint64_t>(tiling_.count()), .written = written_, .kept = kept_};
    return report;
}

}  // namespace

Result<void> check_tiling(const ExportOptions& options) {
    constexpr std::int64_t kLongestTile = 1 << 20;
    if (options.tile && (*options.tile < 2 || *options.tile > kLongestTile))
        return fail(fmt::format("a tile must be from 2 to {} samples a side, not {}", kLongestTile, *options.tile));
    if (!options.shard) return {};
    if (!options.tile) return fail("--shard shares out the tiles of a bake, so it needs --tile");
    const auto [index, count] = *options.shard;
    if (count < 1 || count > kMostTiles || index < 0 || index > count)
        return fail(fmt::format("there is no shard {}/{}", index, count),
                    fmt::format("I/N needs an I from 0 to N, and an N from 1 to {}", kMostTiles));
    return {};
}

SizeRule whole_tiles(std::int64_t side) {
    return {.target = "a bake", .lengths = {side - 1}, .most = std::int64_t{1} << 60};
}

Result<ExportReport> bake(const Format& format, const Job& job, const std::filesystem::path& folder) {
    if (job.options.shard && format.takes.range && !job.options.range) {
        return fail(
            fmt::format("shards of the {} format need --range, so that all have the same scale", format.about.name),
            "'drumlin check' shows the rough range of heights: leave a margin around it");
    }
    std::error_code missing;
    if (job.extension == format.about.extension && !std::filesystem::is_directory(folder, missing)) {
        return fail(fmt::format("with --tile, -o names a folder, and '{}' looks like a file", as_text(folder)),
                    fmt::format("use -o {} --format {}", as_text(std::filesystem::path(folder).replace_extension()),
                                format.about.name));
    }
    job.files.open(folder / kManifestName, {}, {});
    return job.files.create_folder().and_then([&] { return Bake(format, job, folder).run(); });
}

}  // namespace drumlin::exporting
