#include <drumlin/export.hpp>

#include "platform/interrupting.hpp"

namespace drumlin::test {
namespace {

class CtrlC : public InFolder {
  protected:
    CtrlC() { write("dear.toml", kDearWorld); }
};

std::string dear_options(const ExportFormat& format) {
    if (format.name == "blocks" || format.name == "vox" || format.name == "schem" || format.name == "luanti")
        return "--size 2000 --y 0,128";
    if (format.name == "points" || format.name == "rivers") return "--size 1000 --step 60";
    if (format.name == "terrain3d") return "--size 2048 --step 100 --detail 0";
    if (format.name == "tmx") return "--size 1000 --step 5000";
    return fmt::format("--size {} --step 5000 --detail 0", format.name == "unreal" ? 505 : 513);
}

TEST_F(CtrlC, StopsEveryFormatAndLeavesNothing) {
    for (const ExportFormat& format : export_formats()) {
        const std::string command =
            fmt::format("drumlin export dear.toml -o out --format {} {}", format.name, dear_options(format));
        expect_refusal(interrupting(command), kInterrupted, "");
    }
}

TEST_F(CtrlC, KeepsAnOlderFolderOfFiles) {
    succeed("drumlin export starter -o out --format luanti --size 32");
    const std::string before = succeed("find out | sort; find out -type f | sort | xargs cksum");
    const std::string command = "drumlin export dear.toml -o out --format luanti --size 4000 --y 0,128";
    EXPECT_EQ(shell(interrupting(command, "find out | grep -q 'tmp/.*sqlite'")).status, kInterrupted);
    EXPECT_EQ(succeed("find out | sort; find out -type f | sort | xargs cksum"), before);
}

TEST_F(CtrlC, ABakeWithNoTileYetLeavesNothing) {
    expect_refusal(interrupting("drumlin export dear.toml -o out --format f32 --size 1025 --tile 513 --step 5000",
                                "[ -e out/manifest.json ]"),
                   kInterrupted, "");
}

TEST_F(CtrlC, ABakeKeepsWholeTilesWithTheirSidecarsAndNothingElse) {
    const std::string command = "drumlin export starter -o out --format f32 --size 16001 --tile 17";
    for (int run = 1; run <= 4; ++run) {
        const std::string further = fmt::format("[ $(ls out | wc -l) -gt {} ]", 200 * run);
        ASSERT_EQ(shell(interrupting(command, further)).status, kInterrupted);
        for (const auto& entry : std::filesystem::directory_iterator("out")) {
            std::filesystem::path path = entry.path();
            if (path.filename() == "manifest.json") continue;
            if (path.extension() == ".json") path.replace_extension();
            ASSERT_EQ(std::filesystem::file_size(path), 17 * 17 * sizeof(float)) << path;
            ASSERT_TRUE(std::filesystem::exists(path += ".json")) << path;
        }
    }
}

TEST_F(CtrlC, StopsWhatWaitsOnAPipe) {
    succeed("mkfifo pipe");
    for (const char* command : {"drumlin sample starter <>pipe", "drumlin export starter --format f32 -o - 1<>pipe"})
        expect_refusal(interrupting(command, "{ grep -q '(drumlin) S' /proc/$!/stat && sleep 0.2; }"), kInterrupted,
                       "");
}

TEST_F(CtrlC, StopsSamplingAndSheets) {
    succeed("seq 1 20000 | sed 's/.*/&0000,0/' >far.csv");
    expect_refusal(interrupting("drumlin sample dear.toml <far.csv"), kInterrupted, "");
    expect_refusal(interrupting("drumlin export dear.toml -o a.png --seeds 1..200 --step 5000 --detail 0"),
                   kInterrupted, "");
}

TEST_F(CtrlC, ASignalThatTheCallerIgnoresStaysIgnored) {
    succeed("mkfifo pipe");
    EXPECT_THAT(
        succeed("nohup drumlin sample starter pipe & exec 3>pipe; kill -HUP $!; echo 1,2 >&3; exec 3>&-; wait $!"),
        HasSubstr("1,2,"));
}

}  // namespace
}  // namespace drumlin::test
