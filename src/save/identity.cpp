#include <bit>
#include <drumlin/save.hpp>
#include <map>
#include <set>

#include "base/path.hpp"
#include "recipe/document.hpp"
#include "recipe/library.hpp"
#include "recipe/rivers.hpp"
#include "save/checksum.hpp"

namespace drumlin {
namespace {

using field::Expr;
using recipe::Toml;
using Keys = std::initializer_list<std::string_view>;

/// Every world has these, so its ground and structures can use them unnamed.
bool is_built_in_block(std::string_view name) {
    static const World plain = World::create(Recipe::parse({"plain", "[fields]\nheight = 0"}).value()).value();
    return plain.block_id(name).has_value();
}

/// Sums what decides blocks, and then the fields, params and functions that this names.
/// The keys to leave out are listed, and not those to sum, so that a new key counts until it is known not to.
class Tracer {
  public:
    explicit Tracer(const World& world) : world_(world), document_(world.recipe().document()) {}

    WorldIdentity trace() && {
        sum_.add(static_cast<std::int64_t>(world_.seed().bits())).add(world_.seed().classic_bits());
        const recipe::Lists& lists = document_.lists;
        add_table("world", lists.world, {"spawn", "view", "sky", "fog", "atlas", "tileset"});
        for (const Toml& biome : lists.biomes) add_table("biome", biome, {"color", "tile"});
        for (const Toml& rule : lists.rules) add_table("rule", rule, {});
        add_scatter();
        add_blocks();
        add_definitions();
        add_files();
        return static_cast<WorldIdentity>(sum_.value());
    }

  private:
    void add_count(std::size_t count) { sum_.add(static_cast<std::int64_t>(count)); }

    void add_expr(const Expr& expr) {
        sum_.add(static_cast<int>(expr.kind)).add(static_cast<int>(expr.joined_by));
        expr.kind == Expr::Kind::number ? sum_.add(std::bit_cast<std::int64_t>(expr.number)) : sum_.add(expr.text);
        if (expr.kind == Expr::Kind::name || expr.kind == Expr::Kind::call) want(expr.text);
        add_count(expr.children.size());
        for (const Expr& child : expr.children) add_expr(child);
    }

    void add_value(const Toml& value) {
        if (value.formula) return add_expr(value.formula->root);
        if (value.kind == Toml::Kind::table) return add_table("table", value, {});
        add_count(value.children.size());
        for (const Toml& child : value.children) add_value(child);
        if (value.kind == Toml::Kind::array) return;
        sum_.add(value.value.text);
        texts_.insert(value.value.text);
    }

    static std::map<std::string_view, const Toml*> keys_of(const Toml& table, Keys left_out) {
        std::map<std::string_view, const Toml*> keys;
        for (const Toml& child : table.children) keys[child.key.text] = &child;
        for (const std::string_view key : left_out) keys.erase(key);
        return keys;
    }

    void add_table(std::string_view kind, const Toml& table, Keys left_out) {
        const auto keys = keys_of(table, left_out);
        sum_.add(kind);
        add_count(keys.size());
        for (const auto& [key, value] : keys) {
            sum_.add(key);
            add_value(*value);
        }
    }

    // A rule that places only points or models can still keep later rules away, at a spacing that its model sets.
    void add_scatter() {
        for (std::size_t i = 0; i < document_.lists.scatter.size(); ++i) {
            const Toml& rule = document_.lists.scatter[i];
            if (rule.find("structure") == nullptr && rule.find("block") == nullptr && rule.find("clearance") == nullptr)
                continue;
            add_table("scatter", rule, {"color", "model"});
            sum_.add(std::bit_cast<std::int64_t>(world_.scatter_rules()[i].spacing));
        }
    }

    // Structures grow through what is not solid. A kind of block that nothing generates is only for building with.
    void add_blocks() {
        const Keys looks = {"name", "color", "texture", "tinted", "minecraft", "luanti"};
        std::map<std::string_view, const Toml*> with_rules;
        for (const Toml& block : document_.lists.blocks) {
            if (const Toml* other = block.find("under_water")) texts_.insert(other->value.text);
            if (!keys_of(block, looks).empty()) with_rules[recipe::name_of(block)] = &block;
        }
        for (const auto& [name, block] : with_rules) {
            // A .vox file's colours name blocks too.
            if (texts_.contains(name) || name.starts_with('#') || is_built_in_block(name))
                add_table(name, *block, looks);
        }
    }

    void want(std::string_view name) {
        if (met_.insert(name).second) wanted_.push_back(name);
    }

    void add_definitions() {
        std::map<std::string_view, const Expr*> fields;
        std::map<std::string_view, const recipe::FunctionDefinition*> functions;
        std::map<std::string_view, const ParamValue*> params;
        for (const recipe::Definition& definition : document_.definitions) {
            if (!definition.is_param) fields[definition.name.text] = &definition.value.root;
        }
        for (const recipe::FunctionDefinition& function : document_.functions) functions[function.name] = &function;
        for (const Param& param : world_.params()) params[param.name] = &param.value;

        for (const std::string_view name : {"height", "solid", "water_level"}) want(name);
        // The built-in values of rivers come from erode(), wherever it is called.
        for (const std::string_view name : recipe::definitions_that_erode(document_)) want(name);
        while (!wanted_.empty()) {
            const std::string_view name = wanted_.back();
            wanted_.pop_back();
            sum_.add(name);
            if (params.contains(name)) sum_.add(to_text(*params[name]));
            if (fields.contains(name)) add_expr(*fields[name]);
            if (!functions.contains(name)) continue;
            for (const std::string& parameter : functions[name]->parameters) sum_.add(parameter);
            add_expr(functions[name]->body.root);
        }
    }

    // Without their folders, which depend on where the program was started. Those only order files of the same name.
    void add_files() {
        const Recipe& recipe = world_.recipe();
        std::map<std::filesystem::path, std::string_view> texts;
        for (const Source& file : recipe.inputs().subspan(recipe.sources().size())) {
            if (document_.library->shapes_terrain(file.name)) texts[as_path(file.name).lexically_normal()] = file.text;
        }
        std::map<std::string, save::Checksum> by_name;
        for (const auto& [path, text] : texts) {
            const std::string name = as_text(path.filename());
            by_name[name].add(name).add(text);
        }
        std::set<std::int64_t> sums;
        for (const auto& [name, sum] : by_name) sums.insert(sum.value());
        for (const std::int64_t sum : sums) sum_.add(sum);
    }

    const World& world_;
    const recipe::Document& document_;
    save::Checksum sum_;
    std::set<std::string_view> texts_;  ///< Among them are the blocks that are named.
    std::set<std::string_view> met_;
    std::vector<std::string_view> wanted_;
};

}  // namespace

WorldIdentity identity_of(const World& world) { return Tracer(world).trace(); }

}  // namespace drumlin
