#include "recipe/scatter_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "field/call.hpp"
#include "recipe/biomes.hpp"
#include "recipe/props.hpp"
#include "structure/modelling.hpp"
#include "structure/shapes.hpp"

namespace drumlin::recipe {
namespace {

using field::Op;
using field::Term;
using structure::Shape;

constexpr Range kSpacings{0.1, 1e6};
constexpr double kWidestSurveyed = 48;
constexpr double kMostClearanceInSpacings = 32;
constexpr Range kStructureSizes{0.25, 4};
constexpr Range kOtherSizes{0.001, 1000};
constexpr double kMostStructureVariants = 64;
constexpr double kMostOtherVariants = 65536;

class RuleReader {
  public:
    RuleReader(const Toml& entry, const std::vector<structure::Import>& own, const Supplies& supplies,
               const Reader& reader)
        : entry_(entry), own_(own), blocks_(supplies.blocks), reader_(reader) {
        entry.expect_keys({"name", "when", "spacing", "density", "clearance", "surfaces", "structure", "block", "size",
                           "variants", "in_water", "color", "trunk", "leaves", "cap", "model", "palette", "sink"},
                          "a scatter rule");
        rule_.name = name_of(entry);
        if (const Toml* model = entry.find("model")) rule_.model = read_model(*model, supplies.library);
        if (const Toml* name = entry.find("structure"); !own.empty()) {
            rule_.structure = (name->children.empty() ? *name : name->children.front()).value.text;
        } else if (name != nullptr) {
            shape_ = &structure::shapes()[read_choice(*name, names_of(structure::shapes()), "structures")];
            rule_.structure = shape_->name;
        }
        check_materials();
    }

    void add_to(ScatterTable& table, const Seed& seed, const Ground& ground) && {
        placement_.stream = hash_with(seed.bits(), owner_of("scatter", entry_));
        rule_.all_surfaces = reads_all_surfaces(entry_);
        if (const Toml* in_water = entry_.find("in_water")) placement_.in_water = reader_.flag(*in_water);
        read_variety();
        read_looks();
        read_distances();
        read_chance(ground);
        placement_.surveyed =
            !rule_.all_surfaces && rule_.spacing <= kWidestSurveyed && (placement_.stock || placement_.clearance > 0);
        table.rules.push_back(std::move(rule_));
        table.placements.push_back(std::move(placement_));
    }

  private:
    void check_materials() const {
        for (const std::string_view key : {"palette", "sink"}) {
            if (const Toml* given = entry_.find(key); given != nullptr && own_.empty())
                given->refuse_key(fmt::format("'{}' is for a structure from a .vox file", key));
        }
        for (const std::string_view key : {"block", "trunk", "leaves", "cap", "size", "variants"}) {
            if (const Toml* given = entry_.find(key); given != nullptr && !own_.empty()) {
                given->refuse_key(fmt::format("a structure from a file has no '{}'", key),
                                  "'palette' chooses its blocks, and a list of files gives variants");
            }
        }
        std::vector<std::string> keys;
        if (shape_ == nullptr) keys = {"block"};
        for (std::size_t i = 0; shape_ != nullptr && i < shape_->body_and_cover.size(); ++i) {
            if (!shape_->body_and_cover[i].key.empty()) keys.emplace_back(shape_->body_and_cover[i].key);
        }
        for (const std::string_view key : {"block", "trunk", "leaves", "cap"}) {
            const Toml* given = entry_.find(key);
            if (given == nullptr || std::ranges::find(keys, key) != keys.end()) continue;
            if (shape_ == nullptr)
                given->refuse_key(fmt::format("'{}' is a part of a structure, but this rule has none", key),
                                  R"(add one, as in structure = "oak")");
            given->refuse_key(fmt::format("the structure '{}' has no '{}'", shape_->name, key),
                              fmt::format("choose its blocks with {}", quoted_list(keys)));
        }
    }

    void read_variety() {
        const bool built = shape_ != nullptr;
        rule_.variants = built ? 12 : std::max<std::uint32_t>(own_.size(), 1);
        if (const Toml* variants = entry_.find("variants"))
            rule_.variants = reader_.whole(*variants, {1, built ? kMostStructureVariants : kMostOtherVariants});
        if (built) rule_.sizes = {0.8, 1.2};
        const Toml* size = entry_.find("size");
        if (size == nullptr) return;
        const Range allowed = built ? kStructureSizes : kOtherSizes;
        if (size->kind != Toml::Kind::array) {
            rule_.sizes.low = rule_.sizes.high = reader_.number(*size, allowed);
            return;
        }
        const auto [low, high] = reader_.pair(*size, allowed, "[0.8, 1.2], or give one number");
        if (low > high) size->refuse(fmt::format("'size' cannot fall, but runs from {} to {}", low, high));
        rule_.sizes = {low, high};
    }

    void read_distances() {
        const Toml* spacing = entry_.find("spacing");
        const double scale = std::max(rule_.sizes.high / 1.2, 1.0);
        rule_.spacing = shape_ != nullptr ? shape_->spacing * scale : entry_.find("block") != nullptr ? 2 : 8;
        // What the user supplies is spaced so that two never overlap.
        const bool supplied = !own_.empty() || (rule_.model && !placement_.stock);
        const double girth = rule_.radius * rule_.sizes.high;
        if (supplied) rule_.spacing = std::clamp(3 * girth, 2.0, kSpacings.high);
        if (spacing != nullptr) rule_.spacing = reader_.number(*spacing, kSpacings);

        const double most = kMostClearanceInSpacings * rule_.spacing;
        placement_.clearance = std::min(shape_ != nullptr ? shape_->clearance * scale
                                        : own_.empty()    ? 0
                                                          : 1.5 * girth + 1,
                                        most);
        const Toml* clearance = entry_.find("clearance");
        if (clearance == nullptr) return;
        placement_.clearance = reader_.number(*clearance, {0, kSpacings.high});
        if (placement_.clearance > most) {
            clearance->refuse(fmt::format("'clearance' can be at most {} times the spacing of {}, but is {}",
                                          kMostClearanceInSpacings, rule_.spacing, placement_.clearance),
                              "widen the spacing, or keep later rules away with their own 'when'");
        }
    }

    [[nodiscard]] field::Argument lower(const Toml& value) const {
        field::Argument result = reader_.lower(value, owner_of("scatter", entry_));
        if (!rule_.all_surfaces && (reader_.graph()[result.number()].axes & field::bit_of(field::kY)) != 0) {
            result.refuse(fmt::format("this '{}' is for the top surface, so it cannot depend on y", value.key.text),
                          R"(use height, or add surfaces = "all")");
        }
        return result;
    }

    void read_chance(const Ground& ground) {
        field::Graph& graph = reader_.graph();
        const Term never{&graph, graph.index(0)};
        Term chance{&graph, graph.index(1)};
        if (const Toml* density = entry_.find("density")) {
            chance.id = lower(*density).number();
            if (const double value = graph[chance.id].value;
                graph.is_constant(chance.id) && !(value >= 0 && value <= 1)) {
                density->refuse(fmt::format("'density' must be from 0 to 1, but is {}", value),
                                "it is the share of sites that are taken; a smaller 'spacing' makes more sites");
            }
            chance = chance.apply(Op::max, 0.0).apply(Op::min, 1.0);
        }
        if (const Toml* when = entry_.find("when"))
            chance = Term{&graph, lower(*when).condition()}.apply(Op::select, chance, never);
        placement_.chance = chance.id;
        placement_.possible = never.apply(Op::less, chance).id;

        if ((graph[chance.id].axes & field::bit_of(field::kY)) != 0)
            chance.id = graph.move(chance.id, {field::kX, field::kZ, ground.floor});
        if (!placement_.in_water)
            chance.id =
                graph.apply(Op::select, {graph.apply(Op::less, {ground.floor, ground.water_top}), never.id, chance.id});
        placement_.chance_on_top = chance.id;
    }

    [[nodiscard]] BlockId read_block(const Toml& value) const {
        const BlockId block = blocks_.read(value);
        if (block == kAir) value.refuse("scatter adds blocks, so it cannot place air", "carve with the field 'solid'");
        return block;
    }

    void read_own_looks() {
        const Toml* given = entry_.find("sink");
        const std::int64_t sink = given == nullptr ? 0 : reader_.whole(*given, {0, 255});
        placement_.stock = stock_of(own_, sink);
        rule_.radius = static_cast<double>(placement_.stock->reach()) + 0.5;
        rule_.height = static_cast<double>(placement_.stock->height());
        if (rule_.model) return;
        Model cubes = structure::cubes_of(own_.front(), blocks_.types, sink);
        cubes.name = rule_.name;
        rule_.model = std::make_shared<const Model>(std::move(cubes));
    }

    void read_looks() {
        if (shape_ != nullptr) {
            std::array<BlockId, 2> parts{};
            for (std::size_t i = 0; i < parts.size(); ++i) {
                const auto& [key, usual] = shape_->body_and_cover[i];
                const Toml* given = entry_.find(key);
                parts[i] = given != nullptr ? read_block(*given)
                           : usual.empty()  ? parts[0]
                                            : blocks_.ids.at(std::string(usual));
            }
            placement_.stock = stock_of(*shape_, parts, rule_.variants, rule_.sizes, placement_.stream);
            rule_.color = blocks_.types[parts[1]].color;
            rule_.radius = shape_->radius;
            rule_.height = shape_->height;
        } else if (const Toml* given = entry_.find("block")) {
            const BlockId block = read_block(*given);
            placement_.stock = std::make_shared<const structure::Stock>(block);
            rule_.color = blocks_.types[block].color;
            rule_.radius = 0.5;
            rule_.height = 1;
        } else if (!own_.empty()) {
            read_own_looks();
        }
        if (rule_.model) {
            const Box& bounds = rule_.model->bounds;
            rule_.color = structure::mean_color(*rule_.model);
            if (!placement_.stock) {
                rule_.radius = std::max({-bounds.x.low, bounds.x.high, -bounds.z.low, bounds.z.high});
                rule_.height = std::max(bounds.y.high, 0.0);
            }
        }
        if (const Toml* color = entry_.find("color")) {
            rule_.color = read_color(*color);
            rule_.radius = std::max(rule_.radius, 0.5);
        }
    }

    const Toml& entry_;
    const std::vector<structure::Import>& own_;
    const BlockTable& blocks_;
    const Reader& reader_;
    const Shape* shape_ = nullptr;
    ScatterRule rule_;
    ScatterTable::Placement placement_;
};

}  // namespace

ScatterTable read_scatter(const std::vector<Toml>& entries, const Seed& seed, const Ground& ground,
                          const Supplies& supplies, const Reader& reader) {
    ScatterTable table;
    for (std::size_t i = 0; i < entries.size(); ++i)
        RuleReader(entries[i], supplies.own[i], supplies, reader).add_to(table, seed, ground);
    return table;
}

}  // namespace drumlin::recipe
