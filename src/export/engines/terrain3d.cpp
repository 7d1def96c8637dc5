// Godot's Terrain3D: height, control and colour maps in whole regions, and a script that builds the terrain.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "export/engines/scenery.hpp"
#include "export/exr_writer.hpp"
#include "export/kernels.hpp"
#include "export/png_writer.hpp"
#include "export/sizes.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::size_t kMostTerrainTextures = 32;
constexpr Range kVertexSpacings{0.25, 100};

Result<SizeRule> terrain3d_sizes(std::optional<std::int64_t> tile) {
    SizeRule rule{.target = "Terrain3D",
                  .help =
                      "each side must be 1 to 32 whole regions, of 64, 128, 256, 512, 1024 or 2048 samples, and at "
                      "most 16384",
                  .lengths = {256, 128, 64, 512, 1024, 2048},
                  .shared = 0,
                  .most = 32,
                  .longest_side = 16384};  // Godot holds no larger square picture.
    if (!tile) return rule;
    const SizeRule one{.target = "a Terrain3D region",
                       .help = "--tile must be 64, 128, 256, 512, 1024 or 2048",
                       .lengths = rule.lengths,
                       .shared = 0,
                       .most = 1};
    rule.target = fmt::format("Terrain3D, in regions of {},", *tile);
    rule.lengths = {*tile};
    return one.cut({*tile, *tile}).map([&](const Pieces&) { return rule; });
}

Result<Pieces> regions_of(const Job& job) {
    if (job.grid.x.step < kVertexSpacings.low || job.grid.x.step > kVertexSpacings.high) {
        return fail(fmt::format("Terrain3D's vertices must be {} to {} m apart, not {}", kVertexSpacings.low,
                                kVertexSpacings.high, job.grid.x.step),
                    "give another --step, or a --size");
    }
    if (job.world.materials().size() > kMostTerrainTextures) {
        return fail(fmt::format("Terrain3D holds at most {} textures, and this world has {} materials",
                                kMostTerrainTextures, job.world.materials().size()),
                    "give the recipe fewer [[materials]]; without any, each biome is one");
    }
    return terrain3d_sizes(job.options.tile).and_then([&](const SizeRule& rule) {
        return rule.cut({job.grid.x.count, job.grid.z.count});
    });
}

/// In one channel, as Terrain3D itself exports it.
Result<void> write_control_map(const Job& job, Range share) {
    const auto sample = [&](const Window& window, std::vector<float>& samples) {
        return sample_weights(job, window, samples).map([&] {
            weights_to_control(job.world.simd(), samples, window.width * window.height);
        });
    };
    return write_exr(job, "R", sample,
                     {.bytes_per_sample = sizeof(float) * job.world.materials().size(), .share = share});
}

Result<void> write_color_map(const Job& job, Range share) {
    constexpr std::uint8_t kUsualRoughness = 128;
    const auto paint = [&](const Window& window, PngCanvas& canvas) {
        const Grid part = window_of(job.grid, window);
        std::vector<Color> colors(window.width * window.height);
        return job.world.surface(part, {.color = colors}, job.detail, Threads{1}).map([&] {
            add_alpha(job.world.simd(), colors, kUsualRoughness, canvas.pixels);
        });
    };
    return write_png(job, {job.grid.x.count, job.grid.z.count, PngPixel::rgba8}, paint, {.share = share});
}

/// Godot would take a ".csv" for a table of translations.
Result<void> add_godot_trees(const Job& job, const EngineFrame& frame, Range share) {
    const auto print = [&](const Instance& tree, std::int64_t, std::size_t, std::string& text) {
        fmt::format_to(std::back_inserter(text), "{},{:.3f},{:.2f},{:.3f}\n", tree.rule,
                       fmt::join(frame.place({tree.x, tree.y, tree.z}), ","), frame.turn(tree.turn), tree.size);
    };
    return add_tree_list(job, "trees.txt", "tree,x,y,z,turn,scale\n", print, share).map([](std::uint64_t) {});
}

Result<Written> write_terrain3d(const Job& job) {
    const Result<Pieces> regions = regions_of(job);
    if (!regions) return tl::unexpected(regions.error());
    // Regions are fixed to the engine's origin, so it lies on a corner of one.
    const std::int64_t west = regions->across / 2 * regions->length;
    const std::int64_t north = regions->down / 2 * regions->length;
    const EngineFrame frame{Engine::godot, job.grid.x.position(west), job.grid.z.position(north)};

    const auto add = [&](const std::string& name, Result<void> (*write)(const Job&, Range), Range share) {
        return job.files.add(name, [&](Output& output) { return write(job.writing(output), share); });
    };
    const Result<std::string> scenery = job.files.add("build_terrain.gd", kGodotScript)
                                            .and_then([&] {
                                                return add("height.exr", write_height_exr, {0, 0.25});
                                            })
                                            .and_then([&] {
                                                return add("control.exr", write_control_map, {0.25, 0.5});
                                            })
                                            .and_then([&] {
                                                return add("color.png", write_color_map, {0.5, 0.75});
                                            })
                                            // The colour map multiplies the textures, so they need only a grain.
                                            .and_then([&] {
                                                return add_ground_texture(job.files, "grain.png", {240, 240, 240});
                                            })
                                            .and_then([&] {
                                                return add_godot_trees(job, frame, {0.75, 0.88});
                                            })
                                            .and_then([&] {
                                                return add_scenery(job, frame, {0.88, 1});
                                            });
    if (!scenery) return tl::unexpected(scenery.error());

    const std::string facts = fmt::format(
        R"({{"terrain3d":{{"region_size":{},"regions":[{},{}],"vertex_spacing":{},"import_position":[{},{}]}},{}}})",
        regions->length, regions->across, regions->down, job.grid.x.step, -west, -north, *scenery);
    return add_advice(job.files,
                      "Put this folder in a Godot project that has Terrain3D, and open a 3D scene.\n"
                      "Then open build_terrain.gd in the script editor, and choose File > Run.\n")
        .map([&](const std::string& advice) { return Written{.facts = facts, .advice = advice}; });
}

}  // namespace

constinit const Format kTerrain3dFormat{
    .about = {.name = "terrain3d",
              .extension = "",
              .summary = "maps for Godot's Terrain3D, and a script that builds it",
              .is_folder = true},
    .takes = {.detail = true, .tile = true},
    .write = write_terrain3d,
    .sizes = terrain3d_sizes,
};

}  // namespace drumlin::exporting
