#pragma once

// A tileset's terrains, joined across its Wang sets by name, and the tiles for each way that they can meet.

#include <array>
#include <cstdint>
#include <drumlin/autotile.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace drumlin::tiles {

/// 0 is none. Where two meet, the one with the higher number lies on top.
using TerrainId = std::uint16_t;
/// Clockwise from the top edge, edges and corners in turn.
using Rim = std::array<TerrainId, 8>;

/// Bit i stands for place i of a rim.
inline constexpr unsigned kEdgePlaces = 0x55;
inline constexpr unsigned kCornerPlaces = 0xAA;

/// Tiles that can take each other's place.
class Variants {
  public:
    void add(TileRef tile, double weight);
    [[nodiscard]] bool empty() const { return tiles_.empty(); }
    /// One with no weight is chosen only if none has any.
    [[nodiscard]] TileRef pick(std::uint32_t luck) const;

  private:
    std::vector<TileRef> tiles_;
    std::vector<double> sums_;
};

/// Chooses among variants by a tile's place in the world, which may wrap around.
[[nodiscard]] inline std::uint32_t luck_at(std::uint32_t salt, std::uint32_t column, std::uint32_t row) {
    std::uint64_t bits = (std::uint64_t{row} << 32U | column) * 0x9E3779B97F4A7C15 + salt;
    bits = (bits ^ bits >> 31U) * 0xBF58476D1CE4E5B9;
    return (bits ^ bits >> 29U) * 0x94D049BB133111EB >> 32U;
}

/// A name without its letter case, spaces, hyphens or underscores.
[[nodiscard]] std::string loose_name(std::string_view name);

class WangIndex {
  public:
    struct Terrain {
        std::string name;
        unsigned places = 0;  ///< Those that decide its tiles where it lies on top. None if it has only whole tiles.
        bool is_water = false;
        bool collides = false;
        bool overlays = false;  ///< It has tiles that leave part of their rim to what is beneath.
        Variants whole = {};
        Variants lone = {};  ///< Tiles of its class that are in no Wang set.
    };

    /// A terrain, a set of one terrain or a tile's class answers to the one of `wanted` that it is named as.
    WangIndex(const Tileset& tileset, const std::vector<std::string>& wanted);

    /// 0 if there is none.
    [[nodiscard]] TerrainId find(std::string_view name) const;
    /// The error for a name that `find` does not know. `what` is like "the biome".
    [[nodiscard]] Error lacks(std::string_view what, std::string_view name) const;
    /// The first stands for none.
    [[nodiscard]] const std::vector<Terrain>& terrains() const { return terrains_; }

    /// Null if there is none.
    [[nodiscard]] const Variants* exact(const Rim& rim) const;
    /// The tiles that have `terrain` at those places, and nothing at the others.
    [[nodiscard]] const Variants* overlay(TerrainId terrain, unsigned places) const;
    /// Of the rims made from the terrains of `rim` alone, the one that differs in the fewest places. It has an empty
    /// place only if `rim` does. Null if there is none.
    [[nodiscard]] const Variants* nearest(const Rim& rim, unsigned places) const;
    /// Whether any tile shows the two side by side.
    [[nodiscard]] bool joins(TerrainId a, TerrainId b) const;

  private:
    void add_tiles(const Tileset& tileset, const Tileset::WangSet& set, const std::vector<TerrainId>& ids, bool turned);

    std::string source_;
    std::vector<Terrain> terrains_;
    std::map<std::string, TerrainId, std::less<>> by_name_;
    std::map<std::string, TerrainId> by_loose_name_;
    std::map<Rim, Variants> rims_;
    std::set<std::pair<TerrainId, TerrainId>> joined_;
};

}  // namespace drumlin::tiles
