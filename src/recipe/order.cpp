#include "recipe/order.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "recipe/functions.hpp"

namespace drumlin::recipe {
namespace {

using field::Expr;

constexpr const char* kBiomeAdvice =
    "to shape the ground by biome, give biomes a 'height' and use biome_height; their conditions then cannot read "
    "height";

/// What to write for a function that other tools have.
constexpr std::array<std::pair<std::string_view, std::string_view>, 15> kOtherNames{{
    {"lerp", "mix(a, b, t)"},
    {"noise", "perlin(period = 200)"},
    {"fbm", "perlin(period = 200, octaves = 5)"},
    {"ridged", "perlin(period = 200, octaves = 5, fractal = 'ridged')"},
    {"billow", "perlin(period = 200, octaves = 5, fractal = 'billow')"},
    {"voronoi", "cellular(period = 200)"},
    {"worley", "cellular(period = 200)"},
    {"distance", "length(x - X, z - Z)"},
    {"hypot", "length(a, b)"},
    {"saturate", "clamp(value)"},
    {"step", "(value >= edge)"},
    {"sign", "((value > 0) - (value < 0))"},
    {"ceil", "-floor(-value)"},
    {"fract", "mod(value, 1)"},
    {"tan", "sin(radians) / cos(radians)"},
}};

struct Use {
    std::size_t item;
    const Script* script;
    field::Span span;
};

// A definition or a function; or, with no name, a setting that nothing can refer to.
struct Item {
    enum class State : std::uint8_t { waiting, open, done };

    std::string label;
    const Definition* definition = nullptr;
    bool is_function = false;
    bool used = false;
    std::vector<Use> uses = {};
    State state = State::waiting;
};

class Orderer {
  public:
    Orderer(const Document& document, std::span<const Definition> implied, std::span<const Expression* const> wanted,
            const field::Lowerer& lowerer)
        : lowerer_(lowerer) {
        for (const Definition& definition : document.definitions) add(definition);
        for (const FunctionDefinition& function : document.functions) {
            functions_[function.name] = items_.size();
            items_.push_back({.label = function.name + "()", .is_function = true});
        }
        const std::size_t settings = items_.size();
        items_.emplace_back();
        sea_level_ = items_.size();
        items_.push_back({.label = "sea_level"});
        roots_ = items_.size();
        for (const Definition& definition : implied) add(definition);

        for (std::size_t i = 0; i < items_.size(); ++i) {
            const Definition* definition = items_[i].definition;
            if (definition == nullptr) continue;
            if (definition->choices.empty()) scan(definition->value, i);
            for (const Expression* need : definition->needs) scan(*need, i);
            for (const auto* limit : {&definition->min, &definition->max, &definition->step}) {
                if (*limit) scan(**limit, settings);
            }
        }
        for (const Expression* formula : document.lists.formulas()) scan(*formula, settings);
        for (const Expression* formula : wanted) scan(*formula, settings);
        for (const Expression* formula : formulas_in(document.lists.world.find("sea_level")))
            scan(*formula, sea_level_);
        for (const FunctionDefinition& function : document.functions) {
            locals_ = {function.parameters.begin(), function.parameters.end()};
            scan(function.body, functions_.at(function.name));
        }
        refuse_idle_overrides();
        if (document.lists.world.find("sea_level") == nullptr) refuse_idle_sea_level();
    }

    std::vector<const Definition*> order() {
        // Depth first, on a stack of our own: a chain of fields can be very long.
        std::vector<const Definition*> sorted;
        for (std::size_t root = 0; root < roots_; ++root) {
            open(root);
            while (!path_.empty()) {
                Item& item = items_[path_.back().first];
                if (std::size_t& next = path_.back().second; next < item.uses.size()) {
                    open(item.uses[next++].item);
                    continue;
                }
                item.state = Item::State::done;
                if (item.definition != nullptr) sorted.push_back(item.definition);
                path_.pop_back();
            }
        }
        return sorted;
    }

  private:
    void add(const Definition& definition) {
        values_[definition.name.text] = items_.size();
        items_.push_back({.label = definition.name.text, .definition = &definition});
    }

    // A param that a recipe adds to the one it extends, and never uses, was meant to replace one.
    void refuse_idle_overrides() const {
        for (const Item& item : items_) {
            if (item.definition == nullptr || !item.definition->is_param || !item.definition->is_addition || item.used)
                continue;
            std::vector<std::string> inherited;
            for (const Item& other : items_) {
                if (other.definition != nullptr && other.definition->is_param && !other.definition->is_addition)
                    inherited.push_back(other.label);
            }
            const Script& name = item.definition->name;
            name.refuse(
                name.all(),
                fmt::format("the param '{}' is not used, and replaces none of the extended recipe's", name.text),
                suggest(name.text, inherited, "params"));
        }
    }

    void refuse_idle_sea_level() const {
        const auto found = values_.find("sea_level");
        if (found == values_.end() || items_[found->second].used) return;
        const Definition& level = *items_[found->second].definition;
        level.name.refuse(level.name.all(), "this 'sea_level' makes no sea, and nothing uses it",
                          level.is_param ? R"(add sea_level = "sea_level" under [world])" : "move it under [world]");
    }

    void scan(const Expression& expression, std::size_t user) { scan(expression.root, expression.script, user); }

    void scan(const Expr& expr, const Script& script, std::size_t user) {
        if (expr.kind == Expr::Kind::name && !locals_.contains(expr.text) && !lowerer_.has_value(expr.text)) {
            const auto found = values_.find(expr.text);
            if (found == values_.end()) unknown_value(expr, script, items_[user].definition);
            items_[user].uses.push_back({found->second, &script, expr.span});
            items_[found->second].used = true;
        }
        if (expr.kind == Expr::Kind::call) {
            const field::Signature* signature = lowerer_.signature_of(expr.text, script);
            if (signature == nullptr) unknown_function(expr, script);
            static_cast<void>(signature->bind(expr, script));
            if (lowerer_.user_function(expr.text, script) != nullptr) {
                items_[user].uses.push_back({functions_.at(expr.text), &script, expr.name_span()});
            } else if (expr.text == "erode") {
                items_[user].uses.push_back({sea_level_, &script, expr.name_span()});
            }
        }
        for (const Expr& child : expr.children) scan(child, script, user);
    }

    static std::vector<std::string> sorted(std::vector<std::string> names,
                                           const std::unordered_map<std::string_view, std::size_t>& more) {
        for (const auto& entry : more) names.emplace_back(entry.first);
        std::ranges::sort(names);
        return names;
    }

    [[noreturn]] void unknown_value(const Expr& expr, const Script& script, const Definition* user) const {
        std::string help = suggest(expr.text, sorted({locals_.begin(), locals_.end()}, values_), "names");
        if (!help.starts_with("did you mean")) {
            if (user != nullptr && user->is_param)
                help = R"(for a choice, write { value = "a", choices = ["a", "b"] })";
            const std::size_t before = std::string_view(script.text).substr(0, expr.span.begin).find_last_not_of(' ');
            if (before != std::string::npos && script.text[before] == '=')
                help += fmt::format("; text needs quotes, as in '{}'", expr.text);
        }
        if (expr.text == "sea_level") help = "this world has no sea: add sea_level = 0 under [world]";
        if (const field::Signature* function = lowerer_.signature_of(expr.text, script))
            help = fmt::format("it is a function: {}", function->to_text());
        script.refuse(expr.span, fmt::format("there is no param or field named '{}'", expr.text), help);
    }

    [[noreturn]] void unknown_function(const Expr& expr, const Script& script) const {
        std::string help = suggest(expr.text, sorted(names_of(function_table()), functions_), "functions");
        if (!help.starts_with("did you mean")) help = "'drumlin list --functions' shows them all";
        for (const auto& [name, ours] : kOtherNames) {
            if (name == expr.text) help = fmt::format("write {}", ours);
        }
        if (values_.contains(expr.text))
            help = fmt::format("to read a field at another place, write at({}, X, Z)", expr.text);
        script.refuse(expr.name_span(), fmt::format("there is no function named '{}'", expr.text), help);
    }

    void open(std::size_t index) {
        if (items_[index].state == Item::State::open) cycle(index);
        if (items_[index].state == Item::State::done) return;
        items_[index].state = Item::State::open;
        path_.emplace_back(index, 0);
    }

    [[noreturn]] void cycle(std::size_t start) const {
        constexpr std::size_t kMostShown = 12;
        std::vector<std::string> labels;
        const Use* blamed = nullptr;
        for (auto step = std::ranges::find(path_, start, &std::pair<std::size_t, std::size_t>::first);
             step != path_.end(); ++step) {
            const Item& item = items_[step->first];
            if (labels.size() <= kMostShown) labels.push_back(labels.size() < kMostShown ? item.label : "...");
            const Use& use = item.uses[step->second - 1];
            if (blamed == nullptr || !blamed->script->source) blamed = &use;
        }
        const bool through_biomes = std::ranges::any_of(
            labels, [](const std::string& label) { return label == "biome" || label == "biome_height"; });
        const Item& first = items_[start];
        const std::string chain = fmt::format("{} -> {}", fmt::join(labels, " -> "), first.label);
        blamed->script->refuse(
            blamed->span,
            first.is_function ? fmt::format("{} calls itself, so it would expand without bound: {}", first.label, chain)
                              : fmt::format("'{}' depends on itself, in a cycle: {}", first.label, chain),
            first.is_function ? ""
            : through_biomes  ? kBiomeAdvice
                              : "give the earlier stage a name of its own");
    }

    const field::Lowerer& lowerer_;
    std::vector<Item> items_;
    std::size_t sea_level_ = 0;  // The item for the setting, which erode() reads.
    std::size_t roots_ = 0;      // Items past these are implied.
    std::unordered_map<std::string_view, std::size_t> values_;
    std::unordered_map<std::string_view, std::size_t> functions_;
    std::unordered_set<std::string_view> locals_;
    std::vector<std::pair<std::size_t, std::size_t>> path_;  // Open items, each with its next use.
};

}  // namespace

std::vector<const Definition*> in_order_of_use(const Document& document, std::span<const Definition> implied,
                                               std::span<const Expression* const> wanted,
                                               const field::Lowerer& lowerer) {
    return Orderer(document, implied, wanted, lowerer).order();
}

}  // namespace drumlin::recipe
