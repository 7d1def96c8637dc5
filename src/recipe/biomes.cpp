#include "recipe/biomes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "field/blend.hpp"
#include "recipe/lists.hpp"

namespace drumlin::recipe {
namespace {

using field::NodeId;
using field::Op;

constexpr double kDefaultBlend = 48;

constexpr std::string_view kShoreBiomes = R"(
[[biomes]]
name = "water"
when = "height < water_level"
color = "#3f76c0"
layers = [{ block = "sand", depth = 3 }]

[[biomes]]
name = "beach"
when = "height < water_level + 1.5"
color = "#e0d09c"
layers = [{ block = "sand", depth = 3 }]
)";

constexpr std::string_view kLandBiome = R"(
[[biomes]]
name = "land"
color = "#66a044"
)";

std::vector<Toml> parse_biomes(std::string text) {
    Lists lists;
    lists.merge(read_toml(std::make_shared<const Source>(Source{"the plain biomes", std::move(text), true})));
    return std::move(lists.biomes);
}

}  // namespace

const std::vector<Toml>& plain_biomes(bool has_ground) {
    static const std::vector<Toml> land = parse_biomes(std::string(kLandBiome));
    static const std::vector<Toml> shore = parse_biomes(fmt::format("{}{}", kShoreBiomes, kLandBiome));
    return has_ground ? shore : land;
}

std::string owner_of(std::string_view list, const Toml& entry) { return fmt::format("{}.{}", list, name_of(entry)); }

Biomes::Biomes(const std::vector<Toml>& entries) : entries_(entries), conditions_(entries.size()) {
    const auto has = [&](std::size_t i, std::string_view key) { return entries[i].find(key) != nullptr; };
    for (std::size_t i = 0; i < entries.size(); ++i) {
        entries[i].expect_keys({"name", "when", "color", "layers", "tile", "height", "blend", "surfaces"}, "a biome");
        if (!has(i, "height") && has(i, "blend"))
            entries[i].find("blend")->refuse_key("'blend' softens a biome's 'height', but this one has none");
        if (has(i, "height")) shaping_.push_back(i);
        if (!has(i, "height") && has(i, "when")) tried_.push_back(i);
    }
    tried_.insert(tried_.end(), shaping_.begin(), shaping_.end());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (!has(i, "height") && !has(i, "when")) tried_.push_back(i);
    }
    if (!shaping_.empty() && has(shaping_.back(), "when") && !has(tried_.back(), "height")) {
        entries[tried_.back()].find("name")->refuse(
            fmt::format("the biome '{}' takes all that is left, but has no height for it",
                        name_of(entries[tried_.back()])),
            "give it a 'height', as the others have");
    }
    const auto refuse_hidden = [&](std::size_t hidden, std::size_t by) {
        entries[hidden].find("name")->refuse(
            fmt::format("the biome '{}' is never reached: '{}' has no 'when', and so takes all that is left",
                        name_of(entries[hidden]), name_of(entries[by])),
            "only the last biome can do without a 'when'");
    };
    for (std::size_t i = 1; i < entries.size(); ++i) {
        if (!has(tried_[i - 1], "when")) refuse_hidden(tried_[i], tried_[i - 1]);
        if (!has(i - 1, "when") && !has(i - 1, "height")) refuse_hidden(i, i - 1);
    }
}

std::vector<const field::Expression*> Biomes::index_needs() const {
    std::vector<const field::Expression*> needs;
    for (const Toml& entry : entries_) {
        if (const Toml* when = entry.find("when"); when != nullptr && when->formula)
            needs.push_back(when->formula.get());
    }
    return needs;
}

std::vector<const field::Expression*> Biomes::height_needs() const {
    std::vector<const field::Expression*> needs;
    for (const std::size_t i : shaping_) {
        for (const Toml& value : entries_[i].children) {
            if (value.formula) needs.push_back(value.formula.get());
        }
    }
    return needs;
}

template <class Label>
NodeId Biomes::first_of(const std::vector<std::size_t>& order, const Reader& reader, const Label& label) {
    for (const std::size_t i : order) {
        const Toml* when = entries_[i].find("when");
        if (when != nullptr && !conditions_[i])
            conditions_[i] = reader.flat_condition(*when, owner_of("biomes", entries_[i]));
    }
    field::Graph& graph = reader.graph();
    // One that is turned off cannot be the fallback.
    std::size_t last = order.size() - 1;
    const auto never = [&](std::optional<NodeId> when) {
        return when && graph.is_constant(*when) && graph[*when].value == 0;
    };
    while (last > 0 && never(conditions_[order[last]])) --last;
    NodeId result = graph.index(label(last));
    for (std::size_t place = last; place-- > 0;)
        result = graph.apply(Op::select, {conditions_[order[place]].value(), graph.index(label(place)), result});
    return result;
}

field::Value Biomes::index(const Reader& reader) {
    auto names = std::make_shared<std::vector<std::string>>();
    for (const Toml& entry : entries_) names->emplace_back(name_of(entry));
    return {.node = first_of(tried_, reader, [&](std::size_t place) { return tried_[place]; }),
            .choices = std::move(names)};
}

NodeId Biomes::height(const Reader& reader) {
    field::Graph& graph = reader.graph();
    const NodeId region = first_of(shaping_, reader, [](std::size_t place) { return place; });
    std::vector<NodeId> heights;
    std::vector<double> widths;
    for (const std::size_t i : shaping_) {
        const Toml* blend = entries_[i].find("blend");
        heights.push_back(reader.flat_number(*entries_[i].find("height"), owner_of("biomes", entries_[i])));
        widths.push_back(blend == nullptr ? kDefaultBlend : reader.number(*blend, {1, 1e5}));
    }
    if (graph.is_constant(region)) return heights[static_cast<std::size_t>(graph[region].value)];

    const std::vector<NodeId> weights = field::blend_weights(graph, region, widths);
    const NodeId zero = graph.index(0);
    NodeId sum = zero;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        // Far from its biome, a height may be anything, NaN included.
        const NodeId absent = graph.apply(Op::equal, {weights[i], zero});
        const NodeId part = graph.apply(Op::multiply, {weights[i], heights[i]});
        sum = graph.apply(Op::add, {sum, graph.apply(Op::select, {absent, zero, part})});
    }
    return sum;
}

}  // namespace drumlin::recipe
