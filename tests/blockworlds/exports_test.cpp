#include <fmt/format.h>

#include <drumlin/decoders.hpp>
#include <drumlin/export.hpp>
#include <drumlin/files.hpp>
#include <drumlin/voxel_world.hpp>
#include <set>

#include "blockworlds/lopsided.hpp"
#include "blockworlds/readers.hpp"
#include "cli/harness.hpp"
#include "support/blocks.hpp"

namespace drumlin::test {
namespace {

using ::testing::Contains;
using ::testing::Not;

/// Past 256 both ways, and on no lattice.
constexpr BlockBox kWide{{-150, -31, -37}, {301, 75, 270}};
constexpr BlockBox kSmall{{-21, -31, -13}, {53, 70, 37}};

/// Flat ground of `count` kinds of block, which repeat from x = 0. Each has a colour and names of its own.
std::string many_blocks(int count) {
    std::string recipe = with_height("1");
    for (int i = 0; i < count; ++i) {
        recipe += fmt::format(
            "[[blocks]]\nname = 'b{0}'\ncolor = '#01{0:04x}'\nminecraft = 'm:b{0}'\n"
            "[[rules]]\nblock = 'b{0}'\nwhen = 'x - {1} * floor(x / {1}) == {0}'\n",
            i, count);
    }
    return recipe;
}

class BlockWorlds : public InFolder {
  protected:
    BlockWorlds() { use(kLopsided); }

    void use(const std::string& recipe) {
        recipe_ = recipe;
        write("r.toml", recipe);
    }
    void run(const std::string& options) const { succeed("drumlin export r.toml " + options); }

    static BlockBox box_in(const std::string& json) {
        const auto at = [&](const char* pointer) {
            return static_cast<std::int64_t>(std::stod(read_json(json, pointer)));
        };
        return {{at("/origin/0"), at("/y/0"), at("/origin/1")}, {at("/size/0"), at("/shape/0"), at("/size/1")}};
    }
    static BlockPos place_named(const std::string& json, const std::string& key) {
        const auto at = [&](int axis) { return std::stoll(read_json(json, fmt::format("/{}/{}", key, axis))); };
        return {at(0), at(1), at(2)};
    }

    /// The box must have blocks on all its sides but the top.
    void expect_vox(const std::string& name, BlockBox box) const {
        const World world = world_of(recipe_);
        const std::vector<BlockId> blocks = blocks_of(world, box);
        const auto voxels = standard_decoders().voxels(name, FileAssets()).value();
        ASSERT_EQ(voxels->size.x, box.size.x);
        ASSERT_EQ(voxels->size.z, box.size.z);
        const std::span types = world.block_types();
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            const std::uint8_t cell = i < voxels->cells.size() ? voxels->cells[i] : 0;
            if (cell == 0 ? blocks[i] != kAir : blocks[i] == kAir || voxels->palette[cell] != types[blocks[i]].color)
                FAIL() << "block " << i;
        }
    }

    /// Gives the name that each block has in the file, which must be the same throughout.
    [[nodiscard]] std::map<std::string, std::string> schematic_names(const std::string& name,
                                                                     const BlockBox& box) const {
        const World world = world_of(recipe_);
        const Schematic schematic = parse_schematic(read(name));
        EXPECT_THAT(schematic.numbers.at("Width"), ElementsAre(box.size.x));
        EXPECT_THAT(schematic.numbers.at("Height"), ElementsAre(box.size.y));
        EXPECT_THAT(schematic.numbers.at("Length"), ElementsAre(box.size.z));
        EXPECT_EQ(schematic.blocks.size(), box.volume());
        const std::vector<BlockId> blocks = blocks_of(world, box);
        std::vector<std::int64_t> indexes(world.block_types().size(), -1);
        std::map<std::string, std::string> names;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            const std::int64_t before = std::exchange(indexes[blocks[i]], schematic.blocks.at(i));
            if (before < 0) names[world.block_types()[blocks[i]].name] = schematic.palette.at(schematic.blocks[i]);
            if (before >= 0 && before != schematic.blocks[i])
                throw std::runtime_error(fmt::format("block {} differs", i));
        }
        return names;
    }

    /// Every block of the box is the node that the manifest names.
    void expect_nodes(const LuantiMap& map, const std::string& manifest) const {
        const World world = world_of(recipe_);
        const BlockBox box = box_in(manifest);
        const BlockPos corner = place_named(manifest, "corner");
        const std::vector<BlockId> blocks = blocks_of(world, box);
        std::vector<std::string> names(world.block_types().size());
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            const BlockPos at = place_in({{}, box.size}, i);
            std::string& name = names[blocks[i]];
            if (name.empty()) {
                name = read_json(manifest, "/names/" + world.block_types()[blocks[i]].name);
                name = name.substr(1, name.size() - 2);
            }
            const bool is_fresh = blocks[i] == kWater && box.origin.y + at.y >= 0;
            const std::string& node = map.name_at({corner.x + at.x, corner.y + at.y, corner.z - at.z});
            if (is_fresh ? node != "default:river_water_source" : node != name) FAIL() << node << " for " << name;
        }
    }

    std::string recipe_;
};

TEST_F(BlockWorlds, EveryBuiltInRecipeAndBlockHasNames) {
    use(with_height("0"));
    run("--size 1 -o a.schem");
    run("--size 1 -o w --format luanti");
    const World world = world_of(recipe_);
    for (const BlockType& type : world.block_types()) {
        EXPECT_THAT(read_json("a.schem.json", "/names/" + type.name), HasSubstr("minecraft:"));
        EXPECT_THAT(read_json("w/manifest.json", "/names/" + type.name), HasSubstr(type.name == "air" ? "air" : ":"));
    }
    for (const BuiltInRecipe& recipe : built_in_recipes()) {
        const World other = World::create(Recipe::built_in(recipe.name).value()).value();
        for (const BlockType& type : other.block_types().subspan(world.block_types().size()))
            EXPECT_FALSE(type.minecraft.empty() || type.luanti.empty()) << recipe.name << ": " << type.name;
    }
}

TEST_F(BlockWorlds, BytesAreTheSameOnAnyThreadsAndInstructionsAndInAStream) {
    for (const std::string name : {"a.vox", "a.schem", "w/map.sqlite"}) {
        const std::string command =
            "drumlin export r.toml" + options_for(kWide) + (name[0] == 'w' ? " --format luanti -o w" : " -o " + name);
        succeed(command + " --threads 8");
        const std::string first = read(name);
        for (const char* simd : {"scalar", "sse4"}) {
            succeed(fmt::format("DRUMLIN_SIMD={} {} --threads 1", simd, command));
            EXPECT_TRUE(read(name) == first) << name << " with " << simd;
        }
        if (name[0] == 'w') continue;
        EXPECT_TRUE(succeed("drumlin export r.toml -o - --format " + name.substr(2) + options_for(kWide)) == first);
    }
}

TEST_F(BlockWorlds, EditsAreInEveryFormatAndItsDefaultLayers) {
    const World world = world_of(with_height("3"));
    VoxelWorld edits = VoxelWorld::create(world).value();
    edits.set({5, 100, 7}, world.block_id("brick").value()).value();
    edits.set({2, -70, 1}, kAir).value();
    edits.set({20, 300, 7}, world.block_id("brick").value()).value();
    ExportOptions options{.region = {.origin = {{0, 0}}, .size = {{9, 8}}}, .edits = &edits};
    const BlockBox box{{0, -71, 0}, {9, 173, 8}};
    std::vector<BlockId> blocks(box.volume());
    ASSERT_TRUE(edits.blocks(box, blocks));

    options.format = "blocks";
    for (const char* name : {"a.npy", "/dev/null"}) {
        const Axis layers = export_file(world, name, options).value().grid.y.value();
        EXPECT_EQ(layers.origin, box.origin.y);
        EXPECT_EQ(layers.count, box.size.y);
    }
    EXPECT_TRUE(read("a.npy").ends_with({reinterpret_cast<const char*>(blocks.data()), 2 * blocks.size()}));
    options.format = "";
    export_file(world, "a.vox", options).value();
    const auto voxels = standard_decoders().voxels("a.vox", FileAssets()).value();
    EXPECT_TRUE(std::equal(voxels->cells.begin(), voxels->cells.end(), blocks.begin()));
    EXPECT_EQ(voxels->size.y, 172);
    export_file(world, "a.schem", options).value();
    const Schematic schematic = parse_schematic(read("a.schem"));
    EXPECT_EQ(schematic.palette[schematic.blocks[box.index_of({5, 100, 7})]], "minecraft:bricks");
    options.format = "luanti";
    export_file(world, "w", options).value();
    EXPECT_EQ(read_luanti_map("w/map.sqlite").name_at({5, 100, -8}), "default:brick");
}

TEST_F(BlockWorlds, ABlockWithoutANameIsAnErrorOnlyWhereItOccurs) {
    use(with_height("4") + "[[blocks]]\nname = 'jade'\n[[blocks]]\nname = 'opal'\n" +
        "[[rules]]\nblock = 'jade'\nwhen = 'x == 40 and y == -2'\n");
    for (const auto& [key, game, output] :
         {std::tuple{"minecraft", "Minecraft", "-o a.schem"}, {"luanti", "Luanti", "-o w --format luanti"}}) {
        const std::string command = fmt::format("drumlin export r.toml {} --origin 0,0 --y -4,6 --size ", output);
        expect_refusal(command + "41", 1, fmt::format("the block 'jade' has no name in {}", game));
        expect_refusal(command + "41", 1, fmt::format("add a line such as {} = \"", key));
        expect_refusal(command + "41", 1, "there is none for 'opal' either");
        succeed(command + "40");
    }
}

TEST_F(BlockWorlds, NamesThatAGameCannotReadAreRefused) {
    const auto expect = [&](const char* key, const std::string& name, const char* output) {
        use(with_height("4") + fmt::format("[[blocks]]\nname = 'jade'\n{} = \"{}\"\n", key, name));
        expect_refusal(fmt::format("drumlin export r.toml --size 2 {}", output), 1, "the block 'jade' has");
    };
    for (const char* name : {"Stone", "a:b:c", ":b", "a:", "a b", "a[", "a[]", "a[b]", "a[b=]", "a[b=c,]", "a[b=c,b=d]",
                             "a[b=c]d", "a[b=c]{d:1}", "é", "a\\u0000"})
        expect("minecraft", name, "-o a.schem");
    expect("minecraft", std::string(70000, 'a'), "-o a.schem");
    for (const char* name :
         {"stone", "ignore", "Default:stone", "a:b c", "a:b:c", ":a:b", "a:\\\"..os.exit()..\\\"", "a:b\\n"})
        expect("luanti", name, "-o w --format luanti");
}

TEST_F(BlockWorlds, ARecipesTextStaysText) {
    const std::string name = R"(]] \"..os.exit() -- é\\../x)";
    use(
        fmt::format("seed = \"{0}\"\n{1}[[blocks]]\nname = \"{0}\"\nminecraft = 'stone'\nluanti = 'default:Stone_2'\n"
                    "[world]\nrock = \"{0}\"\n",
                    name, with_height("4")));
    run("--size 2 --y -9,9 -o a.schem");
    run("--size 2 --y -9,9 -o w --format luanti");
    for (const char* json : {"a.schem.json", "w/manifest.json"})
        EXPECT_THAT(read_json(json, "/names"), HasSubstr(name));
    EXPECT_THAT(read_luanti_map("w/map.sqlite").names, Contains("default:Stone_2"));
    for (const auto& [file, text] : snapshot()) {
        if (file.ends_with(".json") || file.ends_with(".toml")) continue;
        EXPECT_THAT(text, Not(HasSubstr("os.exit"))) << file;
    }
}

TEST_F(BlockWorlds, WithNoRegionTheyLieAboutTheSpawn) {
    use(with_height("4") + "[world]\nspawn = [5000, -3000]\n");
    for (const std::string name : {"a.vox", "a.schem"}) {
        run("-o " + name);
        EXPECT_EQ(read_json(name + ".json", "/size"), "[256,256]");
        EXPECT_EQ(read_json(name + ".json", "/origin"), "[4864.0,-3136.0]");
    }
    use(with_height("4") + "[world]\nspawn = [990, 5]\nbounds = { origin = [0, 0], size = [1000, 30] }\n");
    run("-o a.schem");
    EXPECT_EQ(read_json("a.schem.json", "/size"), "[256,30]");
    EXPECT_EQ(read_json("a.schem.json", "/origin"), "[744.0,0.0]");
}

TEST_F(BlockWorlds, VoxReadsBackAsTheSameBlocks) {
    for (const BlockBox& box : {kSmall, kWide, BlockBox{{1'000'000'000'003, -300, -9}, {256, 330, 5}}}) {
        run("-o a.vox" + options_for(box));
        expect_vox("a.vox", box);
    }
}

TEST_F(BlockWorlds, VoxComesBackAsAStructure) {
    const BlockBox box{{-21, -3, -13}, {9, 33, 7}};
    const World source = world_of(kLopsided + "[[blocks]]\nname = 'gold_ore'\ncolor = '#123456'\n");
    export_file(source, "rock.vox", {.region = {.origin = {{-21, -13}}, .size = {{9, 7}}, .y = {{-3, 30}}}}).value();
    use(with_height("0") + "[[scatter]]\nname = 'rock'\nstructure = 'rock.vox'\nspacing = 20\n");
    expect_refusal("drumlin export r.toml -o a.schem", 1,
                   R"(palette = "nearest" where the .vox file is used, or [[blocks]] with name = "#123456")");

    const World world = World::create(open_recipe("r.toml").value()).value();
    const Structure& structure = *world.structure({});
    ASSERT_EQ(structure.box.size.x, box.size.x);
    ASSERT_EQ(structure.box.size.z, box.size.z);
    const std::vector<BlockId> blocks = blocks_of(source, box);
    // A structure gets footings beneath it.
    const std::span above = std::span(structure.blocks).last(blocks.size());
    for (std::size_t i = 0; i < blocks.size(); ++i)
        ASSERT_EQ(world.block_types()[above[i]].color, source.block_types()[blocks[i]].color);
}

TEST_F(BlockWorlds, VoxPastTheEditorsWorldIsSeveralFiles) {
    use(with_height("2 + abs(x) - 7 * floor(abs(x) / 7)") +
        "[[rules]]\nblock = 'ruby'\nwhen = 'perlin3(period = 9) > 0'\n");
    const std::string region = options_for({{-2000, -1200, 0}, {4001, 1210, 2}});
    run("-o big.vox" + region);
    EXPECT_EQ(read_json("big.vox.json", "/scenes/5"),
              R"({"file":"big_x2_y1_z0.vox","origin":[668,0],"size":[1333,2],"y":[-595,10]})");
    std::size_t voxels = 0;
    for (const auto& [name, bytes] : snapshot()) {
        if (!name.ends_with(".vox")) continue;
        for (std::size_t at = bytes.find("XYZI"); at != std::string::npos; at = bytes.find("XYZI", at + 1)) {
            std::uint32_t count = 0;
            bytes.copy(reinterpret_cast<char*>(&count), 4, at + 12);
            voxels += count;
        }
    }
    const std::vector<BlockId> blocks = blocks_of(world_of(recipe_), box_in("big.vox.json"));
    EXPECT_EQ(voxels, blocks.size() - std::ranges::count(blocks, kAir));
    expect_refusal("drumlin export r.toml --format vox -o -" + region, 1, "this region takes 6 .vox files");
    run("-o big.vox --size 2");
    EXPECT_EQ(snapshot().size(), 3);
}

TEST_F(BlockWorlds, VoxOfNothingHasOneEmptyModel) {
    run("-o a.vox --size 300 --y 500,502");
    EXPECT_EQ(succeed("drumlin export r.toml --format vox -o - --size 300 --y 500,502"), read("a.vox"));
    EXPECT_EQ(read("a.vox").substr(44, 16), std::string("XYZI\4\0\0\0\0\0\0\0\0\0\0\0", 16));
    EXPECT_THAT(standard_decoders().voxels("a.vox", FileAssets()).error().message, HasSubstr("has no voxels"));
}

TEST_F(BlockWorlds, VoxHasRoomFor255Colours) {
    use(many_blocks(300));
    const BlockBox box{{40, -9, 0}, {255, 2, 3}};
    run("-o a.vox" + options_for(box));
    expect_vox("a.vox", box);
    expect_refusal("drumlin export r.toml -o a.vox --size 256,1 --y -9,-8", 1, "have 256 colours");
}

TEST_F(BlockWorlds, SchematicHoldsTheBlocksByName) {
    for (const BlockBox& box : {kSmall, kWide}) {
        run("-o a.schem" + options_for(box));
        const auto names = schematic_names("a.schem", box);
        for (const auto& [block, state] : names)
            EXPECT_EQ(read_json("a.schem.json", "/names/" + block), '"' + state + '"');
        EXPECT_EQ(names.at("gold_ore"), "minecraft:gold_ore");
        EXPECT_EQ(names.at("leaves"), "minecraft:oak_leaves[persistent=true,waterlogged=false]");
    }
    const Schematic schematic = parse_schematic(read("a.schem"));
    EXPECT_THAT(schematic.numbers.at("Version"), ElementsAre(2));
    EXPECT_THAT(schematic.numbers.at("Offset"), ElementsAre(-150, 63 - 31, -37));
    EXPECT_THAT(schematic.numbers.at("WEOffsetY"), ElementsAre(-31));
}

TEST_F(BlockWorlds, ALargeSchematicIsMadeInStrips) {
    use(with_height("x / 400 + z / 90"));
    const BlockBox box{{-3, -3, -5}, {9001, 5, 120}};
    run("-o a.schem" + options_for(box));
    EXPECT_EQ(schematic_names("a.schem", box).at("dirt"), "minecraft:dirt");
}

TEST_F(BlockWorlds, SchematicNamesHaveOneSpellingAndLeavesThatLast) {
    use(kLopsided + R"(
[[blocks]]
name = "leaves"
minecraft = "cherry_leaves[waterlogged=true]"
[[blocks]]
name = "sand"
minecraft = "stone"
[[blocks]]
name = "log"
minecraft = "my.mod:trees/elm[wet=no,axis=x]"
)");
    run("-o a.schem" + options_for(kSmall));
    const auto names = schematic_names("a.schem", kSmall);
    EXPECT_EQ(names.at("leaves"), "minecraft:cherry_leaves[persistent=true,waterlogged=true]");
    EXPECT_EQ(names.at("sand"), "minecraft:stone");
    EXPECT_EQ(names.at("log"), "my.mod:trees/elm[axis=x,wet=no]");
}

TEST_F(BlockWorlds, SchematicIndexesPast127TakeTwoBytes) {
    use(many_blocks(200) + "[[blocks]]\nname = 'unused'\n");
    for (const std::int64_t width : {128, 129, 420}) {
        const BlockBox box{{0, -9, 0}, {width, 3, 2}};
        run("-o a.schem" + options_for(box));
        const auto names = schematic_names("a.schem", box);
        EXPECT_EQ(std::ssize(names), std::min<std::int64_t>(width, 200));
        for (const auto& [block, state] : names) EXPECT_EQ(state, "m:" + block);
    }
    use(many_blocks(200) + "[[blocks]]\nname = 'jade'\n[[biomes]]\nname = 'b'\nlayers = [{ block = 'jade' }]\n");
    expect_refusal("drumlin export r.toml -o a.schem --size 2", 1, "the block 'jade' has no name");
}

TEST_F(BlockWorlds, SchematicFitsTheGamesHeight) {
    use(with_height("900 + 2.5 * x") + "[world]\nspawn = [0, 0]\nsea_level = -500\n");
    run("-o a.schem");
    const Schematic schematic = parse_schematic(read("a.schem"));
    EXPECT_THAT(schematic.numbers.at("Width"), ElementsAre(128));
    EXPECT_GE(schematic.numbers.at("Offset")[1], -64);
    EXPECT_EQ(schematic.numbers.at("Offset")[1] + schematic.numbers.at("Height")[0], 320);
    expect_refusal("drumlin export r.toml -o a.schem --size 200", 1, "and Minecraft's world has 384");
    run("-o a.schem --size 2 --y 0,1000 --origin 1e12,0");
    EXPECT_EQ(read_json("a.schem.json", "/corner"), "[0,-64,0]");
    for (const char* size : {"65536,1", "4000 --y 0,200", "1000000000"})
        expect_refusal(fmt::format("drumlin export r.toml -o a.schem --size {}", size), 1, "a schematic holds at most");
}

/// The game's rules for light, one node at a time.
std::vector<std::uint8_t> light_by_flooding(const LuantiMap& map, bool by_day, std::int64_t floor) {
    const std::set<std::string> clear_nodes{"air", "drumlin:wall", "default:glass", "default:grass_3"};
    std::vector<char> clear;
    std::vector<char> passes;
    for (const std::string& name : map.names) {
        clear.push_back(clear_nodes.contains(name) ? 1 : 0);
        passes.push_back(clear.back() != 0 || name.ends_with("_source") || name.ends_with("leaves") ? 1 : 0);
    }
    const auto lava = std::ranges::find(map.names, "default:lava_source") - map.names.begin();
    const std::size_t layer = map.box.size.x * map.box.size.z;
    std::vector<std::uint8_t> light(map.nodes.size());
    std::array<std::vector<std::uint32_t>, 16> lit;
    for (std::size_t i = light.size(); i-- > 0;) {
        const bool under_sky = i + layer >= light.size() || light[i + layer] == 15 || place_in(map.box, i).y < floor;
        light[i] = by_day && under_sky && clear[map.nodes[i]] != 0 ? 15 : map.nodes[i] == lava ? 13 : 0;
        if (light[i] > 0) lit[light[i]].push_back(static_cast<std::uint32_t>(i));
    }
    for (std::uint8_t level = 15; level > 1; --level) {
        for (const std::size_t from : lit[level]) {
            const auto [x, y, z] = place_in(map.box, from);
            for (const BlockPos& beside :
                 {BlockPos{x - 1, y, z}, {x + 1, y, z}, {x, y - 1, z}, {x, y + 1, z}, {x, y, z - 1}, {x, y, z + 1}}) {
                const std::size_t to = map.box.index_of(beside);
                if (!map.box.contains(beside) || light[to] >= level - 1 || passes[map.nodes[to]] == 0) continue;
                light[to] = level - 1;
                lit[level - 1].push_back(static_cast<std::uint32_t>(to));
            }
        }
    }
    return light;
}

TEST_F(BlockWorlds, LuantiHasTheBlocksAndTheirLight) {
    const BlockBox box{{-10, -31, -150}, {200, 62, 180}};
    run("-o w --format luanti" + options_for(box));
    const LuantiMap map = read_luanti_map("w/map.sqlite");
    expect_nodes(map, "w/manifest.json");
    EXPECT_EQ(map.name_at({20, 27, 4}), "default:river_water_source");
    EXPECT_EQ(map.box.origin, (BlockPos{-32, -32, -32}));
    EXPECT_EQ(map.box.size, (BlockPos{240, 80, 240}));

    const std::vector<std::uint8_t> day = light_by_flooding(map, true, -32);
    const std::vector<std::uint8_t> night = light_by_flooding(map, false, -32);
    for (std::size_t i = 0; i < day.size(); ++i) {
        if (map.light[i] != (day[i] | night[i] << 4)) FAIL() << "node " << i << " has light " << int{map.light[i]};
    }
    EXPECT_EQ(std::set(day.begin(), day.end()).size(), 16);
    EXPECT_EQ(std::set(night.begin(), night.end()).size(), 14);
}

TEST_F(BlockWorlds, LuantiIsWalledInAtTheRecipesBounds) {
    use(with_height("-5") + "[world]\nsea_level = 0\nbounds = { origin = [3, 4], size = [45, 28] }\n");
    run("-o w --format luanti --size 100");
    const BlockBox box = box_in("w/manifest.json");
    EXPECT_EQ(box.origin.x, 3);
    EXPECT_LT(box.origin.y, -37);
    const LuantiMap map = read_luanti_map("w/map.sqlite");
    for (std::size_t i = 0; i < map.nodes.size(); ++i) {
        const BlockPos at = place_in(map.box, i);
        const std::int64_t outside = std::max({3 - at.x, at.x - 47, -32 - at.z, at.z + 5});
        const char* name = outside > 1 || at.y < box.origin.y - 1 ? "air"
                           : at.y < box.origin.y                  ? "drumlin:floor"
                           : outside == 1                         ? "drumlin:wall"
                                                                  : nullptr;
        if (name != nullptr && map.name_at(at) != name) FAIL() << map.name_at(at) << " for " << name;
    }
    EXPECT_EQ(place_named("w/manifest.json", "spawn").y, 0);
    expect_refusal("drumlin export r.toml -o w --format luanti --origin 500,0", 1, "outside the recipe's bounds");
}

TEST_F(BlockWorlds, LuantiFarAwayIsBroughtToTheOrigin) {
    run("-o w --format luanti --origin 1000000000007,-999999999 --size 40,30 --y -30,40");
    const LuantiMap map = read_luanti_map("w/map.sqlite");
    EXPECT_TRUE(map.box.contains({0, 0, 0}));
    expect_nodes(map, "w/manifest.json");
    expect_refusal("drumlin export r.toml -o w --format luanti --size 62000,1", 1, "at most 61440 blocks a side");
}

TEST_F(BlockWorlds, LuantiSpawnIsOnDryGround) {
    // The middle of this region is sea, and the recipe's spawn is elsewhere.
    use(with_height("x / 10 - 6") + "[world]\nsea_level = 0\nspawn = [900, 900]\n");
    run("-o w --format luanti --origin -100,0 --size 200,20");
    const BlockPos feet = place_named("w/manifest.json", "spawn");
    const LuantiMap map = read_luanti_map("w/map.sqlite");
    EXPECT_EQ(map.name_at(feet), "air");
    EXPECT_EQ(map.name_at({feet.x, feet.y - 1, feet.z}), "default:sand");

    use(with_height("40") + "solid = 'y < height and (y < 5 or y > 9)'\n[world]\nspawn = [3, 7, 2]\n");
    run("-o w --format luanti --size 20 --y 0,50");
    EXPECT_EQ(place_named("w/manifest.json", "spawn"), (BlockPos{3, 5, -3}));
}

TEST_F(BlockWorlds, ALuantiWorldThatIsNotFinishedLeavesNothing) {
    // The limit stands in for a disk that fills up.
    expect_refusal("ulimit -f 100; drumlin export r.toml -o w --format luanti --size 200", 1,
                   "cannot write 'map.sqlite'");
    const ExportOptions options{
        .format = "luanti", .region = {.size = {{200, 200}}}, .progress = [](double done) { return done < 0.5; }};
    EXPECT_EQ(export_file(world_of(recipe_), "w", options).error().message, "the export was cancelled");
    EXPECT_EQ(snapshot().size(), 1);
}

TEST_F(BlockWorlds, ALuantiWorldThatWasPlayedIsKept) {
    run("-o w --format luanti --size 8");
    write("w/map.sqlite", read("w/map.sqlite") + "a castle");
    expect_refusal("drumlin export r.toml -o w --format luanti --size 8", 1, "map.sqlite");
}

}  // namespace
}  // namespace drumlin::test
