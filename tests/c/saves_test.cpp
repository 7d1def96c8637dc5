#include <drumlin/save.hpp>

#include "c/support.hpp"
#include "support/waiting.hpp"

namespace drumlin::test {
namespace {

using CSaves = InFolder;

constexpr DrumlinBlockPos kBuilt{-5, 300, 1'000'000'000'000};

std::string file_of(const DrumlinSave* save) { return list<char>(drumlin_save_file, save).data(); }

DrumlinBlock built_in_save(const std::string& file) {
    const CSave save(drumlin_save_open, file.c_str(), nullptr, nullptr);
    return answer<DrumlinBlock>(drumlin_voxels_block, CVoxels(drumlin_save_voxels, save), kBuilt);
}

TEST_F(CSaves, EditsAndThePlayerComeBackFromAUtf8Path) {
    DrumlinSaveOptions by_hand = drumlin_default_save_options();
    by_hand.autosave = false;
    CSave save(drumlin_save_start, c_world(kTuned), "Spielstände 山", &by_hand);
    call(drumlin_voxels_set, CVoxels(drumlin_save_voxels, save), kBuilt, 3);
    DrumlinPlayer player{{1, 2, 3}, 40, -5, true};
    call(drumlin_save_set_player, save, &player);
    EXPECT_TRUE(answer<DrumlinSaveInfo>(drumlin_save_info, save).unsaved);
    EXPECT_EQ(file_of(save), "");
    call(drumlin_save_flush, save);
    EXPECT_FALSE(answer<DrumlinSaveInfo>(drumlin_save_info, save).unsaved);
    const std::string file = file_of(save);
    EXPECT_EQ(file, "Spielstände 山/test-0.drumlin");
    EXPECT_EQ(Save::read(file)->voxels().block({kBuilt.x, kBuilt.y, kBuilt.z}), 3);
    EXPECT_THAT(list<char>(drumlin_save_warnings, CSave(drumlin_save_open, file.c_str(), "", nullptr)).data(),
                HasSubstr("edits made here go to a copy\n"));

    // With no thread of its own, it still writes as it ends.
    call(drumlin_voxels_set, CVoxels(drumlin_save_voxels, save), kBuilt, 4);
    save.reset();
    EXPECT_EQ(built_in_save(file), 4);
    const CSave again(drumlin_save_open, file.c_str(), "", nullptr);
    player = {};
    EXPECT_TRUE(answer<bool>(drumlin_save_player, again, &player));
    EXPECT_EQ(std::tuple(player.eye.z, player.yaw, player.pitch, player.flying), std::tuple(3, 40, -5, true));
    EXPECT_EQ(list<DrumlinParam>(drumlin_world_params, CWorld(drumlin_save_world, again)).size(), 3);
    call(drumlin_save_as, again, "копия.drumlin");
    EXPECT_THROW(call(drumlin_save_as, again, file.c_str()), std::runtime_error);
    succeed("drumlin check копия.drumlin");
}

TEST_F(CSaves, EditsAreSavedWhicheverHandleEndsFirst) {
    CSave save(drumlin_save_start, c_world(kHills), "", nullptr);
    CVoxels voxels(drumlin_save_voxels, save);
    call(drumlin_voxels_set, voxels, kBuilt, 3);
    save.reset();
    EXPECT_EQ(built_in_save("test-0.drumlin"), 3);
    call(drumlin_voxels_set, voxels, kBuilt, 4);
    voxels.reset();
    EXPECT_EQ(built_in_save("test-0.drumlin"), 4);
}

TEST_F(CSaves, OneThatWasOnlyReadIsSavedOnceItHasANewFile) {
    call(drumlin_save_as, CSave(drumlin_save_start, c_world(kHills), "", nullptr), "template.drumlin");
    for (const bool autosave : {true, false}) {
        DrumlinSaveOptions options = drumlin_default_save_options();
        options.autosave = autosave;
        const std::string file = autosave ? "by_itself.drumlin" : "at_the_end.drumlin";
        CSave save(drumlin_save_open, "template.drumlin", nullptr, &options);
        call(drumlin_save_as, save, file.c_str());
        call(drumlin_voxels_set, CVoxels(drumlin_save_voxels, save), kBuilt, 3);
        if (autosave) {
            EXPECT_TRUE(comes_true([&] { return !answer<DrumlinSaveInfo>(drumlin_save_info, save).unsaved; }));
        } else {
            save.reset();
        }
        EXPECT_EQ(built_in_save(file), 3) << file;
    }
    EXPECT_EQ(built_in_save("template.drumlin"), DRUMLIN_AIR);
}

TEST_F(CSaves, AWriteThatFailsIsToldAndKeepsTheEdits) {
    write("taken", "A file stands where the folder would go.");
    const CSave save(drumlin_save_start, c_world(kHills), "taken/saves", nullptr);
    call(drumlin_voxels_set, CVoxels(drumlin_save_voxels, save), kBuilt, 3);
    EXPECT_THROW(call(drumlin_save_flush, save), std::runtime_error);
    const auto info = answer<DrumlinSaveInfo>(drumlin_save_info, save);
    EXPECT_TRUE(info.failing && info.unsaved && info.has_edits && !info.damaged);
    call(drumlin_save_as, save, "b.drumlin");
    EXPECT_EQ(built_in_save("b.drumlin"), 3);
    EXPECT_THROW(built_in_save("taken"), std::runtime_error);
}

}  // namespace
}  // namespace drumlin::test
