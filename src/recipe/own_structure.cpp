#include "recipe/own_structure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/path.hpp"

namespace drumlin::recipe {
namespace {

constexpr std::size_t kMostStructureFiles = 64;
constexpr std::int64_t kLargestStructure = 256;

/// How a rule's `palette` turns colours into blocks.
struct Palette {
    bool nearest = false;
    std::array<const Toml*, 256> chosen = {};
};

Palette read_palette(const Toml* given) {
    Palette palette;
    if (given == nullptr) return palette;
    if (given->kind == Toml::Kind::text) {
        palette.nearest = read_choice(*given, {"exact", "nearest"}, "choices") == 1;
        return palette;
    }
    given->expect(Toml::Kind::table, R"("nearest", or a table such as { 1 = "log", 2 = "leaves" })");
    for (const Toml& entry : given->children) {
        const std::optional<double> index = parse_number(entry.key.text);
        if (!index || *index < 1 || *index > 255 || std::floor(*index) != *index)
            entry.refuse_key("a colour's number in the palette is a whole number from 1 to 255");
        palette.chosen[static_cast<std::size_t>(*index)] = &entry;
    }
    return palette;
}

structure::Import read_import(const Toml& file, const Palette& palette, Library& library, BlockTable& blocks) {
    file.expect(Toml::Kind::text, "the name of a .vox file, in quotes");
    structure::Import import{library.voxels(FileName::of(file.value))};
    const Voxels& voxels = *import.voxels;
    if (std::max({voxels.size.x, voxels.size.y, voxels.size.z}) > kLargestStructure) {
        file.refuse(fmt::format("a structure can be at most {} blocks a side, but this is {} by {} by {}",
                                kLargestStructure, voxels.size.x, voxels.size.y, voxels.size.z));
    }
    std::array<bool, 256> used{};
    for (const std::uint8_t cell : voxels.cells) used[cell] = true;
    for (std::size_t i = 1; i < used.size(); ++i) {
        if (palette.chosen[i] != nullptr) {
            import.blocks[i] = blocks.read(*palette.chosen[i]);
            if (import.blocks[i] == kAir)
                palette.chosen[i]->refuse("scatter adds blocks, so it cannot place air",
                                          "erase those cubes in the file");
        } else if (used[i]) {
            import.blocks[i] = blocks.for_color(voxels.palette[i], palette.nearest, file);
        }
    }
    return import;
}

}  // namespace

OwnStructures read_own_structures(const std::vector<Toml>& rules, Library& library, BlockTable& blocks) {
    OwnStructures own;
    for (const Toml& rule : rules) {
        std::vector<structure::Import>& imports = own.emplace_back();
        const Toml* given = rule.find("structure");
        if (given == nullptr || (given->kind != Toml::Kind::array && is_bare_name(read_text(*given)))) continue;
        const std::span<const Toml> files = given->kind == Toml::Kind::array ? given->children : std::span(given, 1);
        if (files.empty() || files.size() > kMostStructureFiles)
            given->refuse(fmt::format("a list of structures must name from 1 to {} files", kMostStructureFiles));
        const Palette palette = read_palette(rule.find("palette"));
        for (const Toml& file : files) imports.push_back(read_import(file, palette, library, blocks));
    }
    return own;
}

}  // namespace drumlin::recipe
