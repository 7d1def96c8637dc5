#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "engine/support.hpp"
#include "support/files_in_memory.hpp"

namespace drumlin::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ListErrors, PointAtTheMistakeAndSuggest) {
    EXPECT_EQ(error_of("[fields]\nheight = 0\nf = \"biome == 'forrest'\"\n[[biomes]]\nname = 'forest'"),
              "test.toml:3:15: error: there is no biome named 'forrest'\n"
              "  3 | f = \"biome == 'forrest'\"\n"
              "    |               ^~~~~~~~~\n"
              "help: did you mean 'forest'?\n");
}

TEST(ListErrors, NameTheirCause) {
    const std::string biome = "[[biomes]]\nname = 'a'\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"[biomes]\nname = 'a'", "in double brackets"},
        {"[[biomes]]\nwhen = true", "needs a name"},
        {"[[biomes]]\nnmae = 'a'", "did you mean 'name'?"},
        {biome + biome, "two of [[biomes]] are named 'a'"},
        {biome + "[[biomes]]\nname = 'b'\nwhen = true", "'b' is never reached"},
        {biome + "colour = '#fff'", "did you mean 'color'?"},
        {biome + "color = 'green'", "'green' is not a colour"},
        {biome + "color = '#-12345'", "is not a colour"},
        {biome + "when = 'x'", "expected a condition"},
        {biome + "when = 'y > 0'", "cannot depend on y"},
        {biome + "when = ['x > 0']", "'when' must be a number, or an expression"},
        {biome + "when = 'heigth > 0'", "did you mean 'height'?"},
        {biome + "when = \"biome == 'a'\"", "'biome' depends on itself"},
        {biome + "height = 3", "nothing uses biome_height"},
        {biome + "when = true\nheight = 3\n[[biomes]]\nname = 'b'", "has no height for it"},
        {biome + "blend = 3", "this one has none"},
        {biome + "surfaces = 'every'", "'every' is not one of the choices"},
        {biome + "layers = [{ block = 'snad' }]", "did you mean 'sand'?"},
        {biome + "layers = [{ depth = 2 }]", "a layer needs its 'block'"},
        {biome + "layers = [{ block = 'sand', depth = -1 }]", "'depth' must be from 0 to 4096"},
        {biome + "layers = 'sand'", "'layers' must be a list"},
        {biome + "tile = 'see'\n[[tiles]]\nname = 'sea'\ncolor = '#00f'", "did you mean 'sea'?"},
        {"[[tiles]]\nname = 'a'", "a tile needs its 'color'"},
        {"tile = 'y'", "'tile' cannot depend on y"},
        {"[[materials]]\nname = 'a'\ncolor = '#000'\n[[materials]]\nname = 'b'\ncolor = '#000'", "needs its 'weight'"},
        {"[[blocks]]\nname = 'air'", "air cannot be changed"},
        {"[[blocks]]\nname = 'oil'\nliquid = true\nsolid = true", "'oil' is a liquid"},
        {"[[blocks]]\nname = 'a'\ntexture = 'rocks'", "did you mean 'rock'?"},
        {"[[blocks]]\nname = 'a'\ntexture = { top = 1.5 }", "a whole number"},
        {"[[rules]]\nwhen = true", "a rule needs its 'block'"},
        {"[[rules]]\nblock = 'ruby'\nreplace = []", "at least one block"},
        {"[world]\ny_range = [5, 5]", "'y_range' must rise"},
        {"[world]\nspawn = 3", "'spawn' must be two numbers"},
        {"[world]\nview = 'voxels'", "did you mean 'voxel'?"},
        {"[world]\nview = { speed = -1 }", "'speed' must be from 0"},
        {"[world]\nrock = 'granit'", "did you mean 'granite'?"},
    };
    for (const auto& [text, message] : cases)
        EXPECT_THAT(error_of("[fields]\nheight = 0\n" + text), HasSubstr(message)) << text;
    EXPECT_THAT(error_of(biome + "when = 'height > 0'\nheight = 1\n[[biomes]]\nname = 'b'\nheight = 2"),
                HasSubstr("their conditions then cannot read height"));
    EXPECT_THAT(error_of("[fields]\nf = 0\n[[rules]]\nblock = 'ruby'"), HasSubstr("this needs a ground"));
}

TEST(BlockTypes, ARecipeAddsToTheBuiltInOnesAndChangesThem) {
    const World world = world_of(R"toml(
[params]
ghostly = true
[fields]
height = 0
[[blocks]]
name = "mist"
color = "#abc"
solid = "not ghostly"
see_through = true
texture = { top = "ore", side = "glass" }
[[blocks]]
name = "stone"
color = "#010203"
)toml");
    EXPECT_EQ(checked(world.block_id("air")), kAir);
    EXPECT_EQ(checked(world.block_id("water")), kWater);
    const BlockType& mist = world.block_types().back();
    EXPECT_EQ(mist.color, (Color{0xaa, 0xbb, 0xcc}));
    EXPECT_TRUE(mist.see_through && !mist.solid && !mist.liquid);
    EXPECT_EQ(mist.texture.top, Texture("ore"));
    EXPECT_EQ(mist.texture.side, Texture("glass"));
    const BlockType& stone = world.block_types()[checked(world.block_id("stone"))];
    EXPECT_EQ(stone.color, (Color{1, 2, 3}));
    EXPECT_EQ(stone.texture.top, Texture("rock"));
}

TEST(BlockTypes, ThereCanBe65535) {
    const std::size_t room = kMaxBlockTypes + 1 - world_of("[fields]\nheight = 0").block_types().size();
    std::string text = "blocks = [";
    for (std::size_t i = 0; i < room; ++i) text += fmt::format("{{name='{:x}'}},\n", i);
    const FilesInMemory files({{"many.toml", text + "]\n[fields]\nheight = 9"}});
    const std::string last = fmt::format("extends = 'many.toml'\n[world]\nrock = '{:x}'\n", room - 1);
    BlockId block = 0;
    checked(
        checked(World::create(checked(Recipe::parse({"a.toml", last}, &files)))).blocks({{}, {1, 1, 1}}, {&block, 1}));
    EXPECT_EQ(block, 65535);
    EXPECT_THAT(Recipe::parse({"a.toml", last + "[[blocks]]\nname = 'more'"}, &files).error().message,
                HasSubstr("at most 65535"));
}

TEST(Extending, ChangesEntriesByNameAndTriesNewBiomesFirst) {
    const std::string base = R"toml(
[fields]
height = 0
[world]
view = { form = "mesh", speed = 3 }
[[biomes]]
name = "west"
when = "x < 0"
color = "#100"
[[biomes]]
name = "rest"
[[materials]]
name = "soil"
color = "#000"
)toml";
    const std::string extending = R"toml(
extends = "base.toml"
materials = []
[world]
view = { speed = 9 }
[[biomes]]
name = "west"
color = "#200"
[[biomes]]
name = "far west"
when = "x < -9"
)toml";
    const FilesInMemory files({{"base.toml", base}, {"a.toml", extending}});
    const World world = checked(World::create(checked(files.open("a.toml"))));
    EXPECT_THAT(names_of(world.materials()), ElementsAre("far west", "west", "rest"));
    EXPECT_EQ(world.biomes()[1].color, (Color{0x22, 0, 0}));
    EXPECT_THAT(samples(checked(world.field("biome")), {{-10, 3, 5}, {}}), ElementsAre(0, 1, 2));
    EXPECT_EQ(world.view().form, View::Form::mesh);
    EXPECT_EQ(world.view().speed, 9);
}

TEST(Streams, EachKeyOfEachEntryHasItsOwn) {
    const World world = world_of(
        "[[biomes]]\nname = 'a'\nwhen = 'perlin(period = 9) > 0'\nheight = 'perlin(period = 9)'\n[[biomes]]\nname = "
        "'b'\nheight = 0\n"
        "[[rules]]\nblock = 'ruby'\nwhen = 'perlin(period = 9) > 0'\n[[rules]]\nblock = 'ruby'\nwhen = 'perlin(period "
        "= 9) > 0'");
    std::vector<std::string> salts;
    for (const Stream& stream : world.streams()) salts.push_back(stream.salt);
    EXPECT_THAT(salts,
                ElementsAre("biomes.a.when#0", "biomes.a.height#0", "rules.ruby.0.when#0", "rules.ruby.1.when#0"));
}

}  // namespace
}  // namespace drumlin::test
