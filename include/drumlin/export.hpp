#pragma once

#include <cstdint>
#include <drumlin/grid.hpp>
#include <drumlin/result.hpp>
#include <drumlin/world.hpp>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace drumlin {

/// The samples that a user asks for. What is left out comes from the world.
struct Region {
    struct Origin {
        double x = 0;
        double z = 0;
    };
    struct Size {
        std::int64_t width = 0;
        std::int64_t depth = 0;
    };

    std::optional<Origin> origin = {};  ///< The north-west sample. By default, centred on the world's bounds or on 0.
    std::optional<Size> size = {};      ///< In samples. By default, the world's bounds or 1024 by 1024.
    double step = 1;                    ///< Metres between samples, on every axis.
    std::optional<Range> y = {};        ///< Makes the grid solid: layers from `low` up to, but not at, `high`.
};

/// The grid that `region` stands for in `world`. Fails if it is empty, too large or past `kWorldLimit`.
[[nodiscard]] Result<Grid> region_grid(const World& world, const Region& region);

struct ExportFormat {
    std::string_view name;
    std::string_view extension;  ///< With its dot. Of formats that share one, the first is its default.
    std::string_view summary;
};

[[nodiscard]] std::vector<ExportFormat> export_formats();

/// The format of that name or, if the name is empty, the one for `path`'s extension in any letter case.
[[nodiscard]] Result<ExportFormat> choose_format(std::string_view name, const std::filesystem::path& path);

/// Told the share of the work that is done, from 0 to 1; returns false to cancel.
/// Calls come often, one at a time, and from any thread.
using Progress = std::function<bool(double done)>;

struct ExportOptions {
    std::string format = {};  ///< See `choose_format`.
    std::string field = "height";
    Region region = {};
    /// The values at the ends of a `png`'s scale or a `map`'s colours. Found from the terrain by default.
    std::optional<Range> range = {};
    Threads threads = {};
    Progress progress = {};
};

/// What an export wrote.
struct ExportReport {
    ExportFormat format;
    Grid grid;
    std::optional<Range> range = {};  ///< As in `ExportOptions`, for the formats that have one.
    std::uint64_t bytes = 0;
    std::optional<std::filesystem::path> sidecar = {};
};

/// Writes a field to `path`, and what the file cannot say about itself to its whole name plus ".json".
///
/// Memory use is bounded for any region, and the bytes do not depend on the number of threads. Both files
/// appear only when complete: failing or cancelling leaves older ones as they were. A file of the world's
/// recipe is never replaced. "-" is standard output; it, pipes and devices are written directly, with no sidecar.
[[nodiscard]] Result<ExportReport> export_file(const World& world, const std::filesystem::path& path,
                                               const ExportOptions& options = {});

/// The text of the world's recipe, comments and all, with the seed and params in force written in as its own.
[[nodiscard]] Result<std::string> recipe_text(const World& world);

}  // namespace drumlin
