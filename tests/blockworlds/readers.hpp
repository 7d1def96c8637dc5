#pragma once

// Plain readers of schematics and Luanti maps. They throw on anything that the formats do not allow.

#include <cstdint>
#include <drumlin/blocks.hpp>
#include <map>
#include <string>
#include <vector>

namespace drumlin::test {

struct Schematic {
    std::map<std::string, std::vector<std::int64_t>> numbers;  ///< Every tag of numbers outside the palette, by name.
    std::vector<std::string> palette;
    std::vector<std::uint32_t> blocks;
};

[[nodiscard]] Schematic parse_schematic(const std::string& gzipped);

/// In the game's own coordinates. Its mapblocks must fill a box.
struct LuantiMap {
    BlockBox box;
    std::vector<std::string> names;
    std::vector<std::uint16_t> nodes;  ///< Each indexes the names.
    std::vector<std::uint8_t> light;

    [[nodiscard]] const std::string& name_at(const BlockPos& at) const { return names[nodes.at(box.index_of(at))]; }
};

[[nodiscard]] LuantiMap read_luanti_map(const std::string& path);

}  // namespace drumlin::test
