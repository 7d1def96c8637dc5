#pragma once

#include <sqlite3.h>

#include <drumlin/files.hpp>
#include <drumlin/save.hpp>

#include "cli/harness.hpp"
#include "support/results.hpp"
#include "support/waiting.hpp"

namespace drumlin::test {

/// Ground up to y = `level`, with a kind of block that is only for building.
inline const std::string kPlain = R"([params]
level = { value = 0, min = -50, max = 50 }
haze = { value = 300, min = 10, max = 900 }
[fields]
height = "level"
[world]
fog = "haze"
[[blocks]]
name = "marble"
color = "#eeeeee"
)";

inline World world_from(const std::string& text, const WorldOptions& options = {}) {
    const FileAssets files;
    return checked(World::create(checked(Recipe::parse({"plain.toml", text}, &files)), options));
}

inline void put(VoxelWorld voxels, const BlockPos& at, std::string_view block) {
    checked(voxels.set(at, checked(voxels.world().block_id(block))));
}

inline std::string name_at(const VoxelWorld& voxels, const BlockPos& at) {
    return voxels.world().block_types()[checked(voxels.block(at))].name;
}

inline std::string saved_at(const std::filesystem::path& file, const BlockPos& at) {
    return name_at(checked(Save::read(file)).voxels(), at);
}

/// Marble at (1, 2, 3), and a hole at (-1, -1, -1).
inline void make_save(const std::string& file) {
    Save save = checked(Save::start(world_from(kPlain), "data"));
    checked(save.save_as(file));
    put(save.voxels(), {1, 2, 3}, "marble");
    put(save.voxels(), {-1, -1, -1}, "air");
    save.set_player({.x = 1.5, .y = 1.625, .z = 9.5});
}

/// As another program would. Gives the last value that it selects.
inline std::string run_sql(const std::string& file, const std::string& sql) {
    sqlite3* database = nullptr;
    sqlite3_open(file.c_str(), &database);
    sqlite3_busy_timeout(database, 30'000);
    std::string value;
    const auto keep = [](void* out, int, char** columns, char**) {
        *static_cast<std::string*>(out) = columns[0];
        return 0;
    };
    EXPECT_EQ(sqlite3_exec(database, sql.c_str(), keep, &value, nullptr), SQLITE_OK) << sqlite3_errmsg(database);
    sqlite3_close(database);
    return value;
}

}  // namespace drumlin::test
