#include "export/blocks/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "export/sidecar.hpp"

namespace drumlin::exporting {
namespace {

struct KnownBlock {
    std::string_view name;
    std::string_view minecraft;  ///< In 1.20.4, with its properties, since readers differ on the defaults.
    std::string_view luanti;     ///< In Minetest Game.
    Optics optics = Optics::opaque;
};

constexpr auto kKnownBlocks = std::to_array<KnownBlock>({
    {"air", "air", "air", Optics::clear},
    {"water", "water[level=0]", "default:water_source", Optics::dims},
    {"stone", "stone", "default:stone"},
    {"dirt", "dirt", "default:dirt"},
    {"grass", "grass_block[snowy=false]", "default:dirt_with_grass"},
    {"dry_grass", "grass_block[snowy=false]", "default:dirt_with_dry_grass"},
    {"moss", "moss_block", "default:permafrost_with_moss"},
    {"podzol", "podzol[snowy=false]", "default:dirt_with_coniferous_litter"},
    {"mud", "mud", "default:dirt_with_rainforest_litter"},
    {"clay", "clay", "default:clay"},
    {"sand", "sand", "default:sand"},
    {"red_sand", "red_sand", "default:desert_sand"},
    {"gravel", "gravel", "default:gravel"},
    {"snow", "snow_block", "default:snowblock"},
    {"ice", "ice", "default:ice", Optics::dims},
    {"sandstone", "sandstone", "default:sandstone"},
    {"red_sandstone", "red_sandstone", "default:desert_stone"},
    {"limestone", "calcite", "default:silver_sandstone"},
    {"granite", "granite", "default:desert_stone"},
    {"slate", "deepslate[axis=y]", "default:stone"},
    {"basalt", "basalt[axis=y]", "default:obsidian"},
    {"cobblestone", "cobblestone", "default:cobble"},
    {"coal_ore", "coal_ore", "default:stone_with_coal"},
    {"iron_ore", "iron_ore", "default:stone_with_iron"},
    {"copper_ore", "copper_ore", "default:stone_with_copper"},
    {"gold_ore", "gold_ore", "default:stone_with_gold"},
    {"diamond_ore", "diamond_ore", "default:stone_with_diamond"},
    {"ruby", "redstone_ore[lit=false]", "default:stone_with_mese"},
    {"lava", "lava[level=0]", "default:lava_source", Optics::glows},
    {"log", "oak_log[axis=y]", "default:tree"},
    {"birch_log", "birch_log[axis=y]", "default:aspen_tree"},
    {"pine_log", "spruce_log[axis=y]", "default:pine_tree"},
    {"palm_log", "jungle_log[axis=y]", "default:jungletree"},
    {"leaves", "oak_leaves", "default:leaves", Optics::dims},
    {"birch_leaves", "birch_leaves", "default:aspen_leaves", Optics::dims},
    {"pine_leaves", "spruce_leaves", "default:pine_needles", Optics::dims},
    {"palm_leaves", "jungle_leaves", "default:jungleleaves", Optics::dims},
    {"cactus", "cactus[age=0]", "default:cactus"},
    {"tall_grass", "short_grass", "default:grass_3", Optics::clear},
    {"flower", "poppy", "flowers:rose", Optics::clear},
    {"dead_bush", "dead_bush", "default:dry_shrub", Optics::clear},
    {"planks", "oak_planks", "default:wood"},
    {"brick", "bricks", "default:brick"},
    {"glass", "glass", "default:glass", Optics::clear},
});

constexpr std::size_t kLongestGameName = 1000;

/// Whether `text` is some lower-case letters, digits, underscores and `others`.
bool is_plain_word(std::string_view text, std::string_view others = {}) {
    return !text.empty() && std::ranges::all_of(text, [&](char letter) {
        return (letter >= 'a' && letter <= 'z') || is_digit(letter) || letter == '_' ||
               others.find(letter) != std::string_view::npos;
    });
}

using Properties = std::map<std::string_view, std::string_view>;

/// Reads "[key=value,key=value]".
std::optional<Properties> block_properties(std::string_view text) {
    if (text.empty()) return Properties{};
    if (!text.ends_with(']')) return {};
    Properties properties;
    while (text.size() > 1) {
        const std::string_view pair = text.substr(1, std::min(text.find(',', 1), text.size() - 1) - 1);
        const std::size_t equals = pair.find('=');
        if (equals == std::string_view::npos) return {};
        const std::string_view key = pair.substr(0, equals);
        const std::string_view value = pair.substr(equals + 1);
        if (!is_plain_word(key) || !is_plain_word(value) || !properties.emplace(key, value).second) return {};
        text.remove_prefix(pair.size() + 1);
    }
    return properties;
}

/// With its namespace, and its properties in order.
std::optional<std::string> minecraft_state(std::string_view text) {
    const std::string_view id = text.substr(0, text.find('['));
    const std::size_t colon = id.find(':');
    const std::string_view space = colon == std::string_view::npos ? "minecraft" : id.substr(0, colon);
    const std::string_view path = colon == std::string_view::npos ? id : id.substr(colon + 1);
    std::optional<Properties> properties = block_properties(text.substr(id.size()));
    if (!is_plain_word(space, ".-") || !is_plain_word(path, ".-/") || !properties) return {};
    // Leaves decay unless they are persistent. Their distance to a log then has no effect, and a reader gets it wrong.
    if (space == "minecraft" && path.ends_with("_leaves"))
        properties->insert({{"persistent", "true"}, {"waterlogged", "false"}});

    std::string state = fmt::format("{}:{}", space, path);
    char before = '[';
    for (const auto& [key, value] : *properties)
        state += fmt::format("{}{}={}", std::exchange(before, ','), key, value);
    return properties->empty() ? state : state + ']';
}

std::optional<std::string> luanti_node(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (text == "air" || (colon != std::string_view::npos && is_plain_word(text.substr(0, colon)) &&
                          is_plain_word(lower_case(std::string(text.substr(colon + 1))))))
        return std::string(text);
    return {};
}

struct Naming {
    std::string_view title;
    std::string_view key;
    std::string_view example;
    std::string_view syntax;
    std::string BlockType::*given;
    std::string_view KnownBlock::*usual;
    std::optional<std::string> (*spelling)(std::string_view);
};

Naming naming_of(Game game) {
    if (game == Game::luanti)
        return {"Luanti",           "luanti",
                "default:stone",    "a mod and a node, as in \"default:stone\"",
                &BlockType::luanti, &KnownBlock::luanti,
                luanti_node};
    return {
        "Minecraft",           "minecraft",
        "minecraft:stone",     "a block state in lower case and without spaces, as in \"minecraft:oak_log[axis=x]\"",
        &BlockType::minecraft, &KnownBlock::minecraft,
        minecraft_state};
}

std::string_view written_name(const BlockType& type, const Naming& naming) {
    if (!(type.*naming.given).empty()) return type.*naming.given;
    const auto* known = std::ranges::find(kKnownBlocks, type.name, &KnownBlock::name);
    return known == kKnownBlocks.end() ? std::string_view() : known->*naming.usual;
}

}  // namespace

Result<std::vector<std::string>> game_names(std::span<const BlockType> types, Game game) {
    const Naming naming = naming_of(game);
    std::vector<std::string> names;
    for (const BlockType& type : types) {
        const std::string_view written = written_name(type, naming);
        if (written.size() > kLongestGameName)
            return fail(fmt::format("the block '{}' has a {} name of more than {} characters", type.name, naming.key,
                                    kLongestGameName));
        const std::optional<std::string> name = written.empty() ? std::string() : naming.spelling(written);
        if (!name)
            return fail(fmt::format("the block '{}' has {} = {}, which is not a name in {}", type.name, naming.key,
                                    json_string(written), naming.title),
                        fmt::format("write {}", naming.syntax));
        names.push_back(*name);
    }
    return names;
}

tl::unexpected<Error> nameless(std::span<const BlockType> types, BlockId block, Game game) {
    const Naming naming = naming_of(game);
    std::string help =
        fmt::format("add a line such as {} = \"{}\" to its entry in [[blocks]]", naming.key, naming.example);
    // The colours of a .vox structure become blocks with such names, which have no entry yet.
    if (types[block].name.starts_with('#'))
        help = fmt::format(
            R"(add palette = "nearest" where the .vox file is used, or [[blocks]] with name = {} and a line such as {} = "{}")",
            json_string(types[block].name), naming.key, naming.example);
    std::vector<std::string> others;
    for (const BlockType& type : types) {
        if (&type != &types[block] && written_name(type, naming).empty()) others.push_back(type.name);
    }
    if (!others.empty()) help += fmt::format("; there is none for {} either", quoted_list(others));
    return fail(fmt::format("the block '{}' has no name in {}", types[block].name, naming.title), help);
}

std::string game_facts(std::span<const BlockType> types, std::span<const std::string> names, const BlockPos& corner) {
    std::vector<std::string> pairs;
    for (std::size_t id = 0; id < types.size(); ++id) {
        if (!names[id].empty()) pairs.push_back(json_string(types[id].name) + ':' + json_string(names[id]));
    }
    return fmt::format(R"("corner":[{},{},{}],"names":{{{}}})", corner.x, corner.y, corner.z, fmt::join(pairs, ","));
}

Optics optics_of(const BlockType& type, std::string_view node) {
    const auto* known = std::ranges::find(kKnownBlocks, node, &KnownBlock::luanti);
    if (known != kKnownBlocks.end()) return known->optics;
    if (!type.see_through) return Optics::opaque;
    if (type.liquid) return type.name == "lava" ? Optics::glows : Optics::dims;
    return type.solid && type.texture.side != Texture("glass") ? Optics::dims : Optics::clear;
}

}  // namespace drumlin::exporting
