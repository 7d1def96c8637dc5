#include "recipe/resolve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <unordered_map>
#include <unordered_set>

#include "base/failure.hpp"
#include "base/float_mode.hpp"
#include "base/text.hpp"
#include "field/top_surface.hpp"
#include "recipe/biomes.hpp"
#include "recipe/functions.hpp"
#include "recipe/image_function.hpp"
#include "recipe/order.hpp"
#include "recipe/params.hpp"
#include "recipe/rivers.hpp"

namespace drumlin::recipe {
namespace {

using field::Argument;
using field::Value;

const Definition* find_definition(const Document& document, std::string_view name) {
    const auto found =
        std::ranges::find_if(document.definitions, [&](const Definition& other) { return other.name.text == name; });
    return found == document.definitions.end() ? nullptr : &*found;
}

bool has_field(const Document& document, std::string_view name) {
    const Definition* definition = find_definition(document, name);
    return definition != nullptr && !definition->is_param;
}

// A `height` may also come from the biomes, or from `solid`.
bool has_ground(const Document& document) {
    if (find_definition(document, "height") != nullptr) return has_field(document, "height");
    return has_field(document, "solid") || std::ranges::any_of(document.lists.biomes, [](const Toml& biome) {
               return biome.find("height") != nullptr;
           });
}

const std::vector<Toml>& biomes_in_force(const Document& document) {
    if (!document.lists.biomes.empty()) return document.lists.biomes;
    return plain_biomes(has_ground(document) &&
                        (find_definition(document, "water_level") == nullptr || has_field(document, "water_level")));
}

class Resolver {
  public:
    Resolver(const Document& document, const WorldOptions& options, Simd simd)
        : document_(document),
          graph_(std::make_shared<field::Graph>(simd, options.optimise)),
          seed_(options.seed.value_or(document.seed)),
          lowerer_(*graph_, function_table(), seed_),
          biomes_(biomes_in_force(document)) {
        add_settings(options.settings);
        for (const FunctionDefinition& function : document.functions) {
            field::Signature signature{function.name, {}};
            for (const std::string& parameter : function.parameters) signature.parameters.push_back({parameter});
            functions_.push_back({std::move(signature), &function.body});
        }
        for (const field::UserFunction& function : functions_) lowerer_.define(function);
        lowerer_.supply("erode", [this, bytes = options.erosion_cache_bytes](const field::Call& call) {
            return rivers_.erode(call, {sea_level(), bytes});
        });
        lowerer_.supply("image", [this](const field::Call& call) { return image(call, *document_.library); });
        imply_built_in_values();
    }

    Resolved run() && {
        std::vector<const Expression*> wanted = biomes_.index_needs();
        if (has_ground(document_)) wanted.insert(wanted.end(), {&the_height_, &the_solid_});
        for (const Definition* definition : in_order_of_use(document_, implied_, wanted, lowerer_)) {
            definition->is_param ? define_param(*definition) : define_field(*definition);
        }
        for (const Definition& definition : document_.definitions) {
            const std::string& name = definition.name.text;
            if (definition.is_param) {
                result_.params.push_back(std::move(params_.at(name)));
                limit_param(definition, result_.params.back(), lowerer_, *graph_);
            } else {
                list_field(name);
            }
        }
        for (const std::string name : {"height", "solid"}) {
            if (find_definition(document_, name) == nullptr) list_field(name);
        }
        read_lists();
        result_.graph = graph_;
        result_.seed = seed_;
        result_.streams = lowerer_.streams();
        return std::move(result_);
    }

  private:
    // A recipe's own names shadow these.
    void imply(const std::string& name, const std::string& text) {
        if (find_definition(document_, name) == nullptr)
            implied_.push_back({.name = {name}, .value = field::parse({text})});
    }
    void imply(const std::string& name, std::vector<const Expression*> needs, std::function<Value()> build) {
        if (find_definition(document_, name) != nullptr) return;
        implied_.push_back({.name = {name}, .needs = std::move(needs)});
        builders_[name] = std::move(build);
    }

    void imply_built_in_values() {
        const Toml& world = document_.lists.world;
        imply("pi", fmt::format("{}", std::numbers::pi));
        if (const Toml* level = world.find("sea_level")) {
            imply("sea_level", formulas_in(level),
                  [&] { return Value::number(graph_->constant(sea_level().value_or(0))); });
        }
        imply("biome", biomes_.index_needs(), [&] { return biomes_.index(reader_); });
        std::vector<const Expression*> water_needs = rivers_.needs(document_, has_ground(document_));
        std::ranges::copy(formulas_in(world.find("sea_level")), std::back_inserter(water_needs));
        for (const std::string_view name : Rivers::kValues)
            imply(std::string(name), water_needs, [this, name] { return Value::number(river_value(name)); });
        if (biomes_.have_heights()) {
            imply("biome_height", biomes_.height_needs(), [&] { return Value::number(biomes_.height(reader_)); });
            imply("height", "biome_height");
        } else if (has_field(document_, "solid")) {
            std::vector<const Expression*> needs = formulas_in(world.find("y_range"));
            needs.push_back(&the_solid_);
            imply("height", std::move(needs),
                  [&] { return Value::number(top_surface(*graph_, nodes_.at("solid"), y_range())); });
        }
        if (!has_ground(document_)) return;
        imply("solid", "y < height");
        imply("slope", "slope(height)");
    }

    std::optional<double> sea_level() { return read_sea_level(document_.lists.world, reader_); }

    field::NodeId river_value(std::string_view name) {
        if (has_ground(document_) && nodes_.contains("height")) {
            const Definition* height = find_definition(document_, "height");
            rivers_.check_ground(*graph_, nodes_.at("height"), own_field("solid"),
                                 height == nullptr ? nullptr : &height->value);
        }
        return rivers_.value(name, *graph_, sea_level());
    }

    [[nodiscard]] Layers y_range() const {
        return read_y_range(document_.lists.world, reader_).value_or(default_y_range(!builders_.contains("height")));
    }

    void add_settings(const std::vector<Setting>& settings) {
        if (settings.empty()) return;
        std::vector<std::string> names;
        for (const Definition& definition : document_.definitions) {
            if (definition.is_param) names.push_back(definition.name.text);
        }
        const std::unordered_set<std::string_view> known(names.begin(), names.end());
        for (const Setting& setting : settings) {
            if (!known.contains(setting.name)) {
                refuse(fmt::format("'{}' has no param named '{}'", document_.sources[0].name, setting.name),
                       suggest(setting.name, names, "params"));
            }
            settings_[setting.name] = &setting.value;
        }
    }

    void define_param(const Definition& definition) {
        const std::string& name = definition.name.text;
        const auto setting = settings_.find(name);
        Param param =
            settle_param(definition, setting == settings_.end() ? nullptr : setting->second, lowerer_, *graph_);
        lowerer_.define(name, value_of(param, *graph_));
        params_.emplace(name, std::move(param));
    }

    void define_field(const Definition& definition) {
        const std::string& name = definition.name.text;
        const auto builder = builders_.find(name);
        const Argument value = builder == builders_.end() ? lowerer_.lower(definition.value, name)
                                                          : Argument{builder->second(), &definition.name, {}};
        // A field may name a list of points or a text, for other fields to use; it cannot be sampled.
        const bool sampled = value.value.kind == Value::Kind::number || value.value.kind == Value::Kind::condition;
        if (sampled || name == "height") nodes_[name] = value.number();
        if (name == "solid") static_cast<void>(value.condition());
        const bool tall = sampled && ((*graph_)[nodes_[name]].axes & field::bit_of(field::kY)) != 0;
        if (name == "water_level" && tall)
            value.refuse("'water_level' cannot depend on y", "[[rules]] can put water in caves");
        if (name == "tile" && tall) value.refuse("'tile' cannot depend on y", "a tile map is seen from above");
        if (name == "height" && tall) {
            value.refuse("'height' cannot depend on y", "put caves and overhangs in 'solid'; a 2D noise takes x and z");
        }
        lowerer_.define(name, value.value);
    }

    void list_field(const std::string& name) {
        if (const auto found = nodes_.find(name); found != nodes_.end())
            result_.fields.push_back({name, found->second});
    }

    [[nodiscard]] std::optional<field::NodeId> own_field(std::string_view name) const {
        const auto found = nodes_.find(name);
        return has_field(document_, name) && found != nodes_.end() ? std::optional(found->second) : std::nullopt;
    }

    void read_lists() {
        const Lists& lists = document_.lists;
        if (biomes_.have_heights() && !nodes_.contains("biome_height")) {
            std::ranges::find_if(lists.biomes, [](const Toml& biome) { return biome.find("height") != nullptr; })
                ->find("height")
                ->refuse_key("this biome has a height, but nothing uses biome_height",
                             "add biome_height to the field 'height', or leave that field out");
        }
        Library& library = *document_.library;
        result_.blocks = read_blocks(lists.blocks, reader_);
        const OwnStructures own = read_own_structures(lists.scatter, library, result_.blocks);
        result_.world = read_world_table(lists.world, result_.blocks, library, reader_);
        check_atlas_cells(lists.blocks, result_.world.view.atlas.get());
        result_.props = read_props(lists.props, has_ground(document_), library, reader_);
        result_.cover = read_cover(lists, biomes_.entries(), biomes_.index(reader_).node, own_field("tile"),
                                   result_.blocks, reader_);
        result_.water_level = own_field("water_level").value_or(river_value("water_level"));
        result_.rivers = rivers_.terrain();
        result_.built_in_fields = {{"biome", result_.cover.biome}, {"tile", result_.cover.tile}};
        for (const std::string_view name : Rivers::kValues)
            result_.built_in_fields.push_back({std::string(name), river_value(name)});
        for (const std::string name : {"biome_height", "slope"}) {
            if (nodes_.contains(name)) result_.built_in_fields.push_back({name, nodes_.at(name)});
        }
        if (!has_ground(document_)) {
            for (const std::vector<Toml>* list : {&lists.rules, &lists.scatter}) {
                if (!list->empty())
                    list->front().refuse("this needs a ground", "add a field named 'height' or 'solid'");
            }
            // Without a ground they only give colours, but a mistake in them is still one.
            static_cast<void>(read_soils(biomes_.entries(), result_.blocks, reader_));
            return;
        }
        result_.ground = read_ground(
            {nodes_.at("height"), result_.water_level, river_value("river_distance"), own_field("solid"), y_range()},
            result_.world.sea_level, lists, biomes_.entries(), result_.blocks, reader_);
        result_.scatter = read_scatter(lists.scatter, seed_, *result_.ground, {result_.blocks, own, library}, reader_);
    }

    const Document& document_;
    std::shared_ptr<field::Graph> graph_;
    Seed seed_;
    Resolved result_;
    field::Lowerer lowerer_;
    Reader reader_{*graph_, lowerer_};
    Biomes biomes_;
    Rivers rivers_;
    const Expression the_height_ = field::parse({"height"});
    const Expression the_solid_ = field::parse({"solid"});
    std::vector<Definition> implied_;
    std::unordered_map<std::string, std::function<Value()>> builders_;
    std::vector<field::UserFunction> functions_;
    std::unordered_map<std::string_view, const ParamValue*> settings_;
    std::unordered_map<std::string_view, Param> params_;
    std::unordered_map<std::string_view, field::NodeId> nodes_;
};

}  // namespace

Result<Resolved> resolve(const Document& document, const WorldOptions& options, Simd simd) {
    const StandardFloatMode mode;
    return catching_failure([&] { return Resolver(document, options, simd).run(); });
}

}  // namespace drumlin::recipe
