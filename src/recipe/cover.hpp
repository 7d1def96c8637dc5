#pragma once

#include <drumlin/surface.hpp>
#include <optional>
#include <vector>

#include "recipe/block_table.hpp"
#include "recipe/lists.hpp"

namespace drumlin::recipe {

/// What covers the ground, seen from above. Every node is flat.
struct Cover {
    std::vector<Swatch> biomes;
    std::vector<Swatch> materials;
    std::vector<Swatch> tiles;
    bool has_colors = false;
    field::NodeId biome = 0;
    field::NodeId tile = 0;                ///< Whole, and within `tiles`.
    std::array<field::NodeId, 3> color{};  ///< From 0 to 255, not yet rounded.
    std::vector<field::NodeId> weights;
};

/// `biomes` are the entries in force and `biome` their index; `tile` is the recipe's field of that name.
/// Throws a `Failure`.
[[nodiscard]] Cover read_cover(const Lists& lists, const std::vector<Toml>& biomes, field::NodeId biome,
                               std::optional<field::NodeId> tile, const BlockTable& blocks, const Reader& reader);

}  // namespace drumlin::recipe
