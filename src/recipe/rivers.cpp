#include "recipe/rivers.hpp"

#include <algorithm>
#include <drumlin/surface.hpp>
#include <iterator>
#include <unordered_map>
#include <unordered_set>

namespace drumlin::recipe {
namespace {

using FunctionNames = std::unordered_set<std::string_view>;

template <class Visit>
void for_each_call(const field::Expr& expr, const Visit& visit) {
    if (expr.kind == field::Expr::Kind::call) visit(expr.text);
    for (const field::Expr& child : expr.children) for_each_call(child, visit);
}

bool calls_any(const Expression& expression, const FunctionNames& functions) {
    bool found = false;
    for_each_call(expression.root, [&](std::string_view name) { found = found || functions.contains(name); });
    return found;
}

/// erode(), and the recipe's functions that lead to it. None if one of them has taken its name.
FunctionNames functions_that_erode(const Document& document) {
    std::unordered_map<std::string_view, std::vector<std::string_view>> callers;
    for (const FunctionDefinition& function : document.functions) {
        if (function.name == "erode") return {};
        for_each_call(function.body.root, [&](std::string_view name) { callers[name].push_back(function.name); });
    }
    FunctionNames found;
    std::vector<std::string_view> waiting{"erode"};
    while (!waiting.empty()) {
        const std::string_view name = waiting.back();
        waiting.pop_back();
        if (found.insert(name).second) std::ranges::copy(callers[name], std::back_inserter(waiting));
    }
    return found;
}

bool reads(const field::Graph& graph, field::NodeId root, const field::Sampler* sampler) {
    return std::ranges::any_of(graph.extract(std::array{root}).nodes,
                               [&](const field::Node& node) { return node.sampler == sampler; });
}

}  // namespace

std::vector<std::string_view> definitions_that_erode(const Document& document) {
    const FunctionNames functions = functions_that_erode(document);
    std::vector<std::string_view> names;
    for (const Definition& definition : document.definitions) {
        if (calls_any(definition.value, functions)) names.emplace_back(definition.name.text);
    }
    return names;
}

std::vector<const Expression*> Rivers::needs(const Document& document, bool has_ground) {
    for (const std::string_view name : definitions_that_erode(document))
        needs_.push_back(field::parse({std::string(name)}));
    const FunctionNames functions = functions_that_erode(document);
    const bool erodes = !needs_.empty() ||
                        std::ranges::any_of(document.lists.formulas(),
                                            [&](const Expression* formula) { return calls_any(*formula, functions); });
    if (erodes && has_ground) needs_.push_back(field::parse({"height"}));
    std::vector<const Expression*> pointers;
    for (const Expression& need : needs_) pointers.push_back(&need);
    return pointers;
}

field::Value Rivers::erode(const field::Call& call, const erosion::Context& context) {
    if (call_) {
        call[0].refuse("a recipe can call erode() only once",
                       "erode the sum of the parts, and use 'protect' to spare some of it");
    }
    call_ = call[0];
    eroded_ = erosion::erode(call, context);
    return field::Value::number(eroded_->height);
}

void Rivers::check_ground(const field::Graph& graph, field::NodeId height, std::optional<field::NodeId> solid,
                          const Expression* blamed) {
    if (!eroded_ || !eroded_->has_water || height == eroded_->height) return;
    const field::Sampler* sampler = graph[eroded_->height].sampler;
    const bool changed = reads(graph, height, sampler);
    if (!changed && !(solid && reads(graph, *solid, sampler))) return eroded_.reset();
    const field::Argument place = blamed == nullptr ? *call_ : field::Argument{{}, &blamed->script, blamed->root.span};
    if (!changed) {
        place.refuse("'solid' uses the result of erode(), but 'height' is not that result, so the rivers have no beds",
                     "name the result 'height', or give erode() rivers = false");
    }
    place.refuse("'height' changes the result of erode(), which would strand its rivers and lakes",
                 "move the change inside, as in erode(base + change), or give erode() rivers = false");
}

field::NodeId Rivers::value(std::string_view name, field::Graph& graph, std::optional<double> sea_level) const {
    if (name == "water_level")
        return eroded_ && eroded_->has_water ? eroded_->water_level : graph.constant(sea_level.value_or(kNoWater));
    if (!eroded_) return graph.constant(name == "river_distance" ? erosion::river_sight() : 0);
    return name == "river_distance" ? eroded_->river_distance : name == "flow" ? eroded_->flow : eroded_->catchment;
}

std::shared_ptr<const erosion::Terrain> Rivers::terrain() const {
    return eroded_ && eroded_->has_water ? eroded_->terrain : nullptr;
}

}  // namespace drumlin::recipe
