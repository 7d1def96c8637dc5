// What all streamers share, on pages whose making the tests control.

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <set>

#include "forms/host.hpp"

namespace drumlin::test {
namespace {

using ::testing::HasSubstr;

struct Page {
    int world = 0;
    std::size_t size = 100;

    [[nodiscard]] std::size_t bytes() const { return size; }
};

const Quadtree& squares() {
    static const Quadtree quadtree = checked(Quadtree::create(1, 16));
    return quadtree;
}

StreamSource<Page> pages(
    int world = 0, const std::function<void(const PieceKey&)>& on_make = [](const PieceKey&) {}) {
    return page_source<Page>(squares(), [=](const PieceKey& key) -> Result<Page> {
        on_make(key);
        return Page{world, 50 + PieceKey::Hash()(key) % 100};
    });
}

StreamSource<Page> recorded(std::vector<PieceKey>& made) {
    return pages(0, [&made](const PieceKey& key) { made.push_back(key); });
}

/// Holds up the first job that passes it.
class Gate {
  public:
    void pass() {
        if (passed_.exchange(true)) return;
        reached.count_down();
        opened.wait();
    }

    std::latch reached{1};
    std::latch opened{1};

  private:
    std::atomic<bool> passed_ = false;
};

const Focus kHere{.at = {5, 0, -3}, .radius = 100};
const Focus kFar{.at = {1e12, 0, -1e12}, .radius = 100};

std::pair<int, double> order_of(const PieceKey& key, const Focus& focus = kHere) {
    return {-key.level, distance_to(squares().area(key), focus.at)};
}

TEST(Streamer, MakesAndDeliversCoarseBeforeFineAndNearestFirst) {
    std::vector<PieceKey> made;
    Host host(recorded(made));
    EXPECT_FALSE(host.streamer.work());
    checked(host.streamer.focus(kHere));
    host.streamer.wait();
    EXPECT_TRUE(std::ranges::is_sorted(made, {}, [](const PieceKey& key) { return order_of(key); }));
    std::vector<PieceKey> delivered;
    EXPECT_EQ(host.streamer.stats().waiting, made.size());
    while (host.streamer.stats().waiting > 0) {
        for (const auto& added : host.poll(7).added) delivered.push_back(added.key);
    }
    EXPECT_EQ(delivered, made);
    for (int i = 0; i < 400; ++i) {
        const PieceKey key{i % 20 - 10, i / 20 - 10};
        EXPECT_TRUE(order_of(key).second > 100 || host.pieces.contains(key)) << key;
    }
}

TEST(Streamer, AWaveringFocusMakesNothingTwiceAndDropsNothing) {
    std::vector<PieceKey> made;
    Host host(recorded(made));
    for (int i = 0; i < 20; ++i) EXPECT_TRUE(host.load({.at = {i % 2 * 12.0, 0, 0}, .radius = 100}).removed.empty());
    EXPECT_EQ(std::set(made.begin(), made.end()).size(), made.size());
    EXPECT_FALSE(host.load({.at = {12, 0, 0}, .radius = 100}).redraw);
}

TEST(Streamer, AJourneyMakesEachPieceOnceAndHoldsNoMoreAtTheEnd) {
    std::vector<PieceKey> made;
    Host host(recorded(made));
    host.load(kHere);
    const std::size_t at_first = host.pieces.size();
    for (int x = 5; x < 2000; x += 13) host.load({.at = {static_cast<double>(x), 0, -3}, .radius = 100});
    EXPECT_EQ(std::set(made.begin(), made.end()).size(), made.size());
    EXPECT_LT(host.pieces.size(), at_first * 3 / 2);
    EXPECT_EQ(host.streamer.stats().pieces, host.pieces.size());
}

TEST(Streamer, PausedItStartsNothingButStillDelivers) {
    Host host(pages());
    checked(host.streamer.focus(kHere));
    host.work(5);
    host.streamer.pause();
    EXPECT_FALSE(host.streamer.work());
    EXPECT_EQ(host.load(kHere).added.size(), 5U);
    host.streamer.pause(false);
    host.load(kHere);
    EXPECT_TRUE(host.streamer.ready(kHere.at, kHere.radius));
}

TEST(Streamer, AWorkerPausedMidJobFinishesOnlyThatAndWakesOnResuming) {
    Gate gate;
    std::latch told(2);
    std::atomic<int> notices = 0;
    Host host(pages(0, [&](const PieceKey&) { gate.pass(); }), {.workers = 1, .notify = [&] {
                                                                    if (++notices <= 2) told.count_down();
                                                                }});
    checked(host.streamer.focus(kHere));
    gate.reached.wait();
    EXPECT_TRUE(host.poll().added.empty());
    host.streamer.pause();
    gate.opened.count_down();
    EXPECT_EQ(host.load(kHere).added.size(), 1U);
    host.streamer.pause(false);
    told.wait();
}

TEST(Streamer, AJumpDropsQueuedFinishedAndRunningWork) {
    Gate gate;
    std::atomic<int> near_home = 0;
    const auto on_make = [&](const PieceKey& key) {
        if (key.x < 100 && ++near_home == 3) gate.pass();
    };
    Host host(pages(0, on_make), {.workers = 1});
    checked(host.streamer.focus(kHere));
    gate.reached.wait();
    checked(host.streamer.focus(kFar));
    gate.opened.count_down();
    host.load(kFar);
    EXPECT_EQ(near_home, 3);
    EXPECT_GT(host.pieces.begin()->first.x, 100);
}

TEST(Streamer, TwoWorldsNeverMix) {
    Gate gate;
    std::latch released(1);
    std::shared_ptr<std::latch> in_use(&released, [](std::latch* latch) { latch->count_down(); });
    Host host(pages(1), {.workers = 1});
    host.load(kHere);
    const std::size_t count = host.pieces.size();
    checked(host.streamer.replace(pages(2, [&, held = std::move(in_use)](const PieceKey&) { gate.pass(); })));
    gate.reached.wait();
    checked(host.streamer.replace(pages(3)));
    EXPECT_FALSE(host.streamer.ready(kHere.at));
    EXPECT_EQ(host.load(kHere).removed.size(), count);
    gate.opened.count_down();
    released.wait();
    EXPECT_TRUE(host.poll().added.empty());
    EXPECT_EQ(host.pieces.size(), count);
    for (const auto& [key, page] : host.pieces) ASSERT_EQ(page->world, 3);
}

TEST(Streamer, CancellingDropsEverything) {
    Host host(pages());
    checked(host.streamer.focus(kHere));
    host.work(9);
    host.poll(4);
    host.streamer.cancel();
    EXPECT_FALSE(host.streamer.work());
    host.poll();
    EXPECT_TRUE(host.pieces.empty() && host.streamer.visible().empty());
    EXPECT_EQ(host.streamer.stats().bytes, 0U);
    EXPECT_FALSE(host.load(kHere).added.empty());
}

TEST(Streamer, ASmallBudgetKeepsTheNearestAndDoesNotThrash) {
    std::vector<PieceKey> all;
    Host(recorded(all)).load(kHere);
    for (const std::size_t budget : {0, 60, 3000, 12'000}) {
        std::vector<PieceKey> made;
        Host host(recorded(made), {.budget_bytes = budget, .workers = 0});
        host.load(kHere);
        EXPECT_TRUE(host.streamer.stats().over_budget);
        EXPECT_EQ(host.streamer.stats().waiting, 0U);
        EXPECT_TRUE(host.bytes() <= budget && host.bytes() + 150 > budget);
        ASSERT_EQ(made.size(), host.pieces.size() + 1);
        for (std::size_t i = 0; i < host.pieces.size(); ++i) ASSERT_TRUE(host.pieces.contains(all[i]));
        EXPECT_FALSE(host.streamer.ready(kHere.at, kHere.radius));
        std::size_t settled = 0;
        for (int i = 0; i < 20; ++i) {
            host.load({.at = {i % 2 == 0 ? 9.0 : 5.0, 0, -3}, .radius = 100});
            if (i == 3) settled = made.size();
        }
        EXPECT_EQ(made.size(), settled);
        host.load({.at = kHere.at, .radius = 0});
        EXPECT_EQ(host.streamer.ready(kHere.at), budget > 1000);
    }
}

TEST(Streamer, AnyCallsInAnyOrderKeepTheBudgetAndEndComplete) {
    for (std::uint64_t trial = 0; trial < trials(40); ++trial) {
        SCOPED_TRACE(trial);
        Random random(trial);
        const std::size_t budget = random.pick({3000, 9000, 1'000'000});
        int world = 0;
        Host host(pages(), {.budget_bytes = budget, .workers = random.pick({0U, 0U, 1U, 3U})});
        Focus focus = kHere;
        for (int step = 0; step < 60; ++step) {
            focus.at.x += random.real(-1, 1) * random.pick({1, 20, 300});
            if (random.one_in(5)) focus.cell = random.real(0, 9);
            if (random.one_in(20)) checked(host.streamer.replace(pages(++world)));
            host.streamer.pause(random.one_in(5));
            checked(host.streamer.focus(focus));
            host.work(random.whole(0, 30));
            host.poll(random.whole(0, 40));
            ASSERT_LE(host.bytes(), budget);
            for (const auto& [key, page] : host.pieces) ASSERT_EQ(page->world, world);
        }
        host.streamer.pause(false);
        host.load(focus);
        const StreamStats stats = host.streamer.stats();
        ASSERT_EQ(stats.bytes, host.bytes());
        ASSERT_EQ(stats.waiting, 0U);
        ASSERT_TRUE(stats.over_budget || host.streamer.ready(focus.at, focus.radius));
    }
}

TEST(Streamer, APlaceIsReadyOnceAllOfItIsDelivered) {
    Host host(pages());
    EXPECT_FALSE(host.streamer.ready(kHere.at));
    checked(host.streamer.focus(kHere));
    while (!host.pieces.contains({0, -1})) {
        ASSERT_TRUE(host.streamer.work());
        ASSERT_FALSE(host.streamer.ready(kHere.at));
        host.poll();
    }
    EXPECT_TRUE(host.streamer.ready(kHere.at, 2));
    EXPECT_FALSE(host.streamer.ready(kHere.at, 4));
    host.load(kHere);
    EXPECT_TRUE(host.streamer.ready({90, 0, 0}));
    EXPECT_FALSE(host.streamer.ready({90, 0, 0}, 50));
    EXPECT_FALSE(host.streamer.ready({NAN, 0, 0}));
}

TEST(Streamer, FailuresAreToldOnceAndTheCoarserPageStandsIn) {
    const auto make = [](const PieceKey& key) -> Result<Page> {
        if (key == PieceKey{1, 1}) return fail("no such page");
        if (key == PieceKey{-4, 0}) throw std::runtime_error("thrown");
        return Page{};
    };
    Host host(page_source<Page>(squares(), make), {.workers = 2});
    std::map<PieceKey, std::string> told;
    for (const auto& [key, error] : host.load(kHere).failed) told[key] = error.message;
    EXPECT_EQ(told,
              (std::map<PieceKey, std::string>{{{1, 1}, "no such page"}, {{-4, 0}, "making a piece failed: thrown"}}));
    EXPECT_TRUE(host.load({.at = {0, 0, 0}, .radius = 100}).failed.empty());
    EXPECT_FALSE(host.streamer.ready({20, 0, 20}));
    EXPECT_EQ(std::ranges::count(host.streamer.visible(), Visible{{0, 0, 1}}), 1);
}

TEST(Streamer, AMapStaysCoveredThroughAChangeOfZoom) {
    Host host(pages());
    host.load(kHere);
    for (const Visible& page : host.streamer.visible()) ASSERT_EQ(page.key.level, 0);
    for (const int level : {2, 1}) {
        checked(host.streamer.focus({.at = kHere.at, .radius = 100, .cell = 1.5 * (1 << level)}));
        do {
            host.poll();
            const std::span<const Visible> visible = host.streamer.visible();
            ASSERT_TRUE(std::ranges::is_sorted(visible, {}, [](const Visible& page) { return -page.key.level; }));
            for (const Position place : {kHere.at, {100, 0, 0}, {-60, 0, 60}}) {
                ASSERT_TRUE(std::ranges::any_of(
                    visible, [&](const Visible& page) { return distance_to(squares().area(page.key), place) == 0; }));
            }
        } while (host.streamer.work());
        for (const Visible& page : host.streamer.visible()) ASSERT_EQ(page.key.level, level);
    }
}

TEST(Streamer, AMapLoadsOnlyItsRectangle) {
    Host host(pages());
    host.load({.at = {}, .radius = 100, .width = 120, .depth = 50});
    EXPECT_EQ(host.streamer.visible().size(), 8U * 4);
    EXPECT_TRUE(host.streamer.ready({60, 0, -25}));
    EXPECT_FALSE(host.streamer.ready({0, 0, 40}));
}

TEST(Streamer, BadInputIsNamedAndChangesNothing) {
    Host host(pages());
    host.load(kHere);
    EXPECT_THAT(host.streamer.focus({.at = {NAN, 0, 0}}).error().message, HasSubstr("x is not a number"));
    EXPECT_THAT(host.streamer.focus({.at = {}, .radius = -1}).error().message, HasSubstr("radius"));
    EXPECT_THAT(host.streamer.focus({.at = {}, .radius = 1e300}).error().message, HasSubstr("more than 2^18 squares"));
    EXPECT_THAT(host.streamer.replace({}).error().message, HasSubstr("empty"));
    EXPECT_THAT(Streamer<Page>::create(pages(), {.workers = 5000}).error().message, HasSubstr("at most 1024"));
    EXPECT_FALSE(host.poll().redraw);
    EXPECT_TRUE(host.streamer.ready(kHere.at, kHere.radius));
}

}  // namespace
}  // namespace drumlin::test
