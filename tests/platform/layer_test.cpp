// What every system's file must do. These need nothing else of Drumlin.

#include <gtest/gtest.h>

#include <atomic>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <thread>

#include "base/path.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"

namespace drumlin::platform {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

class Platform : public testing::Test {
  protected:
    Platform() { fs::create_directory(folder); }
    ~Platform() override {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }

    [[nodiscard]] std::string text() const {
        std::ostringstream all;
        all << std::ifstream(target, std::ios::binary).rdbuf();
        return all.str();
    }

    [[nodiscard]] Names names() const {
        Names found;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder))
            found.insert(as_text(entry.path().filename()));
        return found;
    }

    void draft(File& file, std::string_view bytes) const {
        ASSERT_FALSE(file.open_draft(target));
        ASSERT_FALSE(file.write(bytes_of(bytes)));
        ASSERT_FALSE(file.close());
    }

    const std::string name = "høyde 地形 🏔.txt";
    const fs::path folder = fs::temp_directory_path() / as_path("drumlin-Ω-" + std::to_string(std::random_device()()));
    const fs::path target = folder / as_path(name);
};

TEST_F(Platform, ANewFileKeepsItsNameAndBytesAndReplacesNothing) {
    EXPECT_FALSE(create_file(target, "a\nb\r\n\x1a."));
    EXPECT_EQ(create_file(target, "other"), std::errc::file_exists);
    EXPECT_EQ(create_file(folder / "missing" / "a", ""), std::errc::no_such_file_or_directory);
    EXPECT_EQ(text(), "a\nb\r\n\x1a.");
    EXPECT_EQ(names(), Names{name});
}

TEST_F(Platform, ADraftChangesNothingUntilItIsPublished) {
    ASSERT_FALSE(create_file(target, "old"));
    {
        File dropped;
        draft(dropped, "dropped");
    }
    EXPECT_EQ(names(), Names{name});
    File file;
    draft(file, "new");
    EXPECT_EQ(file.publish_if_absent(), std::errc::file_exists);
    EXPECT_EQ(text(), "old");
    EXPECT_FALSE(file.publish());
    EXPECT_EQ(text(), "new");
    EXPECT_EQ(names(), Names{name});
}

TEST_F(Platform, ADraftTakesAFreeName) {
    {
        File file;
        draft(file, "first");
        EXPECT_FALSE(file.publish_if_absent());
    }
    EXPECT_EQ(text(), "first");
    EXPECT_EQ(names(), Names{name});
}

TEST_F(Platform, AWriteAtAnOffsetLeavesTheEndWhereItWas) {
    File file;
    ASSERT_FALSE(file.open_draft(target));
    EXPECT_FALSE(file.reserve(6));
    EXPECT_FALSE(file.write(bytes_of("abcd")));
    EXPECT_FALSE(file.write(bytes_of("X"), 1));
    EXPECT_FALSE(file.write(bytes_of("ef")));
    EXPECT_FALSE(file.close());
    EXPECT_FALSE(file.publish());
    EXPECT_EQ(text(), "aXcdef");
}

TEST_F(Platform, ALockHasOneHolderAtATime) {
    {
        Lock first;
        EXPECT_TRUE(first.take(folder));
        EXPECT_FALSE(Lock().take(folder));
        fs::create_directory(target);
        EXPECT_TRUE(Lock().take(target));
    }
    EXPECT_TRUE(Lock().take(folder));
}

TEST_F(Platform, AStampTellsAReplacementOfTheSameSizeAndTime) {
    EXPECT_EQ(stamp_of(target), Stamp{});
    ASSERT_FALSE(create_file(target, "one"));
    const Stamp before = stamp_of(target);
    const fs::file_time_type written = fs::last_write_time(target);
    EXPECT_EQ(stamp_of(target), before);
    File file;
    draft(file, "two");
    ASSERT_FALSE(file.publish());
    fs::last_write_time(target, written);
    EXPECT_NE(stamp_of(target), before);
    EXPECT_FALSE(check_writable(target));
    EXPECT_FALSE(is_standard_output(target));
}

TEST_F(Platform, ProgramsAreFoundBesideThisOne) {
    EXPECT_TRUE(fs::is_regular_file(program_beside("test_platform", "unknown")));
    EXPECT_EQ(become(program_beside("missing", "unknown"), std::array{"missing"}),
              std::errc::no_such_file_or_directory);
}

void stop_during_work() {
    std::string log;
    Cleanup older;
    Cleanup dismissed;
    Cleanup newer;
    older.set([&] { log += "older"; });
    dismissed.set([&] { log += "dismissed "; });
    newer.set([&] { log += "newer "; });
    dismissed.dismiss();

    std::atomic<int> step = 0;
    const auto await = [&](int wanted) {
        while (step < wanted) std::this_thread::yield();
    };
    std::thread([&] {
        const Uninterrupted whole;
        step = 1;
        await(2);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        const Uninterrupted nested;
        log += "work ";
    }).detach();
    await(1);
    const BeforeStop before([&] {
        log += "first ";
        step = 2;
    });
    stop();
    std::fputs(log.c_str(), stderr);
    std::fflush(stderr);
    std::_Exit(0);
}

TEST(PlatformDeathTest, StoppingWaitsForWhatMustBeWholeAndThenUndoesTheNewestFirst) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(stop_during_work(), testing::ExitedWithCode(0), "first work newer older");
}

}  // namespace
}  // namespace drumlin::platform
