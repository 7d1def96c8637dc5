// Every form of every built-in recipe, against the hashes in worlds.txt.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <drumlin/height_mesh.hpp>
#include <drumlin/tile_map.hpp>
#include <drumlin/voxel_world.hpp>
#include <fstream>

#include "base/path.hpp"
#include "engine/support.hpp"
#include "pinned/digest.hpp"

namespace drumlin::test {
namespace {

constexpr std::int64_t kSurveySide = 32;
constexpr std::int64_t kSurveySamples = kSurveySide * kSurveySide;

/// Where a world is pinned.
struct Site {
    World world;
    Grid survey;  ///< Coarse, and wide enough to hold some land.
    double x = 0;
    double z = 0;
    bool has_ground = false;
    bool in_bounds = true;

    [[nodiscard]] Detail coarse() const { return {survey.x.step}; }
    [[nodiscard]] Area around(double side) const { return {x - side / 2, z - side / 2, side, side}; }
    [[nodiscard]] Grid close_up() const { return {{x - 20.25, 41, 1.3}, {z - 12, 27, 1}}; }
    [[nodiscard]] PieceKey key(const Quadtree& tree, int level) const {
        const auto piece = [&](double at) { return static_cast<std::int64_t>(std::floor(at / tree.side(level))); };
        return {piece(x), piece(z), level};
    }
};

/// The place in the survey with the most kinds of plant, on dry land if there is any: open sea would pin little.
Site site_near(const World& world, double x, double z) {
    const auto bounds = x == 0 ? world.bounds() : std::nullopt;
    const Area area = bounds.value_or(Area{x - 8192, z - 8192, 16384, 16384});
    const auto across = [](double from, double length) {
        return Axis{from + length / (2 * kSurveySide), kSurveySide, length / kSurveySide};
    };
    Site site{.world = world,
              .survey = {across(area.x, area.width), across(area.z, area.depth)},
              .has_ground = world.field("height").has_value(),
              .in_bounds = bounds || !world.bounds()};
    std::vector<int> scores(kSurveySamples);
    if (site.has_ground) {
        std::vector<float> height(kSurveySamples);
        std::vector<float> water(kSurveySamples);
        std::vector<float> density(kSurveySamples * world.scatter_rules().size());
        checked(
            world.surface(site.survey, {.height = height, .water_level = water, .density = density}, site.coarse()));
        for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = height[i] > water[i] ? 1 : 0;
        for (std::size_t i = 0; i < density.size(); ++i) scores[i % scores.size()] += density[i] > 0 ? 1 : 0;
    }
    const std::int64_t best = std::ranges::max_element(scores) - scores.begin();
    site.x = std::floor(site.survey.x.position(best % kSurveySide));
    site.z = std::floor(site.survey.z.position(best / kSurveySide));
    return site;
}

void add_heights(const Site& site, Digest& digest) {
    if (!site.has_ground) return;
    const Field height = checked(site.world.field("height"));
    std::vector<float> values(checked(sample_count(site.close_up())));
    checked(height.grid(site.close_up(), values));
    digest.add(values);

    std::vector<double> xs;
    std::vector<double> zs;
    for (int i = 0; i < 37; ++i) {
        xs.push_back(site.x + 1.7 * i);
        zs.push_back(site.z - 0.9 * (i * i % 41));
    }
    values.resize(xs.size());
    checked(height.sample({xs, zs}, values));
    digest.add(values);
}

void add_surface(const Site& site, Digest& digest) {
    for (const auto& [grid, detail] : {std::pair{site.close_up(), Detail{}}, {site.survey, site.coarse()}}) {
        const auto count = static_cast<std::size_t>(checked(sample_count(grid)));
        std::vector<float> height(site.has_ground ? count : 0);
        std::vector<float> water(height.size());
        std::vector<std::uint16_t> biome(count);
        std::vector<std::uint16_t> tile(count);
        std::vector<Color> color(count);
        std::vector<float> weights(count * site.world.materials().size());
        std::vector<float> density(count * site.world.scatter_rules().size());
        checked(site.world.surface(grid, {height, water, biome, tile, color, weights, density}, detail));
        digest.add(height, water, biome, tile, color, weights, density);
    }
}

void add_rivers(const Site& site, Digest& digest) {
    for (const auto& [side, detail] : {std::pair{512.0, Detail{}}, {8192.0, Detail{128}}}) {
        for (const River& river : checked(site.world.rivers(site.around(side), detail))) {
            for (const RiverPoint& it : river.points) digest.add(it.x, it.z, it.surface, it.width, it.catchment);
            digest.add(river.end);
        }
    }
}

void add_instances(const std::vector<Instance>& instances, Digest& digest) {
    for (const Instance& it : instances)
        digest.add(it.x, it.y, it.z, it.anchor.x, it.anchor.y, it.anchor.z, it.rule, it.variant, it.turn, it.size);
}

void add_scatter(const Site& site, Digest& digest) {
    add_instances(checked(site.world.scatter(site.around(96))), digest);
}

/// The surface and what is below it, down to the caves.
std::optional<BlockBox> box_at(const Site& site) {
    if (!site.has_ground || !site.in_bounds) return {};
    const Area area = site.around(40);
    const Layers layers = checked(site.world.surface_layers(area));
    const std::int64_t low = layers.low - 48;
    return BlockBox{{static_cast<std::int64_t>(area.x), low, static_cast<std::int64_t>(area.z)},
                    {40, layers.high - low, 40}};
}

void add_blocks(const Site& site, Digest& digest) {
    const auto box = box_at(site);
    if (!box) return;
    std::vector<BlockId> blocks(box->volume());
    checked(site.world.blocks(*box, blocks));
    digest.add(box->origin.y, blocks);
}

void add_voxel_meshes(const Site& site, Digest& digest) {
    const auto box = box_at(site);
    if (!box) return;
    const VoxelWorld voxels = checked(VoxelWorld::create(site.world, {.simd = site.world.simd()}));
    ChunkPos at = ChunkPos::of({box->origin.x + 20, box->origin.y, box->origin.z + 20});
    for (; at.origin().y < box->end().y; ++at.y) {
        for (const bool occlusion : {true, false}) {
            const ChunkMesh mesh = checked(voxels.mesh(at, {occlusion}));
            for (const Quad& quad : mesh.blocks) digest.add(quad.shape, quad.look);
            for (const Quad& quad : mesh.water) digest.add(quad.shape, quad.look);
        }
    }
}

void add_height_meshes(const Site& site, Digest& digest) {
    if (!site.has_ground || !site.in_bounds) return;
    const auto mesher = checked(HeightMesher::create(site.world, {.scatter_levels = 1, .simd = site.world.simd()}));
    for (const int level : {0, 5}) {
        const HeightTile tile = checked(mesher.tile(site.key(mesher.quadtree(), level)));
        for (const HeightVertex& vertex : tile.vertices) {
            digest.add(vertex.x, vertex.z);
            for (const GroundPoint& it : {vertex.own, vertex.parent})
                digest.add(it.y, it.normal_x, it.normal_z, it.color);
        }
        for (const WaterVertex& vertex : tile.water) digest.add(vertex.own, vertex.parent);
        add_instances(tile.scatter, digest);
        const Borders borders{.coarser = Borders::west, .finer = Borders::east};
        for (const PlainMesh& mesh : {mesher.ground(tile, borders, 0.3F), mesher.water(tile, borders, 0.3F)})
            digest.add(mesh.positions, mesh.normals, mesh.colors, mesh.indices);
    }
}

void add_tiles(const Site& site, Digest& digest) {
    if (!site.in_bounds) return;
    const TileMap map = checked(TileMap::create(site.world));
    for (const int level : {0, 4}) digest.add(checked(map.page(site.key(map.quadtree(), level))).indexes);
}

/// A line of worlds.txt.
std::string row_of(std::string_view recipe, std::string_view place, const Site& site) {
    std::string row = fmt::format("{:<18}{:<4}", recipe, place);
    for (const auto add : {add_heights, add_surface, add_rivers, add_scatter, add_blocks, add_voxel_meshes,
                           add_height_meshes, add_tiles}) {
        Digest digest;
        add(site, digest);
        row += digest.value() == 0 ? " ----------" : fmt::format(" {:010x}", digest.value() >> 24U);
    }
    return row;
}

std::vector<std::string> pinned_rows() {
    std::ifstream file(as_path(DRUMLIN_SOURCE_DIR "/tests/pinned/worlds.txt"));
    std::vector<std::string> rows;
    for (std::string row; std::getline(file, row);) {
        if (!row.empty() && !row.starts_with('#')) rows.push_back(row);
    }
    return rows;
}

std::string pinned_row(std::string_view recipe, std::string_view place) {
    for (const std::string& row : pinned_rows()) {
        if (row.starts_with(fmt::format("{:<18}{:<4}", recipe, place))) return row;
    }
    return "(nothing)";
}

std::vector<std::string> recipe_names() {
    std::vector<std::string> names;
    for (const BuiltInRecipe& recipe : built_in_recipes()) names.emplace_back(recipe.name);
    return names;
}

using PinnedWorld = testing::TestWithParam<std::string>;

TEST_P(PinnedWorld, KeepsItsBitsOnEveryInstructionSet) {
    const Recipe recipe = checked(Recipe::built_in(GetParam()));
    for (const Simd simd : available_simd()) {
        const World world = checked(World::create(recipe, {.simd = simd}));
        for (const auto& [place, origin] : {std::pair{"near", 0.0}, {"far", 1e12}}) {
            const std::string row = row_of(GetParam(), place, site_near(world, origin, -origin));
            const std::string pinned = pinned_row(GetParam(), place);
            EXPECT_TRUE(row == pinned) << "on " << name_of(simd)
                                       << ", against tests/pinned/worlds.txt:\nwas: " << pinned << "\nnow: " << row;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Pinned, PinnedWorld, testing::ValuesIn(recipe_names()), [](const auto& test) {
    std::string name = test.param;
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST(Pinned, EveryRowIsOfABuiltInRecipe) { EXPECT_EQ(pinned_rows().size(), 2 * built_in_recipes().size()); }

// Otherwise a build that had lost its vector code would pass on the scalar code alone.
TEST(Pinned, BothScalarAndVectorCodeAreChecked) {
    EXPECT_EQ(available_simd().front(), Simd::scalar);
    EXPECT_NE(available_simd().back(), Simd::scalar);
}

}  // namespace
}  // namespace drumlin::test
