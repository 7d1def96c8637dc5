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

class VoxelWorld;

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
    std::optional<double> step = {};    ///< Metres between samples, on every axis. By default, 1.
    std::optional<Range> y = {};        ///< Makes the grid solid: layers from `low` up to, but not at, `high`.
};

/// The grid that `region` stands for in `world`. Fails if it is empty, too large or past `kWorldLimit`.
[[nodiscard]] Result<Grid> region_grid(const World& world, const Region& region);

struct ExportFormat {
    std::string_view name;
    std::string_view extension;  ///< With its dot. Of formats that share one, the first is its default.
    std::string_view summary;
    bool is_text = false;
    bool is_folder = false;  ///< It writes a folder of files with a "manifest.json", and has no extension.
    bool takes_field = false;
    bool takes_step = false;
};

[[nodiscard]] std::vector<ExportFormat> export_formats();

/// The format of that name or, if the name is empty, the one for `path`'s extension in any letter case.
[[nodiscard]] Result<ExportFormat> choose_format(std::string_view name, const std::filesystem::path& path);

/// A size that the format accepts and that covers `size`, or very nearly. It is `size` itself unless the format is an
/// engine's terrain, and also if no legal size is that large.
[[nodiscard]] Region::Size legal_size(const ExportFormat& format, Region::Size size);

/// One of `count` parts of a bake. They run from 1 to `count`, and 0 is the same part as `count`.
struct Shard {
    std::int64_t index = 1;
    std::int64_t count = 1;
};

inline constexpr std::size_t kMaxSheetSeeds = 256;
inline constexpr int kMaxTilePixels = 256;

enum class SceneForm : std::uint8_t { mesh, voxel };

/// Giving an option to a format that has no use for it is an error.
struct ExportOptions {
    std::string format = {};                ///< See `choose_format`.
    std::optional<std::string> field = {};  ///< By default, "height".
    Region region = {};
    /// The values at the ends of a 16-bit scale or a `map`'s colours. Found from the terrain by default.
    std::optional<Range> range = {};
    /// By default a `map` leaves out what is too small for its step, and other formats leave out nothing.
    std::optional<Detail> detail = {};
    /// Makes a `map` a labelled sheet with one small map for each. Their region is by default the world at large.
    std::vector<Seed> seeds = {};
    /// A tile's side in a `tiles` picture. By default, the recipe's `view.tile_pixels` or 1.
    std::optional<int> tile_pixels = {};
    /// Writes `points` as JSON, as a path that ends in ".json" does, and not as CSV.
    bool json = false;
    /// Samples along a tile's side. With an engine's format, that of a terrain or region. With any other it makes a
    /// bake: a folder of tiles that share their edges and their range. Each appears when it is complete, and the same
    /// call goes on with a bake that was stopped. A folder that holds any other bake is refused.
    std::optional<std::int64_t> tile = {};
    /// Makes only some of a bake's tiles. Shards may run at once, on any machines that share the folder.
    std::optional<Shard> shard = {};
    /// What a `glb` shows. By default, the height mesh.
    std::optional<SceneForm> form = {};
    /// The most for a `glb`'s ground and water. By default a height mesh gets 500,000, and blocks are left whole.
    std::optional<std::int64_t> triangles = {};
    /// Instead of `triangles`: how far a `glb`'s ground may be from any sample, in metres.
    std::optional<double> max_error = {};
    /// The most scatter in a `glb`. By default 50,000, or a million with `gpu_instancing`.
    std::optional<std::int64_t> instances = {};
    /// Writes a `glb`'s scatter through EXT_mesh_gpu_instancing, and not as a node for each instance.
    bool gpu_instancing = false;
    /// For a `tmx` map, in place of the recipe's or a generated one.
    std::shared_ptr<const Tileset> tileset = {};
    std::optional<double> cliffs = {};  ///< As in `AutotileOptions`.
    /// Makes a `tmx` map a side view of the blocks at this z.
    std::optional<std::int64_t> slice = {};
    /// Edits to this world, which every format of blocks includes. It must outlive the call.
    const VoxelWorld* edits = nullptr;
    Threads threads = {};
    Progress progress = {};
};

/// What a `glb` holds.
struct SceneReport {
    Position centre;                       ///< The place in the world that is the scene's origin.
    std::uint64_t triangles = 0;           ///< Of its ground and water.
    double max_error = 0;                  ///< Measured at every sample of a height mesh, and a bound for blocks.
    std::uint64_t instances = 0;           ///< Scatter and props.
    std::uint64_t instances_left_out = 0;  ///< Partly an estimate.
};

/// What an export wrote.
struct ExportReport {
    struct Tiles {
        std::uint64_t all = 0;  ///< In every shard.
        std::uint64_t written = 0;
        std::uint64_t kept = 0;  ///< From an earlier run.
    };

    ExportFormat format;
    Grid grid;
    std::optional<Range> range = {};           ///< As in `ExportOptions`, for the formats that have one.
    std::optional<std::uint64_t> points = {};  ///< How many, for `points`.
    std::optional<SceneReport> scene = {};
    std::uint64_t bytes = 0;
    std::uint64_t more_files = 0;  ///< How many went into the folder, or beside the file, not counting the sidecar.
    std::optional<std::filesystem::path> sidecar = {};  ///< Or a folder's manifest.
    std::optional<Tiles> tiles = {};                    ///< For a bake.
    std::string advice = {};                            ///< Lines that tell how to import it, or what it lacks.
};

/// Writes a region to `path`, and what the file cannot say about itself to its whole name plus ".json".
///
/// Memory use is bounded for any region, and the bytes do not depend on the number of threads. Both files
/// appear only when complete: failing or cancelling leaves older ones as they were. A file of the world's
/// recipe is never replaced. "-" is standard output; it, pipes and devices are written directly, with no sidecar.
///
/// Some formats write more files, beside `path` or into it as a folder. They replace or remove only what an earlier
/// export to that path wrote, and only if it is unchanged.
[[nodiscard]] Result<ExportReport> export_file(const World& world, const std::filesystem::path& path,
                                               const ExportOptions& options = {});

/// The text of the world's recipe, comments and all, with the seed and params in force written in as its own.
[[nodiscard]] Result<std::string> recipe_text(const World& world);

}  // namespace drumlin
