#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <drumlin/plant_models.hpp>
#include <drumlin/voxel_world.hpp>
#include <numbers>
#include <set>

#include "engine/support.hpp"
#include "scene/glb_file.hpp"

namespace drumlin::test {
namespace {

using ::testing::HasSubstr;
using Primitive = GlbFile::Primitive;

std::string land_of(std::string_view height) { return fmt::format("[fields]\nheight = '{}'\n", height); }

const std::string kCoast = land_of("10 + 60 * perlin(period = 170, octaves = 6)") + "[world]\nsea_level = 0\n";
const std::string kLakes =
    land_of("10 + 60 * perlin(period = 170, octaves = 6)") + "water_level = 'if(x > 0, 4, -3)'\n";
const std::string kCliffs = land_of("30 * floor(4 * perlin(period = 90, octaves = 2))");
const std::string kOaks = "[[scatter]]\nname = 'oak'\nstructure = 'oak'\n";

Region region_of(double x, double z, std::int64_t width, std::int64_t depth, std::optional<double> step = {}) {
    return {Region::Origin{x, z}, Region::Size{width, depth}, step};
}

/// Twice its area, as seen from above.
double plan_area(const Triple& a, const Triple& b, const Triple& c) {
    return (double{b[2]} - a[2]) * (double{c[0]} - a[0]) - (double{b[0]} - a[0]) * (double{c[2]} - a[2]);
}

/// The height of the triangles at each of the file's samples, or NaN where there is none.
std::vector<double> surface_of(const GlbFile& file, const Primitive& mesh) {
    const Grid& grid = file.grid;
    std::vector<double> heights(grid.x.count * grid.z.count, std::nan(""));
    const auto in_cells = [&](const Triple& at) {
        return Triple{float(std::round(at[0] / grid.x.step + double(grid.x.count - 1) / 2)), at[1],
                      float(std::round(at[2] / grid.z.step + double(grid.z.count - 1) / 2))};
    };
    for (const auto& corners : mesh.triangles) {
        const Triple a = in_cells(mesh.positions.at(corners[0]));
        const Triple b = in_cells(mesh.positions.at(corners[1]));
        const Triple c = in_cells(mesh.positions.at(corners[2]));
        for (auto z = int(std::min({a[2], b[2], c[2]})); z <= int(std::max({a[2], b[2], c[2]})); ++z) {
            for (auto x = int(std::min({a[0], b[0], c[0]})); x <= int(std::max({a[0], b[0], c[0]})); ++x) {
                const Triple at{float(x), 0, float(z)};
                const std::array parts{plan_area(b, c, at), plan_area(c, a, at), plan_area(a, b, at)};
                if (std::ranges::min(parts) < 0) continue;
                heights.at(z * grid.x.count + x) =
                    (parts[0] * a[1] + parts[1] * b[1] + parts[2] * c[1]) / plan_area(a, b, c);
            }
        }
    }
    return heights;
}

double worst_error(const World& world, const GlbFile& file) {
    const std::vector<float> truth = samples(checked(world.field("height")), file.grid);
    const std::vector<double> surface = surface_of(file, file.object("terrain").at(0));
    double worst = 0;
    for (std::size_t i = 0; i < truth.size(); ++i)
        worst = std::isnan(surface[i]) ? INFINITY : std::max(worst, std::abs(surface[i] - truth[i]));
    return worst;
}

/// One sheet, facing up, with no repeated vertex and no open edge but its rim.
void expect_one_sheet(const GlbFile& file) {
    const Primitive ground = file.object("terrain").at(0);
    EXPECT_EQ(std::set(ground.positions.begin(), ground.positions.end()).size(), ground.positions.size());
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (const auto& [a, b, c] : ground.triangles) {
        ASSERT_GT(plan_area(ground.positions.at(a), ground.positions.at(b), ground.positions.at(c)), 0);
        ASSERT_TRUE(edges.emplace(a, b).second && edges.emplace(b, c).second && edges.emplace(c, a).second);
    }
    const auto on_rim = [&](const Triple& a, const Triple& b, int axis, const Axis& along) {
        return a[axis] == b[axis] && std::abs(a[axis]) == float(double(along.count - 1) / 2 * along.step);
    };
    for (const auto& [from, to] : edges) {
        const Triple& a = ground.positions[from];
        const Triple& b = ground.positions[to];
        ASSERT_TRUE(edges.contains({to, from}) || on_rim(a, b, 0, file.grid.x) || on_rim(a, b, 2, file.grid.z));
    }
}

std::uint64_t triangles_of(const GlbFile& file) {
    std::uint64_t count = 0;
    for (const char* name : {"terrain", "water"}) {
        for (const Primitive& primitive : file.object(name)) count += primitive.triangles.size();
    }
    return count;
}

Region random_region(Random& random) {
    const double far = random.pick({0.0, -1e12, 1e12});
    const std::int64_t width = random.pick({2, 3, 129, 130, 200, 270});
    const std::int64_t depth = random.whole(2, 150);
    return region_of(far - 100, -far - 31, width, depth, random.pick({0.25, 0.3, 1.0}));
}

TEST(GlbMesh, TheErrorBoundHoldsAtEverySampleWithNoCracks) {
    const std::array worlds{world_of(kCoast), world_of(kCliffs), world_of(kLakes)};
    for (std::uint64_t trial = 0; trial < trials(12); ++trial) {
        SCOPED_TRACE(trial);
        Random random(trial);
        const World& world = worlds[trial % worlds.size()];
        const double bound = std::array{0.0, 0.05, 1.0, 20.0}[trial % 4];
        const GlbFile file(world, {.region = random_region(random), .max_error = bound});
        const double measured = worst_error(world, file);
        EXPECT_LE(measured, bound + 1e-9);
        EXPECT_NEAR(file.report.max_error, measured, 1e-9);
        expect_one_sheet(file);
    }
}

TEST(GlbMesh, TheBudgetHoldsWithItsWaterAndIsPutToUse) {
    for (const std::string& recipe : {kCoast, kLakes, kCliffs}) {
        const World world = world_of(recipe);
        double last_error = INFINITY;
        for (const std::uint64_t budget : {24, 600, 6000}) {
            SCOPED_TRACE(fmt::format("{}{}", recipe, budget));
            const GlbFile file(world, {.region = region_of(-150, 40, 300, 140, 0.75), .triangles = budget});
            EXPECT_EQ(triangles_of(file), file.report.triangles);
            EXPECT_LE(file.report.triangles, budget);
            const double error = worst_error(world, file);
            EXPECT_TRUE(budget == 24 || error == 0 || file.report.triangles > budget * 8 / 10) << file.report.triangles;
            EXPECT_NEAR(file.report.max_error, error, 1e-9);
            EXPECT_LE(error, std::exchange(last_error, error));
            expect_one_sheet(file);
        }
    }
}

TEST(GlbMesh, APlaneNeedsTwoTrianglesAndBoundsAreCoveredToTheirEdges) {
    const World world =
        world_of(land_of("x / 3 - z / 7") + "[world]\nbounds = { origin = [100, -50], size = [60, 40] }\n");
    const GlbFile file(world, {});
    const Primitive ground = file.object("terrain").at(0);
    ASSERT_EQ(ground.triangles.size(), 2U);
    EXPECT_EQ(std::pair(file.report.centre.x, file.report.centre.z), std::pair(130.0, -30.0));
    for (const auto& [x, y, z] : ground.positions) {
        EXPECT_EQ(std::pair(std::abs(x), std::abs(z)), std::pair(30.0F, 20.0F));
        EXPECT_NEAR(y, (x + 130) / 3 - (z - 30) / 7, 1e-4);
    }
    const float length = std::sqrt(1 + 1 / 9.0F + 1 / 49.0F);
    for (const Triple& normal : ground.normals)
        EXPECT_THAT(normal,
                    testing::Pointwise(testing::FloatNear(1e-4F), {-1 / (3 * length), 1 / length, 1 / (7 * length)}));
    EXPECT_FALSE(file.nodes.contains("water"));
}

TEST(GlbMesh, TheNormalMapHoldsWhatTheTrianglesLeaveOut) {
    // Level at every sample. Between the first two it rises to the east, and falls to the south.
    const World world = world_of(land_of("0.3 * sin(x * pi / 8) - 0.6 * sin(z * pi / 8)"));
    const Bitmap map = GlbFile(world, {.region = region_of(0, 0, 3, 3, 8)}).object("terrain").at(0).normal_map;
    const Color tilt = map.texels.at(0).color;
    EXPECT_NEAR(tilt.red, 128 - 10, 1);    // West.
    EXPECT_NEAR(tilt.green, 128 - 20, 1);  // South: green is north.
}

TEST(GlbMesh, WaterIsApartSeeThroughAndAtItsLevel) {
    const Region region = region_of(-140, -70, 280, 140);
    const GlbFile coast(world_of(kCoast), {.region = region, .triangles = 2000});
    EXPECT_EQ(coast.object("water").at(0).triangles.size(), 2U);
    for (const std::string& recipe : {kCoast, kLakes}) {
        const World world = world_of(recipe);
        const GlbFile file(world, {.region = region, .max_error = 0.02});
        const Primitive water = file.object("water").at(0);
        EXPECT_EQ(water.alpha_mode, "BLEND");
        const std::vector<float> levels = samples(checked(world.field("water_level")), file.grid);
        const std::vector<float> heights = samples(checked(world.field("height")), file.grid);
        const std::vector<double> surface = surface_of(file, water);
        int wet = 0;
        for (std::size_t i = 0; i < levels.size(); ++i) {
            if (std::abs(file.grid.x.position(std::int64_t(i) % 280)) < 8) continue;  // The two lakes meet in a step.
            if (levels[i] > heights[i] + 0.05) {
                ASSERT_NEAR(surface[i], levels[i], 1e-4) << i;
                ++wet;
            } else {
                ASSERT_FALSE(surface[i] > heights[i] + 0.05) << i;
            }
        }
        EXPECT_GT(wet, 1000);
    }
}

TEST(GlbScatter, EveryInstanceIsANodeThatStandsOnTheGround) {
    const World world =
        world_of(land_of("40 * perlin(period = 100)") + kOaks + "[[scatter]]\nname = 'camp'\nspacing = 60\n");
    const GlbFile file(world, {.region = region_of(1e12, -100, 201, 151), .max_error = 0.1});
    std::map<std::pair<float, float>, GlbFile::Node> placed;
    for (const auto& [name, node] : file.nodes) {
        if (!node.translation.empty()) placed[{node.translation[0], node.translation[2]}] = node;
    }
    const std::vector<Instance> instances = checked(world.scatter({1e12, -100, 200, 150}));
    ASSERT_GT(instances.size(), 100U);
    EXPECT_EQ(placed.size(), instances.size());
    EXPECT_EQ(std::pair(file.report.instances, file.report.instances_left_out), std::pair(instances.size(), 0UL));
    const Field height = checked(world.field("height"));
    for (const Instance& instance : instances) {
        const GlbFile::Node node = placed.at({instance.x - 1e12 - 100, instance.z + 25});
        EXPECT_NEAR(node.translation[1], checked(height.at(instance.x, instance.z)), 0.15);
        EXPECT_FLOAT_EQ(float(node.scale.at(1)), instance.size);
        EXPECT_NEAR(node.rotation.at(1), -std::sin(instance.turn * std::numbers::pi / 360), 1e-6);
        EXPECT_EQ(node.mesh >= 0, instance.rule == 0);
    }
}

TEST(GlbScatter, ALimitThinsTheSmallThingsFirstAndSaysSo) {
    const World world = world_of(land_of("0") + kOaks + "[[scatter]]\nname = 'grass'\nblock = 'tall_grass'\n");
    const std::size_t oaks = checked(world.scatter_of(std::array{0U}, {0, 0, 100, 100})).size();
    const std::size_t all = checked(world.scatter({0, 0, 100, 100})).size();
    const GlbFile file(world, {.region = region_of(0, 0, 101, 101), .instances = 400, .gpu_instancing = true});
    EXPECT_EQ(file.nodes.at("oak").batch.size(), oaks);
    EXPECT_EQ(oaks + file.nodes.at("grass").batch.size(), file.report.instances);
    EXPECT_THAT(file.report.instances, testing::AllOf(testing::Le(400U), testing::Gt(390U)));
    EXPECT_EQ(file.report.instances + file.report.instances_left_out, all);
    EXPECT_EQ(GlbFile(world, {.region = region_of(0, 0, 101, 101), .instances = 0}).nodes.size(), 1U);
}

TEST(GlbScatter, PropsAndScatterShareAModelAndNamesStayText) {
    const std::string name = "a\"}],\\ <é>";
    const World world =
        world_of(land_of("5") + fmt::format("[[scatter]]\nname = '{0}'\nmodel = 'chicken'\nspacing = 9\n"
                                            "[[props]]\nname = '{0}!'\nmodel = 'chicken'\nat = [3, 4]\n"
                                            "[[props]]\nname = 'away'\nmodel = 'chicken'\nat = [300, 4]\n",
                                            name));
    for (const SceneForm form : {SceneForm::mesh, SceneForm::voxel}) {
        const GlbFile file(world, {.region = region_of(-20, -20, 41, 41), .form = form});
        EXPECT_THAT(file.nodes.at(name + "!").translation, testing::ElementsAre(3, 5, 4));
        EXPECT_EQ(file.nodes.at(name + " 1").mesh, file.nodes.at(name + "!").mesh);
        EXPECT_FALSE(file.nodes.contains("away"));
    }
}

TEST(GlbScatter, AGeneratedModelHasItsRulesSize) {
    const World world = world_of(land_of("0") + kOaks + "[[scatter]]\nname = 'camp'\n");
    const ScatterRule& oak = world.scatter_rules()[0];
    EXPECT_NEAR(model_of(oak)->bounds.y.high, oak.height, 0.15 * oak.height);
    EXPECT_NEAR(model_of(oak)->bounds.x.high, oak.radius, 0.3 * oak.radius);
    EXPECT_LT(4 * model_of(oak, 0)->indices.size(), model_of(oak)->indices.size());
    EXPECT_EQ(model_of(world.scatter_rules()[1]), nullptr);
}

/// What the blocks' triangles enclose. Expects that they leave no gap, not even a T-junction.
double closed_volume(const GlbFile& file) {
    std::map<std::pair<Triple, Triple>, int> edges;
    double volume = 0;
    for (const Primitive& primitive : file.object("terrain")) {
        for (const auto& corners : primitive.triangles) {
            const auto at = [&](int i) { return primitive.positions.at(corners[i % 3]); };
            volume += plan_area(at(0), at(1), at(2)) * (at(0)[1] + at(1)[1] + at(2)[1]) / 6;
            for (int i = 0; i < 3; ++i) edges[std::minmax({at(i), at(i + 1)})] += at(i) < at(i + 1) ? 1 : -1;
        }
    }
    EXPECT_EQ(std::ranges::count_if(edges, [](const auto& edge) { return edge.second != 0; }), 0);
    return volume;
}

TEST(GlbVoxels, TheBlocksAndTheirEditsAreAClosedWeldedSolid) {
    const World world = world_of(kCoast);
    VoxelWorld edits = checked(VoxelWorld::create(world));
    const BlockId brick = checked(world.block_id("brick"));
    constexpr std::int64_t kFar = -1'000'000'000'000;
    checked(edits.fill({{kFar + 120, 140, 3}, {20, 2, 1}}, brick));
    const GlbFile file(world, {.region = region_of(kFar, -7, 150, 40), .form = SceneForm::voxel, .edits = &edits});

    const Axis y = file.grid.y.value_or(Axis{});
    const BlockBox box{{kFar, std::int64_t(y.origin), -7}, {150, y.count, 40}};
    std::vector<BlockId> blocks(box.volume());
    checked(edits.blocks(box, blocks));
    EXPECT_NEAR(closed_volume(file), double(std::ranges::count_if(blocks, [](BlockId id) { return id > kWater; })),
                1e-3);

    const std::vector<Primitive> skins = file.object("terrain");
    const auto bricks = std::ranges::find(skins, "brick", &Primitive::material);
    ASSERT_NE(bricks, skins.end());
    EXPECT_EQ(std::ranges::min(bricks->positions), (Triple{45, 140, -10}));
    EXPECT_EQ(std::ranges::max(bricks->positions), (Triple{65, 142, -9}));
    std::set<std::pair<Triple, Triple>> distinct;
    for (std::size_t i = 0; i < bricks->positions.size(); ++i)
        distinct.emplace(bricks->positions[i], bricks->normals[i]);
    EXPECT_EQ(distinct.size(), bricks->positions.size());
    EXPECT_EQ(bricks->texture.width, 16);
}

TEST(GlbVoxels, LargerCubesKeepToABudgetOrABound) {
    const World world = world_of(land_of("20 * perlin(period = 50, octaves = 2)"));
    const ExportOptions whole{.region = region_of(-50, -33, 100, 70), .form = SceneForm::voxel};
    const GlbFile exact(world, whole);
    ExportOptions options = whole;
    options.triangles = exact.report.triangles / 10;
    const GlbFile small(world, options);
    EXPECT_LE(triangles_of(small), exact.report.triangles / 10);
    EXPECT_GE(closed_volume(small), closed_volume(exact));

    options = whole;
    options.max_error = 4;
    const GlbFile near(world, options);
    ASSERT_FALSE(near.object("terrain").empty());
    EXPECT_LT(4 * triangles_of(near), exact.report.triangles);
    const std::vector<float> heights = samples(checked(world.field("height")), {exact.grid.x, exact.grid.z});
    for (const Primitive& primitive : near.object("terrain")) {
        for (const auto& [x, y, z] : primitive.positions) {
            double nearest = INFINITY;
            for (int i = 0; i < 100 * 70; ++i) {
                const auto gap = [](double at, int low) { return std::max({low - at, at - low - 1, 0.0}); };
                const double above = std::max(y - std::ceil(heights[i]), 0.0F);
                const double east = gap(x, i % 100 - 50);
                const double south = gap(z, i / 100 - 35);
                nearest = std::min(nearest, east * east + above * above + south * south);
            }
            ASSERT_LE(std::sqrt(nearest), near.report.max_error);
        }
    }
    EXPECT_LE(near.report.max_error, 4);
}

TEST(Glb, TheBytesAreTheSameOnAnyThreadsAndInstructions) {
    for (const SceneForm form : {SceneForm::mesh, SceneForm::voxel}) {
        ExportOptions options{.region = region_of(-100, 0, 200, 140), .form = form};
        if (form == SceneForm::mesh) options.triangles = 5000;
        const GlbFile usual(world_of(kLakes + kOaks), options);
        options.threads = {1};
        EXPECT_TRUE(GlbFile(world_of(kLakes + kOaks, {.simd = Simd::scalar}), options).bytes == usual.bytes);
    }
}

TEST(Glb, WhatCannotBeWrittenIsRefusedWithItsCause) {
    const World world = world_of(kCoast);
    const Region small = region_of(0, 0, 300, 9);
    const auto voxel = SceneForm::voxel;
    EXPECT_THAT(glb_error(world, {.region = small, .triangles = 3}), HasSubstr("needs at least"));
    EXPECT_THAT(glb_error(world, {.region = small, .form = voxel, .triangles = 3}), HasSubstr("needs at least"));
    EXPECT_THAT(glb_error(world, {.triangles = 9, .max_error = 1}), HasSubstr("not both"));
    EXPECT_THAT(glb_error(world, {.max_error = NAN}), HasSubstr("from 0 up"));
    EXPECT_THAT(glb_error(world, {.region = region_of(0, 0, 1, 9)}), HasSubstr("from 2 to 32769 samples"));
    EXPECT_THAT(glb_error(world, {.region = {.y = Range{0, 9}}}), HasSubstr("--form voxel"));
    EXPECT_THAT(glb_error(world, {.region = {.step = 2}, .form = voxel}), HasSubstr("cannot take --step"));
    EXPECT_THAT(glb_error(world, {.region = {.y = Range{900, 901}}, .form = voxel}), HasSubstr("no blocks"));
    EXPECT_THAT(glb_error(world, {.format = "png", .triangles = 9}), HasSubstr("cannot take --triangles"));
    EXPECT_THAT(glb_error(world_of(land_of("sqrt(x)")), {}), HasSubstr("height"));
    EXPECT_THAT(glb_error(world, {.progress = [](double) { return false; }}), HasSubstr("cancelled"));

    // These are known before any tile is made.
    const Progress never = [](double) { return false; };
    const Region vast = region_of(0, 0, 20'000, 20'000);
    EXPECT_THAT(glb_error(world, {.region = vast, .triangles = 200'000'000, .progress = never}), HasSubstr("4 GiB"));
    EXPECT_THAT(glb_error(world, {.region = vast, .form = voxel, .progress = never}), HasSubstr("4 GiB"));
}

}  // namespace
}  // namespace drumlin::test
