#pragma once

#include <drumlin/world.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "erosion/erode.hpp"
#include "field/lower.hpp"
#include "recipe/cover.hpp"
#include "recipe/document.hpp"
#include "recipe/ground.hpp"
#include "recipe/props.hpp"
#include "recipe/scatter_table.hpp"
#include "recipe/world_table.hpp"

namespace drumlin::recipe {

struct NamedField {
    std::string name;
    field::NodeId node;
};

/// A document with its seed and params fixed: every expression has become a number or a node.
/// It points into the document.
struct Resolved {
    std::shared_ptr<const field::Graph> graph;
    Seed seed;
    std::vector<Param> params;
    std::vector<NamedField> fields;
    std::vector<NamedField> built_in_fields;  ///< Offered by name, after those above.
    WorldTable world;
    BlockTable blocks;
    Cover cover;
    field::NodeId water_level = 0;
    std::shared_ptr<const erosion::Terrain> rivers;  ///< Null if there are none.
    std::optional<Ground> ground;                    ///< Absent if the recipe has neither `height` nor `solid`.
    ScatterTable scatter;
    std::vector<PlacedProp> props;
    std::vector<field::StreamUse> streams;
};

[[nodiscard]] Result<Resolved> resolve(const Document& document, const WorldOptions& options, Simd simd);

}  // namespace drumlin::recipe
