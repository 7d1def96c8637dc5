#pragma once

#include <optional>
#include <vector>

#include "recipe/block_table.hpp"
#include "recipe/lists.hpp"

namespace drumlin::recipe {

/// No layer is deeper than this, in blocks.
inline constexpr std::int32_t kDeepestLayer = 4096;
/// Whole heights are clamped to this on either side of 0, so that they are exact as floats.
inline constexpr double kHighestBlock = 8388608;

/// The land and water of a world, and what they are made of.
struct Ground {
    struct Layer {
        BlockId block;
        field::NodeId depth;  ///< Flat and whole, from 0 to `kDeepestLayer`.
    };
    struct Soil {
        std::vector<Layer> layers;
        bool all_surfaces = false;
    };
    struct Rule {
        BlockId block;
        std::vector<BlockId> replace;
        field::NodeId when;
    };

    field::NodeId height = 0;
    field::NodeId water_level = 0;
    /// Flat and whole: water fills what is not solid where floor <= y < water_top.
    field::NodeId floor = 0;
    field::NodeId water_top = 0;
    /// The recipe's `solid`, with room for a block of water in rivers and lakes, and no caves that would drain them.
    field::NodeId solid = 0;
    /// Where to look for a column's highest solid block. Absent if `solid` is just y < floor.
    std::optional<Layers> search;
    /// `height` and `water_level` one metre west, east, north and south, if anything is likely to read them there.
    std::array<field::NodeId, 4> heights_around{};
    std::array<field::NodeId, 4> waters_around{};

    BlockId rock = 0;
    std::vector<Soil> soils;  ///< By biome.
    std::vector<Rule> rules;
};

/// The fields that a ground is made from. `solid` is absent if the recipe leaves it as y < height.
struct GroundFields {
    field::NodeId height;
    field::NodeId water_level;
    field::NodeId river_distance;
    std::optional<field::NodeId> solid;
    Layers y_range;
};

/// Where a world with no `y_range` is searched for its surface.
[[nodiscard]] constexpr Layers default_y_range(bool has_height) {
    return has_height ? Layers{-16384, 16384} : Layers{-512, 512};
}

// `biomes` are the entries in force. These throw a `Failure`.

[[nodiscard]] std::vector<Ground::Soil> read_soils(const std::vector<Toml>& biomes, const BlockTable& blocks,
                                                   const Reader& reader);
[[nodiscard]] Ground read_ground(const GroundFields& fields, std::optional<double> sea_level, const Lists& lists,
                                 const std::vector<Toml>& biomes, const BlockTable& blocks, const Reader& reader);

}  // namespace drumlin::recipe
