#pragma once

#include <drumlin/world.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "field/lower.hpp"
#include "recipe/document.hpp"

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
    std::optional<double> sea_level;
    std::optional<Area> bounds;
    std::vector<field::StreamUse> streams;
};

[[nodiscard]] Result<Resolved> resolve(const Document& document, const WorldOptions& options, Simd simd);

}  // namespace drumlin::recipe
