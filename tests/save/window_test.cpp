// Saving, in the real window.

#include <cmath>

#include "save/support.hpp"
#include "viewer/desktop.hpp"

namespace drumlin::test {
namespace {

namespace fs = std::filesystem;

class SavingInAWindow : public InFolder {
  protected:
    SavingInAWindow() { make_save("a.drumlin"); }

    /// Ends in a world that has edits and, unless the data folder is in order, no file.
    void carry_to_a_new_seed(const std::vector<std::string>& environment = {}) {
        desktop.open({"view", "a.drumlin", "--view", "map"}, environment);
        desktop.type("seed", "7");
        desktop.await_fact("save.chunks", "0");
        desktop.click("edits.carry");
        desktop.await_fact("save.chunks", "2");
    }

    Desktop desktop;
};

TEST_F(SavingInAWindow, CarriesEditsOverSaysWhereTheyAreAndListsThem) {
    carry_to_a_new_seed();
    const std::string file = desktop.data_folder() / "drumlin/plain-7.drumlin";
    desktop.await_part("news", file);
    EXPECT_THAT(desktop.fact("news"), HasSubstr("Carried over 2 blocks."));
    EXPECT_EQ(saved_at(file, {1, 2, 3}), "marble");
    desktop.type("seed", "8");
    desktop.click("edits.back");
    desktop.await_fact("seed", "7");
    desktop.choose("saves", "a.drumlin");
    desktop.await_fact("save.file", "a.drumlin");
    EXPECT_EQ(desktop.fact("seed"), "0");
    desktop.await_fact("view", "voxel");
}

TEST_F(SavingInAWindow, WhatIsMinedOutlivesSlidersAndASignal) {
    write("plain.toml", kPlain);
    desktop.open({"view", "plain.toml", "--view", "voxel", "--at", "0.5,1.7,0.5", "--look", "90,-40", "--radius", "32",
                  "--distance", "100"});
    desktop.key("f");
    desktop.await_fact("pointer", "captured");
    desktop.await_part("aim", "grass");
    const std::string before = desktop.fact("aim");
    const std::vector<double> dug = desktop.numbers("aim");
    desktop.xdotool({"click", "1"});
    const std::string file = desktop.data_folder() / "drumlin/plain-0.drumlin";
    desktop.await_part("news", file);
    desktop.key("Escape");

    desktop.type("value.haze", "90");
    desktop.await_fact("param.haze", "90");
    EXPECT_EQ(desktop.fact("save.chunks"), "1");
    desktop.type("value.level", "5");
    desktop.await_fact("save.chunks", "0");
    desktop.type("value.level", "0");
    desktop.await_fact("save.chunks", "1");
    desktop.settle();
    EXPECT_NE(desktop.fact("aim"), before);
    desktop.close();
    const Save save = checked(Save::read(file));
    EXPECT_EQ(name_at(save.voxels(), {std::lround(dug.at(0)), std::lround(dug.at(1)), std::lround(dug.at(2))}), "air");
    EXPECT_EQ(save.voxels().world().view().fog, 90);
    EXPECT_NEAR(save.player().value().y, 1.62, 0.1) << "the other world's ground moved the player";
}

TEST_F(SavingInAWindow, TheOfferLeavesThePanelsButtonsInALowWindow) {
    desktop.open({"view", "a.drumlin", "--seed", "7", "--quality", "low", "--radius", "16", "--distance", "50"});
    desktop.resize({700, 480});
    desktop.await_part("picture", " 480");
    EXPECT_LT(desktop.control("edits.carry").y, desktop.control("export").y);
    EXPECT_LE(desktop.numbers("control.export").at(3), 480);
}

TEST_F(SavingInAWindow, ShowsAFailureUntilSavingResumes) {
    write(desktop.data_folder(), "in the way");
    carry_to_a_new_seed();
    desktop.await_part("error", "your edits are kept in memory");
    fs::remove(desktop.data_folder());
    desktop.await_fact("save.state", "saved");
    desktop.await_fact("error", "");
}

TEST_F(SavingInAWindow, AsksBeforeQuittingLosesEdits) {
    write(desktop.data_folder(), "in the way");
    carry_to_a_new_seed();
    desktop.key("ctrl+q");
    desktop.type("edits.name", "a");
    desktop.await_part("edits.error", "exists already");
    desktop.click("edits.name");
    desktop.await_fact("typing", "edits.name");
    desktop.key("ctrl+a");
    desktop.xdotool({"key", "b", "Return"});
    EXPECT_EQ(desktop.await_exit(), 0);
    EXPECT_EQ(desktop.output(), "to see this world again: drumlin view b.drumlin\n");
    EXPECT_EQ(saved_at("b.drumlin", {1, 2, 3}), "marble");
}

TEST_F(SavingInAWindow, ASignalPutsUnsavedEditsSomewhere) {
    write(desktop.data_folder(), "in the way");
    fs::create_directory("spare");
    carry_to_a_new_seed({"TMPDIR=spare"});
    desktop.close();
    EXPECT_THAT(desktop.output(), HasSubstr("the edits are in 'spare/rescued-"));
    EXPECT_EQ(saved_at(fs::directory_iterator("spare")->path(), {1, 2, 3}), "marble");
}

TEST_F(SavingInAWindow, ASecondViewerLeavesAnOpenSaveAlone) {
    const Save first = checked(Save::open("a.drumlin", "data"));
    const std::string before = read("a.drumlin");
    desktop.open({"view", "a.drumlin"});
    desktop.await_part("news", "another viewer has it open");
    EXPECT_EQ(desktop.fact("save.chunks"), "2");
    desktop.close();
    EXPECT_TRUE(read("a.drumlin") == before);
}

TEST_F(SavingInAWindow, TheSaveOptionMakesANewFileOrNone) {
    write("notes", "mine");
    expect_refusal("drumlin view starter --save notes", 1, "--save never replaces a file");
    expect_refusal("drumlin view starter --save a.drumlin", 1, "to go on with it: drumlin view a.drumlin");
    desktop.open({"view", "a.drumlin", "--view", "map", "--save", "copy"});
    EXPECT_EQ(saved_at("copy", {1, 2, 3}), "marble");
    desktop.open({"view", "tilemap", "--seed", "3", "--save", "new"});
    EXPECT_EQ(checked(describe_save("new")).seed, "3");
}

TEST_F(SavingInAWindow, RenderShowsTheEditsFromWhereThePlayerIs) {
    const auto red_in_the_middle = [&] {
        succeed("drumlin render a.drumlin -o shot.png --pixels 65,65 --quality low --distance 100 --radius 32");
        const Png shot = read_png("shot.png");
        const std::uint8_t* pixel = &shot.bytes.at(std::size_t{28 * 65 + 32} * shot.channels);
        return pixel[0] > 2 * pixel[1];
    };
    EXPECT_FALSE(red_in_the_middle());
    const Save open = checked(Save::open("a.drumlin", "data"));
    checked(open.voxels().fill({{-2, 0, 5}, {7, 6, 1}}, checked(open.voxels().world().block_id("ruby"))));
    ASSERT_TRUE(comes_true([&] { return !open.status().unsaved; }));
    EXPECT_TRUE(red_in_the_middle());
    fs::create_symlink("a.drumlin", "link.png");
    expect_refusal("drumlin render a.drumlin -o link.png", 1, "it is a save");
}

}  // namespace
}  // namespace drumlin::test
