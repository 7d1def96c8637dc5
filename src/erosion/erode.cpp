#include "erosion/erode.hpp"

#include <fmt/format.h>

#include "erosion/view.hpp"

namespace drumlin::erosion {
namespace {

using field::NodeId;

// 0 has a meaning of its own.
float optional_size(const field::Call& call, std::string_view name, Range allowed) {
    const double size = call.constant(name, {0, allowed.high});
    return static_cast<float>(size == 0 ? 0 : call.constant(name, allowed));
}

NodeId flat_argument(const field::Call& call, std::string_view name) {
    const NodeId node = call.number(name);
    if ((call.graph()[node].axes & field::bit_of(field::kY)) != 0) {
        call.get(name).refuse(fmt::format("erode()'s '{}' cannot depend on y", name),
                              "put caves and overhangs in 'solid'; a 2D noise takes x and z");
    }
    return node;
}

}  // namespace

field::Function erode_function() {
    return {
        {"erode",
         {{"base"},
          {"scale", "4000"},
          {"strength", "1"},
          {"river_width", "0"},
          {"protect", "0"},
          {"terraces", "0"},
          {"roughness", "1"},
          {"rivers", "true"},
          {"salt", "'...'"}}},
        "Erosion",
        "The heights of base, carved into valleys and ridges, with rivers that run to the sea or a lake. Coasts and "
        "peaks stay. scale is the width of a typical land mass, and river_width that of a river draining a square "
        "kilometre (0 suits it to the scale). Where protect is 1 the base is left as it is. terraces is the height "
        "of a layer of rock. Once in a recipe, as its height.",
        nullptr};
}

Eroded erode(const field::Call& call, const Context& context) {
    field::Graph& graph = call.graph();
    const Settings settings{.scale = call.constant("scale", {100, 1e6}),
                            .strength = static_cast<float>(call.constant("strength", {0.1, 3})),
                            .river_width = optional_size(call, "river_width", {1, 50}),
                            .terraces = optional_size(call, "terraces", {1, 1000}),
                            .roughness = static_cast<float>(call.constant("roughness", {0, 4})),
                            .rivers = call.flag("rivers"),
                            .sea_level = context.sea_level,
                            .stream = call.stream(),
                            .cache_bytes = context.cache_bytes};
    if (std::abs(context.sea_level.value_or(0)) > kHeightLimit) {
        call[0].refuse(
            fmt::format("erode() needs a 'sea_level' within {} of 0, but it is {}", kHeightLimit, *context.sea_level));
    }
    const NodeId mask = flat_argument(call, "protect");
    std::optional<Source> protect;
    if (!graph.is_constant(mask) || graph[mask].value != 0) protect.emplace(graph, mask);
    const auto terrain = std::make_shared<const Terrain>(
        Model(settings, Source(graph, flat_argument(call, "base")), std::move(protect), graph.simd()));

    const auto node_for = [&](Output output) {
        const field::Sampler& view = graph.keep(fmt::format("erode {}", static_cast<int>(output)), 0,
                                                [&] { return std::make_unique<View>(terrain, output); });
        return graph.sample(view, field::Type::f64, std::array<NodeId, 2>{field::kX, field::kZ});
    };
    return {.terrain = terrain,
            .has_water = settings.rivers,
            .height = node_for(Output::height),
            .water_level = node_for(Output::water_level),
            .river_distance = node_for(Output::river_distance),
            .catchment = node_for(Output::catchment),
            .flow = node_for(Output::flow)};
}

double river_sight() { return kRiverSight; }

}  // namespace drumlin::erosion
