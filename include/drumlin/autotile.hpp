#pragma once

// A world as the layers of a 2D game map.

#include <cstdint>
#include <drumlin/tileset.hpp>
#include <drumlin/world.hpp>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace drumlin {

/// 0 for none, or else 1 more than an index into `Tileset::tiles`, with any of the three flags.
using TileRef = std::uint32_t;
// As in Tiled: x and y are swapped first, and then mirrored.
inline constexpr TileRef kMirrorX = 0x80000000;
inline constexpr TileRef kMirrorY = 0x40000000;
inline constexpr TileRef kSwapAxes = 0x20000000;
inline constexpr TileRef kTileNumber = 0x0FFFFFFF;

// Terrains that are laid over the others, if a tileset has them.
inline constexpr std::string_view kSunTerrain = "@sun";  ///< On slopes that face north-west.
inline constexpr std::string_view kShadeTerrain = "@shade";
inline constexpr std::string_view kShoreTerrain = "@shore";
inline constexpr std::string_view kDeepTerrain = "@deep";
inline constexpr std::string_view kDeeperTerrain = "@deeper";
/// Its corners are the high ones, and its edges those that a cliff crosses.
inline constexpr std::string_view kCliffTerrain = "@cliff";

/// Whether a terrain's name ends in a word such as "water", "sea" or "river".
[[nodiscard]] bool names_water(std::string_view name);

struct AutotileOptions {
    std::shared_ptr<const Tileset> tileset = {};
    /// For the scatter rules that `tileset` has no tile for. May be null.
    std::shared_ptr<const Tileset> sprites = {};
    double step = 1;  ///< A tile's side, in metres.
    Detail detail = {};
    /// The rise from one line of cliffs to the next, in metres; 0 for none. By default it suits the world and the step.
    std::optional<double> cliffs = {};
};

/// A tree, a rock or a plant.
struct MapObject {
    double x = 0;  ///< Its foot, in tiles from the region's north-west corner.
    double y = 0;
    std::uint32_t rule = 0;
    const Tileset::Tile* tile = nullptr;  ///< Null for a bare point. Valid while the autotiler is.
    bool is_sprite = false;               ///< The tile is one of `AutotileOptions::sprites`.
};

struct TiledRegion {
    /// One for each of `Autotiler::layer_names()`, x fastest. One with no tiles may be empty.
    std::vector<std::vector<TileRef>> layers;
    std::vector<std::uint8_t> blocked;  ///< 1 for each tile that cannot be walked on.
    std::vector<MapObject> objects;     ///< From north to south.
    std::set<std::string> missing;      ///< A phrase for each transition that was needed, and that the tileset lacks.
};

/// Chooses tiles for a world. Immutable, cheap to copy and safe to share between threads.
///
/// A sample lies at its tile's north-west corner. A tile is the same in every region that holds it.
class Autotiler {
  public:
    /// Fails unless the tileset has a terrain, or a tile, named as each of `World::tiles()`.
    [[nodiscard]] static Result<Autotiler> create(const World& world, AutotileOptions options);

    /// With `cliffs` as it is in force.
    [[nodiscard]] const AutotileOptions& options() const;
    /// From the bottom up.
    [[nodiscard]] std::span<const std::string> layer_names() const;
    /// Works on the calling thread. `grid` must be flat, and have the options' step. Outside the world's bounds there
    /// is nothing.
    [[nodiscard]] Result<TiledRegion> region(const Grid& grid) const;

  private:
    struct State;
    explicit Autotiler(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

}  // namespace drumlin
