// Unity terrains: a RAW height map, splat maps and a list of trees for each, and a script that builds them.
// Unity's z runs north, so its rows and its tiles are counted from the south.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "base/hash.hpp"
#include "base/path.hpp"
#include "export/bake/tiling.hpp"
#include "export/engines/scenery.hpp"
#include "export/height_scale.hpp"
#include "export/kernels.hpp"
#include "export/png_writer.hpp"
#include "export/sidecar.hpp"
#include "export/sizes.hpp"

namespace drumlin::exporting {
namespace {

constexpr std::size_t kLayersInASplat = 4;

Result<SizeRule> unity_sizes(std::optional<std::int64_t> tile) {
    constexpr std::int64_t kMostEachWay = 256;
    if (!tile) {
        return SizeRule{.target = "Unity",
                        .help =
                            "a size is whole terrains that share their edges, each of 1025 samples a side, or of "
                            "33, 65, 129, 257 or 513 in a single row; --tile chooses another side",
                        .lengths = {32, 64, 128, 256, 512, 1024},
                        .most = kMostEachWay,
                        .least_in_a_block = 1024};
    }
    const SizeRule one{.target = "a Unity terrain",
                       .help = "--tile must be 33, 65, 129, 257, 513, 1025, 2049 or 4097",
                       .lengths = {32, 64, 128, 256, 512, 1024, 2048, 4096},
                       .most = 1};
    return one.cut({*tile, *tile}).map([&](const Pieces& pieces) {
        return SizeRule{.target = fmt::format("Unity, in terrains of {},", *tile),
                        .help = fmt::format("each side must be 1 more than a multiple of {}", pieces.length),
                        .lengths = {pieces.length},
                        .most = kMostEachWay};
    });
}

/// Unity divides a RAW value by 65536, where our scale ends at 65535.
double unity_height(Range range) { return (range.high - range.low) * 65536 / 65535; }

/// A splat map has a power of two of texels a side, and its outermost lie on the terrain's edges.
Result<void> add_splats(const Job& tile, const std::string& suffix, Range share) {
    const std::int64_t side = tile.grid.x.count - 1;
    const double step = tile.grid.x.step * static_cast<double>(side) / static_cast<double>(side - 1);
    const Grid texels{{tile.grid.x.position(0), side, step}, {tile.grid.z.position(0), side, step}};
    const std::size_t layers = tile.world.materials().size();
    std::vector<std::string> names;
    while (names.size() * kLayersInASplat < layers) names.push_back(fmt::format("splat{}{}.png", names.size(), suffix));

    const auto paint = [&](const Window& window, std::span<PngCanvas> canvases) {
        return sample_weights(tile.over(texels), window, canvases[0].samples).map([&] {
            const std::size_t count = window.width * window.height;
            std::vector<std::uint8_t> planes(count * canvases.size() * kLayersInASplat);
            weights_to_bytes(tile.world.simd(), canvases[0].samples, count, planes);
            for (std::size_t i = 0; i < canvases.size(); ++i) {
                interleave_four(tile.world.simd(),
                                std::span(planes).subspan(i * count * kLayersInASplat, count * kLayersInASplat),
                                canvases[i].pixels);
            }
        });
    };
    return tile.files.add_together(names, [&](std::span<Output> outputs) {
        return write_pngs(tile, outputs, {side, side, PngPixel::rgba8}, paint,
                          {.bytes_per_sample = 5 * layers, .share = share});
    });
}

/// As a `TreeInstance` has them: in fractions of the terrain's size, and in radians.
Result<void> add_unity_trees(const Job& tile, const std::string& name, Range heights, Range share) {
    const Box box = extent_of(tile.grid);
    const double side = box.x.high - box.x.low;
    const auto print = [&](const Instance& tree, std::int64_t, std::size_t, std::string& text) {
        const Triple at{(tree.x - box.x.low) / side, (tree.y - heights.low) / unity_height(heights),
                        (box.z.high - tree.z) / side};
        fmt::format_to(std::back_inserter(text), "{},{:.8f},{:.4f},{:.3f}\n", tree.rule, fmt::join(at, ","),
                       tree.turn * (std::numbers::pi / 180), tree.size);
    };
    return add_tree_list(tile, name, "tree,x,y,z,rotation,scale\n", print, share).map([](std::uint64_t) {});
}

Result<void> add_terrains(const Job& job, const Tiling& tiling, const HeightScale& scale, Range share) {
    return for_each_tile(job, tiling, 0, tiling.count(), share, [&](std::int64_t index, const Job& tile) {
        const std::string suffix =
            fmt::format("_{}_{}", index % tiling.across, tiling.down - 1 - index / tiling.across);
        const auto write = [&](Output& output) {
            return write_height_raw(tile.writing(output), scale, FirstRow::south, {0, 0.2});
        };
        return tile.files.add("height" + suffix + ".raw", write)
            .and_then([&] {
                return add_splats(tile, suffix, {0.2, 0.8});
            })
            .and_then([&] {
                return add_unity_trees(tile, "trees" + suffix + ".csv", scale.range(), {0.8, 1});
            });
    });
}

Result<void> add_layer_textures(const Job& job) {
    const std::vector<std::string> names = layer_names(job.world);
    Result<void> added;
    for (std::size_t i = 0; added && i < names.size(); ++i)
        added = add_ground_texture(job.files, "layers/" + names[i] + ".png", job.world.materials()[i].color);
    return added;
}

/// Two exports in one project must differ in their menu items and their classes, even if only their folders differ.
std::uint64_t unity_export_id(const Job& job, const std::filesystem::path& folder) {
    const Range range = job.options.range.value_or(Range{});
    std::error_code unknown;
    const std::string settings = fmt::format("{} {} {} {}", job.options.tile.value_or(0), range.low, range.high,
                                             as_text(std::filesystem::canonical(folder, unknown).filename()));
    return hash_with(checksum_of(job.world.recipe().inputs()), sidecar_text(kUnityFormat, job, {}) + settings) >> 32U;
}

/// Adds the script and returns the name of its menu item. Only letters, digits and the like go into it.
Result<std::string> add_unity_script(const Job& job) {
    constexpr const char* kName = "Editor/BuildDrumlinTerrain.cs";
    const std::string stem = as_text(as_path(job.world.recipe().sources().front().name).stem());
    std::string title;
    const auto write = [&](const std::filesystem::path& draft) {
        // Drafts wait in a hidden folder within the export's.
        const std::filesystem::path folder = draft.parent_path().parent_path().parent_path();
        const std::string id = fmt::format("{:08x}", unity_export_id(job, folder));
        title = file_names({stem}).front() + ' ' + id;
        std::string script(kUnityScript);
        const auto fill = [&](std::string_view mark, const std::string& text) {
            for (std::size_t at = 0; (at = script.find(mark, at)) != std::string::npos; at += text.size())
                script.replace(at, mark.size(), text);
        };
        fill("EXPORT_ID", id);
        fill("EXPORT_TITLE", title);
        Output output;
        return output.open_part(draft, folder / kName)
            .and_then([&] { return output.write(script); })
            .and_then([&] { return output.close(); })
            .and_then([&] { return output.publish(); });
    };
    return job.files.add_by_path(kName, write).map([&] { return title; });
}

Result<Written> write_unity(const Job& job) {
    const Result<Pieces> pieces = unity_sizes(job.options.tile).and_then([&](const SizeRule& rule) {
        return rule.cut({job.grid.x.count, job.grid.z.count});
    });
    if (!pieces) return tl::unexpected(pieces.error());
    const Tiling tiling{job.grid, pieces->length + 1};
    const EngineFrame frame = centred_frame(Engine::unity, job.grid);

    const Result<std::string> title =
        job.files.check_room(2 * job.grid.x.count * job.grid.z.count).and_then([&] { return add_unity_script(job); });
    if (!title) return tl::unexpected(title.error());
    std::string scenery;
    const auto write = [&](const HeightScale& scale, Range share) {
        return add_terrains(job, tiling, scale, part_of(share, 0, 0.85))
            .and_then([&] { return add_layer_textures(job); })
            .and_then([&] { return add_scenery(job, frame, part_of(share, 0.85, 1)); })
            .map([&](const std::string& keys) { scenery = keys; });
    };
    return with_height_scale(job, write, 0.15).and_then([&](Range range) {
        const Box box = extent_of(job.grid);
        const double side = static_cast<double>(pieces->length) * job.grid.x.step;
        const std::string facts = fmt::format(
            R"({{"unity":{{"resolution":{},"splat_resolution":{},"tiles":[{},{}],"size":[{},{},{}],"position":[{}]}},{}}})",
            tiling.side, pieces->length, tiling.across, tiling.down, side, unity_height(range), side,
            fmt::join(frame.place({box.x.low, range.low, box.z.high}), ","), scenery);
        return add_advice(
                   job.files,
                   fmt::format("Put this folder under Assets, then choose Tools > Drumlin > Build {}.\n", *title))
            .map([&](const std::string& advice) { return Written{.range = range, .facts = facts, .advice = advice}; });
    });
}

}  // namespace

constinit const Format kUnityFormat{
    .about = {.name = "unity",
              .extension = "",
              .summary = "Unity terrains, and a script that builds them",
              .is_folder = true},
    .takes = {.range = true, .detail = true, .tile = true},
    .write = write_unity,
    .sizes = unity_sizes,
};

}  // namespace drumlin::exporting
