#include <fmt/core.h>

#include <numbers>

#include "export/blocks/parts.hpp"
#include "export/blocks/source.hpp"
#include "export/scene/cubes.hpp"
#include "export/scene/placements.hpp"
#include "export/scene/run.hpp"
#include "export/scene/scenes.hpp"

namespace drumlin::exporting::scene {
namespace {

constexpr std::int64_t kUsualBlocksAcross = 256;
constexpr std::int64_t kLargestCube = 64;
/// Past this, floats cannot tell one block from the next.
constexpr std::int64_t kFarthestBlock = 1 << 24;
/// With its share of vertices.
constexpr double kBytesAFace = 50;
constexpr std::size_t kBytesAPart = std::size_t{24} << 20U;

Parts parts_of(const CubeLattice& lattice) {
    const std::int64_t across = std::max<std::int64_t>(4 / lattice.side, 1) * kChunkSide;
    return {lattice.cubes(), {across, across, across}};
}

std::uint64_t triangles_in(const std::map<Skin, Patch>& patches) {
    std::uint64_t count = 0;
    for (const auto& [skin, patch] : patches) count += patch.indices.size() / 3;
    return count;
}

/// The most that a cube's surface can be from the solid blocks within it.
double error_of(std::int64_t side) { return std::numbers::sqrt3 * static_cast<double>(side - 1); }

/// About how many triangles the columns of a box have at full detail, from a few of them.
double guess_triangles(const Job& job, const Skins& skins, const BlockBox& columns) {
    constexpr int kProbes = 4;
    ExportOptions options = job.options;
    options.progress = {};
    const Job quiet = job.with(options);
    double triangles = 0;
    double area = 0;
    for (int i = 0; i < kProbes * kProbes; ++i) {
        const auto start = [](std::int64_t size, int n) { return size * (2 * n + 1) / (2 * kProbes) / kCube * kCube; };
        BlockBox part{{start(columns.size.x, i % kProbes), 0, start(columns.size.z, i / kProbes)}, {kCube, 1, kCube}};
        CubeLattice lattice{columns};
        const BlockBox blocks = lattice.blocks_of(part);
        if (!job.grid.y) {
            const Layers layers = or_throw(usual_layers(quiet, blocks));
            lattice.box.origin.y = layers.low;
            lattice.box.size.y = layers.high - layers.low;
        }
        part.size = {blocks.size.x, std::min<std::int64_t>(lattice.box.size.y, 1024), blocks.size.z};
        triangles += static_cast<double>(triangles_in(mesh_cubes(quiet, skins, lattice, part)));
        area += static_cast<double>(blocks.size.x * blocks.size.z);
    }
    return triangles / area * static_cast<double>(columns.size.x) * static_cast<double>(columns.size.z);
}

/// The job's box, unless it is plainly too much for a file.
BlockBox checked_box(const Job& job, const Skins& skins, std::int64_t side) {
    const BlockBox columns = or_throw(asked_box(job));
    const double area = static_cast<double>(columns.size.x) * static_cast<double>(columns.size.z);
    if (area * static_cast<double>(job.grid.y ? columns.size.y : kCube) > 0x1p38)
        refuse("a scene can be made from at most 2^38 blocks", "use a smaller --size or --y");
    if (area > 0x1p20) {
        const double guess = guess_triangles(job, skins, columns) / static_cast<double>(side * side);
        check_glb_size(kBytesAFace * std::min(guess, static_cast<double>(job.options.triangles.value_or(INT64_MAX))));
    }
    const BlockBox box = or_throw(block_box(job));
    if (std::max({-box.origin.y, box.end().y, box.size.x / 2, box.size.z / 2}) > kFarthestBlock)
        refuse(fmt::format("a scene of blocks reaches at most {} m from its origin", kFarthestBlock));
    return box;
}

/// Enlarges the cubes until their triangles fit the budget.
void fit_budget(const Job& job, const Skins& skins, std::uint64_t budget, double progress, CubeLattice& lattice) {
    while (true) {
        const Parts parts = parts_of(lattice);
        std::uint64_t count = 0;
        run_tiles<std::uint64_t>(
            job, parts.count(), kBytesAPart, {progress, progress},
            [&](std::int64_t part) { return triangles_in(mesh_cubes(job, skins, lattice, parts[part])); },
            [&](std::uint64_t triangles) { count += triangles; });
        if (count <= budget) return;
        if (lattice.side == kLargestCube) {
            refuse(fmt::format("this region needs at least {} triangles, not {}", count, budget),
                   "allow more --triangles, or use a smaller --size");
        }
        // Detail goes with the cubes' area, and a little faster.
        const double guess = std::sqrt(0.7 * static_cast<double>(count) / static_cast<double>(budget));
        const double side = std::min(guess * static_cast<double>(lattice.side), double{kLargestCube});
        lattice.side = std::max(static_cast<std::int64_t>(side), lattice.side + 1);
    }
}

Box ground_of_blocks(const BlockBox& box) {
    return {.x = {double(box.origin.x), double(box.end().x)}, .z = {double(box.origin.z), double(box.end().z)}};
}

/// Only a rule with a model and no structure has no blocks to show for it. This is the most that each could place.
std::vector<double> expected_models(const World& world, const BlockBox& box) {
    constexpr double kSitesASpacing = 0.63;
    std::vector<double> counts;
    for (const ScatterRule& rule : world.scatter_rules()) {
        const double sites = kSitesASpacing * double(box.size.x) * double(box.size.z) / (rule.spacing * rule.spacing);
        counts.push_back(rule.model && rule.structure.empty() ? sites : 0);
    }
    return counts;
}

SceneReport add_cubes(const Job& job, const Skins& skins, const CubeLattice& lattice, Glb& glb) {
    struct Made {
        BlockBox part;
        std::map<Skin, Patch> patches;
        std::vector<Placement> placements;
    };
    SceneReport report{.centre = {double(lattice.centre().x), 0, double(lattice.centre().z)},
                       .max_error = error_of(lattice.side)};
    Placements placements(job, ground_of_blocks(lattice.box), report.centre, expected_models(job.world, lattice.box));
    const auto footing = [&](const Instance& instance) {
        return lattice.box.contains(instance.anchor) ? std::optional(float(instance.anchor.y)) : std::nullopt;
    };
    const Parts parts = parts_of(lattice);
    const std::int64_t tall = Parts({{}, {1, lattice.cubes().size.y, 1}}, parts[0].size).count();
    const auto make = [&](std::int64_t index) {
        // Upwards first, so that a part joins only those of its own row and the last.
        const BlockBox part = parts[index % tall * (parts.count() / tall) + index / tall];
        Made made{part, mesh_cubes(job, skins, lattice, part), {}};
        if (part.origin.y == 0) made.placements = placements.gather(ground_of_blocks(lattice.blocks_of(part)), footing);
        return made;
    };
    std::map<Skin, Geometry> geometries;
    run_tiles<Made>(job, parts.count(), kBytesAPart, share_after_layers(job), make, [&](const Made& made) {
        if (made.part.origin.x == 0 && made.part.origin.y == 0) {
            for (auto& [skin, geometry] : geometries) geometry.start_row();
        }
        for (const auto& [skin, patch] : made.patches)
            geometries.try_emplace(skin, glb, Geometry::Has{.uv = true, .color = true}).first->second.add(patch);
        placements.add(made.placements);
    });
    if (geometries.empty()) refuse("there are no blocks in this region", "check --origin and --y");

    std::array<std::vector<std::string>, 2> primitives;
    for (auto& [skin, geometry] : geometries) {
        const std::size_t material = glb.add_material(skins.material(skin, glb));
        primitives[skin.first == kWater ? 1 : 0].push_back(geometry.primitive(material));
        report.triangles += geometry.triangles();
    }
    glb.add_object("terrain", primitives[0]);
    glb.add_object("water", primitives[1]);
    placements.finish(glb, report);
    return report;
}

}  // namespace

Scene add_blocks(const Job& asked, Glb& glb) {
    Region region = asked.options.region;
    const auto usual = [](const Axis& axis) { return std::min(axis.count, kUsualBlocksAcross); };
    region.size = region.size.value_or(Region::Size{usual(asked.grid.x), usual(asked.grid.z)});
    const Grid grid = or_throw(region_grid(asked.world, region));
    const Job job = asked.over(grid);

    const Skins skins(job.world);
    std::int64_t side = 1;
    while (side < kLargestCube && error_of(side + 1) <= job.options.max_error.value_or(0)) ++side;
    CubeLattice lattice{checked_box(job, skins, side), side};
    if (job.options.triangles) fit_budget(job, skins, *job.options.triangles, share_after_layers(job).low, lattice);
    return {grid_of(lattice.box), add_cubes(job, skins, lattice, glb)};
}

}  // namespace drumlin::exporting::scene
