#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>

#include "base/hash.hpp"
#include "save/steps.hpp"
#include "save/support.hpp"

namespace drumlin::test {
namespace {

namespace fs = std::filesystem;

using SaveSafety = InFolder;

/// While one lives, SQLite's writes past this many bytes of any file fail as they do on a full disk.
class FullDisk {
  public:
    explicit FullDisk(off_t room) {
        room_left = room;
        sqlite3_vfs* system = sqlite3_vfs_find(nullptr);
        for (const char* call : {"pwrite", "pwrite64"})
            system->xSetSystemCall(system, call, reinterpret_cast<sqlite3_syscall_ptr>(&limited_write));
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() { room_left = std::numeric_limits<off_t>::max(); }

  private:
    static ssize_t limited_write(int file, const void* bytes, std::size_t count, off_t at) {
        if (at + static_cast<off_t>(count) <= room_left) return ::pwrite(file, bytes, count, at);
        errno = ENOSPC;
        return -1;
    }

    static inline std::atomic<off_t> room_left = 0;
};

/// A chunk that hardly compresses.
void scribble(VoxelWorld voxels, const ChunkPos& at) {
    std::vector<BlockId> blocks(kChunkVolume);
    for (std::size_t i = 0; i < blocks.size(); ++i) blocks[i] = scramble(i + at.x) % 4;
    checked(voxels.restore(at, checked(Chunk::pack(blocks))));
}

/// Waits until `start` holds, and then so long. Gives the time of the kill.
std::int64_t run_and_kill(std::vector<std::string> arguments, const std::function<bool()>& start,
                          std::uint64_t milliseconds) {
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    pid_t writer = 0;
    if (::posix_spawn(&writer, words[0], nullptr, nullptr, words.data(), environ) != 0)
        throw std::runtime_error("cannot start the writer");
    EXPECT_TRUE(comes_true(start));
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    const std::int64_t killed_at = milliseconds_now();
    ::kill(writer, SIGKILL);
    int status = 0;
    ::waitpid(writer, &status, 0);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    return killed_at;
}

/// Expects that the save has each step up to some point and no later one, and gives their number.
std::int64_t steps_in(const std::string& file, std::int64_t most) {
    if (!fs::exists(file)) return 0;
    const Result<Save> save = Save::read(file);
    if (!save) ADD_FAILURE() << render(save.error());
    if (!save) return 0;
    EXPECT_THAT(save->warnings(), ElementsAre());
    const auto has = [&](std::int64_t step) {
        return save->voxels().block(place_of_step(step)) == block_of_step(step);
    };
    std::int64_t steps = 0;
    while (has(steps)) ++steps;
    for (std::int64_t later = steps; later <= most; ++later) EXPECT_FALSE(has(later)) << later;
    return steps;
}

TEST_F(SaveSafety, AWriterKilledAt200MomentsKeepsEveryEditOlderThanASecond) {
    constexpr int kSaves = 25;
    constexpr int kKillsEach = 8;
    std::atomic<int> with_old_edits = 0;
    std::atomic<int> in_a_write = 0;
    const auto torment = [&](int number) {
        const std::string file = fmt::format("{}.drumlin", number);
        std::int64_t saved = 0;
        for (int kill = 0; kill < kKillsEach; ++kill) {
            const std::string log_file = fmt::format("{}-{}.log", number, kill);
            // Some writers are in a write much of the time, and some are killed as they make or open the file.
            const bool flushes = number % 5 == 0;
            const bool early = kill == number % 2;
            const std::uint64_t chance = scramble(100 * number + kill);
            const auto has_started = [&] { return early || fs::exists(log_file); };
            const std::int64_t killed_at =
                run_and_kill({DRUMLIN_SAVE_WRITER, file, log_file, std::to_string(saved), flushes ? "1" : "0"},
                             has_started, early ? chance % 100 : 1100 + chance % 600);
            in_a_write += fs::exists(file + "-journal") ? 1 : 0;
            std::int64_t owed = saved;
            std::int64_t made = saved;
            std::ifstream log(log_file);
            char end = 0;
            for (std::int64_t step = 0, time = 0; log >> step >> time >> end; made = step + 1)
                owed = time < killed_at - 1000 ? step + 1 : owed;
            with_old_edits += owed > saved ? 1 : 0;
            saved = steps_in(file, made);
            EXPECT_GE(saved, owed) << log_file;
        }
    };
    {
        std::vector<std::jthread> threads(kSaves);
        for (int number = 0; number < kSaves; ++number) threads[number] = std::jthread(torment, number);
    }
    EXPECT_GT(with_old_edits, 0);
    EXPECT_FALSE(fs::exists("copies")) << "a killed writer's claim outlived it";
    fmt::print("{} kills came after edits older than a second, and {} in a write\n", with_old_edits.load(),
               in_a_write.load());
}

TEST_F(SaveSafety, AFullDiskIsToldAndSavingResumes) {
    make_save("a.drumlin");
    const std::string before = read("a.drumlin");
    // The journal fails at once, or part-way; or the save itself cannot grow.
    for (const off_t room : {off_t{0}, off_t{6000}, static_cast<off_t>(before.size()) + 5000}) {
        write("a.drumlin", before);
        std::atomic<bool> told = false;
        std::optional<FullDisk> full(room);
        Save save = checked(Save::open("a.drumlin", "data"));
        save.on_change([&] { told = true; });
        scribble(save.voxels(), {7, 0, 0});
        ASSERT_TRUE(comes_true([&] { return told.load(); }));
        EXPECT_EQ(save.status().error.value().message, "cannot save to 'a.drumlin': the disk is full");
        put(save.voxels(), {4, 4, 4}, "glass");
        EXPECT_FALSE(save.flush());
        EXPECT_TRUE(save.status().unsaved);
        EXPECT_EQ(saved_at("a.drumlin", {1, 2, 3}), "marble");

        full.reset();
        ASSERT_TRUE(comes_true([&] { return !save.status().unsaved && !save.status().error; }));
        EXPECT_EQ(saved_at("a.drumlin", {4, 4, 4}), "glass");
        EXPECT_TRUE(checked(checked(Save::read("a.drumlin")).voxels().chunk({7, 0, 0})) ==
                    checked(save.voxels().chunk({7, 0, 0})));
    }
}

TEST_F(SaveSafety, AFullDiskAtTheFirstEditLeavesNoHalfMadeFile) {
    std::optional<FullDisk> full(9000);
    Save save = checked(Save::start(world_from(kPlain), "data"));
    put(save.voxels(), {1, 2, 3}, "marble");
    EXPECT_THAT(save.flush().error().message, HasSubstr("the disk is full"));
    EXPECT_FALSE(save.save_as("a.drumlin"));
    EXPECT_THAT(snapshot(), ElementsAre(::testing::Key(HasSubstr("data"))));
    EXPECT_FALSE(fs::exists("data/plain-0.drumlin"));
    full.reset();
    ASSERT_TRUE(comes_true([&] { return !save.status().unsaved; }));
    EXPECT_EQ(saved_at("data/plain-0.drumlin", {1, 2, 3}), "marble");
}

TEST_F(SaveSafety, ADamagedChunkIsReportedAndKept) {
    for (const char* damage : {"blocks = substr(blocks, 1, 20)", "blocks = NULL", "checksum = checksum + 1"}) {
        fs::remove("a.drumlin");
        make_save("a.drumlin");
        run_sql("a.drumlin", fmt::format("UPDATE chunks SET {} WHERE x = -1", damage));
        const std::string row = "SELECT checksum || hex(blocks) FROM ";
        const std::string bytes = run_sql("a.drumlin", row + "chunks WHERE x = -1");

        Save save = checked(Save::open("a.drumlin", "data"));
        EXPECT_THAT(save.damaged_chunks(), ElementsAre(ChunkPos{-1, -1, -1}));
        EXPECT_THAT(save.warnings(), ElementsAre(HasSubstr("a damaged chunk at -32,-32,-32")));
        EXPECT_EQ(name_at(save.voxels(), {1, 2, 3}), "marble");
        EXPECT_EQ(name_at(save.voxels(), {-1, -1, -1}), "grass");
        put(save.voxels(), {2, 2, 3}, "glass");
        checked(save.flush());
        EXPECT_EQ(run_sql("a.drumlin", row + "chunks WHERE x = -1"), bytes);
        put(save.voxels(), {-2, -2, -2}, "glass");
        checked(save.flush());
        EXPECT_EQ(run_sql("a.drumlin", row + "damaged_chunks"), bytes);
        EXPECT_EQ(saved_at("a.drumlin", {-2, -2, -2}), "glass");
    }
}

TEST_F(SaveSafety, NoDamageToTheFileGoesUnnoticedOrCostsMoreThanItsPage) {
    constexpr int kChunks = 150;
    constexpr std::size_t kPage = 4096;
    Save whole = checked(Save::start(world_from(kPlain), "data"));
    for (std::int64_t x = 0; x < kChunks; ++x) put(whole.voxels(), {32 * x, -1, 0}, "marble");
    scribble(whole.voxels(), {-1, 0, 0});
    checked(whole.save_as("whole.drumlin"));
    const std::string bytes = read("whole.drumlin");
    int opened = 0;
    const auto try_with = [&](const std::string& damaged) {
        write("a.drumlin", damaged);
        const Result<Save> save = Save::open("a.drumlin", "data");
        if (!save) return;
        ++opened;
        const std::vector<EditedChunk> chunks = save->voxels().edited_chunks();
        for (const EditedChunk& chunk : chunks) EXPECT_TRUE(chunk.blocks == checked(whole.voxels().chunk(chunk.at)));
        EXPECT_TRUE(chunks.size() == kChunks + 1 || save->is_damaged());
        EXPECT_GT(chunks.size() + save->damaged_chunks().size(), 0U);
        EXPECT_EQ(identity_of(save->voxels().world()), whole.identity());
    };
    for (std::size_t page = 0; page < bytes.size(); page += kPage)
        try_with(std::string(bytes).replace(page, kPage, kPage, '\0'));
    for (std::uint64_t trial = 0; trial < 150; ++trial) {
        std::string damaged = bytes;
        damaged[scramble(trial) % bytes.size()] ^= static_cast<char>(1U << trial % 8);
        try_with(damaged);
        EXPECT_TRUE(read("a.drumlin") == damaged);
    }
    EXPECT_GT(opened, 140);

    // The page that holds the first chunks: those after it still open, and edits go to a copy.
    const std::size_t lost = std::stoul(
        run_sql("whole.drumlin", "SELECT min(pageno) FROM dbstat WHERE name = 'chunks' AND pagetype = 'leaf'"));
    const std::string damaged = std::string(bytes).replace((lost - 1) * kPage, kPage, kPage, '\0');
    write("a.drumlin", damaged);
    Save save = checked(Save::open("a.drumlin", "copies"));
    EXPECT_EQ(save.voxels().edited_chunks().size() + save.damaged_chunks().size(), kChunks + 1U);
    EXPECT_GT(save.voxels().edited_chunks().size(), kChunks / 2U);
    put(save.voxels(), {0, 9, 0}, "glass");
    checked(save.flush());
    EXPECT_EQ(save.status().file, "copies/plain-0.drumlin");
    EXPECT_TRUE(read("a.drumlin") == damaged);
}

TEST_F(SaveSafety, TruncatedForeignAndNewerFilesAreRefusedAndLeftUntouched) {
    make_save("whole");
    const std::string whole = read("whole");
    std::map<std::string, std::string> causes{{"empty", "it is empty"},
                                              {"text", "it is not a Drumlin save"},
                                              {"foreign", "another program's SQLite database"},
                                              {"newer", "a newer Drumlin, in format 2"},
                                              {"reseeded", "fail their checksum"},
                                              {"missing", "No such file"},
                                              {"folder", "not a plain file"}};
    write("empty", "");
    write("text", kPlain);
    run_sql("foreign", "PRAGMA journal_mode = WAL; CREATE TABLE chunks (x)");
    write("newer", whole);
    run_sql("newer", "PRAGMA user_version = 2");
    write("reseeded", whole);
    run_sql("reseeded", "UPDATE world SET seed = '1'");
    fs::create_directory("folder");
    for (const std::size_t length : {std::size_t{9}, std::size_t{99}, std::size_t{100}, std::size_t{4096},
                                     whole.size() / 2, whole.size() - 4096, whole.size() - 1}) {
        write(std::to_string(length), whole.substr(0, length));
        causes[std::to_string(length)] = "it is truncated";
    }
    const auto before = snapshot();
    for (const auto& [file, cause] : causes) {
        EXPECT_THAT(Save::open(file, "data").error().message, HasSubstr(cause)) << file;
        EXPECT_THAT(Save::read(file).error().message, HasSubstr(fmt::format("cannot open '{}'", file)));
        EXPECT_FALSE(saved_world(file));
    }
    EXPECT_EQ(snapshot(), before);
}

TEST_F(SaveSafety, ASecondWriterGetsACopy) {
    make_save("a.drumlin");
    fs::create_symlink("a.drumlin", "link");
    Save first = checked(Save::open("a.drumlin", "data"));
    Save second = checked(Save::open("link", "data"));
    EXPECT_THAT(first.warnings(), ElementsAre());
    EXPECT_THAT(second.warnings(), ElementsAre(HasSubstr("another viewer has it open")));
    put(second.voxels(), {5, 5, 5}, "glass");
    checked(second.flush());
    put(first.voxels(), {5, 5, 5}, "brick");
    checked(first.flush());
    EXPECT_EQ(saved_at("a.drumlin", {5, 5, 5}), "brick");
    EXPECT_EQ(saved_at("data/plain-0.drumlin", {5, 5, 5}), "glass");
    EXPECT_EQ(saved_at("data/plain-0.drumlin", {-1, -1, -1}), "air");
}

TEST_F(SaveSafety, AFileThatIsTakenFromUnderItsWriterCostsNoEdit) {
    const std::function<void()> mishaps[] = {[] { fs::remove("a.drumlin"); }, [] { fs::rename("a.drumlin", "moved"); },
                                             [] {  // No claim sees a hard link.
                                                 fs::create_hard_link("a.drumlin", "twin");
                                                 put(checked(Save::open("twin", "data")).voxels(), {9, 9, 9}, "ruby");
                                             }};
    for (const auto& mishap : mishaps) {
        make_save("a.drumlin");
        Save save = checked(Save::open("a.drumlin", "data"));
        mishap();
        put(save.voxels(), {50, 5, 5}, "glass");
        checked(save.flush());
        EXPECT_EQ(save.status().file.parent_path(), "data");
        EXPECT_THAT(save.warnings(), ElementsAre(HasSubstr("go to a copy")));
        EXPECT_EQ(saved_at(save.status().file, {50, 5, 5}), "glass");
        EXPECT_EQ(saved_at(save.status().file, {1, 2, 3}), "marble");
    }
    EXPECT_EQ(saved_at("twin", {9, 9, 9}), "ruby");
}

TEST_F(SaveSafety, ANewFileReplacesNothing) {
    write("taken", "mine");
    fs::create_symlink("nowhere", "dangling");
    Save save = checked(Save::start(world_from(kPlain), "data"));
    const auto before = snapshot();
    for (const char* name : {"taken", "dangling", ".", "", "no/folder"}) EXPECT_FALSE(save.save_as(name)) << name;
    EXPECT_EQ(snapshot(), before);
    for (const char* name : {":memory:", "file:a?mode=ro", "é 'b'"}) {
        checked(save.save_as(name));
        EXPECT_TRUE(holds_save(name)) << name;
    }
}

}  // namespace
}  // namespace drumlin::test
