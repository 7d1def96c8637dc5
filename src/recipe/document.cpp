#include "recipe/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/failure.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "recipe/toml_file.hpp"

namespace drumlin::recipe {
namespace {

using Kind = Toml::Kind;

constexpr std::size_t kLongestChain = 32;  // Recipes that extend one another.
constexpr std::size_t kMostArguments = 100;

void check_name(const Script& script, field::Span span, std::string_view name) {
    if (name == "x" || name == "y" || name == "z") {
        script.refuse(span, fmt::format("'{}' is a coordinate, and cannot be given another meaning", name),
                      fmt::format("choose another name, such as 'p{}'", name));
    }
    if (!field::is_name(name)) {
        script.refuse(span, fmt::format("'{}' cannot be a name", name),
                      "a name has ASCII letters, digits and _, does not start with a digit, and is none of and, or, "
                      "not, in, true and false");
    }
}

std::vector<std::string> read_choices(const Toml& list) {
    list.expect(Kind::array, R"(a list such as ["hills", "peaks"])");
    if (list.children.empty()) list.refuse("a param needs at least one choice");
    std::vector<std::string> choices;
    std::unordered_set<std::string_view> seen;
    for (const Toml& choice : list.children) {
        choice.expect(Kind::text, "text in quotes");
        if (!seen.insert(choice.value.text).second)
            choice.refuse(fmt::format("'{}' is listed twice", choice.value.text));
        choices.push_back(choice.value.text);
    }
    return choices;
}

// Changes only what the entry gives, so that a recipe can retune a param of the one that it extends.
void read_param(const Toml& entry, Definition& param) {
    const Toml* value = &entry;
    if (entry.kind == Kind::table) {
        entry.expect_keys({"value", "min", "max", "step", "choices", "doc"}, "a param");
        value = entry.find("value");
        if (value == nullptr && !param.is_param)
            entry.refuse_key(fmt::format("the param '{}' needs a value", entry.key.text), "add value = ...");
        if (const Toml* choices = entry.find("choices")) param.choices = read_choices(*choices);
        if (const Toml* doc = entry.find("doc")) {
            doc->expect(Kind::text, "text in quotes");
            param.doc = doc->value.text;
        }
        for (const auto& [key, limit] : {std::pair{"min", &param.min}, {"max", &param.max}, {"step", &param.step}}) {
            if (const Toml* given = entry.find(key)) *limit = expression_of(*given);
        }
    }
    param.is_param = true;
    if (value == nullptr) return;
    if (!param.choices.empty()) value->expect(Kind::text, "one of the choices, in quotes");
    param.value = param.choices.empty() ? expression_of(*value) : Expression{value->value, {}};
}

FunctionDefinition read_function(const Toml& entry) {
    const field::Expr head = field::parse(entry.key).root;
    if (head.kind != field::Expr::Kind::call) {
        entry.refuse_key("a function needs its arguments, in brackets", R"-(write it like "ridge(p, k)" = "...")-");
    }
    if (head.children.size() > kMostArguments)
        entry.refuse_key(fmt::format("a function can have at most {} arguments", kMostArguments));
    FunctionDefinition function{entry.key, head.text, {}, expression_of(entry)};
    std::unordered_set<std::string_view> seen;
    for (const field::Expr& parameter : head.children) {
        if (parameter.kind != field::Expr::Kind::name)
            entry.key.refuse(parameter.span, "this must be just the argument's name");
        check_name(entry.key, parameter.span, parameter.text);
        if (!seen.insert(parameter.text).second)
            entry.key.refuse(parameter.span, fmt::format("'{}' is named twice", parameter.text));
        function.parameters.push_back(parameter.text);
    }
    return function;
}

class Merger {
  public:
    explicit Merger(const Assets* assets) : assets_(assets) {}

    void read(Source source) {
        const bool outermost = document_.sources.empty();
        document_.sources.push_back(source);
        const Toml root = read_toml(std::make_shared<const Source>(std::move(source)));
        check_top_level(root);
        if (const Toml* parent = root.find("extends")) read(parent_of(*parent));
        if (const Toml* seed = root.find("seed")) read_seed(*seed);
        const std::size_t inherited = document_.definitions.size();
        read_definitions(root);
        for (Definition& added : std::span(document_.definitions).subspan(inherited))
            added.is_addition = outermost && document_.sources.size() > 1;
        if (const Toml* functions = root.find("functions")) read_functions(*functions);
        document_.lists.merge(root);
    }

    Document finish() && {
        document_.lists.world.expect_keys(
            {"sea_level", "bounds", "y_range", "rock", "spawn", "view", "sky", "fog", "atlas", "tileset"}, "[world]");
        if (std::ranges::all_of(document_.definitions, &Definition::is_param) && document_.lists.biomes.empty()) {
            refuse(fmt::format("'{}' has no fields", document_.sources[0].name),
                   R"-(the least recipe is two lines: [fields], then height = "40 * perlin(period = 200)")-");
        }
        document_.library = std::make_shared<Library>(document_.sources, assets_);
        return std::move(document_);
    }

  private:
    static void check_top_level(const Toml& root) {
        if (const Toml* height = root.find("height"))
            height->refuse_key("'height' belongs in a table", "put the line [fields] above it");
        std::vector<std::string> keys = list_keys();
        keys.insert(keys.begin(), {"seed", "extends", "params", "fields", "functions"});
        root.expect_keys(keys, "a recipe");
    }

    [[nodiscard]] Source parent_of(const Toml& entry) const {
        entry.expect(Kind::text, "a recipe's name or file, in quotes");
        const std::string& name = entry.value.text;
        const std::string path = FileName::of(entry.value).path();
        auto parent = is_bare_name(name) ? built_in(name) : file_source(path);
        if (!parent && is_bare_name(name)) parent.error().help += fmt::format("; for a file, write '{}.toml'", name);
        if (!parent) entry.value.pass_on(entry.value.all(), parent.error());

        const auto same_file = [&](const Source& other) {
            return as_path(other.name).lexically_normal() == as_path(parent->name).lexically_normal() &&
                   other.built_in == parent->built_in;
        };
        if (std::ranges::any_of(document_.sources, same_file))
            entry.refuse(fmt::format("extending '{}' leads back to this recipe", name));
        if (document_.sources.size() == kLongestChain)
            entry.refuse(fmt::format("more than {} recipes extend one another", kLongestChain));
        return std::move(*parent);
    }

    [[nodiscard]] Result<Source> built_in(const std::string& name) const {
        if (std::optional<Source> kept = assets_ != nullptr ? assets_->built_in(name) : std::nullopt) return *kept;
        return catching_failure([&] { return built_in_source(name); });
    }

    [[nodiscard]] Result<Source> file_source(const std::string& path) const {
        if (assets_ == nullptr)
            return fail("this recipe was not read from a file, so it can extend only a built-in one");
        return assets_->read(path, kMaxRecipeBytes).map([&](std::string text) {
            return Source{path, std::move(text)};
        });
    }

    void read_seed(const Toml& entry) {
        const bool whole = entry.kind == Kind::number && entry.value.text.find('.') == std::string::npos;
        if (!whole) entry.expect(Kind::text, "a whole number, or text in quotes");
        const Result<Seed> seed = Seed::parse(entry.value.text);
        if (!seed) entry.refuse(seed.error().message, seed.error().help);
        document_.seed = *seed;
    }

    void read_definitions(const Toml& root) {
        std::unordered_set<std::string_view> in_this_file;
        for (const Toml& table : root.children) {
            const bool params = table.key.text == "params";
            if (!params && table.key.text != "fields") continue;
            table.expect(Kind::table, "a table");
            for (const Toml& entry : table.children) {
                const std::string& name = entry.key.text;
                check_name(entry.key, entry.key.all(), name);
                if (name == "seed" || name == "extends") {
                    entry.refuse_key(fmt::format("'{}' belongs at the top of the recipe", name),
                                     "move it above the first [table]");
                }
                if (!in_this_file.insert(name).second)
                    entry.refuse_key(fmt::format("'{}' is both a param and a field", name), "rename one of them");
                Definition& definition = named(name, definition_index_, document_.definitions);
                definition.name = entry.key;
                if (params) {
                    read_param(entry, definition);
                } else {
                    definition = {.name = entry.key, .value = expression_of(entry)};
                }
            }
        }
    }

    void read_functions(const Toml& table) {
        table.expect(Kind::table, "a table");
        std::unordered_set<std::string> in_this_file;
        for (const Toml& entry : table.children) {
            FunctionDefinition function = read_function(entry);
            const std::string name = function.name;
            if (!in_this_file.insert(name).second)
                entry.refuse_key(fmt::format("the function '{}' is defined twice", name));
            named(name, function_index_, document_.functions) = std::move(function);
        }
    }

    // The item of that name, which keeps its place if a recipe further up defined it.
    template <class Item>
    static Item& named(const std::string& name, std::unordered_map<std::string, std::size_t>& index,
                       std::vector<Item>& items) {
        const auto [place, added] = index.try_emplace(name, items.size());
        if (added) items.emplace_back();
        return items[place->second];
    }

    const Assets* assets_;
    Document document_;
    std::unordered_map<std::string, std::size_t> definition_index_;
    std::unordered_map<std::string, std::size_t> function_index_;
};

}  // namespace

Document read_document(Source source, const Assets* assets) {
    Merger merger(assets);
    merger.read(std::move(source));
    return std::move(merger).finish();
}

Source built_in_source(std::string_view name) {
    const auto recipes = built_in_recipes();
    const auto found = std::ranges::find(recipes, name, &BuiltInRecipe::name);
    if (found == recipes.end()) {
        refuse(fmt::format("there is no built-in recipe named '{}'", name),
               suggest(name, names_of(recipes), "built-in recipes"));
    }
    return {std::string(name), std::string(found->text), true};
}

}  // namespace drumlin::recipe
