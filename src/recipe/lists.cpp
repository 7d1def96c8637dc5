#include "recipe/lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <drumlin/blocks.hpp>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"

namespace drumlin::recipe {
namespace {

using Kind = Toml::Kind;

struct List {
    std::string_view key;
    std::vector<Toml> Lists::*entries;
    std::size_t most;
    /// Where the first match wins, what a recipe adds goes before what it inherits.
    bool adds_in_front;
    bool needs_names = true;
};

constexpr std::array<List, 7> kLists{{
    {"biomes", &Lists::biomes, 1024, true},
    {"materials", &Lists::materials, 1024, false},
    {"tiles", &Lists::tiles, 16384, false},
    {"blocks", &Lists::blocks, kMaxBlockTypes, false},
    {"rules", &Lists::rules, 1024, true, false},
    {"scatter", &Lists::scatter, 1024, true},
    {"props", &Lists::props, 16384, false},
}};

/// The keys, at any depth, whose values are expressions or lists of them.
const std::unordered_set<std::string_view>& formula_keys() {
    static const std::unordered_set<std::string_view> keys{
        "at",       "blend",    "cell",        "chunk_size", "chunks_per_frame", "clearance", "density",
        "depth",    "distance", "face_player", "fog",        "height",           "in_water",  "liquid",
        "origin",   "pitch",    "scale",       "sea_level",  "see_through",      "sink",      "size",
        "solid",    "spacing",  "spawn",       "speed",      "tile_pixels",      "tinted",    "turn",
        "variants", "weight",   "when",        "wireframe",  "y_range"};
    return keys;
}

void parse_formulas(Toml& value) {
    // A longer key is unknown, and will be refused. A copy of it for each item could fill the memory first.
    constexpr std::size_t kLongestKey = 64;
    for (Toml& child : value.children) {
        if (value.kind == Kind::array && value.key.text.size() <= kLongestKey) child.key = value.key;
        parse_formulas(child);
    }
    if (value.kind != Kind::array && value.kind != Kind::table && formula_keys().contains(value.key.text))
        value.formula = std::make_shared<const field::Expression>(expression_of(value));
}

void collect_formulas(const Toml& value, std::vector<const field::Expression*>& found) {
    if (value.formula) found.push_back(value.formula.get());
    for (const Toml& child : value.children) collect_formulas(child, found);
}

// Keys that are not given again keep their values. Of the tables within, only `view` is merged likewise.
void lay_over(Toml table, Toml& under) {
    std::unordered_map<std::string, std::size_t> places;
    for (std::size_t i = 0; i < under.children.size(); ++i) places.emplace(under.children[i].key.text, i);
    for (Toml& given : table.children) {
        const auto place = places.find(given.key.text);
        Toml& old = place == places.end() ? under.children.emplace_back() : under.children[place->second];
        if (given.key.text == "view" && given.kind == Kind::table && old.kind == Kind::table) {
            lay_over(std::move(given), old);
        } else {
            old = std::move(given);
        }
    }
}

void check_name(const Toml& entry, const List& list) {
    const Toml* name = entry.find("name");
    if (name == nullptr && !list.needs_names) return;
    if (name == nullptr) {
        for (const Toml& given : entry.children) {
            if (suggest(given.key.text, {"name"}, "").starts_with("did you mean"))
                given.refuse_key(fmt::format("[[{}]] has no key named '{}'", list.key, given.key.text),
                                 "did you mean 'name'?");
        }
        entry.refuse(fmt::format("each of [[{}]] needs a name", list.key), "add name = \"...\"");
    }
    name->expect(Kind::text, "text in quotes");
    if (name->value.text.empty() || std::ranges::any_of(name->value.text, is_control))
        name->refuse("a name cannot be empty, or hold a control character");
}

void merge_list(Toml given, const List& list, std::vector<Toml>& entries) {
    if (given.kind != Kind::array) {
        given.refuse_key(fmt::format("'{}' is a list of tables", list.key),
                         fmt::format("start each one with [[{}]], in double brackets", list.key));
    }
    if (given.children.empty()) entries.clear();
    std::unordered_map<std::string, std::size_t> inherited;
    for (std::size_t i = 0; i < entries.size(); ++i) inherited.emplace(name_of(entries[i]), i);
    std::unordered_set<std::string> seen;
    std::vector<Toml> added;
    for (Toml& entry : given.children) {
        entry.expect(Kind::table, "a table");
        check_name(entry, list);
        const std::string name(name_of(entry));
        if (!name.empty() && !seen.insert(name).second)
            entry.find("name")->refuse(fmt::format("two of [[{}]] are named '{}'", list.key, name));
        if (const auto old = inherited.find(name); !name.empty() && old != inherited.end()) {
            lay_over(std::move(entry), entries[old->second]);
            continue;
        }
        if (entries.size() + added.size() == list.most)
            entry.refuse(fmt::format("a recipe can have at most {} of [[{}]]", list.most, list.key));
        added.push_back(std::move(entry));
    }
    entries.insert(list.adds_in_front ? entries.begin() : entries.end(), std::make_move_iterator(added.begin()),
                   std::make_move_iterator(added.end()));
}

}  // namespace

void Lists::merge(const Toml& root) {
    const auto parsed = [](Toml value) {
        parse_formulas(value);
        return value;
    };
    if (const Toml* given = root.find("world")) {
        given->expect(Kind::table, "a table");
        lay_over(parsed(*given), world);
    }
    for (const List& list : kLists) {
        if (const Toml* given = root.find(list.key)) merge_list(parsed(*given), list, this->*list.entries);
    }
}

std::vector<const field::Expression*> Lists::formulas() const {
    std::vector<const field::Expression*> found;
    collect_formulas(world, found);
    for (const List& list : kLists) {
        for (const Toml& entry : this->*list.entries) collect_formulas(entry, found);
    }
    return found;
}

std::vector<const field::Expression*> formulas_in(const Toml* value) {
    std::vector<const field::Expression*> found;
    if (value != nullptr) collect_formulas(*value, found);
    return found;
}

std::vector<std::string> list_keys() {
    std::vector<std::string> keys{"world"};
    for (const List& list : kLists) keys.emplace_back(list.key);
    return keys;
}

std::string_view name_of(const Toml& entry) {
    const Toml* name = entry.find("name");
    return name == nullptr ? std::string_view() : name->value.text;
}

field::Expression expression_of(const Toml& value) {
    if (value.kind != Kind::number && value.kind != Kind::boolean)
        value.expect(Kind::text, "a number, or an expression in quotes");
    return field::parse(value.value);
}

}  // namespace drumlin::recipe
