#include "recipe/rivers.hpp"

#include <algorithm>
#include <drumlin/surface.hpp>

namespace drumlin::recipe {
namespace {

bool calls_erode(const field::Expr& expr) {
    return (expr.kind == field::Expr::Kind::call && expr.text == "erode") ||
           std::ranges::any_of(expr.children, calls_erode);
}

bool reads(const field::Graph& graph, field::NodeId root, const field::Sampler* sampler) {
    return std::ranges::any_of(graph.extract(std::array{root}).nodes,
                               [&](const field::Node& node) { return node.sampler == sampler; });
}

}  // namespace

std::vector<const Expression*> Rivers::needs(const Document& document, bool has_ground) {
    if (std::ranges::find(document.functions, "erode", &FunctionDefinition::name) != document.functions.end())
        return {};
    for (const Definition& definition : document.definitions) {
        if (calls_erode(definition.value.root)) needs_.push_back(field::parse({definition.name.text}));
    }
    const bool erodes =
        !needs_.empty() ||
        std::ranges::any_of(document.functions, [](const auto& function) { return calls_erode(function.body.root); }) ||
        std::ranges::any_of(document.lists.formulas(), [](const auto* formula) { return calls_erode(formula->root); });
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
