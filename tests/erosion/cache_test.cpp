#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_scheduler_observer.h>

#include <atomic>
#include <functional>
#include <latch>
#include <thread>

#include "base/parallel.hpp"
#include "erosion/inside.hpp"
#include "support/blocks.hpp"

namespace drumlin::test {
namespace {

Eroding small_island() { return {kIsland, ", scale = 1000"}; }

constexpr BlockBox kShoreChunk{{992, 0, 0}, {32, 32, 32}};

// Counts the workers that join an arena.
class Helpers : public tbb::task_scheduler_observer {
  public:
    explicit Helpers(tbb::task_arena& arena) : task_scheduler_observer(arena) { observe(); }
    ~Helpers() override { observe(false); }
    Helpers(const Helpers&) = delete;
    Helpers& operator=(const Helpers&) = delete;

    void on_scheduler_entry(bool is_worker) override { count += is_worker ? 1 : 0; }

    std::atomic<int> count = 0;
};

// Whether a request to a new world draws in a worker, on any number of cores.
bool wakes_others(const std::function<void(const World&)>& request) {
    const tbb::global_control four(tbb::global_control::max_allowed_parallelism, 4);
    const World world = small_island().world();
    tbb::task_arena arena(4);
    const Helpers helpers(arena);
    arena.execute([&] { request(world); });
    return helpers.count > 0;
}

std::vector<std::function<void(const World&)>> small_requests(Threads threads) {
    return {
        [=](const World& world) { checked(world.spawn(threads)); },
        [=](const World& world) { static_cast<void>(blocks_of(world, kShoreChunk, threads)); },
        [=](const World& world) { static_cast<void>(samples(checked(world.field("height")), square(0, 34), threads)); },
        [=](const World& world) {
            std::array<float, 16> water{};
            checked(world.surface(square(0, 4), {.water_level = water}, {}, threads));
        },
        [=](const World& world) {
            const std::array origin{0.0};
            std::array<float, 1> height{};
            checked(checked(world.field("height")).sample({origin, origin}, height, threads));
        }};
}

TEST(ErosionCache, MakingAWorldSolvesNothing) {
    const Inside inside({.fields = "summit = 'at(height, 0, 0)'\ntint = 'height / summit + river_distance + flow'"});
    EXPECT_EQ(inside.resolved.rivers->network().tiles_solved(), 0);
}

TEST(ErosionCache, ALoneSmallRequestSharesOutItsTiles) {
    for (const auto& request : small_requests({0})) {
        // A busy machine may not run a worker in time, least of all one that is still yielding from the last try.
        int tries = 0;
        for (; tries < 50 && !wakes_others(request); ++tries)
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        EXPECT_LT(tries, 50);
    }
}

TEST(ErosionCache, OneThreadWakesNoOther) {
    for (const auto& request : small_requests({1})) EXPECT_FALSE(wakes_others(request));
    EXPECT_FALSE(wakes_others([](const World& world) { static_cast<void>(samples(world, "height", square(0, 600))); }));
}

TEST(ErosionCache, EachTileIsSolvedOnceHoweverManyThreadsAskOrHelp) {
    const tbb::global_control four(tbb::global_control::max_allowed_parallelism, 4);
    const auto solved_by = [](int askers, unsigned threads) {
        const Inside inside(small_island());
        const erosion::Network& network = inside.resolved.rivers->network();
        const auto ask = [&](auto, auto) { static_cast<void>(network.around(2, erosion::Zone::square(0, 0, 1400))); };
        std::vector<std::jthread> all;
        all.reserve(askers);
        for (int i = 0; i < askers; ++i) all.emplace_back([&] { share_out(1, threads, ask); });
        all.clear();
        return network.tiles_solved();
    };
    const std::size_t alone = solved_by(1, 1);
    EXPECT_GT(alone, 10);
    for (const auto& [askers, threads] : {std::pair{4, 1U}, {1, 0U}, {1, 3U}, {6, 0U}})
        EXPECT_EQ(solved_by(askers, threads), alone);
}

// Each holds the locks of a footprint while it waits for tiles, and others want the same footprint.
TEST(ErosionCache, AHostsThreadsAndTasksCanAllAskAtOnce) {
    constexpr int kThreads = 6;
    constexpr int kTasks = 8;
    const tbb::global_control four(tbb::global_control::max_allowed_parallelism, 4);
    const auto box_of = [](int task) { return BlockBox{{992 + 600 * (task % 2), 0, 0}, {task < 4 ? 32 : 64, 32, 32}}; };
    const World alone = small_island().world();
    std::vector<std::vector<BlockId>> expected(kTasks);
    for (int task = 0; task < kTasks; ++task) expected[task] = blocks_of(alone, box_of(task), {1});

    for (std::uint64_t trial = 0; trial < trials(3); ++trial) {
        const World world = small_island().world();
        tbb::task_arena shared(3);
        std::latch start(kThreads);
        const auto ask = [&](int task) {
            EXPECT_EQ(blocks_of(world, box_of(task), {static_cast<unsigned>(task % 3)}), expected[task]);
        };
        std::vector<std::jthread> host;
        host.reserve(kThreads);
        for (int i = 0; i < kThreads; ++i) {
            host.emplace_back([&, i] {
                start.arrive_and_wait();
                if (i % 3 == 0) return ask(i);
                const auto ask_in_tasks = [&] { tbb::parallel_for(0, kTasks, ask); };
                i % 3 == 1 ? ask_in_tasks() : shared.execute(ask_in_tasks);
            });
        }
    }
}

}  // namespace
}  // namespace drumlin::test
