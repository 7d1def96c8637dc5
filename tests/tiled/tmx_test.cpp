// The files of a `tmx` export.

#include <drumlin/export.hpp>
#include <drumlin/voxel_world.hpp>
#include <pugixml.hpp>

#include "tiled/sheets.hpp"

namespace drumlin::test {
namespace {

class Tmx : public InFolder {
  protected:
    pugi::xml_node open(const std::string& name) {
        EXPECT_TRUE(document_.load_file(name.c_str()));
        return document_.document_element();
    }

    /// Empty if the map has no such layer.
    static std::vector<std::uint32_t> ids_in(pugi::xml_node map, const std::string& layer) {
        std::vector<std::uint32_t> ids;
        const char* text = map.find_child_by_attribute("layer", "name", layer.c_str()).child_value("data");
        for (char* end = nullptr; *text != '\0'; text = end + 1) ids.push_back(std::strtoul(text, &end, 10));
        return ids;
    }

  private:
    pugi::xml_document document_;
};

TEST_F(Tmx, HoldsWhatTheAutotilerChoseWithAnyNumberOfThreads) {
    write("woods.toml", kWoods);
    succeed(
        "drumlin export woods.toml -o map.tmx --size 70,150 --step 4 --threads 1 && mv map.tmx one && drumlin export "
        "woods.toml -o map.tmx --size 70,150 --step 4");
    EXPECT_TRUE(read("one") == read("map.tmx"));
    const Autotiler tiler = illustrate(world_of(kWoods), {.step = 4, .detail = {4}}).value();
    const TiledRegion region = tiler.region({{-140, 70, 4}, {-300, 150, 4}}).value();
    const pugi::xml_node map = open("map.tmx");
    for (std::size_t i = 0; i < region.layers.size(); ++i)
        EXPECT_TRUE(ids_in(map, tiler.layer_names()[i]) == region.layers[i]) << i;
    EXPECT_TRUE(std::ranges::equal(ids_in(map, "collision"), region.blocked, {},
                                   [](std::uint32_t id) { return id != 0 ? 1 : 0; }));
    ASSERT_FALSE(region.objects.empty());
    std::size_t count = 0;
    for (const pugi::xml_node object : map.child("objectgroup").children()) {
        const MapObject& chosen = region.objects.at(count++);
        ASSERT_EQ(object.attribute("id").as_uint(), count);
        ASSERT_NEAR(object.attribute("x").as_double() + object.attribute("width").as_double() / 2, chosen.x * 16, 1);
        ASSERT_NEAR(object.attribute("y").as_double() - 4, chosen.y * 16, 1);
    }
    EXPECT_EQ(count, region.objects.size());
    EXPECT_EQ(map.attribute("nextobjectid").as_uint(), count + 1);
}

TEST_F(Tmx, AMapTooLargeToKeepIsMadeTwiceAlike) {
    const World world = world_of(sheets::kPatchwork);
    export_file(world, "map.tmx", {.region = {.origin = {{0, 0}}, .size = {{2048, 1800}}}}).value();
    EXPECT_GT(std::filesystem::file_size("map.tmx"), 60 << 20);
    const std::vector<std::uint32_t> ids = ids_in(open("map.tmx"), "ground 2");
    ASSERT_EQ(ids.size(), 2048 * 1800);
    const TiledRegion last = illustrate(world)->region({{0, 2048}, {1700, 100}}).value();
    EXPECT_TRUE(std::ranges::equal(std::span(ids).last(2048 * 100), last.layers[1]));
}

TEST_F(Tmx, TheGeneratedTilesetCanBeGivenBackAndIsThenKept) {
    write("woods.toml", kWoods);
    succeed("drumlin export woods.toml -o map.tmx --size 64 --step 4");
    const std::string first = read("map.tmx");
    const std::string image = read("map-tiles.png");
    succeed("drumlin export woods.toml -o map.tmx --size 64 --step 4 --tileset map-tiles.tsx");
    EXPECT_TRUE(read("map.tmx") == first);
    EXPECT_TRUE(read("map-tiles.png") == image);
    expect_refusal("drumlin export woods.toml -o map-tiles.png --format tmx --tileset map-tiles.tsx", 1,
                   "an input of this export");
}

TEST_F(Tmx, ARecipesTilesetIsNamedFromTheMapAndItsGapsAreTold) {
    succeed("mkdir art maps");
    sheets::turned_chain().save("art/own", sheets::kTurning);
    write("art/land.toml", sheets::kPatchwork + "[world]\ntileset = 'own.tsx'\n");
    const Outcome outcome = shell("drumlin export art/land.toml -o maps/a.tmx --size 50");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(
        outcome.err,
        HasSubstr("warning: the tileset has no transition between 'grass' and 'water', so 'sand' lies between them"));
    EXPECT_THAT(read_json("maps/a.tmx.json", "/missing"), HasSubstr("'grass' and 'water'"));
    EXPECT_STREQ(open("maps/a.tmx").child("tileset").attribute("source").value(), "../art/own.tsx");
}

TEST_F(Tmx, NamesStayPlainText) {
    const std::string name = "a\"b<c>&amp; ]]><![CDATA[]]> ö/../";
    const World world =
        world_of(fmt::format("seed = \"'\\n\\u0001\\uFFFF\"\nbiomes = [{{ name = '{0}' }}]\n"
                             "scatter = [{{ name = '<{0}', structure = 'oak' }}]\n[fields]\nheight = '5'\n",
                             name));
    export_file(world, "a&b.tmx", {.region = {.size = {{30, 30}}}}).value();
    EXPECT_EQ(sheets::load("a&b-tiles.tsx")->wang_sets.at(0).terrains.at(0).name, name);
    const pugi::xml_node map = open("a&b.tmx");
    EXPECT_STREQ(map.child("properties").find_child_by_attribute("name", "seed").attribute("value").value(),
                 "'\n\uFFFD\uFFFD");
    EXPECT_EQ(map.child("objectgroup").first_child().attribute("type").value(), '<' + name);
    EXPECT_EQ(ids_in(map, "ground").size(), 900);
}

TEST_F(Tmx, ASliceHasTheBlocksAndTheirEditsFromTheSouth) {
    const World world = world_of(kWoods);
    VoxelWorld voxels = VoxelWorld::create(world).value();
    voxels.set({-98, 88, 7}, *world.block_id("brick")).value();
    export_file(world, "side.tmx",
                {.region = {.origin = {{-100, 0}}, .size = {{300, 1}}, .y = {{-60, 90}}}, .slice = 7, .edits = &voxels})
        .value();

    const BlockBox box{{-100, -60, 7}, {300, 150, 1}};
    std::vector<BlockId> blocks(box.volume());
    ASSERT_TRUE(voxels.blocks(box, blocks));
    const auto tileset = sheets::load("side-tiles.tsx");
    const pugi::xml_node map = open("side.tmx");
    const std::array layers{ids_in(map, "ground"), ids_in(map, "water"), ids_in(map, "objects"),
                            ids_in(map, "collision")};
    std::set<std::string> seen;
    for (int i = 0; i < 300 * 150; ++i) {
        const BlockType& type = world.block_types()[blocks[(149 - i / 300) * 300 + i % 300]];
        const std::uint32_t id = layers[type.solid ? 0 : type.liquid ? 1 : 2].at(i);
        ASSERT_EQ(id == 0 ? "air" : tileset->tiles.at(id - 1).name, type.name) << i;
        ASSERT_EQ(layers[0][i] + layers[1][i] + layers[2][i], id);
        ASSERT_EQ(layers[3][i] != 0, type.solid);
        seen.insert(type.name);
    }
    EXPECT_EQ(tileset->tiles.at(layers[0][302] - 1).name, "brick");
    EXPECT_THAT(seen, ::testing::IsSupersetOf({"air", "water", "grass", "stone"}));
}

TEST_F(Tmx, ASliceMayLieNorthOfTheOrigin) {
    write("slope.toml", "[fields]\nheight = 'z + 8'\n");
    succeed("drumlin export slope.toml -o side.tmx --slice z=-5 --origin 0,0 --size 2 --y 0,10");
    const auto ground = ids_in(open("side.tmx"), "ground");
    EXPECT_EQ(std::ssize(ground) - std::ranges::count(ground, 0U), 2 * 3);
}

TEST_F(Tmx, BadRequestsAreRefusedAndLeaveNothing) {
    write("woods.toml", kWoods);
    sheets::overlays("corner").save("own");
    for (const auto& [flags, status, message] :
         {std::tuple{"-o - --format tmx", 1, "cannot go to a stream"},
          {"-o a.tmx --size 40000", 1, "at most 32768 tiles each way"},
          {"-o a.tmx --tileset own.tsx", 1, "'own.tsx' has no terrain for the recipe's 'shore'"},
          {"-o a.tmx --tileset none.tsx", 1, "cannot read 'none.tsx'"},
          {"-o a.tmx --y 0,9", 1, "add --slice"},
          {"-o a.tmx --slice z=0 --step 2", 1, "cannot take --step"},
          {"-o a.tmx --slice z=0 --size 9 --tileset own.tsx", 1, "no terrain for the block"},
          {"-o a.tmx --slice z=9999999999999", 1, "outside the world"},
          {"-o a.tmx --slice z=-9223372036854775808", 1, "outside the world"},
          {"-o a --format r16 --tile 9 --shard -1/4", 2, "a part and the number of parts"},
          {"-o a.glb --instances -1", 2, "from 0 up"},
          {"-o a.tmx --slice 4", 2, "z="},
          {"-o a.tmx --cliffs -1", 2, "from 0 up"},
          {"-o a.png --slice z=0", 1, "the png format cannot take --slice"}}) {
        expect_refusal(fmt::format("drumlin export woods.toml {}", flags), status, message);
    }
}

}  // namespace
}  // namespace drumlin::test
