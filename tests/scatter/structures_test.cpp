#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "scatter/worlds.hpp"
#include "structure/shapes.hpp"
#include "support/blocks.hpp"

namespace drumlin::test {
namespace {

BlockPos operator+(const BlockPos& a, const BlockPos& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

BlockId part_at(const Structure& structure, const BlockPos& at) {
    return structure.box.contains(at) ? structure.blocks[structure.box.index_of(at)] : kAir;
}

World bare(const ScatteredWorld& made) { return world_of(made.recipe.substr(0, made.recipe.find("[[scatter]]"))); }

// How many blocks like the anchor's are joined to it.
std::ptrdiff_t joined_body(const Structure& structure) {
    Structure left = structure;
    const BlockId body = part_at(structure, {});
    std::vector<BlockPos> pending{{}};
    std::ptrdiff_t count = 0;
    while (!pending.empty()) {
        const BlockPos at = pending.back();
        pending.pop_back();
        if (part_at(left, at) != body) continue;
        left.blocks[left.box.index_of(at)] = kAir;
        ++count;
        for (const std::int64_t by : {-1, 1})
            pending.insert(pending.end(), {at + BlockPos{by, 0, 0}, at + BlockPos{0, by, 0}, at + BlockPos{0, 0, by}});
    }
    return count;
}

TEST(Structures, HaveOneBodyAndFitTheirRoom) {
    constexpr BlockId kBody = 7;
    for (const structure::Shape& shape : structure::shapes()) {
        for (const double size : {0.25, 0.8, 1.2, 2.0, 4.0}) {
            const std::uint32_t variants = size > 2 ? 2 : 16;
            const auto stock = stock_of(shape, {kBody, 8}, variants, {size, size}, trials(1));
            std::set<std::vector<BlockId>> distinct;
            for (std::uint32_t variant = 0; variant < variants; ++variant) {
                SCOPED_TRACE(testing::Message() << shape.name << " of size " << size << ", variant " << variant);
                const Structure& made = stock->specimen(variant, 1, 0).structure;
                ASSERT_EQ(part_at(made, {}), kBody);
                ASSERT_EQ(joined_body(made), std::ranges::count(made.blocks, kBody));
                // One that touched the edge might have been cut off there.
                ASSERT_LT(
                    std::max({-made.box.origin.x, -made.box.origin.z, made.box.end().x - 1, made.box.end().z - 1}),
                    stock->reach());
                ASSERT_LT(made.box.end().y, stock->height());
                distinct.insert(made.blocks);
            }
            EXPECT_GE(distinct.size(), size < 1 ? 1 : variants / 3) << shape.name;
        }
    }
}

TEST(Structures, TurnClockwiseAndGrowWithSize) {
    const World world = world_of(flat_with("structure = 'palm'\nsize = [1, 2]"));
    const Structure& first = *world.structure({.turn = 350});
    const Structure& turned = *world.structure({.turn = 80});
    ASSERT_EQ(first.blocks.size(), turned.blocks.size());
    for_each_block(first.box, [&](const BlockPos& at) {
        ASSERT_EQ(part_at(first, at), part_at(turned, {-at.z, at.y, at.x}));
    });
    EXPECT_GT(world.structure({.size = 2})->box.size.y, 1.5 * first.box.size.y);
    EXPECT_EQ(world.structure({.rule = 1}), nullptr);
    EXPECT_EQ(world_of(flat_with("")).structure({}), nullptr);
}

TEST(Structures, AreStampedWholeAndNothingElseIs) {
    std::size_t added = 0;
    for (std::uint64_t trial = 0; trial < trials(40); ++trial) {
        Random random(trial + 3000);
        const ScatteredWorld made(random);
        SCOPED_TRACE(made.recipe);
        const World world = world_of(made.recipe);
        const auto types = world.block_types();
        const BlockBox box = box_over(world, made.area);
        std::vector<BlockId> expected = blocks_of(bare(made), box);
        const auto [x, z, width, depth] = made.area;
        const std::vector<Instance> near = checked(world.scatter({x - 12, z - 12, width + 24, depth + 24}));
        for (const bool opaque : {true, false}) {
            for (const Instance& it : near) {
                const Structure* structure = world.structure(it);
                if (structure == nullptr) continue;
                for_each_block(structure->box, [&](const BlockPos& at) {
                    const BlockId part = part_at(*structure, at);
                    if (part == kAir || types[part].see_through == opaque || !box.contains(it.anchor + at)) return;
                    BlockId& block = expected[box.index_of(it.anchor + at)];
                    if (opaque ? types[block].solid : block != kAir && !(block == kWater && made.in_water[it.rule]))
                        return;
                    block = part;
                    ++added;
                });
            }
        }
        ASSERT_TRUE(blocks_of(world, box, {0}) == expected);

        // Another world has nothing cached, and meets the squares in another order.
        const World fresh = world_of(made.recipe);
        for (int cut = 0; cut < 4; ++cut) {
            const BlockPos low{random.whole(0, 25), random.whole(30, 45), random.whole(0, 25)};
            const BlockBox part{box.origin + low,
                                {random.whole(1, box.size.x - low.x), random.whole(1, box.size.y - low.y),
                                 random.whole(1, box.size.z - low.z)}};
            const std::vector<BlockId> blocks = blocks_of(fresh, part);
            std::size_t wrong = 0;
            for_each_block(
                part, [&](const BlockPos& at) { wrong += blocks[part.index_of(at)] != expected[box.index_of(at)]; });
            ASSERT_EQ(wrong, 0);
        }
    }
    EXPECT_GT(added, 50'000);
}

TEST(Structures, StandOnDryGroundWithTheirWholeFoot) {
    std::size_t roots = 0;
    for (std::uint64_t trial = 0; trial < trials(40); ++trial) {
        Random random(trial + 4000);
        const ScatteredWorld made(random);
        SCOPED_TRACE(made.recipe);
        const World world = world_of(made.recipe);
        const auto types = world.block_types();
        const auto [x, z, width, depth] = made.area;
        const BlockBox box = box_over(world, {x - 5, z - 5, width + 10, depth + 10});
        const std::vector<BlockId> ground = blocks_of(bare(made), box);
        const auto block = [&](const BlockPos& at) { return box.contains(at) ? ground[box.index_of(at)] : kAir; };
        for (const Instance& it : checked(world.scatter(made.area))) {
            ASSERT_TRUE(types[block(it.anchor + BlockPos{0, -1, 0})].solid);
            ASSERT_TRUE(block(it.anchor) == kAir || (block(it.anchor) == kWater && made.in_water[it.rule]));
            ASSERT_TRUE(it.y > it.anchor.y - 1 && it.y <= it.anchor.y);
            for (std::int64_t up = 0; up < 80 && !world.scatter_rules()[it.rule].all_surfaces; ++up)
                ASSERT_FALSE(types[block(it.anchor + BlockPos{0, up, 0})].solid);
            const Structure* structure = world.structure(it);
            if (structure == nullptr) continue;
            for_each_block(structure->box, [&](const BlockPos& at) {
                const BlockId body = part_at(*structure, {});
                if (at.y > 0 || part_at(*structure, at) != body) return;
                const BlockPos under = at + BlockPos{0, -1, 0};
                roots += at.y < 0 && block(it.anchor + at) == kAir;
                EXPECT_TRUE(part_at(*structure, under) == body || types[block(it.anchor + under)].solid);
                EXPECT_TRUE(block(it.anchor + at) != kWater || made.in_water[it.rule]);
            });
        }
    }
    EXPECT_GT(roots, 100);
}

TEST(Structures, KeepTheirTrunksInAThicket) {
    std::string recipe = "[fields]\nheight = '14 * perlin(period = 30)'\n";
    for (const structure::Shape& shape : structure::shapes())
        recipe += fmt::format("[[scatter]]\nname = '{0}'\nstructure = '{0}'\n", shape.name);
    const World world = world_of(recipe + "[[scatter]]\nname = 'grass'\nblock = 'tall_grass'\n");
    const BlockBox box = box_over(world, {-70, -70, 140, 140});
    const std::vector<BlockId> blocks = blocks_of(world, box);
    std::set<std::uint32_t> rules;
    for (const Instance& it : checked(world.scatter({-70, -70, 140, 140}))) {
        rules.insert(it.rule);
        if (world.scatter_rules()[it.rule].structure.empty()) continue;
        ASSERT_EQ(blocks[box.index_of(it.anchor)], part_at(*world.structure(it), {}))
            << world.scatter_rules()[it.rule].name;
    }
    EXPECT_EQ(rules.size(), world.scatter_rules().size());
}

}  // namespace
}  // namespace drumlin::test
