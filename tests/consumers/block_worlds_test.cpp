// Goxel, prismarine-schematic and the Minetest server read our blocks.

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "blockworlds/lopsided.hpp"
#include "cli/harness.hpp"
#include "support/blocks.hpp"

namespace drumlin::test {
namespace {

/// The pillar of gold is its north-west corner.
constexpr BlockBox kLopsidedBox{{-21, -31, -13}, {53, 70, 37}};

/// Flat stone with every built-in block let into it, each on its own.
std::string every_block_in_a_row() {
    std::string recipe = with_height("0") + "[[biomes]]\nname = 'bare'\nlayers = []\n";
    const World world = world_of(recipe);
    for (std::size_t id = 1; id < world.block_types().size(); ++id) {
        recipe += fmt::format("[[rules]]\nblock = '{}'\nreplace = 'stone'\nwhen = 'y == -1 and z == 1 and x == {}'\n",
                              world.block_types()[id].name, 2 * id);
    }
    return recipe;
}

class BlockConsumers : public InFolder {
  protected:
    /// Expects `words` to name the blocks of `box` in order, as the sidecar or manifest does.
    static void expect_names(std::istream& words, const std::string& recipe, const BlockBox& box,
                             const std::string& json) {
        const World world = world_of(recipe);
        const std::vector<BlockId> blocks = blocks_of(world, box);
        std::map<BlockId, std::string> names;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            std::string& name = names[blocks[i]];
            if (name.empty()) name = read_json(json, "/names/" + world.block_types()[blocks[i]].name);
            std::string word;
            words >> word;
            if (word == "default:river_water_source" && place_in(box, i).y >= world.sea_level().value_or(-100))
                word = "default:water_source";
            ASSERT_EQ('"' + word + '"', name) << "block " << i;
        }
    }

    [[nodiscard]] std::string prismarine(const std::string& recipe, const BlockBox& box) const;
    /// Gives what the test's mod saw.
    [[nodiscard]] std::string minetest(const std::string& recipe, const BlockBox& box) const;
};

TEST_F(BlockConsumers, GoxelReadsAVoxOfSeveralModels) {
    const BlockBox box{{-21, -8, -13}, {301, 40, 21}};
    write("r.toml", kLopsided);
    succeed("drumlin export r.toml -o a.vox" + options_for(box));
    succeed("HOME=$PWD xvfb-run -a goxel a.vox --export a.txt");

    const World world = world_of(kLopsided);
    std::vector<BlockId> blocks = blocks_of(world, box);
    std::ifstream lines("a.txt");
    bool has_mark = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with('#')) continue;
        BlockPos seen;
        std::string color;
        std::istringstream(line) >> seen.x >> seen.y >> seen.z >> color;
        // Its y runs north and its z up, and the scene is centred.
        const BlockPos at{box.origin.x + 150 + seen.x, box.origin.y + seen.z, box.origin.z + 10 - seen.y};
        ASSERT_TRUE(box.contains(at)) << line;
        const BlockId block = std::exchange(blocks[box.index_of(at)], kAir);
        const Color ours = world.block_types()[block].color;
        ASSERT_EQ(color, fmt::format("{:02x}{:02x}{:02x}", ours.red, ours.green, ours.blue)) << line;
        has_mark = has_mark || line == "-150 10 37 f0c93c";
    }
    EXPECT_TRUE(has_mark);
    EXPECT_EQ(std::ranges::count(blocks, kAir), blocks.size());
}

/// Prints the size and then each block, as the library understands it, but for a leaf's distance to a log.
constexpr std::string_view kPrismarineScript = R"js(
const { Schematic } = require('prismarine-schematic')
Schematic.read(require('fs').readFileSync('a.schem')).then(schematic => {
  const { size, version } = schematic
  const names = new Map()
  const words = [version, size.x, size.y, size.z]
  for (let y = 0; y < size.y; y++) for (let z = 0; z < size.z; z++) for (let x = 0; x < size.x; x++) {
    const at = schematic.start().offset(x, y, z)
    const id = schematic.getBlockStateId(at)
    if (!names.has(id)) {
      const block = schematic.getBlock(at)
      const { distance, ...properties } = block.getProperties()
      const state = Object.entries(properties).map(pair => pair.join('=')).sort().join(',')
      names.set(id, `minecraft:${block.name}` + (state && `[${state}]`))
    }
    words.push(names.get(id))
  }
  console.log(words.join(' '))
})
)js";

std::string BlockConsumers::prismarine(const std::string& recipe, const BlockBox& box) const {
    write("r.toml", recipe);
    write("read.js", kPrismarineScript);
    succeed("drumlin export r.toml -o a.schem" + options_for(box));
    const std::string out = succeed("NODE_PATH='" DRUMLIN_NODE_MODULES "' node read.js");
    const std::string head = fmt::format("1.20.4 {} {} {} ", box.size.x, box.size.y, box.size.z);
    EXPECT_EQ(out.substr(0, head.size()), head);
    return out.substr(head.size());
}

TEST_F(BlockConsumers, PrismarineReadsASchematic) {
    const std::string out = prismarine(kLopsided, kLopsidedBox);
    EXPECT_TRUE(out.starts_with("minecraft:gold_ore minecraft:stone "));
    EXPECT_NE(out.find("minecraft:oak_leaves[persistent=true,waterlogged=false]"), std::string::npos);
    std::istringstream words(out);
    expect_names(words, kLopsided, kLopsidedBox, "a.schem.json");
}

TEST_F(BlockConsumers, PrismarineKnowsEveryBuiltInBlock) {
    const BlockBox box{{0, -2, 0}, {200, 3, 3}};
    std::istringstream words(prismarine(every_block_in_a_row(), box));
    expect_names(words, every_block_in_a_row(), box, "a.schem.json");
}

/// Has the server load the map and generate all round it, lets liquids and sand settle, and writes what it finds.
/// `low` and `high` are set before it.
constexpr std::string_view kMinetestScript = R"lua(
local from, to = vector.subtract(low, 90), vector.add(high, 90)

local function report()
	local words = {}
	local function say(...) table.insert(words, table.concat({...}, " ")) end

	local strays = 0
	local manip = VoxelManip(from, to)
	local first, last = manip:get_emerged_area()
	local area = VoxelArea:new({MinEdge = first, MaxEdge = last})
	local nodes, ours = manip:get_data(), {}
	for _, name in ipairs({"air", "drumlin:wall", "drumlin:floor"}) do ours[minetest.get_content_id(name)] = true end
	local inside = VoxelArea:new({MinEdge = low, MaxEdge = high})
	for i in area:iterp(from, to) do
		if not ours[nodes[i]] and not inside:containsp(area:position(i)) then strays = strays + 1 end
	end
	say("strays", strays, "falling", #minetest.get_objects_inside_radius(low, 1000))

	local before = manip:get_light_data()
	minetest.fix_light(low, high)
	local after = VoxelManip(from, to):get_light_data()
	local relit = 0
	for i in area:iterp(low, high) do
		local light = minetest.registered_nodes[minetest.get_name_from_content_id(nodes[i])].paramtype == "light"
		if light and before[i] ~= after[i] then relit = relit + 1 end
	end
	say("relit", relit)

	local feet
	local player = {set_pos = function(_, pos) feet = vector.round(vector.offset(pos, 0, 0.1, 0)) end}
	for _, on_new in ipairs(minetest.registered_on_newplayers) do
		if minetest.callback_origins[on_new].mod == "drumlin" then on_new(player) end
	end
	local function is_walkable(up)
		return minetest.registered_nodes[minetest.get_node(vector.offset(feet, 0, up, 0)).name].walkable
	end
	say("stands", tostring(is_walkable(-1) and not is_walkable(0) and not is_walkable(1)))
	say("lit", tostring(minetest.get_node_light(feet) >= 13))

	for y = low.y, high.y do for z = high.z, low.z, -1 do for x = low.x, high.x do
		local name = minetest.get_node({x = x, y = y, z = z}).name
		say(minetest.registered_nodes[name] and name or "unknown")
	end end end
	minetest.safe_file_write(minetest.get_worldpath() .. "/seen.txt", table.concat(words, " "))
	minetest.request_shutdown()
end

local function settle()
	for x = low.x, high.x do for z = low.z, high.z do
		minetest.check_single_for_falling({x = x, y = low.y, z = z})
	end end
	minetest.after(3, report)
end

minetest.after(0, minetest.emerge_area, from, to, function(_, _, left)
	if left == 0 then minetest.after(0, settle) end
end)
)lua";

std::string BlockConsumers::minetest(const std::string& recipe, const BlockBox& box) const {
    write("r.toml", recipe);
    succeed("drumlin export r.toml --format luanti -o w" + options_for(box) + " && mkdir w/worldmods/probe");
    write("w/worldmods/probe/mod.conf", "name = probe\n");
    write(
        "w/worldmods/probe/init.lua",
        fmt::format("local low, high = vector.new({}, {}, {}), vector.new({}, {}, {})\n{}", box.origin.x, box.origin.y,
                    -box.end().z, box.end().x - 1, box.end().y - 1, -1 - box.origin.z, kMinetestScript));
    write("server.conf",
          "bind_address = 127.0.0.1\nipv6_server = false\nenable_ipv6 = false\nserver_announce = false\n"
          "liquid_update = 0.1\nserver_unload_unused_data_timeout = 1000\n");
    // The port follows the shell's process id, so that two runs seldom want the same.
    const Outcome outcome = shell(
        "HOME=$PWD PATH=$PATH:/usr/games timeout 200 minetestserver --config server.conf --world w --logfile '' "
        "--port $((20000 + $$ % 10000))");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("listening on 127.0.0.1"));
    EXPECT_THAT(outcome.out + outcome.err, ::testing::Not(::testing::ContainsRegex("ERROR|WARNING")));
    const std::string seen = read("w/seen.txt");
    const std::string head = "strays 0 falling 0 relit 0 stands true lit true ";
    EXPECT_EQ(seen.substr(0, head.size()), head);
    return seen.substr(head.size());
}

TEST_F(BlockConsumers, MinetestOpensAWorldThatIsLitAndStaysPut) {
    const std::string seen = minetest(kLopsided, kLopsidedBox);
    EXPECT_TRUE(seen.starts_with("default:stone_with_gold default:stone "));
    std::istringstream words(seen);
    expect_names(words, kLopsided, kLopsidedBox, "w/manifest.json");
}

TEST_F(BlockConsumers, MinetestHoldsUpSandAndWaterInTheLowestLayer) {
    const BlockBox box{{-21, -4, -13}, {53, 44, 37}};
    std::istringstream words(minetest(kLopsided, box));
    expect_names(words, kLopsided, box, "w/manifest.json");
}

TEST_F(BlockConsumers, MinetestKnowsEveryBuiltInBlockAndLightsItAsWeDo) {
    const BlockBox box{{0, -2, 0}, {100, 5, 3}};
    std::istringstream words(minetest(every_block_in_a_row(), box));
    expect_names(words, every_block_in_a_row(), box, "w/manifest.json");
}

}  // namespace
}  // namespace drumlin::test
