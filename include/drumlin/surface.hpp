#pragma once

// What covers the ground, seen from above.

#include <cstdint>
#include <drumlin/color.hpp>
#include <drumlin/grid.hpp>
#include <span>
#include <string>

namespace drumlin {

/// A biome, a material or a tile.
struct Swatch {
    std::string name;
    Color color = {};
};

/// The tile outside a world's bounds.
inline constexpr std::uint16_t kNoTile = 0xFFFF;

/// The water level where there is no water at any depth.
inline constexpr float kNoWater = -static_cast<float>(kWorldLimit);

/// Where `World::surface` writes. Each array is empty, and then is not computed, or has one item for each sample.
struct Surface {
    std::span<float> height = {};
    std::span<float> water_level = {};    ///< Water stands wherever this is above `height`.
    std::span<std::uint16_t> biome = {};  ///< Indexes `World::biomes()`.
    std::span<std::uint16_t> tile = {};   ///< Indexes `World::tiles()`; `kNoTile` outside the world's bounds.
    std::span<Color> color = {};          ///< The materials' colours, mixed by weight; unlit, and with no water.
    /// One whole plane of samples for each of `World::materials()`. At a sample they sum to 1.
    std::span<float> weights = {};
    /// One whole plane for each of `World::scatter_rules()`: about how many of its instances stand on a square metre
    /// there, for views too coarse to show them.
    std::span<float> density = {};
};

}  // namespace drumlin
