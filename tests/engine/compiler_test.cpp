// That the optimisations happen. That they change nothing is in properties_test.cpp.

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>

#include "engine/support.hpp"
#include "field/evaluate.hpp"
#include "recipe/resolve.hpp"

namespace drumlin::test {
namespace {

using namespace field;

struct Compiled : Program {
    std::shared_ptr<const Graph> graph;
};

Compiled compile(const std::string& fields) {
    const Recipe parsed = checked(Recipe::parse({"test.toml", "[params]\nk = 3\n[fields]\n" + fields}));
    const recipe::Resolved resolved = checked(recipe::resolve(parsed.document(), {}, available_simd().back()));
    return {{*resolved.graph, {std::ranges::find(resolved.fields, "f", &recipe::NamedField::name)->node}},
            resolved.graph};
}

std::ptrdiff_t count_of(Op op, const Tape& tape) { return std::ranges::count(tape.steps, op, &Step::op); }

TEST(Compiler, FoldsConstants) {
    const Compiled program = compile("f = 'pow(2, k) * sin(pi / 2) + if(k > 2, 1, perlin(period = 9))'");
    ASSERT_EQ(program.whole.steps.size(), 1);
    EXPECT_EQ(program.whole.steps[0].value, 9);
}

TEST(Compiler, SharesEqualSubexpressions) {
    const Compiled program =
        compile("f = \"sin(perlin(period = 9, salt = 's')) * sin(perlin(period = 9, salt = 's'))\"");
    EXPECT_EQ(count_of(Op::sampler, program.whole), 1);
    EXPECT_EQ(count_of(Op::sin, program.whole), 1);
}

TEST(Compiler, DropsBranchesThatARegionCannotTake) {
    const Compiled program = compile(
        "f = '2 * perlin(period = 50) + simplex(period = 9) * smoothstep(100, 200, x) + if(z < 0, value(period = 9), "
        "1)'");
    const auto noises_in = [&](Range x, Range z) {
        return count_of(Op::sampler, TapeEditor().shorten(program.whole, std::array{Interval::of(x), Interval::of(z),
                                                                                    Interval::of(0.0)}));
    };
    EXPECT_EQ(noises_in({0, 150}, {-5, 5}), 3);
    EXPECT_EQ(noises_in({0, 100}, {-5, 5}), 2);
    EXPECT_EQ(noises_in({0, 100}, {0, 5}), 1);
}

TEST(Compiler, BoundsNoiseCloselyEnoughToPruneBehindAMask) {
    const Compiled program = compile(
        "f = 'pow(1 - abs(simplex(period = 90)), 2.5) * smoothstep(0.1, 0.5, perlin(period = 6000, octaves = 4))'");
    int empty = 0;
    for (int tile = 0; tile < 1000; ++tile) {
        const Interval x = Interval::of({tile * 500.0, tile * 500.0 + 63});
        empty += count_of(Op::sampler, TapeEditor().shorten(program.whole, std::array{x, x, x})) == 0 ? 1 : 0;
    }
    EXPECT_GT(empty, 500);  // The mask is 0 over about two thirds of the world.
}

// An outside source, which counts how it is used. Its value is 0.
class Probe final : public Sampler {
  public:
    Probe() { describe({.kernel = by_points, .constants = this, .has_grid = true}); }

    [[nodiscard]] Interval bound(std::span<const Interval> /*args*/, bool /*tight*/) const override {
        return Interval::of({-1, 1});
    }

    void grid(const noise::GridJob& job) const override {
        on_grid += job.count[0] * job.count[1] * job.count[2];
        for (std::size_t row = 0; row < job.count[1] * job.count[2]; ++row) {
            std::fill_n(job.out + row % job.count[1] * job.stride[1] + row / job.count[1] * job.stride[2], job.count[0],
                        0.0F);
        }
    }

    mutable std::atomic<std::size_t> on_grid = 0;
    mutable std::atomic<std::size_t> as_points = 0;

  private:
    static void by_points(const void* self, const Operand* /*in*/, std::size_t count, void* out) {
        static_cast<const Probe*>(self)->as_points += count;
        std::fill_n(static_cast<float*>(out), count, 0.0F);
    }
};

class Evaluation : public testing::Test {
  protected:
    NodeId probed(Probe& probe, const std::vector<NodeId>& coordinates) {
        return graph->sample(probe, Type::f64, coordinates);
    }

    void run(NodeId root) {
        const Grid grid{{.count = 128}, {.count = 128}, Axis{.origin = -120, .count = 256}};
        std::vector<float> out(checked(sample_count(grid)));
        ASSERT_TRUE(evaluate(Program(*graph, {root}), grid, std::array{out.data()}, 0));
    }

    std::shared_ptr<Graph> graph = std::make_shared<Graph>(available_simd().back(), true);
    Probe flat;
    Probe deep;
};

TEST_F(Evaluation, ComputesWhatIgnoresYOnceAColumnAndSkipsLayersThatAreDecided) {
    const NodeId near_ground = graph->apply(Op::add, {probed(flat, {kX, kZ}), probed(deep, {kX, kZ, kY})});
    run(graph->apply(Op::less, {kY, near_ground}));
    EXPECT_EQ(flat.on_grid, 128 * 128);
    EXPECT_GT(deep.on_grid, 0);
    EXPECT_LE(deep.on_grid, 128 * 128 * 32);
    EXPECT_EQ(flat.as_points + deep.as_points, 0);
}

TEST_F(Evaluation, TakesTheGridPathWhenEachCoordinateFollowsOneAxis) {
    const NodeId stretched = graph->apply(Op::sin, {graph->apply(Op::multiply, {kX, graph->constant(3)})});
    run(graph->apply(Op::add, {probed(flat, {stretched, kZ}), probed(deep, {graph->apply(Op::add, {kX, kZ}), kZ})}));
    EXPECT_EQ(flat.on_grid, 128 * 128);
    EXPECT_EQ(flat.as_points + deep.on_grid, 0);
    EXPECT_EQ(deep.as_points, 128 * 128);
}

}  // namespace
}  // namespace drumlin::test
