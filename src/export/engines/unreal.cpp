// An Unreal landscape: a height map, a weight map for each layer, trees, and the numbers for its import dialog.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "export/engines/scenery.hpp"
#include "export/height_scale.hpp"
#include "export/kernels.hpp"
#include "export/png_writer.hpp"
#include "export/sizes.hpp"

namespace drumlin::exporting {
namespace {

Result<SizeRule> unreal_sizes(std::optional<std::int64_t> /*tile*/) {
    return SizeRule{.target = "Unreal",
                    .help =
                        "Epic advises 127, 253, 505, 1009, 2017, 4033 or 8129; each side must be 1 more than up to "
                        "32 components of 7, 15, 31, 63, 127 or 255 quads, or of twice as many",
                    .lengths = {63, 126, 254, 510, 127, 255, 62, 31, 30, 15, 14, 7},
                    .most = 32,
                    .least_cover = 0.98};  // The advised sizes fall just short of powers of two.
}

/// What is typed into the dialog, in centimetres.
struct Landscape {
    Pieces components;
    std::int64_t sections = components.length % 2 == 0 ? 2 : 1;  ///< Along a component's side.
    Triple scale = {};
    Triple centre = {};
    Triple corner = {};  ///< Where the actor ends up.
};

/// Unreal puts a value v at the actor's z + (v - 32768) * z scale / 128.
Landscape landscape_of(const Grid& grid, const Pieces& components, const EngineFrame& frame, Range range) {
    const double per_value = (range.high - range.low) / 65535;
    const double middle = range.low + 32768 * per_value;
    return {.components = components,
            .scale = in_engine(Engine::unreal, grid.x.step, 128 * per_value, grid.x.step),
            .centre = frame.place({frame.x, middle, frame.z}),
            .corner = frame.place({grid.x.position(0), middle, grid.z.position(0)})};
}

Result<void> add_weight_maps(const Job& job, Range share) {
    std::vector<std::string> names = layer_names(job.world);
    for (std::string& name : names) name = fmt::format("weight_{}.png", name);
    const auto paint = [&](const Window& window, std::span<PngCanvas> canvases) {
        return sample_weights(job, window, canvases[0].samples).map([&] {
            const std::size_t count = window.width * window.height;
            std::vector<std::uint8_t> planes(count * canvases.size());
            weights_to_bytes(job.world.simd(), canvases[0].samples, count, planes);
            for (std::size_t i = 0; i < canvases.size(); ++i)
                std::copy_n(&planes[i * count], count, canvases[i].pixels.begin());
        });
    };
    return job.files.add_together(names, [&](std::span<Output> outputs) {
        return write_pngs(job, outputs, {job.grid.x.count, job.grid.z.count, PngPixel::grey8}, paint,
                          {.bytes_per_sample = 5 * names.size(), .share = share});
    });
}

/// A data table wants a first column that names each row.
Result<void> add_unreal_trees(const Job& job, const EngineFrame& frame, Range share) {
    const auto print = [&](const Instance& tree, std::int64_t square, std::size_t index, std::string& text) {
        fmt::format_to(std::back_inserter(text), "t{}_{},{},{:.1f},{:.2f},{:.3f}\n", square, index, tree.rule,
                       fmt::join(frame.place({tree.x, tree.y, tree.z}), ","), frame.turn(tree.turn), tree.size);
    };
    return add_tree_list(job, "trees.csv", "Name,Tree,X,Y,Z,Yaw,Scale\n", print, share).map([](std::uint64_t) {});
}

std::string unreal_advice(const Grid& grid, const Landscape& landscape) {
    return fmt::format(
        "1. In Unreal, run import_scenery.py with Tools > Execute Python Script.\n"
        "2. In Landscape mode, choose Import from File, and give:\n"
        "     Heightmap File          heightmap.png\n"
        "     Material                M_Landscape, with weight_NAME.png for each layer NAME\n"
        "     Location                {0:.3f}\n"
        "     Scale                   {1:.6f}\n"
        "     Section Size            {2} x {2} quads\n"
        "     Sections Per Component  {3} x {3}\n"
        "     Number of Components    {4} x {5}\n"
        "     Overall Resolution      {6} x {7}\n"
        "   The new actor's Location should then be {8:.3f}.\n",
        fmt::join(landscape.centre, ", "), fmt::join(landscape.scale, ", "),
        landscape.components.length / landscape.sections, landscape.sections, landscape.components.across,
        landscape.components.down, grid.x.count, grid.z.count, fmt::join(landscape.corner, ", "));
}

Result<Written> write_unreal(const Job& job) {
    const Result<Pieces> components = unreal_sizes({})->cut({job.grid.x.count, job.grid.z.count});
    if (!components) return tl::unexpected(components.error());
    const EngineFrame frame = centred_frame(Engine::unreal, job.grid);

    std::string scenery;
    const auto write = [&](const HeightScale& scale, Range share) {
        const auto heights = [&](Output& output) {
            return write_height_png(job.writing(output), scale, part_of(share, 0, 0.2));
        };
        return job.files.add("heightmap.png", heights)
            .and_then([&] { return add_weight_maps(job, part_of(share, 0.2, 0.7)); })
            .and_then([&] { return add_unreal_trees(job, frame, part_of(share, 0.7, 0.85)); })
            .and_then([&] { return add_scenery(job, frame, part_of(share, 0.85, 1)); })
            .map([&](const std::string& keys) { scenery = keys; });
    };
    const Result<Range> range =
        job.files.add("import_scenery.py", kUnrealScript).and_then([&] { return with_height_scale(job, write, 0.15); });
    if (!range) return tl::unexpected(range.error());

    const Landscape landscape = landscape_of(job.grid, *components, frame, *range);
    const std::string facts = fmt::format(
        R"({{"unreal":{{"scale":[{}],"location":[{}],"actor_location":[{}],"section_size":{},)"
        R"("sections_per_component":{},"components":[{},{}]}},{}}})",
        fmt::join(landscape.scale, ","), fmt::join(landscape.centre, ","), fmt::join(landscape.corner, ","),
        components->length / landscape.sections, landscape.sections, components->across, components->down, scenery);
    return add_advice(job.files, unreal_advice(job.grid, landscape)).map([&](const std::string& advice) {
        return Written{.range = *range, .facts = facts, .advice = advice};
    });
}

}  // namespace

constinit const Format kUnrealFormat{
    .about = {.name = "unreal",
              .extension = "",
              .summary = "an Unreal landscape, with its layers and trees",
              .is_folder = true},
    .takes = {.range = true, .detail = true},
    .write = write_unreal,
    .sizes = unreal_sizes,
};

}  // namespace drumlin::exporting
