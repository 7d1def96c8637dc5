#include <drumlin/save.hpp>

#include "platform/interrupting.hpp"
#include "viewer/desktop.hpp"

namespace drumlin::test {
namespace {

using ViewerStop = InFolder;

TEST_F(ViewerStop, ARenderLeavesNothing) {
    write("dear.toml", kDearWorld);
    for (const char* view : {"map", "mesh", "voxel"}) {
        const std::string command = fmt::format("drumlin render dear.toml -o a.png --pixels 4000,4000 --view {}", view);
        expect_refusal(interrupting(command), kInterrupted, "");
    }
}

TEST_F(ViewerStop, AWindowAbandonsItsExportAndKeepsItsSave) {
    write("dear.toml", kDearWorld);
    Desktop desktop;
    desktop.open({"view", "dear.toml", "--view", "map", "--save", "mine ø.drumlin"});
    desktop.drag({100, 100}, {260, 220}, 3);
    desktop.choose("export.format", "tmx");
    desktop.type("export.step", "5000");
    desktop.type("export.Samples.0", "8000");
    desktop.type("export.Samples.1", "8000");
    desktop.type("export.file", "out.tmx");
    desktop.click("export.start");
    static_cast<void>(desktop.control("export.cancel"));  // Waits for it to appear.
    desktop.close();

    std::vector<std::string> names;
    for (const auto& [name, bytes] : snapshot()) names.push_back(name);
    EXPECT_THAT(names, ElementsAre("./dear.toml", "./mine ø.drumlin"));
    EXPECT_TRUE(Save::read("mine ø.drumlin"));
    EXPECT_THAT(desktop.output(), HasSubstr("to see this world again: drumlin view 'mine ø.drumlin'"));
}

}  // namespace
}  // namespace drumlin::test
