// Streaming the three forms.

#include <gmock/gmock.h>

#include <set>

#include "forms/host.hpp"

namespace drumlin::test {
namespace {

using Point = std::array<double, 3>;

/// The visible ground, with vertices joined only where all their bits are equal.
class Welded {
  public:
    Welded(const HeightMesher& mesher, const Host<HeightTile>& host, float morph) {
        for (const Visible& visible : host.streamer.visible()) {
            const HeightTile& tile = *host.pieces.at(visible.key);
            add(tile.area, mesher.ground(tile, visible.borders, morph));
        }
    }

    /// Edges with a triangle on one side only, unless no visible tile lies on the other.
    [[nodiscard]] std::size_t open_edges(const Host<HeightTile>& host) const {
        return std::ranges::count_if(edges_, [&](const std::pair<Point, Point>& edge) {
            const auto& [a, b] = edge;
            const Position beyond{(a[0] + b[0]) / 2 - (b[2] - a[2]) / 256, 0, (a[2] + b[2]) / 2 + (b[0] - a[0]) / 256};
            return std::ranges::any_of(host.streamer.visible(), [&](const Visible& visible) {
                const Box& box = host.pieces.at(visible.key)->bounds;
                return beyond.x >= box.x.low && beyond.x <= box.x.high && beyond.z >= box.z.low &&
                       beyond.z <= box.z.high;
            });
        });
    }

    double area = 0;
    std::size_t faults = 0;  ///< Triangles that face down, and edges that are used twice in one direction.

  private:
    void add(const Area& square, const PlainMesh& mesh) {
        const auto point = [&](std::size_t index) {
            const auto [x, y, z] = mesh.positions[mesh.indices[index]];
            return Point{square.x + x, y, square.z + z};
        };
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            const std::array p{point(i), point(i + 1), point(i + 2)};
            const double up = (p[1][2] - p[0][2]) * (p[2][0] - p[0][0]) - (p[1][0] - p[0][0]) * (p[2][2] - p[0][2]);
            area += up / 2;
            faults += up > 0 ? 0 : 1;
            for (int k = 0; k < 3; ++k) {
                if (edges_.erase({p[(k + 1) % 3], p[k]}) == 0 && !edges_.insert({p[k], p[(k + 1) % 3]}).second)
                    ++faults;
            }
        }
    }

    std::set<std::pair<Point, Point>> edges_;
};

TEST(MeshStream, HasNoOpenEdgeHoweverLittleIsLoaded) {
    std::size_t stitched = 0;
    std::size_t corners_alone = 0;
    for (std::uint64_t trial = 0; trial < trials(12); ++trial) {
        SCOPED_TRACE(trial);
        Random random(trial);
        const bool bounded = trial % 3 == 0;
        const World world =
            world_of(kHills + (bounded ? "bounds = { origin = [-37.5, -9], size = [101, 58.25] }" : ""));
        const HeightMesher mesher = checked(HeightMesher::create(world, {.cells = random.pick({4, 4, 8})}));
        Host host(source_of(mesher, {.sharpness = random.real(2, 3)}),
                  {.budget_bytes = random.pick<std::size_t>({200'000, 90'000'000}), .workers = 0});
        Focus focus{.at = {bounded ? 0 : random.pick({0.0, -1e12}), 0, 0}, .radius = 300};
        for (int step = 0; step < 8; ++step) {
            focus.at.x += random.real(-20, 20);
            focus.at.z += random.real(-20, 20);
            focus.altitude = random.pick({0.0, 0.0, 15.0});
            if (random.one_in(3)) focus.radius = random.real(150, 700);
            checked(host.streamer.focus(focus));
            host.work(random.whole(50, 250));
            host.poll(random.whole(50, 300));
            const Welded welded(mesher, host, random.pick({0.0F, 0.37F, 1.0F}));
            ASSERT_EQ(welded.faults, 0U);
            ASSERT_EQ(welded.open_edges(host), 0U);
            ASSERT_TRUE(!bounded || welded.area == 101 * 58.25) << welded.area;
            for (const Visible& tile : host.streamer.visible()) {
                stitched += tile.borders.coarser % 16 != 0 ? 1 : 0;
                corners_alone += tile.borders.coarser != 0 && tile.borders.coarser % 16 == 0 ? 1 : 0;
            }
        }
    }
    EXPECT_GT(stitched, 1000U);
    EXPECT_GT(corners_alone, 100U);
}

TEST(MeshStream, CoversThirtyKilometresFirstAndEndsFinestAtTheFocus) {
    const HeightMesher mesher = checked(HeightMesher::create(world_of(kHills), {.cells = 4}));
    Host host(source_of(mesher));
    const Focus focus{.at = {1e12 + 1, 0, -77}, .radius = 30'000};
    const auto level_at = [&](double east) {
        for (const Visible& tile : host.streamer.visible()) {
            if (distance_to(mesher.quadtree().area(tile.key), {focus.at.x + east, 0, focus.at.z}) == 0)
                return tile.key.level;
        }
        return -1;
    };
    checked(host.streamer.focus(focus));
    host.work(100);
    host.poll();
    EXPECT_TRUE(level_at(0) >= 10 && level_at(30'000) == 11 && level_at(-30'000) == 11);
    host.load(focus);
    EXPECT_EQ(level_at(0), 0);

    checked(host.streamer.focus({.at = focus.at, .radius = 130'000}));
    do {
        host.poll();
        ASSERT_EQ(level_at(0), 0);
        host.work(20);
    } while (host.streamer.stats().waiting > 0);
    EXPECT_EQ(level_at(130'000), 13);
    host.load({.at = focus.at, .radius = 130'000, .altitude = 100});
    EXPECT_EQ(level_at(0), 3);
}

TEST(MeshStream, TilesChangeLevelOnlyWhereTheMorphHidesIt) {
    const HeightMesher mesher = checked(HeightMesher::create(world_of(kHills), {.cells = 4}));
    Host host(source_of(mesher, {.sharpness = 2}));
    Focus focus{.at = {}, .radius = 200};
    std::set<PieceKey> before;
    std::size_t splits = 0;
    for (int step = 0; step < 150; ++step) {
        const Focus last = focus;
        focus = {.at = {step * 0.4, 0, step * -0.15}, .radius = 200, .altitude = 3 + step * 0.1};
        host.load(focus);
        std::set<PieceKey> now;
        for (const Visible& tile : host.streamer.visible()) {
            now.insert(tile.key);
            const Area area = mesher.quadtree().area(tile.key);
            if (before.contains(tile.key.parent())) {
                ++splits;
                ASSERT_GE(std::hypot(distance_to(area, last.at), last.altitude), tile.morph.high) << tile.key;
            }
            for (int i = 0; i < 25; ++i) {
                const int row = i / 5;
                const double distance = std::hypot(area.x + i % 5 * area.width / 4 - focus.at.x,
                                                   area.z + row * area.depth / 4 - focus.at.z, focus.altitude);
                const auto morph = static_cast<float>(
                    std::clamp((distance - tile.morph.low) / (tile.morph.high - tile.morph.low), 0.0, 1.0));
                ASSERT_EQ(tile.borders.morph_at(i % 5, row, 4, morph), morph) << tile.key;
            }
        }
        before = now;
    }
    EXPECT_GT(splits, 100U);
}

template <class Piece, class Same>
void expect_same_on_any_threads(const std::function<StreamSource<Piece>()>& source, const Focus& focus,
                                const Same& same) {
    Host alone(source());
    alone.load(focus);
    ASSERT_GT(alone.pieces.size(), 10U);
    for (const unsigned workers : {1, 4}) {
        Host host(source(), {.workers = workers});
        host.load({.at = {focus.at.x + 70, 0, focus.at.z}, .radius = focus.radius});
        host.load(focus);
        ASSERT_EQ(host.failures, 0U);
        ASSERT_TRUE(std::ranges::equal(host.streamer.visible(), alone.streamer.visible()));
        for (const Visible& visible : host.streamer.visible())
            ASSERT_TRUE(same(*host.pieces.at(visible.key), *alone.pieces.at(visible.key))) << visible.key;
    }
}

TEST(Sources, PiecesAreTheSameInAnyOrderOnAnyThreads) {
    const auto world = [] { return checked(World::create(checked(Recipe::built_in("overworld")))); };
    const Focus focus{.at = {-40, 10, 25}, .radius = 70};
    expect_same_on_any_threads<HeightTile>(
        [&] { return source_of(checked(HeightMesher::create(world(), {.cells = 8}))); }, focus,
        [](const HeightTile& a, const HeightTile& b) { return a.vertices == b.vertices && a.water == b.water; });
    expect_same_on_any_threads<TilePage>([&] { return source_of(checked(TileMap::create(world(), {.cells = 16}))); },
                                         focus,
                                         [](const TilePage& a, const TilePage& b) { return a.indexes == b.indexes; });
    expect_same_on_any_threads<ChunkMesh>(
        [&] { return source_of(checked(VoxelWorld::create(world())), {.reach = 20}); }, focus,
        [](const ChunkMesh& a, const ChunkMesh& b) { return a.blocks == b.blocks && a.water == b.water; });
}

VoxelWorld voxels_of(const std::string& fields) { return checked(VoxelWorld::create(world_of("[fields]\n" + fields))); }

// In the four columns around the origin.
void expect_every_mesh(const VoxelWorld& voxels, const Host<ChunkMesh>& host, std::int64_t low, std::int64_t high) {
    for (std::int64_t i = 4 * low; i < 4 * high; ++i) {
        const PieceKey key{-(i & 1), -(i >> 1 & 1), 0, i >> 2};
        const ChunkMesh mesh = checked(voxels.mesh(chunk_of(key)));
        ASSERT_EQ(host.pieces.contains(key), !mesh.empty()) << key;
        ASSERT_TRUE(mesh.empty() || host.pieces.at(key)->blocks == mesh.blocks) << key;
    }
}

TEST(VoxelStream, FindsTheSurfaceOfATallWorldInFewJobs) {
    const VoxelWorld voxels = voxels_of("height = 'if(x < 0, 4000, 3800) + 9 * perlin(period = 30)'");
    Host host(source_of(voxels, {.reach = 0}));
    host.load({.at = {0, -4000, 0}, .radius = 10});
    expect_every_mesh(voxels, host, 110, 130);
    EXPECT_LT(host.streamer.stats().jobs, 50U);
    EXPECT_TRUE(host.streamer.ready({0, 3900, 0}));
    EXPECT_FALSE(host.streamer.ready({0, 2000, 0}));
}

TEST(VoxelStream, FindsTheUndersideOfAFloatingIslandAndTheGroundBeneath) {
    const VoxelWorld voxels = voxels_of("height = '900'\nsolid = 'y < 5 or (y > 800 and y < height)'");
    Host host(source_of(voxels, {.reach = 0}));
    host.load({.at = {0, 2000, 0}, .radius = 10});
    expect_every_mesh(voxels, host, -2, 30);
    EXPECT_LT(host.streamer.stats().jobs, 70U);
}

TEST(VoxelStream, LoadsCavesWithinReachNearestFirst) {
    const VoxelWorld voxels = voxels_of("height = '5'\nsolid = 'y < height and mod(y, 32) != 7'");
    const Focus focus{.at = {3, -500, 3}, .radius = 40};
    Host host(source_of(voxels, {.reach = 40}));
    checked(host.streamer.focus(focus));
    double last = 0;
    while (host.streamer.work()) {
        for (const auto& [key, mesh] : host.poll().added) {
            const auto [x, y, z] = chunk_of(key).origin();
            const double distance =
                std::hypot(std::clamp<double>(3, x, x + 32) - 3, std::clamp<double>(-500, y, y + 32) + 500,
                           std::clamp<double>(3, z, z + 32) - 3);
            ASSERT_GE(distance, std::exchange(last, distance) - 1e-9);
        }
    }
    expect_every_mesh(voxels, host, -17, -14);
    EXPECT_FALSE(host.pieces.contains({0, 0, 0, -8}));
    Host deep(source_of(voxels, {.reach = 0, .depth = 300}));
    deep.load({.at = {}, .radius = 1});
    expect_every_mesh(voxels, deep, -9, 2);
}

TEST(VoxelStream, RingsComeInOrderAndGiveTheSameChunks) {
    const VoxelWorld voxels = voxels_of("height = '5'");
    const Focus focus{.at = {3, 6, 3}, .radius = 200};
    Host host(source_of(voxels, {.reach = 0, .ring = 64}));
    checked(host.streamer.focus(focus));
    double last = 0;
    while (host.streamer.work()) {
        EXPECT_FALSE(host.streamer.is_idle() && host.streamer.stats().waiting > 0);
        for (const auto& [key, mesh] : host.poll().added) {
            const Area area{32.0 * double(key.x), 32.0 * double(key.z), 32, 32};
            const double ring = std::floor(distance_to(area, focus.at) / 64);
            ASSERT_GE(ring, std::exchange(last, ring));
        }
        EXPECT_EQ(host.streamer.is_idle(), host.streamer.stats().waiting == 0);
    }
    Host nearest_first(source_of(voxels, {.reach = 0}));
    nearest_first.load(focus);
    EXPECT_TRUE(std::ranges::equal(host.streamer.visible(), nearest_first.streamer.visible()));
    EXPECT_FALSE(Streamer<ChunkMesh>::create(source_of(voxels, {.ring = 5})));
}

TEST(VoxelStream, ShowsAnEditBeforeAnythingElseEvenWhilePaused) {
    VoxelWorld voxels = voxels_of("height = '5'");
    const BlockId stone = checked(voxels.world().block_id("stone"));
    checked(voxels.set({-9, -700, -9}, kAir));
    Host host(source_of(voxels, {.reach = 0}));
    host.load({.at = {}, .radius = 10});
    EXPECT_TRUE(host.pieces.contains({-1, -1, 0, -22}));

    checked(host.streamer.focus({.at = {}, .radius = 200}));
    host.work(10);
    const Change dug = checked(voxels.set({0, 4, 9}, kAir));
    EXPECT_FALSE(host.streamer.ready({}));
    host.work(std::ssize(dug.stale));
    std::vector<ChunkPos> first;
    for (const auto& added : host.poll(dug.stale.size()).added) first.push_back(chunk_of(added.key));
    EXPECT_TRUE(std::ranges::is_permutation(first, dug.stale));
    EXPECT_TRUE(host.streamer.ready({}));

    host.streamer.pause();
    for (const BlockId block : {stone, kAir}) {
        checked(voxels.set({9, 1000, 9}, block));
        host.streamer.wait_for_edits();
        host.poll();
        EXPECT_EQ(host.pieces.contains({0, 0, 0, 31}), block == stone);
    }
    EXPECT_EQ(host.streamer.stats().bytes, host.bytes());
}

TEST(VoxelStream, LosesNoEditThatRacesWithTheWorkers) {
    VoxelWorld voxels = voxels_of("height = '9 * perlin(period = 30)'");
    Host host(source_of(voxels, {.reach = 0}), {.workers = 3});
    Random random(1);
    for (int edit = 0; edit < 200; ++edit) {
        checked(host.streamer.focus({.at = {random.pick({0.0, 0.0, 0.0, 60.0, 300.0}), 0, 0}, .radius = 20}));
        checked(voxels.set({random.whole(-2, 1), random.whole(-40, 40), random.whole(-2, 1)},
                           random.pick({kAir, kWater, BlockId{2}})));
        host.poll(2);
    }
    host.load({.at = {}, .radius = 20});
    expect_every_mesh(voxels, host, -3, 3);
}

TEST(Sources, ReportBadOptionsAndAWorldWithNoGround) {
    const World world = world_of("[fields]\nf = 'x'");
    const VoxelWorld voxels = voxels_of("height = 'sqrt(x)'");
    const HeightMesher mesher = checked(HeightMesher::create(world));
    EXPECT_THAT(Streamer<HeightTile>::create(source_of(mesher, {.sharpness = 1})).error().message,
                ::testing::HasSubstr("sharpness"));
    EXPECT_THAT(Streamer<ChunkMesh>::create(source_of(voxels, {.reach = 1e9})).error().message,
                ::testing::HasSubstr("reach"));
    EXPECT_THAT(Host(source_of(mesher)).load({.at = {}}).failed.at(0).error.message, ::testing::HasSubstr("no ground"));
    EXPECT_THAT(Host(source_of(voxels)).load({.at = {}}).failed.at(0).error.message, ::testing::HasSubstr("height"));
}

}  // namespace
}  // namespace drumlin::test
