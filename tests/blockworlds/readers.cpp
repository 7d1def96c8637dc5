#include "blockworlds/readers.hpp"

#include <sqlite3.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "base/operand.hpp"

namespace drumlin::test {
namespace {

void require(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(what);
}

struct BigEndian {
    std::string_view rest;

    std::string_view take(std::size_t bytes) {
        require(bytes <= rest.size(), "cut short");
        return std::exchange(rest, rest.substr(bytes)).substr(0, bytes);
    }
    std::uint32_t number(std::size_t bytes) {
        std::uint32_t value = 0;
        for (const char byte : take(bytes)) value = value << 8U | static_cast<std::uint8_t>(byte);
        return value;
    }
    std::string text() { return std::string(take(number(2))); }
};

std::string gunzip(std::string packed) {
    z_stream stream{};
    inflateInit2(&stream, 16 + MAX_WBITS);
    stream.next_in = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    std::string raw;
    int status = Z_OK;
    for (std::array<Bytef, 1 << 16> piece{}; status == Z_OK;) {
        stream.next_out = piece.data();
        stream.avail_out = piece.size();
        status = inflate(&stream, Z_NO_FLUSH);
        raw.append(reinterpret_cast<const char*>(piece.data()), piece.size() - stream.avail_out);
    }
    inflateEnd(&stream);
    require(status == Z_STREAM_END && stream.avail_in == 0, "not one whole gzip stream");
    return raw;
}

void read_compound(BigEndian& nbt, const std::string& compound, Schematic& schematic) {
    while (const std::uint32_t tag = nbt.number(1)) {
        const std::string name = nbt.text();
        if (compound == "Palette") {
            require(tag == 3 && nbt.number(4) == schematic.palette.size(), "a gap in the palette");
            require(std::ranges::count(schematic.palette, name) == 0, "a state twice in the palette");
            schematic.palette.push_back(name);
        } else if (tag == 10) {
            read_compound(nbt, name, schematic);
        } else if (tag == 7) {
            require(name == "BlockData", "unknown bytes");
            unsigned shift = 0;
            for (const char byte : nbt.take(nbt.number(4))) {
                if (shift == 0) schematic.blocks.push_back(0);
                schematic.blocks.back() |= (static_cast<std::uint32_t>(byte) & 0x7fU) << shift;
                shift = (byte & 0x80) != 0 ? shift + 7 : 0;
            }
        } else {
            require(tag == 2 || tag == 3 || tag == 11, "an unknown tag");
            for (std::uint32_t left = tag == 11 ? nbt.number(4) : 1; left > 0; --left)
                schematic.numbers[name].push_back(static_cast<std::int32_t>(nbt.number(tag == 2 ? 2 : 4)));
        }
    }
}

void read_mapblock(std::string_view blob, const BlockPos& corner, LuantiMap& map) {
    std::string raw(1 << 16, '\0');
    const std::size_t size = ZSTD_decompress(raw.data(), raw.size(), blob.data() + 1, blob.size() - 1);
    require(blob[0] == 29 && ZSTD_isError(size) == 0, "not version 29");
    BigEndian block{std::string_view(raw).substr(0, size)};
    require(block.number(1) < 4 && block.number(2) == 0xffff, "not generated and lit");
    block.take(5);
    std::map<std::uint32_t, std::uint16_t> nodes;
    for (std::uint32_t left = block.number(2); left > 0; --left) {
        const std::uint32_t id = block.number(2);
        const std::string name = block.text();
        nodes[id] = static_cast<std::uint16_t>(std::ranges::find(map.names, name) - map.names.begin());
        if (nodes[id] == map.names.size()) map.names.push_back(name);
    }
    require(block.number(2) == 0x0202, "other widths");
    BigEndian ids{block.take(8192)};
    const std::string_view light = block.take(4096);
    for (std::int64_t i = 0; i < 4096; ++i) {
        const std::size_t to = map.box.index_of({corner.x + i % 16, corner.y + i / 16 % 16, corner.z + i / 256});
        map.nodes[to] = nodes.at(ids.number(2));
        map.light[to] = static_cast<std::uint8_t>(light[i]);
    }
    require(block.rest == std::string(4096 + 4, '\0') + std::string("\n\0\0", 3), "another ending");
}

}  // namespace

Schematic parse_schematic(const std::string& gzipped) {
    const std::string raw = gunzip(gzipped);
    BigEndian nbt{raw};
    require(nbt.number(1) == 10 && nbt.text() == "Schematic", "another root");
    Schematic schematic;
    read_compound(nbt, "Schematic", schematic);
    require(nbt.rest.empty(), "more after the root");
    require(schematic.numbers.at("PaletteMax").at(0) == std::ssize(schematic.palette), "a wrong PaletteMax");
    return schematic;
}

LuantiMap read_luanti_map(const std::string& path) {
    sqlite3* database = nullptr;
    sqlite3_stmt* rows = nullptr;
    sqlite3_open_v2(path.c_str(), &database, SQLITE_OPEN_READONLY, nullptr);
    sqlite3_prepare_v2(database, "SELECT pos, data FROM blocks ORDER BY pos", -1, &rows, nullptr);
    std::vector<std::pair<BlockPos, std::string>> blocks;
    while (sqlite3_step(rows) == SQLITE_ROW) {
        const std::int64_t pos = sqlite3_column_int64(rows, 0);
        const auto rest = divide_down<std::int64_t>(pos + 2048, 4096);
        const auto z = divide_down<std::int64_t>(rest + 2048, 4096);
        const auto* data = static_cast<const char*>(sqlite3_column_blob(rows, 1));
        blocks.emplace_back(BlockPos{16 * (pos - 4096 * rest), 16 * (rest - 4096 * z), 16 * z},
                            std::string(data, sqlite3_column_bytes(rows, 1)));
    }
    sqlite3_finalize(rows);
    sqlite3_close(database);
    require(!blocks.empty(), "no mapblocks");

    const BlockPos low = blocks.front().first;
    const BlockPos high = blocks.back().first;
    LuantiMap map;
    map.box = {low, {high.x + 16 - low.x, high.y + 16 - low.y, high.z + 16 - low.z}};
    require(map.box.volume() == blocks.size() * 4096, "holes in the map");
    map.nodes.resize(map.box.volume());
    map.light.resize(map.box.volume());
    for (const auto& [corner, blob] : blocks) read_mapblock(blob, corner, map);
    return map;
}

}  // namespace drumlin::test
