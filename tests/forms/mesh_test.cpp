// Single tiles of height meshes, and pages of tile maps.

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "forms/host.hpp"

namespace drumlin::test {
namespace {

using ::testing::HasSubstr;

HeightMesher mesher_of(const std::string& recipe, const HeightMeshOptions& options = {.cells = 8}) {
    return checked(HeightMesher::create(world_of(recipe), options));
}

PieceKey random_key(Random& random, const Quadtree& quadtree) {
    const auto level = static_cast<int>(random.whole(0, 6));
    const auto index = [&] {
        return static_cast<std::int64_t>(random.pick({0.0, 1e12, -1e12}) / quadtree.side(level)) + random.whole(-3, 3);
    };
    return {index(), index(), level};
}

TEST(HeightTiles, NeighboursHaveTheSameBitsAlongTheirSides) {
    int wet = 0;
    for (std::uint64_t trial = 0; trial < trials(60); ++trial) {
        Random random(trial);
        const HeightMesher mesher = mesher_of(kHills, {.cell = random.pick({1.0, 20.0, 0.3}), .cells = 8});
        const PieceKey key = random_key(random, mesher.quadtree());
        const HeightTile tile = checked(mesher.tile(key));
        const auto compare = [&](const PieceKey& next, int ours, int stride) {
            const HeightTile other = checked(mesher.tile(next));
            for (int i = 0; i <= 8 * stride; i += stride) {
                ASSERT_EQ(tile.vertices[ours + i].own, other.vertices[i].own) << key;
                ASSERT_EQ(tile.vertices[ours + i].parent, other.vertices[i].parent) << key;
                if (tile.water.empty() || other.water.empty()) continue;
                ASSERT_EQ(tile.water[ours + i], other.water[i]) << key;
                ++wet;
            }
        };
        compare({key.x + 1, key.z, key.level}, 8, 9);
        compare({key.x, key.z + 1, key.level}, 72, 1);
    }
    EXPECT_GT(wet, 0);
}

// The tests of joins rely on this.
TEST(HeightTiles, CoarserLevelsHaveOtherHeightsAtTheSamePlaces) {
    const HeightMesher mesher = mesher_of(kHills);
    for (int level = 0; level < 6; ++level) {
        const HeightVertex corner = checked(mesher.tile({1, 2, level})).vertices.front();
        EXPECT_NE(corner.own.y, corner.parent.y) << level;
    }
}

TEST(HeightTiles, AtFullMorphHaveTheirParentsShape) {
    const HeightMesher mesher = mesher_of(kHills);
    for (std::uint64_t trial = 0; trial < trials(40); ++trial) {
        Random random(trial);
        const PieceKey key = random_key(random, mesher.quadtree());
        const HeightTile tile = checked(mesher.tile(key));
        const HeightTile parent = checked(mesher.tile(key.parent()));
        const auto above = [&](int column, int row) {
            return parent.vertices[((key.z & 1) * 4 + row) * 9 + (key.x & 1) * 4 + column].own;
        };
        for (int i = 0; i < 81; ++i) {
            const int column = i % 9;
            const int row = i / 9;
            const GroundPoint north_east = above((column + 1) / 2, row / 2);
            const GroundPoint south_west = above(column / 2, (row + 1) / 2);
            ASSERT_EQ(tile.vertices[i].parent.y, (north_east.y + south_west.y) / 2) << key;
            ASSERT_TRUE(column % 2 + row % 2 > 0 || tile.vertices[i].parent == north_east) << key;
        }
    }
    EXPECT_THAT(std::vector(mesher.indices().begin(), mesher.indices().begin() + 6),
                ::testing::ElementsAre(0, 9, 1, 1, 9, 10));
}

TEST(HeightTiles, AgreeWithTheFieldTheColoursAndTheBlocks) {
    const World world = world_of(kHills);
    const HeightMesher mesher = checked(HeightMesher::create(world, {.cells = 8}));
    const Field height = checked(world.field("height"));
    for (std::uint64_t trial = 0; trial < trials(12); ++trial) {
        Random random(trial);
        PieceKey key = random_key(random, mesher.quadtree());
        key.level = 0;
        const HeightTile tile = checked(mesher.tile(key));
        const BlockBox box{{key.x * 8, -48, key.z * 8}, {9, 96, 9}};
        std::vector<BlockId> blocks(box.volume());
        checked(world.blocks(box, blocks, {1}));
        for (const HeightVertex& vertex : tile.vertices) {
            const double x = tile.area.x + vertex.x;
            const double z = tile.area.z + vertex.z;
            ASSERT_EQ(vertex.own.y, checked(height.at(x, z))) << key;
            ASSERT_EQ(vertex.own.color, world.biomes()[vertex.own.y < 3 ? 0 : 1].color);
            ASSERT_TRUE(vertex.own.y >= tile.bounds.y.low && vertex.own.y <= tile.bounds.y.high);
            BlockPos top{static_cast<std::int64_t>(x), 47, static_cast<std::int64_t>(z)};
            while (!world.block_types()[blocks[box.index_of(top)]].solid) --top.y;
            ASSERT_EQ(top.y + 1, std::ceil(vertex.own.y)) << key;
        }
    }
}

TEST(HeightTiles, AreTheSameOnEveryInstructionSet) {
    for (const int cells : {4, 16, 128}) {
        const HeightTile plain =
            checked(mesher_of(kHills, {.cell = 9, .cells = cells, .simd = Simd::scalar}).tile({-1, 0, 3}));
        ASSERT_FALSE(plain.water.empty());
        for (const Simd simd : available_simd()) {
            const HeightTile tile =
                checked(mesher_of(kHills, {.cell = 9, .cells = cells, .simd = simd}).tile({-1, 0, 3}));
            EXPECT_TRUE(tile.vertices == plain.vertices && tile.water == plain.water) << name_of(simd);
        }
    }
}

TEST(HeightTiles, StopAtTheBoundsWithTrueNormalsAndReadNothingBeyond) {
    const HeightMesher mesher = mesher_of(R"toml(
[fields]
height = "x / 2 - z + if(x < -3.5 or z > 7, sqrt(-1 - abs(x)), 0)"
[world]
bounds = { origin = [-3.5, 2], size = [14, 5] })toml");
    for (const PieceKey& key : {PieceKey{-1, 0, 0}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 9}}) {
        const HeightTile tile = checked(mesher.tile(key));
        EXPECT_EQ(tile.bounds.x.low, std::max(tile.area.x, -3.5));
        EXPECT_EQ(tile.bounds.x.high, std::min(tile.area.x + tile.area.width, 10.5));
        EXPECT_EQ(tile.bounds.z.low, 2);
        EXPECT_EQ(tile.bounds.z.high, 7);
        const PlainMesh mesh = mesher.ground(tile);
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            const auto [x, y, z] = mesh.positions[i];
            ASSERT_EQ(y, (tile.area.x + x) / 2 - z) << key;
            ASSERT_THAT(mesh.normals[i],
                        ::testing::Pointwise(::testing::FloatNear(1e-4F), {-1 / 3.0F, 2 / 3.0F, 2 / 3.0F}));
        }
    }
    EXPECT_THAT(mesher.tile({2, 0, 0}).error().message, HasSubstr("outside the world's bounds"));
}

TEST(HeightTiles, ReachTheLimitOfTheWorld) {
    const HeightMesher mesher = mesher_of(kHills, {.cells = 8, .scatter_levels = 1});
    const std::int64_t count = std::int64_t{1} << 37;
    EXPECT_EQ(checked(mesher.tile({count - 1, -count, 0})).bounds.x.high, kWorldLimit);
    EXPECT_FALSE(mesher.tile({count, 0, 0}));
    EXPECT_FALSE(mesher.tile({INT64_MAX, INT64_MIN, 3}));
    EXPECT_EQ(checked(mesher_of(kHills, {.cell = 0x1p20}).tile({-1, 0, 31})).bounds.x.low, -kWorldLimit);
}

TEST(HeightTiles, TheSeaIsFlatAndReachesUnderTheShore) {
    const HeightMesher mesher = mesher_of("[fields]\nheight = '3 * (x - 4.5)'\n[world]\nsea_level = 1");
    const HeightTile shore = checked(mesher.tile({0, 0, 0}));
    const PlainMesh water = mesher.water(shore);
    EXPECT_EQ(water.indices.size(), 5U * 8 * 6);
    for (const auto& [x, y, z] : water.positions) ASSERT_TRUE(y == 1 && x <= 5);
    EXPECT_EQ(mesher.water_indices(shore).size(), water.indices.size());
    EXPECT_EQ(checked(mesher.tile({-4, 0, 0})).bounds.y.high, 1);
    EXPECT_TRUE(checked(mesher.tile({1, 0, 0})).water.empty());
    EXPECT_TRUE(checked(mesher_of("[fields]\nheight = '-9'").tile({})).water.empty());
}

TEST(HeightTiles, RiversSlopeAndEndUnderTheirBanks) {
    const HeightMesher mesher = mesher_of(
        "[fields]\nheight = 'erode(200 + 250 * perlin(period = 3000, octaves = 3), river_width = "
        "20)'\n[world]\nsea_level = 0",
        {.cell = 2});
    std::set<float> levels;
    for (int i = 0; i < 100; ++i) {
        const HeightTile tile = checked(mesher.tile({i % 10, i / 10}));
        const PlainMesh water = mesher.water(tile);
        std::vector<bool> covered(tile.vertices.size());
        for (const auto& [x, y, z] : water.positions) covered[static_cast<std::size_t>(z / 2 * 33 + x / 2)] = true;
        for (std::size_t v = 0; v < tile.water.size(); ++v) {
            const HeightVertex& vertex = tile.vertices[v];
            const float level = tile.water[v].own;
            if (level <= vertex.own.y) {
                // A bank takes the stream's level, not that of the sea far beneath.
                ASSERT_TRUE(!covered[v] || level > vertex.own.y - 20) << tile.key;
                continue;
            }
            ASSERT_TRUE(covered[v]) << tile.key;
            if (level > 25) levels.insert(level);
        }
    }
    EXPECT_GT(levels.size(), 100U);
}

TEST(HeightTiles, ListEachInstanceOnceALevel) {
    const World world = world_of(kHills + "[[scatter]]\nname = 'oak'\nstructure = 'oak'\nin_water = true\n" +
                                 "[[scatter]]\nname = 'grass'\nblock = 'tall_grass'\nin_water = true");
    const HeightMesher mesher = checked(HeightMesher::create(world, {.scatter_levels = 2}));
    std::vector<Instance> trees;
    for (int i = 0; i < 4; ++i) {
        const HeightTile tile = checked(mesher.tile(PieceKey{-1, 0, 1}.child(i)));
        EXPECT_EQ(tile.scatter, checked(world.scatter(tile.area)));
        std::ranges::copy_if(tile.scatter, std::back_inserter(trees),
                             [](const Instance& one) { return one.rule == 0; });
    }
    ASSERT_FALSE(trees.empty());
    EXPECT_TRUE(std::ranges::is_permutation(checked(mesher.tile({-1, 0, 1})).scatter, trees));
    EXPECT_TRUE(checked(mesher.tile({-1, 0, 2})).scatter.empty());
}

TEST(HeightTiles, BadInputIsNamed) {
    const World world = world_of(kHills);
    EXPECT_THAT(HeightMesher::create(world, {.cells = 256}).error().message, HasSubstr("from 4 to 128, not 256"));
    EXPECT_THAT(HeightMesher::create(world, {.cell = NAN}).error().message, HasSubstr("a cell must be"));
    EXPECT_THAT(TileMap::create(world, {.cells = 48}).error().message, HasSubstr("a power of two"));
    EXPECT_THAT(mesher_of(kHills).tile({0, 0, -1}).error().message, HasSubstr("a level must be"));
    EXPECT_THAT(mesher_of("[fields]\nheight = 'sqrt(x)'").tile({-1, 0}).error().message, HasSubstr("'height'"));
}

void expect_no_hole(const TileMap& map, const Area& bounds, const PieceKey& key) {
    const TilePage page = checked(map.page(key));
    const double cell = map.quadtree().cell(key.level);
    for (int i = 0; i < 64; ++i) {
        const int row = i / 8;
        const double x = page.area.x + i % 8 * cell;
        const double z = page.area.z + row * cell;
        const bool inside =
            x + cell > bounds.x && x < bounds.x + bounds.width && z + cell > bounds.z && z < bounds.z + bounds.depth;
        ASSERT_TRUE(inside ? page.indexes[i] < 2 : page.indexes[i] == kNoTile) << key << " cell " << i;
    }
}

TEST(TilePages, HaveATileForJustTheCellsThatTouchTheBounds) {
    for (std::uint64_t trial = 0; trial < trials(30); ++trial) {
        Random random(trial);
        const auto halves = [&](int low, int high) { return static_cast<double>(random.whole(2 * low, 2 * high)) / 2; };
        const Area bounds{halves(-30, 30), halves(-30, 30), halves(1, 40), halves(1, 40)};
        const World world =
            world_of(kHills + "bounds = { origin = [" + std::to_string(bounds.x) + ", " + std::to_string(bounds.z) +
                     "], size = [" + std::to_string(bounds.width) + ", " + std::to_string(bounds.depth) + "] }");
        const TileMap map =
            checked(TileMap::create(world, {.cells = 8, .layer = random.pick({MapLayer::tiles, MapLayer::biomes})}));
        for (int level = 0; level < 8; ++level) {
            for (int i = 0; i < 14 * 14; ++i) {
                if (const PieceKey key{i % 14 - 4, i / 14 - 4, level}; map.quadtree().has(key))
                    expect_no_hole(map, bounds, key);
            }
        }
    }
}

TEST(TilePages, EqualTheWorldsSurface) {
    const World world = world_of(R"toml(
tiles = [{ name = "a", color = "#102030" }, { name = "b", color = "#405060" }, { name = "c", color = "#708090" }]
[fields]
tile = "floor(9 * abs(perlin(period = 20)))")toml");
    const TileMap map = checked(TileMap::create(world));
    for (const PieceKey& key : {PieceKey{-1, 15'000'000'000, 0}, {3, -2, 2}}) {
        const TilePage page = checked(map.page(key));
        const double step = page.area.width / 64;
        std::vector<std::uint16_t> tiles(64 * 64);
        checked(world.surface({{page.area.x, 64, step}, {page.area.z, 64, step}}, {.tile = tiles},
                              {key.level == 0 ? 0 : step}));
        EXPECT_EQ(page.indexes, tiles);
        EXPECT_EQ(std::set(tiles.begin(), tiles.end()).size(), 3U);
    }
}

}  // namespace
}  // namespace drumlin::test
