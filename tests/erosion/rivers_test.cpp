#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include "erosion/inside.hpp"

namespace drumlin::test {
namespace {

using End = River::End;

struct Link {
    RiverPoint from;
    RiverPoint to;
};

std::vector<Link> links_of(const std::vector<River>& rivers) {
    std::vector<Link> links;
    for (const River& river : rivers) {
        for (std::size_t i = 1; i < river.points.size(); ++i) links.push_back({river.points[i - 1], river.points[i]});
    }
    return links;
}

/// Follows rivers through their confluences.
class Courses {
  public:
    explicit Courses(const std::vector<River>& rivers) {
        for (const River& river : rivers) {
            for (std::size_t i = 0; i + 1 < river.points.size(); ++i)
                places_[{river.points[i].x, river.points[i].z}] = {&river, i};
        }
    }

    [[nodiscard]] River to_the_end(River course) const {
        while (course.end == End::river) {
            const auto [next, index] = places_.at({course.points.back().x, course.points.back().z});
            course.points.insert(course.points.end(), next->points.begin() + index, next->points.end());
            course.end = next->end;
        }
        return course;
    }

  private:
    std::map<std::pair<double, double>, std::pair<const River*, std::size_t>> places_;
};

std::vector<RiverPoint> every_metre(const River& river) {
    std::vector<RiverPoint> points;
    for (const auto& [from, to] : links_of({river})) {
        const double steps = std::ceil(distance(from, to));
        for (int step = 0; step < steps; ++step) {
            const double share = step / steps;
            points.push_back({std::lerp(from.x, to.x, share), std::lerp(from.z, to.z, share)});
        }
    }
    points.push_back(river.points.back());
    return points;
}

// The sea, or a level sheet of water that is wider than the river.
bool ends_in_open_water(const World& world, const River& course) {
    const RiverPoint& mouth = course.points.back();
    if (course.end == End::sea) return mouth.surface == static_cast<float>(*world.sea_level());
    const Grid grid{{mouth.x - 40, 41, 2}, {mouth.z - 40, 41, 2}};
    const auto level = static_cast<double>(std::ranges::count(samples(world, "water_level", grid), mouth.surface));
    return level * 4 > 60 * (mouth.width + 3);
}

// Along the middle of each river, `water_level` is that river's own surface, and there is a bed below it.
void expect_fields_to_follow(const World& world, const River& river) {
    const std::vector<float> at_points = samples(world, "water_level", river.points);
    for (std::size_t i = 0; i + 1 < at_points.size(); ++i) {
        ASSERT_LE(at_points[i], river.points[i].surface) << river.points[i].x << ", " << river.points[i].z;
        ASSERT_GE(at_points[i], river.points[i + 1].surface) << river.points[i].x << ", " << river.points[i].z;
    }
    const std::vector<RiverPoint> walk = every_metre(river);
    const std::vector<float> water = samples(world, "water_level", walk);
    const std::vector<float> ground = samples(world, "height", walk);
    for (std::size_t i = 0; i < walk.size(); ++i) {
        ASSERT_LT(ground[i], water[i]) << walk[i].x << ", " << walk[i].z;
        ASSERT_LE(water[i], water[std::max<std::size_t>(i, 1) - 1]) << walk[i].x << ", " << walk[i].z;
    }
}

std::size_t crossings(std::vector<Link> links) {
    const auto side = [](const Link& link, const RiverPoint& p) {
        return (link.to.x - link.from.x) * (p.z - link.from.z) - (link.to.z - link.from.z) * (p.x - link.from.x);
    };
    const auto west = [](const Link& link) { return std::min(link.from.x, link.to.x); };
    std::ranges::sort(links, {}, west);
    std::size_t count = 0;
    for (auto a = links.begin(); a != links.end(); ++a) {
        for (auto b = a + 1; b != links.end() && west(*b) < std::max(a->from.x, a->to.x); ++b) {
            if (side(*a, b->from) * side(*a, b->to) < 0 && side(*b, a->from) * side(*b, a->to) < 0) ++count;
        }
    }
    return count;
}

struct Tally {
    int traced = 0;  ///< To the sea or a lake.
    std::size_t links = 0;
    double metres = 0;
};

void expect_sound_rivers(const World& world, const Area& area, Tally& tally) {
    const std::vector<River> rivers = checked(world.rivers(area));
    const std::vector<Link> links = links_of(rivers);
    EXPECT_EQ(crossings(links), 0);
    tally.links += links.size();
    for (const Link& link : links) tally.metres += distance(link.from, link.to);
    const Courses courses(rivers);
    for (const River& river : rivers) {
        SCOPED_TRACE(fmt::format("from {}, {}", river.points[0].x, river.points[0].z));
        expect_fields_to_follow(world, river);
        const River course = courses.to_the_end(river);
        EXPECT_TRUE(std::ranges::is_sorted(course.points, std::ranges::greater{}, &RiverPoint::surface));
        if (course.end == End::edge) continue;
        ++tally.traced;
        if (river.end == End::river) continue;
        EXPECT_TRUE(ends_in_open_water(world, river)) << river.points.back().x << ", " << river.points.back().z;
    }
}

void expect_sound_rivers(const Eroding& recipe, const Area& area, int least_traced) {
    Tally tally;
    for (int seed = 1; seed <= static_cast<int>(trials(2)); ++seed) {
        SCOPED_TRACE(fmt::format("seed {} of\n{}", seed, recipe.text()));
        expect_sound_rivers(recipe.world(seed), area, tally);
    }
    EXPECT_GT(tally.links, 0);
    EXPECT_GE(tally.traced, least_traced);
    fmt::print("{} rivers traced; {} links, {:.0f} km\n", tally.traced, tally.links, tally.metres / 1000);
}

TEST(Rivers, EachReachesTheSeaOrALakeAndNeverRisesOrCrossesAnother) {
    expect_sound_rivers({}, around(0, 0, 8000), 200);
    expect_sound_rivers({kEndless, ", terraces = 9", -7.5}, around(1e12, -1e12, 4000), 20);
}

TEST(Rivers, NorDoThoseAmongManyLakes) {
    expect_sound_rivers({"60", "", {}}, around(0, 0, 5000), 20);
    // Here a lake lies over ground that is below the sea.
    Tally tally;
    expect_sound_rivers(Eroding{}.world(4), around(-1500, 800, 600), tally);
    EXPECT_GT(tally.traced, 2);
    expect_sound_rivers({"70 * perlin(period = 900, octaves = 3)", "", {}}, around(0, 0, 4000), 20);
}

TEST(Rivers, NorDoCrowdedOnes) {
    expect_sound_rivers({kEndless, ", river_width = 30", -40}, around(0, 0, 5000), 200);
    expect_sound_rivers({kIsland, ", river_width = 50"}, around(900, 0, 1400), 50);
    expect_sound_rivers({kContinents, ", scale = 128000, river_width = 8", -900}, around(0, 0, 12000), 0);
}

TEST(Rivers, NorDoThoseOfTheBuiltInWorlds) {
    for (const char* name : {"overworld", "island", "canyon"}) {
        const Recipe recipe = checked(Recipe::built_in(name));
        Tally tally;
        for (int seed = 0; seed < static_cast<int>(trials(1)); ++seed) {
            SCOPED_TRACE(fmt::format("seed {} of {}", seed, name));
            expect_sound_rivers(checked(World::create(recipe, {.seed = Seed(seed)})), around(0, 0, 4000), tally);
        }
        EXPECT_GT(tally.links, 500) << name;
        fmt::print("{}: {} links, {:.0f} km\n", name, tally.links, tally.metres / 1000);
    }
}

TEST(Rivers, TheyStartAsSpringsAndWidenDownstream) {
    const std::vector<River> rivers = checked(Eroding{kIsland}.world().rivers(around(0, 0, 4400)));
    ASSERT_GT(rivers.size(), 20);
    float widest = 0;
    for (const River& river : rivers) {
        // One that flows on out of a pond has its width already.
        if (river.points[0].surface > 1) {
            EXPECT_EQ(river.points[0].width, 1);
        }
        EXPECT_TRUE(std::ranges::is_sorted(river.points, {}, &RiverPoint::width));
        EXPECT_TRUE(std::ranges::is_sorted(river.points, {}, &RiverPoint::catchment));
        widest = std::max(widest, river.points.back().width);
    }
    EXPECT_GT(widest, 9);
}

// Hack's law: the length of a basin, along its stream from the divide, goes as its area to a power. In nature that is
// 0.5 to 0.6. Every valley of a level's drainage tree, wet or dry, closes a basin, and stands for one cell of it.
double hack_exponent(const Inside& inside, int level, double side, double least_cells) {
    using erosion::Point;
    struct Basin {
        double cells = 0;
        double length = 0;
    };
    const erosion::Zone zone = erosion::Zone::square(-side / 2, -side / 2, side);
    std::multimap<Point, Point> inflows;
    for_each_in(inside.resolved.rivers->network().under(level, zone), &erosion::Tile::valleys, zone, zone.within(zone),
                [&](const erosion::Valley& valley) {
                    if (valley.from != valley.to) inflows.emplace(valley.to, valley.from);
                });
    std::map<Point, Basin> basins;
    const std::function<Basin(Point, Point)> closed_by = [&](Point from, Point to) {
        Basin& basin = basins[from];
        if (basin.cells > 0) return basin;
        for (auto [inflow, end] = inflows.equal_range(from); inflow != end; ++inflow) {
            const Basin above = closed_by(inflow->second, from);
            basin = {basin.cells + above.cells, std::max(basin.length, above.length)};
        }
        return basin = {basin.cells + 1, basin.length + length(to - from)};
    };
    const erosion::Rect inner = zone.grown(-side / 8).within(zone);
    double count = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (const auto& [to, from] : inflows) {
        const Basin basin = closed_by(from, to);
        if (basin.cells < least_cells || !inner.touches({from, from})) continue;
        const double x = std::log(basin.cells);
        const double y = std::log(basin.length);
        count += 1, sum_x += x, sum_y += y, sum_xx += x * x, sum_xy += x * y;
    }
    EXPECT_GT(count, 300);
    return (count * sum_xy - sum_x * sum_y) / (count * sum_xx - sum_x * sum_x);
}

TEST(Rivers, HacksExponentIsAsInNature) {
    const auto expect_natural = [](const Inside& inside, int level, double side, double least_cells) {
        const double exponent = hack_exponent(inside, level, side, least_cells);
        EXPECT_GE(exponent, 0.5);
        EXPECT_LE(exponent, 0.6);
        fmt::print("Hack's exponent over {} m, level {}: {:.3f}\n", side, level, exponent);
    };
    const Inside game({});
    const Inside continents({kContinents, ", scale = 128000"});
    // Basins of under four cells are not inherited, and can only be lines.
    for (const int level : {0, 2}) {
        expect_natural(game, level, 16000, 4);
        expect_natural(continents, level, 400000, 4);
    }
    // Rivers as they are drawn, with every bend: the basins that are large enough for water.
    const erosion::Model& model = game.resolved.rivers->model();
    const double root = model.least_wet_root / model.spacing(model.finest);
    expect_natural(game, model.finest, 7000, root * root);
}

TEST(Rivers, TheyStayOffDykesWhenTheScaleOrWidthDoesNotSuitTheBase) {
    for (const char* arguments : {"", ", scale = 1000", ", scale = 32000, river_width = 12", ", river_width = 30"}) {
        const World world = Eroding{kIsland, arguments}.world();
        std::vector<RiverPoint> beside;
        for (const auto& [from, to] : links_of(checked(world.rivers(around(0, 0, 4400))))) {
            for (const double side : {-1, 1}) {
                const double scale = side * (from.width / 2 + 16) / distance(from, to);
                beside.push_back({from.x + scale * (to.z - from.z), from.z - scale * (to.x - from.x), to.surface});
            }
        }
        const std::vector<float> ground = samples(world, "height", beside);
        const std::vector<float> water = samples(world, "water_level", beside);
        std::size_t perched = 0;
        for (std::size_t i = 0; i < beside.size(); ++i)
            perched += beside[i].surface > std::max(ground[i], water[i]) + 2 ? 1 : 0;
        EXPECT_LT(perched * 200, beside.size()) << arguments;
        // Cutting them down must not take the mountain with it.
        const Grid middle = square(-800, 100, 16);
        EXPECT_GT(std::ranges::max(samples(world, "height", middle)),
                  0.8 * std::ranges::max(samples(world, "base", middle)))
            << arguments;
        fmt::print("perched{}: {} of {}\n", arguments, perched, beside.size());
    }
}

/// The blocks round a point of a river or lake.
class Cutting {
  public:
    static constexpr std::int64_t kSide = 96;

    Cutting(const World& world, std::int64_t x, std::int64_t z) {
        const Grid grid{{static_cast<double>(x), kSide}, {static_cast<double>(z), kSide}};
        level_ = samples(world, "water_level", grid);
        const std::vector<float> ground = samples(world, "height", grid);
        Range span{1e9, -1e9};
        for (std::size_t i = 0; i < level_.size(); ++i) {
            inland_.push_back(ground[i] < level_[i] && level_[i] > *world.sea_level());
            if (ground[i] < level_[i])
                span = {std::min<double>(span.low, level_[i]), std::max<double>(span.high, level_[i])};
        }
        const auto low = static_cast<std::int64_t>(span.low) - 12;
        box_ = {{x, low, z}, {kSide, static_cast<std::int64_t>(span.high) + 2 - low, kSide}};
        blocks_.resize(box_.volume());
        checked(world.blocks(box_, blocks_, {1}));
    }

    [[nodiscard]] bool has_water(std::int64_t x, std::int64_t z) const {
        for (std::int64_t y = box_.origin.y; y < box_.end().y; ++y) {
            if (at({x, y, z}) == kWater) return true;
        }
        return false;
    }

    /// Adds the river and lake columns, and those of them with water beside or over air in a column that has none.
    void count(std::size_t& columns, std::size_t& leaks) const {
        for (std::int64_t i = 0; i < kSide * kSide; ++i) {
            const std::int64_t x = box_.origin.x + i % kSide;
            const std::int64_t z = box_.origin.z + i / kSide;
            if (!inland_[i] || !box_.contains({x - 1, box_.origin.y, z - 1}) ||
                !box_.contains({x + 1, box_.origin.y, z + 1}))
                continue;
            bool leaking = false;
            for (std::int64_t y = box_.origin.y + 1; y < box_.end().y; ++y) {
                if (at({x, y, z}) != kWater) continue;
                leaking |= at({x, y - 1, z}) == kAir;
                for (const auto& [dx, dz] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}})
                    leaking |= at({x + dx, y, z + dz}) == kAir && !has_water(x + dx, z + dz);
            }
            ++columns;
            leaks += leaking ? 1 : 0;
        }
    }

  private:
    [[nodiscard]] BlockId at(const BlockPos& position) const { return blocks_[box_.index_of(position)]; }

    std::vector<float> level_;
    std::vector<bool> inland_;
    BlockBox box_;
    std::vector<BlockId> blocks_;
};

void expect_watertight(const World& world, const Area& area, std::size_t least_columns) {
    constexpr double kPitch = Cutting::kSide - 2;
    // The block nearest to each metre of each river, by the square that holds it.
    std::map<std::pair<std::int64_t, std::int64_t>, std::vector<BlockPos>> squares;
    for (const River& river : checked(world.rivers(area))) {
        for (const RiverPoint& point : every_metre(river)) {
            const BlockPos at{std::llround(point.x), 0, std::llround(point.z)};
            squares[{std::floor(static_cast<double>(at.x) / kPitch) * kPitch,
                     std::floor(static_cast<double>(at.z) / kPitch) * kPitch}]
                .push_back(at);
        }
    }
    std::size_t columns = 0;
    std::size_t leaks = 0;
    std::size_t gaps = 0;
    for (const auto& [corner, middles] : squares) {
        const Cutting cutting(world, corner.first - 1, corner.second - 1);
        cutting.count(columns, leaks);
        gaps += std::ranges::count_if(middles, [&](const BlockPos& at) { return !cutting.has_water(at.x, at.z); });
    }
    EXPECT_GT(columns, least_columns);
    EXPECT_LT(leaks * 100000, columns) << leaks;
    EXPECT_EQ(gaps, 0);
    fmt::print("{} of {} river and lake columns leak\n", leaks, columns);
}

TEST(Rivers, InBlocksTheyAreUnbrokenAndHeldByTheirBanksDespiteCaves) {
    const std::string caves = "solid = 'y < height and abs(perlin3(period = 40)) > 0.06'";
    expect_watertight(Eroding{kIsland, ", terraces = 12, river_width = 20", 3.5, caves}.world(), around(0, 0, 2000),
                      100000);
}

TEST(Rivers, SoAreThoseOfTheDefaultWorld) {
    for (int seed = 0; seed < static_cast<int>(trials(1)); ++seed) {
        expect_watertight(checked(World::create(checked(Recipe::built_in("overworld")), {.seed = Seed(seed)})),
                          around(-1000, -1000, 4000), seed == 0 ? 100000 : 10000);
    }
}

TEST(Rivers, TheFieldsDescribeTheNearestOne) {
    const World world = Eroding{kIsland}.world();
    const std::vector<Link> links = links_of(checked(world.rivers(around(900, 0, 1600))));
    Random random(1);
    int near = 0;
    int agreeing = 0;
    for (int trial = 0; trial < 500; ++trial) {
        const std::array point{RiverPoint{random.real(400, 1400), random.real(-500, 500)}};
        const auto gap = [&](const Link& link) {
            const RiverPoint& p = point[0];
            const double dx = link.to.x - link.from.x;
            const double dz = link.to.z - link.from.z;
            const double t =
                std::clamp(((p.x - link.from.x) * dx + (p.z - link.from.z) * dz) / (dx * dx + dz * dz), 0.0, 1.0);
            return distance(p, {link.from.x + t * dx, link.from.z + t * dz}) - link.to.width / 2;
        };
        const Link nearest = std::ranges::min(links, {}, gap);
        // The ridges of a distance are rounded a little.
        EXPECT_NEAR(samples(world, "river_distance", point)[0], std::clamp(gap(nearest), 0.0, 256.0), 2.5);
        if (gap(nearest) > 250) continue;
        const double bearing =
            std::atan2(nearest.to.x - nearest.from.x, nearest.from.z - nearest.to.z) * 180 / std::numbers::pi;
        ++near;
        agreeing += std::abs(std::remainder(samples(world, "flow", point)[0] - bearing, 360)) < 45 &&
                    std::abs(samples(world, "catchment", point)[0] / nearest.from.catchment - 1) < 0.3;
    }
    EXPECT_GT(near, 250);
    EXPECT_GT(agreeing, near * 9 / 10);
}

TEST(Rivers, AnAreaGivesItsOwnPartOfThemOrAClearError) {
    const World world = Eroding{kIsland}.world();
    const auto count = [&](const Area& area) { return links_of(checked(world.rivers(area))).size(); };
    EXPECT_GT(count({0, 0, 1500, 1000}), 100);
    EXPECT_EQ(count({0, 0, 1500, 1000}), count({0, 0, 777.7, 1000}) + count({777.7, 0, 1500 - 777.7, 1000}));
    EXPECT_EQ(count({0, 0, 0, 0}), 0);
    EXPECT_EQ(world.rivers({0, 0, 1e6, 10}).error().help, "ask for a part of it, or for a detail of 123 m");
    EXPECT_FALSE(world.rivers({0, 0, -1, 10}));
    EXPECT_FALSE(world.rivers({0, 0, 10, 10}, {-1}));
    EXPECT_TRUE(checked(world_of("[fields]\nheight = 'x'").rivers({0, 0, 1e9, 1e9})).empty());
}

}  // namespace
}  // namespace drumlin::test
