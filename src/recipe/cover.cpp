#include "recipe/cover.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "field/call.hpp"
#include "recipe/biomes.hpp"

namespace drumlin::recipe {
namespace {

using field::NodeId;
using field::Op;
using field::Term;

std::array<std::size_t, 3> channels_of(Color color) { return {color.red, color.green, color.blue}; }

// Without a colour of its own, a biome takes that of its top layer.
Color biome_color(const Toml& biome, const Toml* rock, const BlockTable& blocks) {
    if (const Toml* color = biome.find("color")) return read_color(*color);
    const Toml* layers = biome.find("layers");
    if (layers == nullptr) return blocks.types[blocks.ids.at("grass")].color;
    const Toml* top = layers->children.empty() ? rock : layers->children[0].find("block");
    return blocks.types[top == nullptr ? blocks.ids.at("stone") : blocks.read(*top)].color;
}

Swatch read_swatch(const Toml& entry, std::string_view where) {
    return {std::string(name_of(entry)), read_color(required(entry, "color", where))};
}

void paint_materials(const std::vector<Toml>& entries, const Reader& reader, Cover& cover) {
    field::Graph& graph = reader.graph();
    const Term one{&graph, graph.index(1)};
    std::vector<Term> coats;
    for (const Toml& entry : entries) {
        entry.expect_keys({"name", "color", "weight"}, "a material");
        cover.materials.push_back(read_swatch(entry, "a material"));
        const Toml* weight =
            coats.empty() ? entry.find("weight") : &required(entry, "weight", "a material after the first");
        const Term given{&graph,
                         weight == nullptr ? one.id : reader.flat_number(*weight, owner_of("materials", entry))};
        // The first lies under all the others, and shows wherever they do not.
        coats.push_back(coats.empty() ? one : given.apply(Op::max, Term{&graph, graph.index(0)}).apply(Op::min, one));
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const NodeId paint = graph.index(channels_of(cover.materials.back().color)[channel]);
            NodeId& color = cover.color[channel];
            color = coats.size() == 1 ? paint : graph.apply(Op::mix, {color, paint, coats.back().id});
        }
    }
    cover.weights.resize(coats.size());
    Term bare = one;
    for (std::size_t i = coats.size(); i-- > 0;) {
        const Term weight = bare * coats[i];
        cover.weights[i] = weight.id;
        bare = bare - weight;
    }
}

void use_biomes_as_materials(field::Graph& graph, Cover& cover) {
    cover.materials = cover.biomes;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        cover.color[channel] = graph.relabel(
            cover.biome, [&](std::size_t biome) { return channels_of(cover.biomes[biome].color)[channel]; });
    }
    for (std::size_t i = 0; i < cover.biomes.size(); ++i)
        cover.weights.push_back(graph.apply(Op::equal, {cover.biome, graph.index(i)}));
}

// A biome that names no tile takes the one of its own name, which is added if need be.
NodeId tile_by_biome(const std::vector<Toml>& biomes, field::Graph& graph, Cover& cover) {
    const std::vector<std::string> listed = names_of(cover.tiles);
    std::unordered_map<std::string, std::size_t> numbers;
    for (const std::string& name : listed) numbers.emplace(name, numbers.size());
    std::vector<std::size_t> tiles;
    for (std::size_t i = 0; i < biomes.size(); ++i) {
        const Toml* named = biomes[i].find("tile");
        const std::string& name = named == nullptr ? cover.biomes[i].name : read_text(*named);
        const auto [number, added] = numbers.try_emplace(name, numbers.size());
        const bool must_be_listed = named != nullptr && !listed.empty();
        tiles.push_back(must_be_listed && number->second >= listed.size() ? read_choice(*named, listed, "tiles")
                                                                          : number->second);
        if (added) cover.tiles.push_back({name, cover.biomes[i].color});
    }
    return graph.relabel(cover.biome, [&](std::size_t biome) { return tiles[biome]; });
}

// With tiles alone, they are the only colours that a recipe has given.
void use_tiles_as_materials(field::Graph& graph, Cover& cover) {
    cover.materials = cover.tiles;
    for (std::size_t i = 0; i < cover.tiles.size(); ++i) {
        cover.weights.push_back(graph.apply(Op::equal, {cover.tile, graph.index(i)}));
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const NodeId paint = graph.index(channels_of(cover.tiles[i].color)[channel]);
            NodeId& color = cover.color[channel];
            color = i == 0 ? paint : graph.apply(Op::select, {cover.weights[i], paint, color});
        }
    }
}

}  // namespace

Cover read_cover(const Lists& lists, const std::vector<Toml>& biomes, NodeId biome, std::optional<NodeId> tile,
                 const BlockTable& blocks, const Reader& reader) {
    field::Graph& graph = reader.graph();
    Cover cover;
    cover.biome = biome;
    cover.has_colors = !lists.biomes.empty() || !lists.materials.empty() || !lists.tiles.empty();
    for (const Toml& entry : biomes)
        cover.biomes.push_back({std::string(name_of(entry)), biome_color(entry, lists.world.find("rock"), blocks)});
    for (const Toml& entry : lists.tiles) {
        entry.expect_keys({"name", "color"}, "a tile");
        cover.tiles.push_back(read_swatch(entry, "a tile"));
    }

    const std::size_t listed = cover.tiles.size();
    cover.tile = tile_by_biome(biomes, graph, cover);
    if (tile) {
        if (listed > 0) cover.tiles.resize(listed);
        const auto last = static_cast<double>(cover.tiles.size() - 1);
        cover.tile = Term{&graph, *tile}.apply(Op::floor).apply(Op::max, 0.0).apply(Op::min, last).id;
    }

    if (!lists.materials.empty()) {
        paint_materials(lists.materials, reader, cover);
    } else if (lists.biomes.empty() && listed > 0) {
        use_tiles_as_materials(graph, cover);
    } else {
        use_biomes_as_materials(graph, cover);
    }
    return cover;
}

}  // namespace drumlin::recipe
