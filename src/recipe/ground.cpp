#include "recipe/ground.hpp"

#include <fmt/format.h>

#include <drumlin/surface.hpp>
#include <unordered_map>

#include "field/call.hpp"
#include "recipe/biomes.hpp"

namespace drumlin::recipe {
namespace {

using field::NodeId;
using field::Op;
using field::Term;

constexpr std::size_t kMostLayers = 64;
/// A column next to a river is at most this far from it, in metres.
constexpr double kBankReach = 3;

Term clamped(Term value, double low, double high) { return value.apply(Op::max, low).apply(Op::min, high); }

// The first block that a height leaves uncovered.
Term block_above(Term height) {
    return clamped(height.apply(Op::negate).apply(Op::floor).apply(Op::negate), -kHighestBlock, kHighestBlock);
}

Term choose(Term condition, Term a, Term b) { return condition.apply(Op::select, a, b); }

/// The blocks of water in a column.
struct Water {
    Term inland;  ///< There is a river or a lake.
    Term floor;
    Term top;

    // A river reaches the sea's level before its mouth, so level alone does not tell them apart.
    Water(Term height, Term level, double sea_level, Term in_river)
        : inland(height.apply(Op::less, level)
                     .apply(Op::min, level.apply(Op::not_equal, sea_level).apply(Op::max, in_river))),
          floor(block_above(height)),
          top(block_above(level)) {
        if (!level.graph->is_constant(level.id)) floor = choose(inland, floor.apply(Op::min, top - 1.0), floor);
    }
};

Term between(Term low, Term high) {
    const Term y{low.graph, field::kY};
    return low.apply(Op::less_equal, y).apply(Op::min, y.apply(Op::less, high));
}

void shape(const GroundFields& fields, double sea_level, field::Graph& graph, Ground& ground) {
    const auto water_of = [&](NodeId height, NodeId level, double reach) {
        return Water({&graph, height}, {&graph, level}, sea_level,
                     Term{&graph, fields.river_distance}.apply(Op::less_equal, reach));
    };
    const Water water = water_of(fields.height, fields.water_level, 0);
    ground.floor = water.floor.id;
    ground.water_top = water.top.id;
    if (!fields.solid) {
        // The floor is clamped, but without rivers a height can be anything.
        ground.solid =
            graph.apply(Op::less, {field::kY, graph.is_constant(fields.water_level) ? fields.height : ground.floor});
        return;
    }
    ground.search = fields.y_range;
    ground.solid = *fields.solid;
    if (graph.is_constant(fields.water_level)) return;

    // What lies beneath or beside inland water, and under the land's surface, is sealed.
    const Term highest{&graph, graph.constant(kHighestBlock)};
    const Term lowest{&graph, graph.constant(-kHighestBlock)};
    Term low = choose(water.inland, water.floor - 1.0, highest);
    Term high = choose(water.inland, water.floor, lowest);
    for (std::size_t side = 0; side < ground.heights_around.size(); ++side) {
        const Water beside = water_of(ground.heights_around[side], ground.waters_around[side], kBankReach);
        low = low.apply(Op::min, choose(beside.inland, beside.floor, highest));
        high = high.apply(Op::max, choose(beside.inland, beside.top, lowest));
    }
    const Term sealed = between(low, high.apply(Op::min, water.floor));
    const Term flooded = between(choose(water.inland, water.floor, highest), choose(water.inland, water.top, lowest));
    const Term dry = flooded.apply(Op::equal, Term{&graph, graph.truth(false)});
    ground.solid = Term{&graph, *fields.solid}.apply(Op::max, sealed).apply(Op::min, dry).id;
}

Ground::Soil read_soil(const Toml& biome, const BlockTable& blocks, const Reader& reader) {
    field::Graph& graph = reader.graph();
    Ground::Soil soil{{}, reads_all_surfaces(biome)};
    const Toml* layers = biome.find("layers");
    if (layers == nullptr) {
        soil.layers = {{blocks.ids.at("grass"), graph.index(1)}, {blocks.ids.at("dirt"), graph.index(3)}};
        return soil;
    }
    layers->expect(Toml::Kind::array, R"(a list such as [{ block = "sand", depth = 4 }])");
    if (layers->children.size() > kMostLayers)
        layers->refuse(fmt::format("a biome can have at most {} layers", kMostLayers));
    for (const Toml& layer : layers->children) {
        layer.expect_keys({"block", "depth"}, "a layer");
        const BlockId block = blocks.read(required(layer, "block", "a layer"));
        NodeId depth = graph.index(1);
        if (const Toml* given = layer.find("depth")) {
            depth = reader.flat_number(*given, fmt::format("{}.{}", owner_of("biomes", biome), soil.layers.size()));
            if (graph.is_constant(depth) && !(graph[depth].value >= 0 && graph[depth].value <= kDeepestLayer))
                given->refuse(
                    fmt::format("'depth' must be from 0 to {}, but is {}", kDeepestLayer, graph[depth].value));
        }
        soil.layers.push_back({block, clamped(Term{&graph, depth}.apply(Op::round), 0, kDeepestLayer).id});
    }
    return soil;
}

std::vector<Ground::Rule> read_rules(const std::vector<Toml>& entries, BlockId rock, const BlockTable& blocks,
                                     const Reader& reader) {
    std::vector<Ground::Rule> rules;
    std::unordered_map<BlockId, std::size_t> unnamed;
    for (const Toml& entry : entries) {
        entry.expect_keys({"name", "block", "replace", "when"}, "a rule");
        Ground::Rule rule{blocks.read(required(entry, "block", "a rule")), {rock}, reader.graph().truth(true)};
        if (const Toml* replace = entry.find("replace")) {
            const bool list = replace->kind == Toml::Kind::array;
            if (list && replace->children.empty()) replace->refuse("'replace' needs at least one block");
            rule.replace.clear();
            for (const Toml& name : list ? std::span(replace->children) : std::span(replace, 1))
                rule.replace.push_back(blocks.read(name));
        }
        const std::string owner = name_of(entry).empty()
                                      ? fmt::format("rules.{}.{}", blocks.types[rule.block].name, unnamed[rule.block]++)
                                      : owner_of("rules", entry);
        if (const Toml* when = entry.find("when")) rule.when = reader.lower(*when, owner).condition();
        rules.push_back(std::move(rule));
    }
    return rules;
}

}  // namespace

std::vector<Ground::Soil> read_soils(const std::vector<Toml>& biomes, const BlockTable& blocks, const Reader& reader) {
    std::vector<Ground::Soil> soils;
    soils.reserve(biomes.size());
    for (const Toml& biome : biomes) soils.push_back(read_soil(biome, blocks, reader));
    return soils;
}

Ground read_ground(const GroundFields& fields, std::optional<double> sea_level, const Lists& lists,
                   const std::vector<Toml>& biomes, const BlockTable& blocks, const Reader& reader) {
    field::Graph& graph = reader.graph();
    Ground ground;
    ground.height = fields.height;
    ground.water_level = fields.water_level;
    ground.heights_around.fill(fields.height);
    ground.waters_around.fill(fields.water_level);
    const bool has_rivers = !graph.is_constant(fields.water_level);
    if (has_rivers || !lists.biomes.empty() || !lists.rules.empty()) {
        for (std::size_t side = 0; side < ground.heights_around.size(); ++side) {
            const field::AxisIndex axis = side < 2 ? field::kX : field::kZ;
            const double offset = side % 2 == 0 ? -1 : 1;
            ground.heights_around[side] = graph.shift(fields.height, axis, offset);
            ground.waters_around[side] = graph.shift(fields.water_level, axis, offset);
        }
    }
    shape(fields, sea_level.value_or(kNoWater), graph, ground);

    const Toml* rock = lists.world.find("rock");
    ground.rock = rock == nullptr ? blocks.ids.at("stone") : blocks.read(*rock);
    ground.soils = read_soils(biomes, blocks, reader);
    ground.rules = read_rules(lists.rules, ground.rock, blocks, reader);
    return ground;
}

}  // namespace drumlin::recipe
