// `work` runs what a worker runs, on a thread whose allocations can be made to fail.

#include <gtest/gtest.h>

#include <drumlin/sources.hpp>
#include <set>

#include "limits/rationing.hpp"

namespace drumlin::test {
namespace {

struct BlankPage {
    std::size_t size = 1;
    [[nodiscard]] std::size_t bytes() const { return size; }
};

struct StarvedRun {
    std::set<PieceKey> held;
    std::size_t failures = 0;
    bool starved = false;
};

StarvedRun stream_starved(std::size_t failing, std::size_t budget) {
    const auto source = page_source<BlankPage>(
        Quadtree::create(1, 4, {}).value(), [](const PieceKey& /*key*/) -> Result<BlankPage> { return BlankPage{}; });
    auto streamer = Streamer<BlankPage>::create(source, {.budget_bytes = budget, .workers = 0}).value();
    StarvedRun run;
    const auto poll = [&] {
        const Update<BlankPage> update = streamer.poll();
        for (const PieceKey& key : update.removed) EXPECT_EQ(run.held.erase(key), 1U);
        for (const auto& added : update.added) EXPECT_TRUE(run.held.insert(added.key).second);
        for (const auto& failed : update.failed) EXPECT_EQ(failed.error.message, "out of memory");
        run.failures += update.failed.size();
    };
    // The second focus leaves spare pages, for the budget to take from the host.
    EXPECT_TRUE(streamer.focus({.at = {2, 0, 2}, .radius = 5}));
    streamer.wait();
    poll();
    EXPECT_TRUE(streamer.focus({.at = {6, 0, 2}, .radius = 5}));
    {
        Rationing rationing({.failing = failing});
        while (streamer.work()) continue;
        run.starved = rationing.has_refused();
    }
    streamer.wait();
    poll();
    EXPECT_TRUE(streamer.is_idle());
    EXPECT_EQ(streamer.stats().bytes, run.held.size());
    EXPECT_LE(run.held.size(), budget);
    return run;
}

TEST(OutOfMemory, AStreamersJobsThrowNothingAndLoadingEnds) {
    const std::size_t all = stream_starved(SIZE_MAX, SIZE_MAX).held.size();
    for (const std::size_t budget : {all, all - 3}) {
        std::size_t failing = 0;
        for (StarvedRun run; (run = stream_starved(failing, budget)).starved; ++failing) {
            EXPECT_LE(run.failures, 1U) << failing;
            EXPECT_GE(run.held.size() + run.failures, budget) << failing;
        }
        EXPECT_GT(failing, 0U);
    }
}

}  // namespace
}  // namespace drumlin::test
