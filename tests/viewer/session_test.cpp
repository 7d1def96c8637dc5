#include "session/session.hpp"

#include <drumlin/files.hpp>
#include <semaphore>

#include "cli/harness.hpp"
#include "session/command_line.hpp"

namespace drumlin::test {
namespace {

namespace fs = std::filesystem;
using viewer::Session;

std::string recipe_with(const std::string& params, const std::string& height = "a + b") {
    return "# Mine\n[params]\n" + params + '\n' + with_height(height);
}

class Designing : public InFolder {
  protected:
    Designing() { ::setenv("XDG_DATA_HOME", fs::absolute("data").c_str(), 1); }

    void open(const std::string& name) {
        const viewer::OpenedRecipe opened = viewer::open_watched(name);
        session.emplace(opened, World::create(opened.recipe.value()).value(), [this] { woken_.release(); });
    }

    /// Sleeps between looks until the session itself asks for a frame.
    [[nodiscard]] bool comes(const std::function<bool()>& holds) {
        do {
            static_cast<void>(session->poll());
            if (!session->busy() && holds()) return true;
        } while (woken_.try_acquire_for(std::chrono::seconds(30)));
        return false;
    }

    [[nodiscard]] float height() const { return session->world().field("height")->at(0, 0).value(); }
    [[nodiscard]] bool height_becomes(float wanted) {
        return comes([&] { return !session->error() && height() == wanted; });
    }
    [[nodiscard]] bool fails_with(const std::string& part) {
        return comes([&] { return session->error() && render(*session->error()).find(part) != std::string::npos; });
    }

  private:
    std::counting_semaphore<> woken_{0};

  protected:
    std::optional<Session> session;
};

TEST_F(Designing, GoingBackToARecipeBringsBackItsTuning) {
    write("a.toml", recipe_with("a = 1\nb = 2"));
    write("b.toml", recipe_with("a = 10\nb = 20"));
    open("a.toml");
    session->set("a", 5.0);
    session->set_seed(Seed(9));
    session->open("b.toml");
    EXPECT_TRUE(height_becomes(30));
    EXPECT_FALSE(session->tuned());
    session->open("a.toml");
    EXPECT_TRUE(height_becomes(7));
    EXPECT_EQ(session->seed().text(), "9");
}

TEST_F(Designing, FollowsEveryWayOfSaving) {
    write("real.toml", with_height("1"));
    fs::create_symlink("real.toml", "a.toml");
    open("a.toml");

    write("real.toml", with_height("2"));
    EXPECT_TRUE(height_becomes(2)) << "in place, at the same size";
    write("draft", with_height("3"));
    fs::last_write_time("draft", fs::last_write_time("real.toml"));
    fs::rename("draft", "real.toml");
    EXPECT_TRUE(height_becomes(3)) << "by a rename that keeps the time";
    fs::rename("real.toml", "real.toml~");
    EXPECT_TRUE(fails_with("cannot read 'a.toml'"));
    EXPECT_EQ(height(), 3);
    write("real.toml", with_height("4"));
    EXPECT_TRUE(height_becomes(4)) << "by moving the old one away";
    write("other.toml", with_height("5"));
    succeed("ln -sfn other.toml a.toml");
    EXPECT_TRUE(height_becomes(5)) << "by a new link";
}

TEST_F(Designing, FollowsExtendedFilesEvenWhileTheyAreBrokenOrMissing) {
    write("base.toml", with_height("1"));
    write("a.toml", "extends = 'base.toml'\n");
    open("a.toml");
    write("base.toml", with_height("1 +"));
    EXPECT_TRUE(fails_with("base.toml:2"));
    write("base.toml", "extends = 'lib/root.toml'\n");
    EXPECT_TRUE(fails_with("lib/root.toml"));
    fs::create_directory("lib");
    write("lib/root.toml", with_height("7"));
    EXPECT_TRUE(height_becomes(7));
}

TEST_F(Designing, TunedValuesOutliveAReloadUnlessTheEditConcernsThem) {
    write("a.toml", recipe_with("a = 1\nb = 2"));
    open("a.toml");
    session->set("a", 10.0);
    session->set("b", 20.0);
    session->set_seed(Seed(9));
    EXPECT_TRUE(height_becomes(30));
    write("a.toml", recipe_with("a = 1\nb = 3"));
    EXPECT_TRUE(height_becomes(13));
    write("a.toml", recipe_with("a = { value = 1, max = 5 }\nb = 3"));
    EXPECT_TRUE(height_becomes(4));
    session->set("b", 20.0);
    write("a.toml", recipe_with("a = 6", "a"));
    EXPECT_TRUE(height_becomes(6));
    EXPECT_EQ(session->world().seed().text(), "9");
}

TEST_F(Designing, EndsOnTheLastOfManyChangesAndRecoversFromABadOne) {
    write("a.toml", recipe_with("a = 1\nb = { value = 0, max = 'a' }"));
    open("a.toml");
    for (int value = 2; value <= 500; ++value) session->set("a", 1.0 * value);
    EXPECT_TRUE(height_becomes(500));
    session->set("b", 600.0);
    EXPECT_TRUE(fails_with("above its maximum"));
    EXPECT_EQ(height(), 500);
    session->reset("b");
    EXPECT_TRUE(height_becomes(500));
}

TEST_F(Designing, SavingKeepsLinksAndPermissionsAndNeverClobbersAnEdit) {
    write("real.toml", recipe_with("a = 1  # One.\nb = 2"));
    fs::permissions("real.toml", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("real.toml", "a.toml");
    open("a.toml");
    session->set("a", 5.0);
    ASSERT_TRUE(session->save());
    session->set("b", 6.0);
    ASSERT_TRUE(session->save());
    EXPECT_FALSE(session->tuned());
    EXPECT_EQ(read("real.toml"), recipe_with("a = 5  # One.\nb = 6"));
    EXPECT_TRUE(fs::is_symlink("a.toml"));
    EXPECT_EQ(fs::status("real.toml").permissions(), fs::perms::owner_read | fs::perms::owner_write);

    session->set("a", 7.0);
    write("real.toml", recipe_with("a = 5  # Won.\nb = 8"));
    const auto edited = snapshot();
    EXPECT_THAT(session->save().error().message, HasSubstr("has changed"));
    EXPECT_EQ(snapshot(), edited);
    EXPECT_TRUE(height_becomes(15));
    ASSERT_TRUE(session->save());
    EXPECT_EQ(read("real.toml"), recipe_with("a = 7  # Won.\nb = 8"));
}

TEST_F(Designing, SavesInheritedParamsHoweverTheTableIsWritten) {
    write("base.toml", recipe_with("a = 1\nb = 2"));
    const std::string head = "extends = 'base.toml'";
    const std::pair<std::string, std::string> cases[] = {
        {"", "\n[params]\na = 3\nb = 4\n"},
        {"\n[params]", "\n[params]\na = 3\nb = 4\n"},
        {"\r\n[params] # Mine\r\nb = 9\r\n", "\r\n[params] # Mine\r\na = 3\r\nb = 4\r\n"},
        {"\n[params]\na = { max = 5 }\n", "\n[params]\nb = 4\na = { value = 3, max = 5 }\n"},
        {"\n[params.a]\nmax = 5\n", "\n[params.a]\nvalue = 3\nmax = 5\n\n[params]\nb = 4\n"},
        {"\nparams = {}\n", "\nparams = { b = 4, a = 3 }\n"}};
    for (const auto& [before, after] : cases) {
        write("a.toml", head + before);
        open("a.toml");
        session->set("a", 3.0);
        session->set("b", 4.0);
        EXPECT_TRUE(session->save());
        EXPECT_EQ(read("a.toml"), head + after);
    }
}

TEST_F(Designing, ShownCommandsSurviveTheShell) {
    write("-a b.toml", with_height("perlin(period = 3.7)"));
    const Recipe recipe = open_recipe("-a b.toml").value();
    const ExportOptions options{.format = "f32", .region = {{{-1e12, 0.1}}, {{3, 2}}, 1e-3}};
    for (const char* seed : {"", "-5", "--size", "-o", "=", "a'b\"c", "$(x) `y` \\ * ~ ! #", "é\n;", "[1,2]"}) {
        const World world = World::create(recipe, {.seed = Seed::parse(seed).value()}).value();
        ASSERT_TRUE(export_file(world, "direct", options));
        succeed(viewer::export_command(world, "o'ut", options));
        EXPECT_EQ(read("o'ut"), read("direct")) << seed;
    }
}

}  // namespace
}  // namespace drumlin::test
