#include "recipe/block_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/srgb.hpp"
#include "base/text.hpp"

namespace drumlin::recipe {
namespace {

enum class Body : std::uint8_t { opaque, see_through, plant, liquid };

struct BuiltIn {
    std::string_view name;
    std::uint32_t color;
    std::string_view texture;
    Body body = Body::opaque;

    [[nodiscard]] Color rgb() const {
        const auto channel = [&](unsigned shift) { return static_cast<std::uint8_t>(color >> shift); };
        return {channel(16), channel(8), channel(0)};
    }
};

// New ones go at the end.
constexpr std::array<BuiltIn, 44> kBuiltIn{{
    {"air", 0x000000, "plain", Body::plant},
    {"water", 0x3a76c4, "water", Body::liquid},
    {"stone", 0x85878a, "rock"},
    {"dirt", 0x80593a, "soil"},
    {"grass", 0x66a044, "turf"},
    {"dry_grass", 0xb0a552, "turf"},
    {"moss", 0x4a7538, "turf"},
    {"podzol", 0x655030, "turf"},
    {"mud", 0x54463a, "soil"},
    {"clay", 0x9da4b0, "soil"},
    {"sand", 0xe0d09c, "grain"},
    {"red_sand", 0xc4713a, "grain"},
    {"gravel", 0x8d8782, "pebbles"},
    {"snow", 0xf3f7fa, "grain"},
    {"ice", 0xa9cdee, "glass"},
    {"sandstone", 0xd3bd85, "strata"},
    {"red_sandstone", 0xb0582f, "strata"},
    {"limestone", 0xc9c4b4, "strata"},
    {"granite", 0x9c7668, "rock"},
    {"slate", 0x4f535c, "strata"},
    {"basalt", 0x39383d, "rock"},
    {"cobblestone", 0x77797a, "pebbles"},
    {"coal_ore", 0x2b2b2e, "ore"},
    {"iron_ore", 0xc9a088, "ore"},
    {"copper_ore", 0xc4764a, "ore"},
    {"gold_ore", 0xf0c93c, "ore"},
    {"diamond_ore", 0x6fe0dc, "ore"},
    {"ruby", 0xc8203c, "crystal"},
    {"lava", 0xf06a18, "water", Body::liquid},
    {"log", 0x6a4d2e, "bark"},
    {"birch_log", 0xdad6c8, "bark"},
    {"pine_log", 0x4a3421, "bark"},
    {"palm_log", 0x977a4e, "bark"},
    {"leaves", 0x3f7d2c, "leaves", Body::see_through},
    {"birch_leaves", 0x74a342, "leaves", Body::see_through},
    {"pine_leaves", 0x2a5636, "leaves", Body::see_through},
    {"palm_leaves", 0x4c9a35, "leaves", Body::see_through},
    {"cactus", 0x4f8a45, "bark"},
    {"tall_grass", 0x72ab48, "tuft", Body::plant},
    {"flower", 0xdc4444, "bloom", Body::plant},
    {"dead_bush", 0x8f6c3a, "tuft", Body::plant},
    {"planks", 0xb38d58, "planks"},
    {"brick", 0x9f5442, "brick"},
    {"glass", 0xd5eaf0, "glass", Body::see_through},
}};

const std::vector<std::string>& patterns() {
    static const std::vector<std::string> names{
        "plain", "grain", "soil",   "turf", "turf_side", "rock",   "pebbles", "strata", "ore",  "crystal",
        "bark",  "rings", "leaves", "tuft", "bloom",     "planks", "brick",   "glass",  "water"};
    return names;
}

// Turf and bark are not the same all round.
BlockType::Faces faces_of(const Texture& texture) {
    if (texture == Texture("turf")) return {"turf", "turf_side", "soil"};
    if (texture == Texture("bark")) return {"rings", "bark", "rings"};
    return {texture, texture, texture};
}

BlockTable built_in_blocks() {
    BlockTable table;
    for (const BuiltIn& block : kBuiltIn) {
        const auto id = static_cast<BlockId>(table.types.size());
        table.ids.emplace(block.name, id);
        table.under_water.push_back(block.texture == "turf" ? table.ids.at("dirt") : id);
        table.types.push_back(
            {.name = std::string(block.name),
             .color = block.rgb(),
             .solid = block.body == Body::opaque || block.body == Body::see_through,
             .see_through = block.body != Body::opaque,
             .liquid = block.body == Body::liquid,
             .texture = faces_of(std::string(block.texture)),
             .tinted = block.texture == "turf" || block.texture == "leaves" || block.name == "tall_grass"});
    }
    return table;
}

Texture read_texture(const Toml& value) {
    if (value.kind != Toml::Kind::number) return patterns()[read_choice(value, patterns(), "textures")];
    const std::optional<double> cell = parse_number(value.value.text);
    if (!cell || *cell < 0 || *cell > 1e6 || std::floor(*cell) != *cell)
        value.refuse("a cell of the atlas is a whole number from 0 to 1000000");
    return static_cast<std::uint32_t>(*cell);
}

void read_faces(const Toml& value, BlockType::Faces& faces) {
    if (value.kind != Toml::Kind::table) {
        faces = faces_of(read_texture(value));
        return;
    }
    value.expect_keys({"top", "side", "bottom"}, "'texture'");
    for (const auto& [key, face] : {std::pair{"top", &faces.top}, {"side", &faces.side}, {"bottom", &faces.bottom}}) {
        if (const Toml* given = value.find(key)) *face = read_texture(*given);
    }
}

void read_block(const Toml& entry, const Reader& reader, BlockType& type) {
    if (const Toml* color = entry.find("color")) type.color = read_color(*color);
    if (const Toml* texture = entry.find("texture")) read_faces(*texture, type.texture);
    if (const Toml* tinted = entry.find("tinted")) type.tinted = reader.flag(*tinted);
    if (const Toml* name = entry.find("minecraft")) type.minecraft = read_text(*name);
    if (const Toml* name = entry.find("luanti")) type.luanti = read_text(*name);
    if (const Toml* liquid = entry.find("liquid")) type.liquid = reader.flag(*liquid);
    if (type.liquid) {
        type.solid = false;
        type.see_through = true;
    }
    if (const Toml* solid = entry.find("solid")) type.solid = reader.flag(*solid);
    if (const Toml* see_through = entry.find("see_through")) type.see_through = reader.flag(*see_through);
    if (type.liquid && (type.solid || !type.see_through))
        entry.refuse(fmt::format("'{}' is a liquid, so it is see-through and not solid", type.name),
                     "add liquid = false");
}

}  // namespace

Result<BlockId> BlockTable::find(std::string_view name) const {
    if (const auto found = ids.find(std::string(name)); found != ids.end()) return found->second;
    return fail(fmt::format("there is no block named '{}'", name), suggest(name, names_of(types), "blocks"));
}

BlockId BlockTable::read(const Toml& value) const {
    const Result<BlockId> id = find(read_text(value));
    if (!id) value.refuse(id.error().message, id.error().help + "; [[blocks]] adds one");
    return *id;
}

BlockId BlockTable::add(const std::string& name, Color color, const Toml& blamed) {
    const auto [place, added] = ids.try_emplace(name, static_cast<BlockId>(types.size()));
    if (!added) return place->second;
    if (types.size() > kMaxBlockTypes) {
        blamed.refuse(fmt::format("a world can have at most {} kinds of block, of which {} are built in",
                                  kMaxBlockTypes, kBuiltIn.size() - 1));
    }
    types.push_back({.name = name, .color = color, .texture = faces_of("grain")});
    under_water.push_back(place->second);
    return place->second;
}

BlockId BlockTable::for_color(Color color, bool nearest, const Toml& blamed) {
    const auto gap = [&](const BuiltIn& block) {
        const auto square = [](int difference) { return difference * difference; };
        const Color other = block.rgb();
        const int squares = 3 * square(color.red - other.red) + 4 * square(color.green - other.green) +
                            2 * square(color.blue - other.blue);
        const bool builds = (block.body == Body::opaque && block.texture != "ore") || block.texture == "leaves";
        return squares == 0 || builds ? squares : std::numeric_limits<int>::max();
    };
    const auto* best = std::ranges::min_element(kBuiltIn.begin() + 1, kBuiltIn.end(), {}, gap);
    if (nearest || best->rgb() == color) return static_cast<BlockId>(best - kBuiltIn.begin());
    return add(hex_of(color), color, blamed);
}

void check_atlas_cells(const std::vector<Toml>& entries, const Atlas* atlas) {
    for (const Toml& entry : entries) {
        const Toml* texture = entry.find("texture");
        if (texture == nullptr) continue;
        for (const Toml& face : texture->kind == Toml::Kind::table ? texture->children : std::span(texture, 1)) {
            if (face.kind != Toml::Kind::number) continue;
            if (atlas == nullptr)
                face.refuse("a number is a cell of an atlas, but there is none",
                            R"(add atlas = "blocks.png" to [world])");
            const std::size_t cells = atlas->bitmap->texels.size() / (atlas->cell * atlas->cell);
            if (std::get<std::uint32_t>(read_texture(face)) >= cells)
                face.refuse(fmt::format("the atlas has only the cells 0 to {}", cells - 1));
        }
    }
}

BlockTable read_blocks(const std::vector<Toml>& entries, const Reader& reader) {
    BlockTable table = built_in_blocks();
    for (const Toml& entry : entries) {
        entry.expect_keys({"name", "color", "solid", "see_through", "liquid", "texture", "tinted", "under_water",
                           "minecraft", "luanti"},
                          "a block");
        const Toml& name = *entry.find("name");
        if (name.value.text == "air") name.refuse("air cannot be changed");
        const bool is_color = name.value.text.size() == 7 && name.value.text[0] == '#';
        const BlockId id = table.add(name.value.text, is_color ? read_color(name) : Color{160, 160, 160}, name);
        read_block(entry, reader, table.types[id]);
    }
    for (const Toml& entry : entries) {
        if (const Toml* other = entry.find("under_water"))
            table.under_water[table.read(*entry.find("name"))] = table.read(*other);
    }
    return table;
}

}  // namespace drumlin::recipe
