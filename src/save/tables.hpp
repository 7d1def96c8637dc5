#pragma once

// The tables of format 1, as docs/saves.md has them. Call these within a transaction. They throw a `Fault`.

#include <drumlin/save.hpp>

#include "save/database.hpp"
#include "save/named_chunk.hpp"
#include "save/stored_world.hpp"

namespace drumlin::save {

inline constexpr std::uint32_t kApplicationId = 0x44524D4C;  // "DRML"
inline constexpr std::uint32_t kFormatVersion = 1;

void create_tables(Database& database);

[[nodiscard]] SaveSummary read_summary(Database& database);
[[nodiscard]] StoredWorld read_world(Database& database);
void write_world(Database& database, const World& world);

/// Nothing if there is none, or it is damaged.
[[nodiscard]] std::optional<Player> read_player(Database& database);
void write_player(Database& database, const Player& player);

/// Whether SQLite finds its own pages and indexes in order.
[[nodiscard]] bool is_intact(Database& database);
/// From a database that is not intact, all that can be found. A row that is listed but cannot be read has no bytes.
[[nodiscard]] std::vector<ChunkRow> read_chunks(Database& database, bool intact);
void write_chunks(Database& database, std::span<const ChunkRow> rows, std::span<const ChunkPos> reverted);
/// Copies a damaged row to where no edit replaces it.
void set_aside(Database& database, const ChunkPos& at);

[[nodiscard]] std::int64_t read_write_count(Database& database);
void count_write(Database& database);

}  // namespace drumlin::save
