#pragma once

// Pixel art for 2D maps, in a world's own colours. It is the same on every machine.

#include <array>
#include <cstdint>
#include <drumlin/autotile.hpp>

namespace drumlin {

/// The side of a generated tile, in pixels.
inline constexpr int kArtTilePixels = 16;

/// A corner set for each of `World::tiles()`, with water, shores, depths and cliffs. Fails past 250 tiles.
[[nodiscard]] Result<Tileset> terrain_art(const World& world);

/// An edge set for each kind of block, seen from the side. Fails past 4096 kinds.
[[nodiscard]] Result<Tileset> block_art(const World& world);

/// Fills in what is null: the tileset with the recipe's or else `terrain_art`, and the sprites with generated ones.
[[nodiscard]] Result<Autotiler> illustrate(const World& world, AutotileOptions options = {});

/// The bottom left corner of an object's tile, in the pixels of a map with that tileset. The tile is centred on the
/// foot, and reaches a quarter of a cell south of it. For a bare point it is the point.
[[nodiscard]] std::array<std::int64_t, 2> object_corner(const MapObject& object, const Tileset& map);

/// Draws the tiles of `grid` over `backdrop`, with every object that reaches into it.
/// Runs on the calling thread. Fails past 2^26 pixels.
[[nodiscard]] Result<Bitmap> paint_tiles(const Autotiler& tiler, const Grid& grid, Color backdrop);

}  // namespace drumlin
