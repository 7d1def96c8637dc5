// How a viewer keeps the edits of each world that it visits, with no window.

#include "save/support.hpp"
#include "session/session.hpp"

namespace drumlin::test {
namespace {

namespace fs = std::filesystem;

class Keeping : public InFolder {
  protected:
    Keeping() {
        ::setenv("XDG_DATA_HOME", fs::absolute("data").c_str(), 1);
        write("plain.toml", kPlain);
    }

    /// As a new run of the program.
    void start(const std::string& name, const WorldOptions& options = {}) {
        session.reset();
        const viewer::OpenedRecipe opened = viewer::open_watched(name);
        session.emplace(opened, checked(World::create(checked(opened.recipe), options)), [] {});
    }

    /// The last change, once there has been one and all is done.
    viewer::Session::Change settle() {
        auto last = viewer::Session::Change::none;
        EXPECT_TRUE(comes_true([&] {
            if (const auto change = session->poll(); change != viewer::Session::Change::none) last = change;
            return session->error() || (last != viewer::Session::Change::none && !session->busy());
        }));
        EXPECT_EQ(session->error() ? render(*session->error()) : "", "");
        return last;
    }

    [[nodiscard]] std::string notices() {
        std::string all;
        for (const viewer::Notice& notice : session->keeper().shelf().take_notices()) all += notice.text + '\n';
        return all;
    }

    /// Leaves only a save of "mine.toml", which has the ground of "plain.toml" and a block and a model of its own.
    void build_a_castle() {
        write("t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        write("mine.toml", kPlain + "[[blocks]]\nname = 'jade'\n[[props]]\nname = 't'\nmodel = 't.obj'\nat = [0, 0]\n");
        start("mine.toml");
        mark("jade");
        session.reset();
        succeed("rm mine.toml t.obj");
    }

    static constexpr const char* kCastle = "data/drumlin/mine-0.drumlin";
    static constexpr const char* kAutomatic = "data/drumlin/plain-0.drumlin";

    void mark(std::string_view block) { put(session->voxels(), {1, 60, 3}, block); }
    [[nodiscard]] std::string marked() const { return name_at(session->voxels(), {1, 60, 3}); }

    std::optional<viewer::Session> session;
};

TEST_F(Keeping, EditsStayWithTheirWorldAndComeBackWithIt) {
    start("plain.toml");
    mark("marble");
    const std::pair<std::function<void()>, std::function<void()>> trips[] = {
        {[&] { session->set_seed(Seed(5)); }, [&] { session->set_seed(Seed(0)); }},
        {[&] { session->set("level", 3.0); }, [&] { session->set("level", 0.0); }},
        {[&] { session->set("level", 3.1); }, [&] { session->go_back(); }},
        {[&] { session->open("starter"); }, [&] { session->open("plain.toml"); }},
        {[&] { write("plain.toml", kPlain + "[[rules]]\nblock = 'ice'"); }, [&] { write("plain.toml", kPlain); }},
        {[&] { write("plain.toml", with_height("-7")); }, [&] { session->go_back(); }}};
    for (const auto& [leave, come_back] : trips) {
        leave();
        settle();
        EXPECT_EQ(session->voxels().revision(), 0U);
        EXPECT_TRUE(session->keeper().left());
        come_back();
        settle();
        EXPECT_EQ(marked(), "marble");
        EXPECT_FALSE(session->keeper().left());
    }
    EXPECT_FALSE(session->has_file()) << "the recipe is now the save's";
    session.reset();
    EXPECT_EQ(std::distance(fs::directory_iterator("data/drumlin"), {}), 1);
}

TEST_F(Keeping, EachOfManyWorldsHasItsOwnInThisRunAndTheNext) {
    const std::vector<std::string> blocks{"marble", "glass", "brick", "ruby", "log"};
    const auto visit = [&](std::size_t level) {
        session->set("level", static_cast<double>(level));
        settle();
    };
    start("plain.toml");
    for (std::size_t level = 0; level < blocks.size(); ++level) {
        visit(level);
        mark(blocks[level]);
        if (level == 1) checked(session->keeper().save().save_as("elsewhere.drumlin"));
        checked(session->keeper().flush());
    }
    EXPECT_LE(session->keeper().shelf().open_saves().size(), 3U);
    for (std::size_t level = 0; level < blocks.size(); ++level) {
        visit(level);
        EXPECT_EQ(marked(), blocks[level]);
    }
    EXPECT_GE(session->keeper().shelf().list().size(), blocks.size());

    fs::rename("plain.toml", "moved.toml");
    start("moved.toml", {.settings = {{"level", 3.0}}});
    EXPECT_EQ(marked(), "ruby");
    session->open("elsewhere.drumlin");
    settle();
    EXPECT_EQ(marked(), "glass");
    EXPECT_EQ(session->world().params()[0].value, ParamValue(1.0));
}

TEST_F(Keeping, ARecipeThatChangedBetweenRunsIsOfferedItsEdits) {
    start("plain.toml");
    mark("glass");
    start("starter");
    EXPECT_FALSE(session->keeper().left());
    write("plain.toml", with_height("-7"));
    start("plain.toml");
    EXPECT_EQ(marked(), "air");
    ASSERT_TRUE(session->keeper().left());
    EXPECT_EQ(checked(session->keeper().carry_over()).carried, 1U);
    EXPECT_EQ(marked(), "glass");
}

TEST_F(Keeping, LooksMakeNoNewWorld) {
    start("plain.toml");
    mark("marble");
    const VoxelWorld first = session->voxels();
    session->regenerate();
    EXPECT_EQ(settle(), viewer::Session::Change::looks);
    EXPECT_EQ(&session->voxels().world(), &first.world());
    session->set("haze", 50.0);
    EXPECT_EQ(settle(), viewer::Session::Change::looks);
    const std::string text = "# Mine\n" + kPlain + "texture = 'rock'\n";
    write("plain.toml", text);
    EXPECT_EQ(settle(), viewer::Session::Change::looks);
    EXPECT_EQ(marked(), "marble");
    session.reset();
    EXPECT_EQ(checked(saved_world("data/drumlin/plain-0.drumlin")).recipe().sources()[0].text, text);
}

TEST_F(Keeping, AnotherRecipeWithTheSameGroundLeavesASavesRecipeAndFilesAlone) {
    build_a_castle();
    const std::string before = read(kCastle);
    write("mine.toml", kPlain);
    for (const char* other : {"plain.toml", "mine.toml"}) {
        start(kCastle);
        session->open(other);
        settle();
        EXPECT_EQ(marked(), "air");
        session->go_back();
        settle();
        EXPECT_EQ(marked(), "jade");

        start(other);
        EXPECT_EQ(marked(), "air");
        EXPECT_TRUE(session->keeper().left());
        EXPECT_THAT(notices(), HasSubstr("other edits to this ground, in mine-0.drumlin."));
        session.reset();
        EXPECT_TRUE(read(kCastle) == before) << other;
    }
}

TEST_F(Keeping, RecipesOfOneGroundEachGetTheirOwnEditsBack) {
    write("mine.toml", "extends = 'starter'\n[[blocks]]\nname = 'jade'\n");
    const auto visit = [&](const char* name) {
        session->open(name);
        settle();
        return marked();
    };
    start("mine.toml");
    mark("jade");
    EXPECT_NE(visit("starter"), "clay") << "the jade came along, as the block that stands in for unknown ones";
    EXPECT_EQ(visit("mine.toml"), "jade");
    visit("starter");
    mark("ruby");
    EXPECT_EQ(visit("mine.toml"), "jade");
    EXPECT_EQ(visit("starter"), "ruby");
    for (const auto& [name, block] : {std::pair{"starter", "ruby"}, {"mine.toml", "jade"}}) {
        start(name);
        EXPECT_EQ(marked(), block);
    }
}

TEST_F(Keeping, ASavesRecipeComesOutWithItsFilesAndIsFollowedFromThenOn) {
    build_a_castle();
    start(kCastle);
    checked(session->save_as("again.toml"));
    EXPECT_EQ(session->name(), "again/again.toml");
    settle();
    EXPECT_EQ(marked(), "jade");
    EXPECT_THAT(read("again/t.obj"), HasSubstr("f 1 2 3"));

    write("draft", kPlain + "[[blocks]]\nname = 'jade'\n");
    succeed("mv draft again/again.toml && rm again/t.obj");
    EXPECT_TRUE(comes_true([&] {
        static_cast<void>(session->poll());
        return session->world().recipe().inputs().size() == 1;
    }));
    EXPECT_EQ(marked(), "jade");
}

TEST_F(Keeping, TheNextRunGoesOnInTheFileThatTheEditsWereSavedAs) {
    start("plain.toml");
    mark("glass");
    checked(session->keeper().flush());
    fs::last_write_time(kAutomatic, fs::last_write_time(kAutomatic) - std::chrono::seconds(9));
    fs::create_directory("far");
    checked(session->keeper().rescue("far/named.drumlin"));
    mark("ruby");
    start("plain.toml");
    EXPECT_EQ(marked(), "ruby");
    EXPECT_EQ(session->keeper().save().status().file, fs::canonical("far/named.drumlin"));
    EXPECT_THAT(notices(), HasSubstr("other edits to this ground, in plain-0.drumlin."));
    EXPECT_EQ(session->keeper().shelf().list().size(), 2U);

    session.reset();
    fs::remove_all("far");
    start("plain.toml");
    EXPECT_EQ(marked(), "glass");
}

TEST_F(Keeping, ANewlyNamedSaveIsOfferedTheWorldsEditsAndDoesNotHideThem) {
    start("plain.toml");
    mark("glass");
    session.reset();
    {
        viewer::OpenedRecipe opened = viewer::open_watched("plain.toml");
        const World world = checked(World::create(checked(opened.recipe)));
        opened.save = viewer::shared(checked(Save::start(world, "data")));
        checked(viewer::save_under_name(*opened.save, "named.drumlin"));
        session.emplace(opened, world, [] {});
    }
    ASSERT_TRUE(session->keeper().left());
    EXPECT_EQ(name_at(session->keeper().left()->voxels(), {1, 60, 3}), "glass");
    start("plain.toml");
    EXPECT_EQ(marked(), "glass");
}

TEST_F(Keeping, ASaveThatIsOnlyOfferedOrWasDismissedIsFreeForAnotherViewer) {
    const auto is_free = [] { return checked(Save::open(kAutomatic, "data")).warnings().empty(); };
    start("plain.toml");
    mark("glass");
    start("plain.toml", {.seed = Seed(5)});
    ASSERT_TRUE(session->keeper().left());
    EXPECT_TRUE(is_free());

    session->go_back();
    settle();
    EXPECT_FALSE(is_free());
    EXPECT_FALSE(session->keeper().left());
    mark("ruby");
    checked(session->keeper().flush());
    EXPECT_EQ(saved_at(kAutomatic, {1, 60, 3}), "ruby");

    session->set_seed(Seed(6));
    settle();
    session->keeper().forget_left();
    EXPECT_TRUE(is_free());
}

TEST_F(Keeping, ANewImageMakesANewWorld) {
    succeed("drumlin export starter -o land.png --size 16");
    write("plain.toml", with_height("image('land.png') / 100"));
    start("plain.toml");
    mark("glass");
    succeed("drumlin export starter -o land.png --size 16 --seed 2");
    EXPECT_EQ(settle(), viewer::Session::Change::world);
    EXPECT_EQ(marked(), "air");
}

TEST_F(Keeping, EditsThatCannotBeSavedOutliveLeavingTheirWorld) {
    write("data", "in the way");
    start("plain.toml");
    for (const int seed : {1, 2, 3, 4}) {
        mark(seed == 1 ? "marble" : "glass");
        session->set_seed(Seed(seed));
        settle();
    }
    EXPECT_FALSE(session->keeper().flush());
    EXPECT_TRUE(session->keeper().trouble());
    fs::remove("data");
    EXPECT_TRUE(comes_true([&] { return !session->keeper().trouble(); }));
    EXPECT_EQ(saved_at("data/drumlin/plain-0.drumlin", {1, 60, 3}), "marble");
}

}  // namespace
}  // namespace drumlin::test
