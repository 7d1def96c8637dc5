#include "save/tables.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>
#include <sstream>

namespace drumlin::save {
namespace {

/// SQLite allows no row past a gigabyte, and holds each in memory as it writes.
constexpr std::size_t kMostFileBytesARow = std::size_t{16} << 20U;

constexpr const char* kTables = R"(
CREATE TABLE world (seed TEXT NOT NULL, checksum INTEGER NOT NULL, writes INTEGER NOT NULL);
CREATE TABLE params (name TEXT NOT NULL, value TEXT NOT NULL);
CREATE TABLE files (number INTEGER PRIMARY KEY, name TEXT NOT NULL, built_in INTEGER NOT NULL,
                    start INTEGER NOT NULL, bytes BLOB NOT NULL);
CREATE TABLE player (x REAL, y REAL, z REAL, yaw REAL, pitch REAL,
                     flying INTEGER, building INTEGER, block TEXT, hotbar TEXT);
CREATE TABLE chunks (x INTEGER, y INTEGER, z INTEGER, checksum INTEGER, blocks BLOB, UNIQUE (x, y, z));
CREATE TABLE damaged_chunks (x INTEGER, y INTEGER, z INTEGER, checksum INTEGER, blocks BLOB);
INSERT INTO world VALUES ('', 0, 0);
)";

std::vector<Setting> read_settings(Database& database) {
    std::vector<Setting> settings;
    for (Statement rows = database.prepare("SELECT name, value FROM params ORDER BY name"); rows.step();)
        settings.push_back({rows.bytes(0), rows.bytes(1)});
    return settings;
}

ChunkPos place_in(const Statement& row) { return {row.integer(0), row.integer(1), row.integer(2)}; }

/// False if it met damage.
template <class Work>
bool despite_damage(const Work& work) try {
    work();
    return true;
} catch (const Fault& fault) {
    if (fault.kind != Fault::Kind::damaged) throw;
    return false;
}

/// A damaged page ends a scan of the table, but the index leads past it.
void add_indexed_chunks(Database& database, std::vector<ChunkRow>& rows) {
    std::set<ChunkPos> found;
    for (const ChunkRow& row : rows) found.insert(row.at);
    Statement query = database.prepare("SELECT checksum, blocks FROM chunks WHERE x = ? AND y = ? AND z = ?");
    for (Statement index = database.prepare("SELECT x, y, z FROM chunks ORDER BY x, y, z"); index.step();) {
        const ChunkPos at = place_in(index);
        if (found.contains(at)) continue;
        rows.push_back({at});
        despite_damage([&] {
            if (query.run(at.x, at.y, at.z)) rows.back() = {at, query.integer(0), query.bytes(1)};
        });
    }
}

}  // namespace

void create_tables(Database& database) {
    database.run(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};", kApplicationId, kFormatVersion).c_str());
    database.run(kTables);
}

SaveSummary read_summary(Database& database) {
    return {.recipe = database.row("SELECT name FROM files WHERE number = 0").bytes(0),
            .seed = database.row("SELECT seed FROM world").bytes(0),
            .settings = read_settings(database),
            .chunks = static_cast<std::uint64_t>(database.row("SELECT count(*) FROM chunks").integer(0))};
}

StoredWorld read_world(Database& database) {
    const Statement world = database.row("SELECT seed, checksum FROM world");
    StoredWorld stored{world.bytes(0), read_settings(database), {}};
    for (Statement row = database.prepare("SELECT name, built_in, start, bytes FROM files ORDER BY number");
         row.step();) {
        if (row.integer(2) == 0 || stored.files.empty())
            stored.files.push_back({row.bytes(0), "", row.integer(1) != 0});
        stored.files.back().text += row.bytes(3);
    }
    if (stored.files.empty() || checksum_of(stored.seed, stored.settings, stored.files) != world.integer(1))
        throw Fault{Fault::Kind::damaged, "it is damaged (its recipe, files, seed and params fail their checksum)"};
    return stored;
}

void write_world(Database& database, const World& world) {
    const std::vector<Setting> settings = settings_of(world);
    const std::span<const Source> files = world.recipe().inputs();
    const std::int64_t checksum = checksum_of(world.seed().text(), settings, files);
    if (database.row("SELECT checksum FROM world").integer(0) == checksum) return;
    database.prepare("UPDATE world SET seed = ?, checksum = ?").run(world.seed().text(), checksum);
    database.run("DELETE FROM params");
    Statement add_param = database.prepare("INSERT INTO params VALUES (?, ?)");
    for (const Setting& setting : settings) add_param.run(setting.name, to_text(setting.value));
    // A new comment does not write a large image again.
    Statement put_file = database.prepare(
        "REPLACE INTO files SELECT ?1, ?2, ?3, ?4, ?5 WHERE NOT EXISTS "
        "(SELECT 1 FROM files WHERE number = ?1 AND name = ?2 AND built_in = ?3 AND start = ?4 AND bytes = ?5)");
    std::int64_t number = 0;
    for (const Source& file : files) {
        for (std::size_t start = 0; start == 0 || start < file.text.size(); start += kMostFileBytesARow) {
            put_file.run(number++, file.name, file.built_in, static_cast<std::int64_t>(start),
                         Blob{std::string_view(file.text).substr(start, kMostFileBytesARow)});
        }
    }
    database.prepare("DELETE FROM files WHERE number >= ?").run(number);
}

std::optional<Player> read_player(Database& database) {
    std::optional<Player> found;
    despite_damage([&] {
        Statement row = database.prepare("SELECT x, y, z, yaw, pitch, flying, building, block, hotbar FROM player");
        if (!row.step()) return;
        Player player{row.real(0), row.real(1),         row.real(2),         row.real(3),
                      row.real(4), row.integer(5) != 0, row.integer(6) != 0, row.bytes(7)};
        std::istringstream hotbar(row.bytes(8));
        for (std::string name; std::getline(hotbar, name);) player.hotbar.push_back(name);
        for (const double number : {player.x, player.y, player.z, player.yaw, player.pitch}) {
            if (std::isnan(number) || std::abs(number) > kWorldLimit) return;
        }
        found = std::move(player);
    });
    return found;
}

void write_player(Database& database, const Player& player) {
    std::string hotbar;
    for (const std::string& name : player.hotbar) hotbar += name + '\n';
    database.run("DELETE FROM player");
    database.prepare("INSERT INTO player VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
        .run(player.x, player.y, player.z, player.yaw, player.pitch, player.flying, player.building, player.block,
             hotbar);
}

bool is_intact(Database& database) {
    bool intact = false;
    despite_damage([&] { intact = database.row("PRAGMA integrity_check(1)").bytes(0) == "ok"; });
    return intact;
}

std::vector<ChunkRow> read_chunks(Database& database, bool intact) {
    std::vector<ChunkRow> rows;
    const auto scan = [&] {
        for (Statement row = database.prepare("SELECT x, y, z, checksum, blocks FROM chunks"); row.step();)
            rows.push_back({place_in(row), row.integer(3), row.bytes(4)});
    };
    if (intact) {
        scan();
    } else {
        despite_damage(scan);
        despite_damage([&] { add_indexed_chunks(database, rows); });
    }
    return rows;
}

void write_chunks(Database& database, std::span<const ChunkRow> rows, std::span<const ChunkPos> reverted) {
    Statement put = database.prepare("REPLACE INTO chunks VALUES (?, ?, ?, ?, ?)");
    for (const ChunkRow& row : rows) put.run(row.at.x, row.at.y, row.at.z, row.checksum, Blob{row.bytes});
    Statement remove = database.prepare("DELETE FROM chunks WHERE x = ? AND y = ? AND z = ?");
    for (const ChunkPos& at : reverted) remove.run(at.x, at.y, at.z);
}

void set_aside(Database& database, const ChunkPos& at) {
    database.prepare("INSERT INTO damaged_chunks SELECT * FROM chunks WHERE x = ? AND y = ? AND z = ?")
        .run(at.x, at.y, at.z);
}

std::int64_t read_write_count(Database& database) { return database.row("SELECT writes FROM world").integer(0); }
void count_write(Database& database) { database.run("UPDATE world SET writes = writes + 1"); }

}  // namespace drumlin::save
