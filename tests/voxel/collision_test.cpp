#include <algorithm>
#include <cmath>
#include <drumlin/collision.hpp>

#include "voxel/scenes.hpp"

namespace drumlin::test {
namespace {

using Triple = std::array<double, 3>;

Triple triple(const Position& at) { return {at.x, at.y, at.z}; }
double real(std::int64_t whole) { return static_cast<double>(whole); }

// A world, and its blocks around one place as an array.
struct Site {
    std::int64_t x;
    VoxelWorld voxels = voxels_of(kRugged);
    Dense blocks = Dense::of(voxels.world(), {{x - 48, -48, -48}, {96, 96, 96}});

    [[nodiscard]] bool solid(const BlockPos& at) const { return blocks[at] != kAir && blocks[at] != kWater; }

    // Often on a lattice of halves, where the ties are.
    [[nodiscard]] Position random_place(Random& random) const {
        const auto near = [&] { return random.one_in(3) ? real(random.whole(-24, 24)) / 2 : random.real(-12, 12); };
        return {real(x) + near(), near(), near()};
    }
};

// The stretch of a line that lies inside a box, by the slab method.
Range inside_box(const Triple& from, const Triple& along, const Triple& low, const Triple& high) {
    Range times{0, INFINITY};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (along[axis] == 0) {
            if (from[axis] < low[axis] || from[axis] >= high[axis]) return {INFINITY, 0};
            continue;
        }
        const double a = (low[axis] - from[axis]) / along[axis];
        const double b = (high[axis] - from[axis]) / along[axis];
        times = {std::max(times.low, std::min(a, b)), std::min(times.high, std::max(a, b))};
    }
    return times;
}

Range inside_block(const Ray& ray, const BlockPos& at) {
    const Triple low{real(at.x), real(at.y), real(at.z)};
    return inside_box(triple(ray.origin), triple(ray.direction), low, {low[0] + 1, low[1] + 1, low[2] + 1});
}

TEST(Rays, AgreeWithTestingEveryBlock) {
    for (const std::int64_t x : {std::int64_t{0}, kFar}) {
        const Site site{x};
        int hits = 0;
        for (std::uint64_t trial = 0; trial < trials(400); ++trial) {
            SCOPED_TRACE(trial);
            Random random(trial);
            const auto part = [&] { return random.one_in(5) ? 0 : random.real(-1, 1); };
            const Triple way{part(), part(), random.real(-1, 1)};
            const double length = std::hypot(way[0], way[1], way[2]);
            const Ray ray{site.random_place(random),
                          {way[0] / length, way[1] / length, way[2] / length},
                          random.real(0, 9),
                          random.pick({Ray::Stop::any, Ray::Stop::not_liquid, Ray::Stop::solid})};
            const auto stops = [&](const BlockPos& at) {
                return ray.stop == Ray::Stop::any ? site.blocks[at] != kAir : site.solid(at);
            };
            double nearest = INFINITY;
            const auto low = [](double at) { return std::llround(at) - 10; };
            for_each_block({{low(ray.origin.x), low(ray.origin.y), low(ray.origin.z)}, {20, 20, 20}},
                           [&](const BlockPos& at) {
                               const Range times = stops(at) ? inside_block(ray, at) : Range{};
                               if (times.low < times.high) nearest = std::min(nearest, times.low);
                           });
            const std::optional<RayHit> hit = checked(cast_ray(site.voxels, ray));
            if (!hit) {
                ASSERT_GT(nearest, ray.reach);
                continue;
            }
            ++hits;
            ASSERT_TRUE(stops(hit->at) && hit->block == site.blocks[hit->at]);
            ASSERT_NEAR(hit->distance, inside_block(ray, hit->at).low, 1e-12);
            // A ray that starts on a block's surface may count it without going in.
            ASSERT_NEAR(hit->distance, hit->distance == 0 ? 0 : nearest, 1e-12);
            if (!hit->face) continue;
            const BlockPos normal = normal_of(*hit->face);
            const BlockPos before{hit->at.x + normal.x, hit->at.y + normal.y, hit->at.z + normal.z};
            ASSERT_FALSE(stops(before));
            ASSERT_NEAR(inside_block(ray, before).high, hit->distance, 1e-12);
        }
        EXPECT_GT(hits, 100);
    }
}

TEST(Rays, SeeEditsSkipWhatTheyAreToldToAndNeverSlipThroughAnEdge) {
    VoxelWorld voxels = voxels_of(kFlat);
    checked(voxels.set({0, 5, 0}, kWater));
    checked(voxels.set({0, 3, 0}, checked(voxels.world().block_id("flower"))));
    for (const auto& [stop, y] : {std::pair{Ray::Stop::any, 5}, {Ray::Stop::not_liquid, 3}, {Ray::Stop::solid, -1}}) {
        const RayHit hit =
            checked(cast_ray(voxels, {{0.5, 5000, 0.5}, {0, -1e-300, 0}, 6000, stop})).value_or(RayHit{});
        EXPECT_EQ(std::tuple(hit.at.y, hit.face, hit.distance), std::tuple(y, Face::up, 4999.0 - y));
    }
    checked(voxels.set({11, 0, 10}, kStone));
    checked(voxels.set({10, 0, 11}, kStone));
    EXPECT_TRUE(checked(cast_ray(voxels, {{10.5, 0.5, 10.5}, {1, 0, 1}})));
    const std::optional<RayHit> inside = checked(cast_ray(voxels, {{0.5, -3, 0.5}, {1, 1, 1}}));
    EXPECT_TRUE(inside && !inside->face && inside->distance == 0);
    EXPECT_FALSE(checked(cast_ray(voxels, {{kWorldLimit - 3, 1, 0}, {1, 0, 0}})));
}

bool touches_solid(const Site& site, const Body& body, double margin) {
    const auto [feet, size] = body;
    const auto first = [&](double low) { return std::llround(std::floor(low + margin)); };
    const auto past = [&](double high) { return std::llround(std::ceil(high - margin)); };
    const BlockPos low{first(feet.x - size.x / 2), first(feet.y), first(feet.z - size.z / 2)};
    const BlockPos high{past(feet.x + size.x / 2), past(feet.y + size.y), past(feet.z + size.z / 2)};
    bool found = false;
    for_each_block({low, {high.x - low.x, high.y - low.y, high.z - low.z}},
                   [&](const BlockPos& at) { found = found || site.solid(at); });
    return found;
}

// Each axis runs at its own speed until it stops, so the ends of a move give its whole path.
Body part_way(const Body& body, const Position& motion, const Move& move, double time) {
    const auto along = [&](double from, double by, double to) {
        return std::clamp(from + time * by, std::min(from, to), std::max(from, to));
    };
    return {{along(body.feet.x, motion.x, move.feet.x), along(body.feet.y, motion.y, move.feet.y),
             along(body.feet.z, motion.z, move.feet.z)},
            body.size};
}

void check_move(const Site& site, const Body& body, const Position& motion, const Move& move) {
    ASSERT_FALSE(move.in_solid || touches_solid(site, {move.feet, body.size}, 0));
    for (int step = 0; step < 200; ++step)
        ASSERT_FALSE(touches_solid(site, part_way(body, motion, move, step / 200.0), 1e-3)) << step;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double by = triple(motion)[axis];
        const double gone = triple(move.feet)[axis] - triple(body.feet)[axis];
        if (!move.blocked[axis]) {
            ASSERT_EQ(triple(move.feet)[axis], triple(body.feet)[axis] + by);
            continue;
        }
        // Where it stopped, it had a block against it.
        ASSERT_GE(gone / by, 0);
        ASSERT_TRUE(touches_solid(site, part_way(body, motion, move, gone / by), -2e-3));
    }
    const Body sole{{move.feet.x, move.feet.y - 0.5, move.feet.z}, {body.size.x, 0.25, body.size.z}};
    ASSERT_EQ(move.on_ground, move.feet.y == std::floor(move.feet.y) && touches_solid(site, sole, 0));
}

TEST(Bodies, NeverPassThroughABlockAndStopOnlyAgainstOne) {
    for (const std::int64_t x : {std::int64_t{0}, kFar, -kFar}) {
        const Site site{x};
        int blocked = 0;
        for (std::uint64_t trial = 0; trial < trials(600); ++trial) {
            SCOPED_TRACE(trial);
            Random random(trial);
            const auto side = [&] { return random.pick({0.6, 1.0, 1.8, kBodySides.low, random.real(0.1, 2.5)}); };
            Body body{site.random_place(random), {side(), side(), side()}};
            if (touches_solid(site, body, 0)) continue;
            // Later moves start in contact.
            for (int i = 0; i < 4; ++i) {
                const double speed = random.pick({1e-9, 0.2, 8.0, 8.0});
                const auto part = [&] { return speed * random.pick({0.0, 1.0, -1.0, random.real(-1, 1)}); };
                const Position motion{part(), part(), part()};
                const Move move = checked(move_body(site.voxels, body, motion));
                ASSERT_NO_FATAL_FAILURE(check_move(site, body, motion, move));
                blocked += static_cast<int>(std::ranges::count(move.blocked, true));
                body.feet = move.feet;
            }
        }
        EXPECT_GT(blocked, 200);
    }
}

TEST(Bodies, StayInAThinShellAtAnySpeed) {
    for (const std::int64_t x : {std::int64_t{0}, kFar}) {
        VoxelWorld voxels = voxels_of(kFlat);
        checked(voxels.fill({{x - 4, 4092, -4}, {8, 8, 8}}, checked(voxels.world().block_id("glass"))));
        checked(voxels.revert(BlockBox{{x - 3, 4093, -3}, {6, 6, 6}}));
        Body body{{real(x), 4096, 0}};
        Random random(3);
        for (std::uint64_t trial = 0; trial < trials(5000); ++trial) {
            const auto part = [&] { return std::ldexp(random.real(-1, 1), static_cast<int>(random.whole(-12, 20))); };
            body.feet = checked(move_body(voxels, body, {part(), part(), part()})).feet;
            const BlockBox in = checked(blocks_in(body));
            const BlockBox room{{x - 3, 4093, -3}, {6, 6, 6}};
            ASSERT_TRUE(room.contains(in.origin) && room.contains({in.end().x - 1, in.end().y - 1, in.end().z - 1}))
                << trial;
        }
    }
}

TEST(Bodies, LandOnUnloadedGroundAndSlideAlongItAndAlongWalls) {
    VoxelWorld voxels = voxels_of(kFlat, {.cache_bytes = 100'000});
    const double x = real(kFar);
    const Move landed = checked(move_body(voxels, {{x, 9000.25, 0.5}}, {0, -kMaxReach, 0}));
    EXPECT_EQ(std::tuple(landed.feet.y, landed.on_ground, landed.blocked),
              std::tuple(0, true, std::array{false, true, false}));

    checked(voxels.fill({{kFar + 2, 0, -100}, {1, 3, 200}}, kStone));
    const Move slid = checked(move_body(voxels, {landed.feet, {0.5, 1.8, 0.5}}, {50, -1, 70}));
    EXPECT_EQ(triple(slid.feet), (Triple{x + 1.75, 0, 70.5}));
    EXPECT_TRUE(slid.on_ground && !slid.in_liquid);

    checked(voxels.fill({{0, -5, 0}, {1, 5, 1}}, kWater));
    const Move sunk = checked(move_body(voxels, {{0.5, 3, 0.5}, {1, 2, 1}}, {0, -50, 0}));
    EXPECT_EQ(std::tuple(sunk.feet.y, sunk.in_liquid), std::tuple(-5, true));
}

TEST(Bodies, ThatStartInABlockCanLeaveButGoNoDeeper) {
    const VoxelWorld voxels = voxels_of(kFlat);
    const Body sunk{{0.5, -0.5, 0.5}};
    const Move down = checked(move_body(voxels, sunk, {9, -9, 0}));
    EXPECT_TRUE(down.in_solid && down.feet.y == -1 && down.feet.x < 1);
    EXPECT_FALSE(checked(move_body(voxels, sunk, {0, 1, 0})).in_solid);

    const Body buried{{0.5, -70.3, 0.5}};
    EXPECT_EQ(checked(lift_clear(voxels, buried)).value_or(buried.feet).y, 0);
    EXPECT_FALSE(checked(lift_clear(voxels, buried, 70)));
    EXPECT_EQ(checked(lift_clear(voxels, {{0, 0.25, 0}})).value_or(buried.feet).y, 0.25);
}

TEST(Collision, RefusesWhatIsNotFiniteOrIsTooLarge) {
    const VoxelWorld voxels = voxels_of(kFlat);
    EXPECT_EQ(message_of(cast_ray(voxels, {})), "a ray's direction must be finite and not zero, but is (0, 0, 0)");
    EXPECT_EQ(message_of(cast_ray(voxels, {{}, {1, 0, 0}, INFINITY})),
              "the ray's reach is inf m; it must be from 0 to 1048576 m");
    EXPECT_FALSE(cast_ray(voxels, {{}, {1, NAN, 0}}));
    EXPECT_FALSE(cast_ray(voxels, {{NAN, 0, 0}, {1, 0, 0}}));
    EXPECT_FALSE(move_body(voxels, {}, {0, NAN, 0}));
    EXPECT_FALSE(move_body(voxels, {}, {2 * kMaxReach, 0, 0}));
    EXPECT_FALSE(move_body(voxels, {{kWorldLimit - 1, 0, 0}}, {5, 0, 0}));
    EXPECT_EQ(message_of(move_body(voxels, {{}, {1, 0, 1}}, {})),
              "a body's side is 0 m; it must be from 0.00390625 to 64 m");
    EXPECT_FALSE(lift_clear(voxels, {{0, 1e300, 0}}));
}

}  // namespace
}  // namespace drumlin::test
