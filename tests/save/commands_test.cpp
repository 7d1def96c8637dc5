#include <fmt/core.h>
#include <unistd.h>

#include "save/support.hpp"

namespace drumlin::test {
namespace {

class SaveCommands : public InFolder {
  protected:
    SaveCommands() { make_save("a.drumlin"); }

    /// The id of one block, as `export` gives it.
    [[nodiscard]] int exported_block(const std::string& start, const BlockPos& at) const {
        const std::string bytes = succeed(fmt::format("{} -o - --format blocks --origin {},{} --size 1 --y {},{}",
                                                      start, at.x, at.z, at.y, at.y + 1));
        return bytes.size() < 2 ? -1 : bytes[bytes.size() - 2];
    }

    const int marble = checked(world_from(kPlain).block_id("marble"));
};

TEST_F(SaveCommands, ExportsHaveTheEditsEvenWhileItIsOpen) {
    Save open = checked(Save::open("a.drumlin", "data"));
    put(open.voxels(), {4, 4, 4}, "marble");
    checked(open.flush());
    EXPECT_EQ(exported_block("drumlin export a.drumlin", {4, 4, 4}), marble);
    EXPECT_EQ(exported_block("drumlin export a.drumlin", {-1, -1, -1}), kAir);
    EXPECT_EQ(exported_block("drumlin export a.drumlin --set haze=20 --seed 0", {1, 2, 3}), marble);
    EXPECT_EQ(exported_block("drumlin export a.drumlin --seed 1", {1, 2, 3}), kAir);
    EXPECT_THAT(shell("drumlin export a.drumlin --seed 1 -o h.png --size 4").err, HasSubstr("are left out"));
    succeed("cp a.drumlin renamed && drumlin export renamed -o h.png --size 4");
}

TEST_F(SaveCommands, ReadFromAFolderThatCannotBeWritten) {
    // Without this power, permissions bind even the superuser.
    const std::string plainly = ::geteuid() == 0 ? "setpriv --bounding-set -dac_override " : "";
    succeed("mkdir locked && mv a.drumlin locked && chmod 444 locked/a.drumlin && chmod 555 locked");
    EXPECT_NE(shell(plainly + "touch locked/b").status, 0);
    EXPECT_EQ(exported_block(plainly + DRUMLIN_PROGRAM " export locked/a.drumlin", {1, 2, 3}), marble);
    succeed("chmod 755 locked");
}

TEST_F(SaveCommands, CheckSampleAndNewUseItsWorld) {
    checked(checked(Save::start(world_from(kPlain, {.settings = {{"level", 7.0}}}), "data")).save_as("high.drumlin"));
    EXPECT_EQ(succeed("echo 1,2 | drumlin sample high.drumlin --seed 3"), "1,2,7\n");
    EXPECT_EQ(succeed("echo 1,2 | drumlin sample high.drumlin --set level=8"), "1,2,8\n");
    succeed("drumlin new copy --from high.drumlin");
    EXPECT_THAT(read("copy.toml"), HasSubstr("value = 7"));
    EXPECT_THAT(succeed("drumlin check a.drumlin"), HasSubstr("edited chunks: 2\nplayer: at 1.5,1.6,9.5\n"));

    run_sql("a.drumlin", "UPDATE chunks SET checksum = 0 WHERE x = -1");
    expect_refusal("drumlin check a.drumlin", 1, "warning: 'a.drumlin' has a damaged chunk at -32,-32,-32");
    EXPECT_EQ(exported_block("drumlin export a.drumlin", {1, 2, 3}), marble);
}

TEST_F(SaveCommands, NewBringsOutTheFilesThatTheRecipeNamesIntoOneNewFolder) {
    succeed("mkdir -p old/deep/sub && drumlin export starter -o old/a.png --size 16");
    succeed(
        "drumlin export starter -o old/b.png --size 16 --seed 2 && drumlin export starter -o old/deep/c.png --size 8");
    write("old/deep/sub/base.toml", "[fields]\nlow = \"image('../c.png')\"\nheight = 'low'\n");
    write("old/deep/mine.toml",
          fmt::format("extends = 'sub/base.toml'\n[fields]\nheight = \"low + image('../a.png') - image('{}') / 2\"\n",
                      std::filesystem::absolute("old/b.png").string()));
    checked(checked(Save::start(checked(World::create(checked(open_recipe("old/deep/mine.toml")))), "data"))
                .save_as("b.drumlin"));
    const std::string height = succeed("echo 1,2 | drumlin sample b.drumlin");
    succeed("drumlin new old/deep/near --from b.drumlin && test -f old/deep/near.toml && rm -r old");

    EXPECT_THAT(shell("drumlin new again --from b.drumlin").err, HasSubstr("wrote again/recipe/again.toml"));
    EXPECT_EQ(succeed("echo 1,2 | drumlin sample again/recipe/again.toml"), height);
    EXPECT_EQ(succeed("ls"), "a.drumlin\nagain\nb.drumlin\n");
    expect_refusal("drumlin new again --from b.drumlin", 1, "'again' for the recipe and its files: it exists already");
}

TEST_F(SaveCommands, AnExportOfBlocksThatMissesEveryEditSaysWhereTheyAre) {
    const std::string line = "drumlin export a.drumlin --size 32 -o ";
    EXPECT_THAT(shell(line + "f.vox --origin 32,0").err, HasSubstr("around 16,16, add --origin 0,0\n"));
    EXPECT_THAT(shell(line + "f.glb --form voxel --origin 32,0").err, HasSubstr("add --origin 0,0\n"));
    for (const char* rest : {"f.vox --origin 0,0", "f.png --origin 32,0"})
        EXPECT_THAT(shell(line + rest).err, ::testing::Not(HasSubstr("note:")));
}

TEST_F(SaveCommands, NoOutputReplacesASave) {
    succeed("cp a.drumlin b.png.json && ln -s a.drumlin link.png");
    expect_refusal("drumlin export a.drumlin -o a.drumlin --format blocks --size 4", 1, "it is a save");
    expect_refusal("drumlin export a.drumlin -o link.png --size 4", 1, "it is a save");
    expect_refusal("drumlin export starter -o b.png --size 4", 1, "it is a save");
}

TEST_F(SaveCommands, BadFilesAreRefusedWithTheirCause) {
    write("cut.DRUMLIN", read("a.drumlin").substr(0, 5000));
    write("text.drumlin", kPlain);
    run_sql("other.db", "CREATE TABLE t (x)");
    expect_refusal("drumlin export cut.DRUMLIN -o h.png", 1, "it is truncated, to 5000 of its");
    expect_refusal("drumlin check text.drumlin", 1, "it is not a Drumlin save");
    expect_refusal("drumlin sample other.db </dev/null", 1, "another program's SQLite database");
    EXPECT_THAT(succeed("cat text.drumlin | drumlin check /dev/stdin"), HasSubstr(": ok"));
}

}  // namespace
}  // namespace drumlin::test
