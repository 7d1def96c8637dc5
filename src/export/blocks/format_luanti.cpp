// A Luanti world for Minetest Game: a map, settings that generate nothing but air around it, and a small mod.

#include <fmt/core.h>
#include <sqlite3.h>

#include <cmath>
#include <memory>
#include <system_error>

#include "export/blocks/block_kernels.hpp"
#include "export/blocks/luanti_map.hpp"
#include "export/blocks/names.hpp"
#include "export/blocks/parts.hpp"
#include "export/blocks/places.hpp"
#include "export/blocks/source.hpp"
#include "voxel/space.hpp"

namespace drumlin::exporting {
namespace {

/// Only a recipe with bounds reaches this.
constexpr std::int64_t kUsualLuantiSide = 4096;
/// Rock to dig in, under the lowest ground.
constexpr std::int64_t kLuantiDiggingDepth = 32;
constexpr std::uint64_t kLeastMapblockBytes = 64;

constexpr std::string_view kWorldSettings = R"(gameid = minetest
backend = sqlite3
player_backend = sqlite3
auth_backend = sqlite3
mod_storage_backend = sqlite3
server_announce = false
)";

/// It is mid-morning.
constexpr std::string_view kWorldClock = R"(game_time = 0
time_of_day = 9000
EnvArgsEnd
)";

constexpr std::string_view kMapSettings = R"(mg_name = singlenode
mg_flags = light, nocaves, nodungeons, nodecorations, nobiomes, noores
chunksize = {}
water_level = {}
seed = 0
[end_of_params]
)";

constexpr std::string_view kModSettings = R"(name = drumlin
description = The walls, floor and spawn of a world that Drumlin exported
)";

/// Nothing that a recipe says goes in here: only numbers.
constexpr std::string_view kModScript = R"(-- The walls, floor and spawn of a world that Drumlin exported.

local spawn = {{x = {x}, y = {y} - 0.5, z = {z}}}
local floor = {bottom}

local function register_edge(name, node)
	node.diggable = false
	node.is_ground_content = false
	node.groups = {{not_in_creative_inventory = 1}}
	node.on_blast = function() end
	minetest.register_node(name, node)
end

register_edge("{wall}", {{
	description = "Edge of the world",
	drawtype = "airlike",
	paramtype = "light",
	sunlight_propagates = true,
	pointable = false,
}})
register_edge("{floor}", {{
	description = "Floor of the world",
	tiles = {{"[combine:16x16^[noalpha^[colorize:#35353a:255"}},
}})

-- A server's own spawn point comes first, and so does a player's bed.
local function put_at_spawn(player)
	if minetest.setting_get_pos("static_spawnpoint") then return false end
	player:set_pos(spawn)
	return true
end

minetest.register_on_newplayer(put_at_spawn)
minetest.register_on_respawnplayer(function(player)
	local beds = rawget(_G, "beds")
	if beds and beds.spawn and beds.spawn[player:get_player_name()] and
			minetest.settings:get_bool("enable_bed_respawn", true) then
		return false
	end
	return put_at_spawn(player)
end)

-- Whoever climbs the wall and falls is brought back.
minetest.register_globalstep(function()
	for _, player in ipairs(minetest.get_connected_players()) do
		if player:get_pos().y < floor - 100 then
			player:add_velocity(vector.multiply(player:get_velocity(), -1))
			player:set_pos(spawn)
		end
	end
end)
)";

/// The table is the one that every version reads. The file is a draft until it is closed, so it needs no journal.
Result<void> write_map_database(const std::filesystem::path& path,
                                const std::function<Result<void>(const MapblockSink&)>& fill) {
    sqlite3* opened = nullptr;
    // SQLite would read a name that starts with "file:" as an address.
    const std::u8string name = ("." / path).u8string();
    const int status = sqlite3_open_v2(reinterpret_cast<const char*>(name.c_str()), &opened,
                                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database(opened, sqlite3_close);
    const auto check = [&](int code) -> Result<void> {
        if (code == SQLITE_OK || code == SQLITE_DONE) return {};
        const int cause = code == SQLITE_IOERR ? sqlite3_system_errno(opened) : 0;
        return fail(fmt::format("cannot write 'map.sqlite': {}",
                                cause != 0 ? std::generic_category().message(cause) : sqlite3_errmsg(opened)));
    };
    const auto run = [&](const char* sql) { return check(sqlite3_exec(opened, sql, nullptr, nullptr, nullptr)); };

    sqlite3_stmt* insert = nullptr;
    const Result<void> ready =
        check(status)
            .and_then([&] {
                return run(
                    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -16384; BEGIN;"
                    "CREATE TABLE `blocks` (`pos` INT NOT NULL PRIMARY KEY, `data` BLOB)");
            })
            .and_then([&] {
                return check(sqlite3_prepare_v2(opened, "INSERT INTO `blocks` VALUES (?, ?)", -1, &insert, nullptr));
            });
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(insert, sqlite3_finalize);
    const auto add = [&](std::int64_t pos, std::string_view data) {
        sqlite3_bind_int64(insert, 1, pos);
        sqlite3_bind_blob(insert, 2, data.data(), static_cast<int>(data.size()), SQLITE_STATIC);
        sqlite3_step(insert);
        return check(sqlite3_reset(insert));
    };
    return ready.and_then([&] { return fill(add); }).and_then([&] { return run("COMMIT"); });
}

/// It stops at the world's bounds, so that the walls hold the water there.
Result<LuantiLayout> luanti_layout(const Job& job) {
    const auto fitting = [&](const BlockBox& box) {
        return LuantiLayout::of(box).and_then([&](const LuantiLayout& layout) {
            return job.files.check_room(layout.extent.volume() / kMapblockNodes * kLeastMapblockBytes).map([&] {
                return layout;
            });
        });
    };
    return columns_to_visit(job, kUsualLuantiSide)
        .and_then([&](const BlockBox& asked) -> Result<LuantiLayout> {
            const BlockBox columns = voxel::overlap(asked, voxel::blocks_within(job.world.bounds()));
            if (!voxel::is_empty(columns)) return fitting(columns);
            return outside_bounds();
        })
        .and_then([&](const LuantiLayout& flat) { return with_layers(job, flat.box); })
        .and_then([&](BlockBox box) {
            const std::int64_t deeper = job.grid.y ? 0 : kLuantiDiggingDepth;
            box.origin.y -= deeper;
            box.size.y += deeper;
            return fitting(box);
        });
}

/// The highest layer of the sea, or one that is out of the way.
std::int64_t luanti_water_level(const World& world, const LuantiLayout& layout) {
    const auto within = [](std::int64_t y) { return static_cast<double>(y); };
    const double sea =
        std::clamp(world.sea_level().value_or(-kWorldLimit), within(layout.box.origin.y), within(layout.box.end().y));
    return static_cast<std::int64_t>(std::ceil(sea)) - 1 + layout.shift.y;
}

Result<Written> write_luanti(const Job& job) {
    const std::span<const BlockType> types = job.world.block_types();
    const Result<std::vector<std::string>> names = game_names(types, Game::luanti);
    if (!names) return tl::unexpected(names.error());
    const Result<LuantiLayout> layout = luanti_layout(job);
    if (!layout) return tl::unexpected(layout.error());
    const Result<BlockPos> feet = standing_place(job, layout->box);
    if (!feet) return tl::unexpected(feet.error());

    const BlockPos spawn = layout->node_of(*feet);
    const BlockPos corner = layout->node_of(layout->box.origin);
    const std::string script =
        fmt::format(kModScript, fmt::arg("x", spawn.x), fmt::arg("y", spawn.y), fmt::arg("z", spawn.z),
                    fmt::arg("bottom", corner.y - 1), fmt::arg("wall", kLuantiWall), fmt::arg("floor", kLuantiFloor));
    const std::string map_settings =
        fmt::format(kMapSettings, kLuantiChunkSize, luanti_water_level(job.world, *layout));
    for (const auto& [name, text] : {std::pair<const char*, std::string_view>{"world.mt", kWorldSettings},
                                     {"env_meta.txt", kWorldClock},
                                     {"map_meta.txt", map_settings},
                                     {"worldmods/drumlin/mod.conf", kModSettings},
                                     {"worldmods/drumlin/init.lua", script}}) {
        if (auto added = job.files.add(name, text); !added) return tl::unexpected(added.error());
    }
    const auto write_map = [&](const std::filesystem::path& path) {
        return write_map_database(path,
                                  [&](const MapblockSink& sink) { return make_mapblocks(job, *layout, *names, sink); });
    };
    return job.files.add_by_path("map.sqlite", write_map).map([&] {
        return Written{.grid = grid_of(layout->box),
                       .legend = Legend::blocks,
                       .facts = fmt::format(R"({{"spawn":[{},{},{}],{}}})", spawn.x, spawn.y, spawn.z,
                                            game_facts(types, *names, corner))};
    });
}

}  // namespace

constinit const Format kLuantiFormat{
    .about = {.name = "luanti",
              .extension = "",
              .summary = "A Luanti (Minetest) world, ready to play",
              .is_folder = true},
    .takes = {.step = false, .y = true},
    .write = write_luanti,
};

}  // namespace drumlin::exporting
