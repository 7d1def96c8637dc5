#pragma once

#include <cstddef>
#include <cstdint>
#include <drumlin/quadtree.hpp>
#include <drumlin/world.hpp>
#include <vector>

namespace drumlin {

enum class MapLayer : std::uint8_t { tiles, biomes };

struct TileMapOptions {
    double cell = 1;  ///< At level 0, in metres.
    int cells = 64;   ///< Along a page's side: a power of two from 4 to 1024.
    MapLayer layer = MapLayer::tiles;
};

struct TilePage {
    PieceKey key;
    Area area;
    /// Into `World::tiles()` or `World::biomes()`, x fastest. `kNoTile` only for a cell wholly outside the bounds.
    std::vector<std::uint16_t> indexes;

    [[nodiscard]] std::size_t bytes() const { return sizeof(TilePage) + indexes.capacity() * sizeof(std::uint16_t); }
};

/// A world as pages of tiles, at every zoom. Immutable, cheap to copy and safe to share between threads.
///
/// A cell shows what is at its north-west corner, or at its first point inside the bounds. Level 0 has full detail,
/// and the others leave out features smaller than their cells.
class TileMap {
  public:
    [[nodiscard]] static Result<TileMap> create(const World& world, const TileMapOptions& options = {});

    [[nodiscard]] const Quadtree& quadtree() const { return quadtree_; }
    /// Works on the calling thread. Fails unless the quadtree has `key`, and where `World::surface` would.
    [[nodiscard]] Result<TilePage> page(const PieceKey& key) const;

  private:
    TileMap(World world, const Quadtree& quadtree, MapLayer layer)
        : world_(std::move(world)), quadtree_(quadtree), layer_(layer) {}

    World world_;
    Quadtree quadtree_;
    MapLayer layer_;
};

}  // namespace drumlin
