// A 2D game map for Tiled.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <drumlin/picture.hpp>
#include <drumlin/tile_art.hpp>

#include "base/path.hpp"
#include "base/text.hpp"
#include "export/sidecar.hpp"
#include "export/tiled/tmx.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::size_t kMostMissingTold = 12;

tiled::MapPlan plan_from_above(const Job& job, const Autotiler& tiler) {
    const Grid& grid = job.grid;
    tiled::MapPlan plan{.width = grid.x.count,
                        .height = grid.z.count,
                        .tileset = tiler.options().tileset.get(),
                        .sprites = tiler.options().sprites.get(),
                        .has_objects = true,
                        .properties = {{"origin_x", "float", fmt::format("{}", grid.x.position(0))},
                                       {"origin_z", "float", fmt::format("{}", grid.z.position(0))},
                                       {"seed", "string", job.world.seed().text()},
                                       {"step", "float", fmt::format("{}", grid.x.step)}}};
    for (const std::string& name : tiler.layer_names())
        plan.layers.push_back({name, name == "ground" || name == "water"});
    plan.rows = [&grid, tiler](std::int64_t first, std::int64_t count) {
        return tiler.region({grid.x, grid.z.slice(first, count)});
    };
    return plan;
}

Written tmx_report(const AutotileOptions& options, const std::set<std::string>& missing) {
    Written written{.legend = Legend::tiles};
    const auto warn = [&](std::string text) {
        std::ranges::replace_if(text, is_control, '?');
        written.advice += fmt::format("warning: {}\n", text);
    };
    std::vector<std::string> quoted;
    for (const std::string& phrase : missing) {
        quoted.push_back(json_string(phrase));
        if (quoted.size() <= kMostMissingTold) warn(fmt::format("the tileset has {}", phrase));
    }
    if (missing.size() > kMostMissingTold)
        warn(fmt::format("the sidecar lists {} more", missing.size() - kMostMissingTold));
    const std::vector<std::string>& files = options.tileset->files;
    std::error_code unreadable;
    if (!files.empty() && !std::filesystem::exists(as_path(files.front()), unreadable))
        warn(fmt::format("the map names the tileset '{}', which is not there: put it back, with its images",
                         files.front()));
    written.facts =
        fmt::format(R"({{"tileset":{},"cliffs":{},"missing":[{}]}})",
                    files.empty() ? "null" : json_string(files.front()), *options.cliffs, fmt::join(quoted, ","));
    return written;
}

Result<Written> write_tmx(const Job& job) {
    const ExportOptions& options = job.options;
    if (options.slice) return tiled::write_slice(job, *options.slice);
    if (job.grid.y)
        return fail("a map from above has no layers of blocks for --y to choose", "add --slice z=N for a side view");
    return tiled::check_map_fits(job, job.grid.x.count, job.grid.z.count)
        .and_then([&] {
            return illustrate(
                job.world,
                {.tileset = options.tileset, .step = job.grid.x.step, .detail = job.detail, .cliffs = options.cliffs});
        })
        .and_then([&](const Autotiler& tiler) {
            return tiled::write_map(job, plan_from_above(job, tiler)).map([&](const std::set<std::string>& missing) {
                return tmx_report(tiler.options(), missing);
            });
        });
}

}  // namespace

constinit const Format kTmxFormat{
    .about = {.name = "tmx", .extension = ".tmx", .summary = "a 2D game map for Tiled, from above or from the side"},
    .takes = {.y = true, .detail = true, .tileset = true},
    .usual_detail = map_detail,
    .write = write_tmx,
};

}  // namespace drumlin::exporting
