#pragma once

#include <drumlin/export.hpp>
#include <optional>

#include "export/file_set.hpp"
#include "export/output.hpp"

namespace drumlin::exporting {

class HeightScale;
struct SizeRule;

/// One export, already checked against what its format can take.
struct Job {
    const World& world;
    const Field* field;  ///< At `detail`. Null for a format that takes none.
    const Grid& grid;
    Detail detail;
    const ExportOptions& options;
    std::string_view extension;          ///< Of the path that was asked for, in lower case.
    Output& output;                      ///< Not open for a format that is a folder.
    FileSet& files;                      ///< In that folder, or else beside `output`.
    const HeightScale* scale = nullptr;  ///< That of the whole bake, for one of its tiles.

    /// The same job, for writing one of `files` with what takes a job, such as `write_png`.
    [[nodiscard]] Job writing(Output& other) const {
        return {world, field, grid, detail, options, extension, other, files, scale};
    }
    [[nodiscard]] Job over(const Grid& other) const {
        return {world, field, other, detail, options, extension, output, files, scale};
    }
    [[nodiscard]] Job with(const ExportOptions& other) const {
        return {world, field, grid, detail, other, extension, output, files, scale};
    }
};

/// The list of the world's that a file's indexes, names or colours refer to.
enum class Legend : std::uint8_t { none, biomes, tiles, blocks, scatter };

/// The list that a field's values index, if any. A recipe's own `tile` chooses its tiles; its own `biome` does not.
[[nodiscard]] Legend legend_of(const World& world, const Field& field);

/// What only the format knows about the file that it wrote.
struct Written {
    std::optional<Grid> grid = {};  ///< If it is not the job's.
    std::optional<Range> range = {};
    Legend legend = Legend::none;
    std::optional<int> tile_pixels = {};
    std::optional<std::uint64_t> points = {};
    std::optional<SceneReport> scene = {};
    std::string facts = {};                ///< A JSON object, if there are more keys for the sidecar or manifest.
    std::optional<Fingerprint> seal = {};  ///< Added once the file is closed.
    std::string advice = {};               ///< As in `ExportReport`.
};

/// The options that a format has a use for, besides the origin and size.
struct Takes {
    bool field = false;
    bool step = true;
    bool y = false;
    bool range = false;
    bool detail = false;
    bool tile = false;
    bool shard = false;  ///< Its tiles are a bake, in which a `range` is that of a 16-bit scale.
    bool scene = false;
    bool seeds = false;
    bool tile_pixels = false;
    bool json = false;
    bool tileset = false;  ///< And cliffs, and a slice.
};

/// To add a format, define one of these in a file of its own and list it in export.cpp.
struct Format {
    ExportFormat about;
    Takes takes;
    /// The detail to use at a step, if none is asked for. Null for full detail.
    Detail (*usual_detail)(double step) = nullptr;
    Result<Written> (*write)(const Job& job) = nullptr;
    std::string_view other_extension = {};
    /// For an engine's terrain: the sizes that it accepts, given any `--tile`. Its job's field is `height`.
    Result<SizeRule> (*sizes)(std::optional<std::int64_t> tile) = nullptr;
};

extern const Format kBlocksFormat;
extern const Format kCsvFormat;
extern const Format kExrFormat;
extern const Format kF32Format;
extern const Format kGlbFormat;
extern const Format kLuantiFormat;
extern const Format kMapFormat;
extern const Format kNormalsFormat;
extern const Format kNpyFormat;
extern const Format kPngFormat;
extern const Format kPointsFormat;
extern const Format kR16Format;
extern const Format kRiversFormat;
extern const Format kSchemFormat;
extern const Format kTerrain3dFormat;
extern const Format kTiffFormat;
extern const Format kTilesFormat;
extern const Format kTmxFormat;
extern const Format kUnityFormat;
extern const Format kUnrealFormat;
extern const Format kVoxFormat;

/// Writes `header`, then every sample as a little-endian float.
[[nodiscard]] Result<Written> write_floats(const Job& job, std::string_view header);

/// What NumPy expects before the items of `grid`, which are of its `type`, such as "<f4".
[[nodiscard]] std::string npy_header(std::string_view type, const Grid& grid);

/// The part of the ground under the samples of `grid` that lies within the world's bounds. It may have no area.
[[nodiscard]] Box ground_in_bounds(const World& world, const Grid& grid);

}  // namespace drumlin::exporting
