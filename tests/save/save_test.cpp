#include <fmt/core.h>

#include "base/hash.hpp"
#include "save/support.hpp"
#include "support/text.hpp"

namespace drumlin::test {
namespace {

using Saves = InFolder;
using Identity = InFolder;

const std::string kLand = R"-(seed = 4
[params]
relief = { value = 20, min = 0, max = 90, doc = "How high" }
haze = 300
[functions]
"twice(v)" = "2 * v"
[fields]
hills = "perlin(period = 90)"
height = "relief * twice(hills)"
wet = "perlin(period = 40)"
[world]
sea_level = 0
sky = "#88aaff"
fog = "haze"
spawn = [0, 0]
view = { distance = 500 }
[[materials]]
name = "dry"
color = "#aaaa00"
[[materials]]
name = "damp"
color = "#00aa00"
weight = "wet"
[[biomes]]
name = "hill"
color = "#508040"
layers = [{ block = "turf", depth = 2 }]
[[blocks]]
name = "turf"
color = "#509040"
[[rules]]
block = "coal_ore"
when = "y < -9"
[[scatter]]
name = "oak"
structure = "oak"
color = "#113311"
)-";

std::vector<BlockId> blocks_in(const VoxelWorld& voxels, const BlockBox& box) {
    std::vector<BlockId> blocks(box.volume());
    checked(voxels.blocks(box, blocks));
    return blocks;
}

TEST_F(Identity, IgnoresAllThatChangesNoBlock) {
    const World land = world_from(kLand);
    const BlockBox box{{-32, -32, -32}, {64, 80, 64}};
    const std::pair<std::string, std::string> changes[] = {
        {"seed = 4", "\xEF\xBB\xBF# A comment\r\nseed   = '4'"},
        {"relief * twice(hills)", " relief*twice( hills )"},
        {"value = 20, min = 0, max = 90, doc = \"How high\"", "max = 500, value = 20.0"},
        {"haze = 300", "haze = 50\nspare = 1"},
        {"period = 40", "period = 41"},
        {"hills = \"perlin(period = 90)\"\nheight = \"relief * twice(hills)\"",
         "height = 'relief * twice(hills)'\nhills = 'perlin(period = 90)'"},
        {"sky = \"#88aaff\"\nfog = \"haze\"\nspawn = [0, 0]\nview = { distance = 500 }", ""},
        {"#aaaa00", "#123456"},
        {"#508040\"", "#123456\"\ntile = 'green'"},
        {"#509040\"", "#123456\"\ntexture = 'rock'\ntinted = true\nminecraft = 'minecraft:moss_block'"},
        {"#113311", "#123456"},
        {"[[rules]]", "[[blocks]]\nname = 'stone'\ncolor = '#ff0000'\n[[rules]]"},
        {"[[rules]]", "[[blocks]]\nname = 'pane'\nsee_through = true\n[[rules]]"},
        {"[[scatter]]", "[[scatter]]\nname = 'marker'\n[[scatter]]"}};
    for (const auto& [before, after] : changes) {
        const World changed = world_from(replaced(kLand, before, after));
        EXPECT_EQ(identity_of(changed), identity_of(land)) << after;
        EXPECT_TRUE(blocks_in(checked(VoxelWorld::create(changed)), box) ==
                    blocks_in(checked(VoxelWorld::create(land)), box))
            << after;
    }
    EXPECT_EQ(identity_of(world_from(kLand, {.settings = {{"relief", 20.0}, {"haze", 9.0}}})), identity_of(land));
    write("base.toml", kLand);
    EXPECT_EQ(identity_of(world_from("extends = 'base.toml'")), identity_of(land));
    EXPECT_EQ(identity_of(world_from(replaced(kLand, "value = 20", "value = 30"))),
              identity_of(world_from(kLand, {.settings = {{"relief", 30.0}}})));
}

TEST_F(Identity, FollowsAllThatCan) {
    std::set<WorldIdentity> met{identity_of(world_from(kLand))};
    const std::pair<std::string, std::string> changes[] = {
        {"seed = 4", "seed = 5"},
        {"value = 20", "value = 21"},
        {"2 * v", "3 * v"},
        {"2 * v", "2 + v"},
        {"period = 90", "period = 91"},
        {"wet =", "solid = 'y < height - 1'\nwet ="},
        {"wet =", "water_level = 3\nwet ="},
        {"sea_level = 0", "sea_level = 1"},
        {"sea_level = 0", "sea_level = 'haze'"},
        {"sea_level = 0", "sea_level = 0\nrock = 'slate'"},
        {"sea_level = 0", "sea_level = 0\nbounds = { origin = [0, 0], size = [9, 9] }"},
        {"depth = 2", "depth = 3"},
        {"block = \"turf\"", "block = 'sand'"},
        {"#509040\"", "#509040\"\nunder_water = 'clay'"},
        {"[[rules]]", "[[blocks]]\nname = 'leaves'\nsolid = false\n[[rules]]"},
        {"y < -9", "y < -8"},
        {"coal_ore", "iron_ore"},
        {"structure = \"oak\"", "structure = 'birch'"},
        {"name = \"oak\"", "name = 'tree'"},
        {"[[scatter]]", "[[scatter]]\nname = 'marker'\nclearance = 9\n[[scatter]]"}};
    for (const auto& [before, after] : changes)
        EXPECT_TRUE(met.insert(identity_of(world_from(replaced(kLand, before, after)))).second) << after;
}

TEST_F(Identity, FollowsTheFilesThatShapeTheLandButNotTheirFolder) {
    const auto draw = [&](const std::string& file, int seed) {
        succeed(fmt::format("drumlin export starter -o {} --size 16 --seed {}", file, seed));
    };
    std::filesystem::create_directory("here");
    write("here/a.toml", with_height("image('land.png')") + "[world]\natlas = 'atlas.png'\n");
    draw("here/land.png", 1);
    draw("here/atlas.png", 1);
    const auto identity = [](const std::string& file) {
        return identity_of(checked(World::create(checked(open_recipe(file)))));
    };
    const WorldIdentity first = identity("here/a.toml");
    std::filesystem::rename("here", "there");
    draw("there/atlas.png", 2);
    EXPECT_EQ(identity("there/a.toml"), first);
    draw("there/land.png", 2);
    EXPECT_NE(identity("there/a.toml"), first);

    // Two files of one name change places.
    std::filesystem::create_directory("here");
    write("two.toml", with_height("image('here/land.png') - image('there/land.png')"));
    draw("here/land.png", 1);
    const WorldIdentity before = identity("two.toml");
    draw("here/land.png", 2);
    draw("there/land.png", 1);
    EXPECT_NE(identity("two.toml"), before);
}

TEST_F(Saves, TheFirstEditMakesAFileAndLaterOnesFollowUnasked) {
    Save save = checked(Save::start(world_from(kPlain, {.seed = checked(Seed::parse("../my world"))}), "data/deep"));
    const Player player{-1e12, 7.25, 3, 90, -10, true, true, "marble", {"stone", "marble"}};
    save.set_player(player);
    checked(save.flush());
    EXPECT_TRUE(snapshot().empty());

    for (const char* block : {"marble", "glass", "air"}) {
        put(save.voxels(), {1, 2, 3}, block);
        ASSERT_TRUE(comes_true([&] { return !save.status().unsaved; }));
        ASSERT_EQ(save.status().file, "data/deep/plain-___my_world.drumlin");
        EXPECT_EQ(saved_at(save.status().file, {1, 2, 3}), block);
    }
    EXPECT_EQ(checked(describe_save(save.status().file)).chunks, 0U);
    EXPECT_EQ(checked(Save::read(save.status().file)).player(), player);
}

TEST_F(Saves, ALargeBuildAcrossTheOriginReturnsBlockForBlock) {
    std::string recipe = kLand;
    for (int kind = 0; kind < 400; ++kind) recipe += fmt::format("[[blocks]]\nname = 'kind {} é'\n", kind);
    Save save = checked(Save::start(world_from(recipe), "data"));
    VoxelWorld voxels = save.voxels();
    const std::size_t kinds = voxels.world().block_types().size();
    std::uint64_t state = 1;
    const auto below = [&](std::uint64_t limit) {
        return static_cast<std::int64_t>((state = scramble(state)) % limit);
    };
    checked(voxels.fill({{-150, -70, -150}, {300, 100, 300}}, checked(voxels.world().block_id("brick"))));
    for (int box = 0; box < 400; ++box) {
        const BlockBox part{{below(300) - 160, below(120) - 80, below(300) - 160}, {below(20), below(40), below(20)}};
        checked(box % 9 == 0 ? voxels.revert(part) : voxels.fill(part, static_cast<BlockId>(below(kinds))));
    }
    for (std::size_t kind = 0; kind < kinds; ++kind)  // More in one chunk than a byte can count.
        checked(voxels.set({-1 - static_cast<std::int64_t>(kind % 32), -1, -1 - static_cast<std::int64_t>(kind / 32)},
                           kind));
    const BlockPos far{-1'000'000'000'000, 500, 1'000'000'000'000};
    put(voxels, far, "ruby");
    checked(save.flush());

    const VoxelWorld again = checked(Save::read(save.status().file)).voxels();
    const BlockBox all{{-165, -85, -165}, {330, 170, 330}};
    EXPECT_TRUE(blocks_in(again, all) == blocks_in(voxels, all));
    EXPECT_EQ(name_at(again, far), "ruby");
    EXPECT_EQ(again.edited_chunks().size(), voxels.edited_chunks().size());
    EXPECT_GT(again.edited_chunks().size(), 400U);
    EXPECT_LT(std::filesystem::file_size(save.status().file), 1U << 20U);
}

TEST_F(Saves, NeedNeitherTheRecipesFilesNorThisProgramsBuiltInOnes) {
    struct OlderProgram final : Assets {
        [[nodiscard]] Result<std::string> read(const std::string& path, std::size_t most) const override {
            return FileAssets().read(path, most);
        }
        [[nodiscard]] const Decoders* decoders() const override { return &standard_decoders(); }
        [[nodiscard]] std::optional<Source> built_in(std::string_view name) const override {
            return Source{std::string(name), kPlain, true};
        }
    };
    std::filesystem::create_directory("parts");
    succeed("drumlin export starter -o parts/land.png --size 16");
    write("parts/base.toml", "extends = 'island'\n" + with_height("level + image('land.png')"));
    const OlderProgram older;
    const Recipe recipe = checked(Recipe::parse({"top.toml", "extends = 'parts/base.toml'"}, &older));
    const World world = checked(World::create(recipe, {.seed = Seed(8), .settings = {{"level", 0.1 + 0.2}}}));
    checked(checked(Save::start(world, "data")).save_as("a.drumlin"));
    std::filesystem::remove_all("parts");

    const World again = checked(saved_world("a.drumlin"));
    EXPECT_EQ(identity_of(again), identity_of(world));
    EXPECT_EQ(again.recipe().sources().back().text, kPlain);
    EXPECT_EQ(checked(again.field("height")->at(3, 4)), checked(world.field("height")->at(3, 4)));
}

TEST_F(Saves, HoldAFileOfManyRows) {
    std::string heights(std::size_t{2} * 3000 * 3000, 'a');
    heights.back() = 'z';
    write("land.r16", heights);
    checked(checked(Save::start(world_from(with_height("image('land.r16')")), "data")).save_as("a.drumlin"));
    EXPECT_EQ(run_sql("a.drumlin", "SELECT count(*) FROM files"), "3");
    EXPECT_TRUE(checked(saved_world("a.drumlin")).recipe().inputs().back().text == heights);
}

TEST_F(Saves, NewLooksKeepTheEditsAndAreStored) {
    make_save("a.drumlin");
    Save save = checked(Save::open("a.drumlin", "data"));
    put(save.voxels(), {100, 2, 3}, "marble");
    const std::string text = replaced(kPlain, "[[blocks]]", "# Renumbered\n[[blocks]]\nname = 'jade'\n[[blocks]]");
    checked(save.restyle(world_from(text, {.settings = {{"haze", 20.0}}})));
    put(save.voxels(), {2, 2, 3}, "jade");
    EXPECT_THAT(save.restyle(world_from(kPlain, {.seed = Seed(1)})).error().message, HasSubstr("another world"));
    checked(save.flush());

    const VoxelWorld again = checked(Save::read("a.drumlin")).voxels();
    EXPECT_EQ(again.world().recipe().sources()[0].text, text);
    EXPECT_EQ(again.world().view().fog, 20);
    EXPECT_EQ(name_at(again, {1, 2, 3}), "marble");
    EXPECT_EQ(name_at(again, {100, 2, 3}), "marble");
    EXPECT_EQ(name_at(again, {2, 2, 3}), "jade");
}

TEST_F(Saves, KeepTheNameOfABlockThatTheRecipeHasLost) {
    const std::string with_marble = replaced(kPlain, "[world]", "[world]\nrock = 'clay'");
    {
        Save save = checked(Save::start(world_from(with_marble), "data"));
        checked(save.save_as("a.drumlin"));
        for (const BlockPos at : {BlockPos{1, 2, 3}, {2, 2, 3}, {0, -50, 0}}) put(save.voxels(), at, "marble");
        checked(save.restyle(world_from(replaced(with_marble, "marble", "jade"))));
    }
    {
        Save save = checked(Save::open("a.drumlin", "data"));
        EXPECT_THAT(save.warnings(), ElementsAre(HasSubstr("'marble', which the recipe lacks")));
        EXPECT_EQ(name_at(save.voxels(), {1, 2, 3}), "clay");
        put(save.voxels(), {2, 2, 3}, "jade");
        put(save.voxels(), {1, -50, 0}, "air");
        put(save.voxels(), {1, -50, 0}, "clay");  // That chunk now looks as it is generated.
    }
    Save save = checked(Save::open("a.drumlin", "data"));
    checked(save.restyle(world_from(with_marble + "[[blocks]]\nname = 'jade'")));
    EXPECT_EQ(name_at(save.voxels(), {1, 2, 3}), "marble");
    EXPECT_EQ(name_at(save.voxels(), {2, 2, 3}), "jade");
    EXPECT_EQ(name_at(save.voxels(), {0, -50, 0}), "marble");
}

TEST_F(Saves, CarryOverWhatThePlayerChangedAndNoMore) {
    make_save("a.drumlin");
    const Save from = checked(Save::read("a.drumlin"));
    put(from.voxels(), {5, 5, 5}, "brick");
    put(from.voxels(), {25, 5, 5}, "brick");
    const std::string other = replaced(replaced(kPlain, "[[blocks]]", "[[blocks]]\nname = 'jade'\n[[blocks]]"),
                                       "[world]", "[world]\nbounds = { origin = [-20, -20], size = [40, 40] }");
    Save to = checked(Save::start(world_from(other, {.settings = {{"level", 10.0}}}), "data"));
    put(to.voxels(), {5, 5, 5}, "jade");
    const BlockBox box{{-32, -32, -32}, {64, 64, 64}};
    std::vector<BlockId> expected = blocks_in(to.voxels(), box);
    expected[box.index_of({1, 2, 3})] = checked(to.voxels().world().block_id("marble"));
    expected[box.index_of({-1, -1, -1})] = kAir;

    const CarryReport report = checked(to.carry_from(from));
    EXPECT_EQ(report.carried, 2U);
    EXPECT_EQ(report.left, 2U);
    checked(to.flush());
    EXPECT_TRUE(blocks_in(checked(Save::read(to.status().file)).voxels(), box) == expected);
    EXPECT_EQ(name_at(from.voxels(), {1, 2, 3}), "marble");
}

// Every release must open this file as it stands.
TEST_F(Saves, TheSampleOfFormatOneOpens) {
    const Save save = checked(Save::read(DRUMLIN_SOURCE_DIR "/tests/data/format-1.drumlin"));
    const VoxelWorld voxels = save.voxels();
    const World& world = voxels.world();
    EXPECT_THAT(save.warnings(), ElementsAre());
    EXPECT_EQ(world.seed().text(), "sample");
    EXPECT_EQ(world.recipe().inputs().size(), 3U);
    EXPECT_EQ(save.player(), (Player{14.5, 70.5, 22.5, 330, -15, true, true, "marble", {"marble", "glass"}}));
    EXPECT_EQ(voxels.edited_chunks().size(), 12U);
    // A marble tower with glass windows, on the origin.
    EXPECT_EQ(name_at(voxels, {-4, 60, -4}), "marble");
    EXPECT_EQ(name_at(voxels, {3, 66, 0}), "glass");
    EXPECT_EQ(name_at(voxels, {0, 66, 0}), "air");
    EXPECT_EQ(name_at(voxels, {0, 76, 0}), "ruby");
    std::uint64_t sum = 0;
    for (const BlockId block : blocks_in(voxels, {{-32, 0, -32}, {64, 96, 64}}))
        sum = hash_with(sum, world.block_types()[block].name);
    EXPECT_EQ(sum, 8928678624703638076U);
}

}  // namespace
}  // namespace drumlin::test
