#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <drumlin/quadtree.hpp>
#include <drumlin/world.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace drumlin {

struct HeightMeshOptions {
    double cell = 1;  ///< At level 0, in metres.
    int cells = 32;   ///< Along a tile's side: a power of two from 4 to 128.
    /// Tiles of this many of the finest levels list their scatter: all of it at level 0, and at the others
    /// the rules that are at least a cell tall.
    int scatter_levels = 0;
    std::optional<Simd> simd = {};  ///< `default_simd()` by default.
};

/// The ground at a vertex, as one level sees it.
struct GroundPoint {
    float y = 0;
    std::int16_t normal_x = 0;  ///< In 32767ths. The normal's y is the positive rest of its unit length.
    std::int16_t normal_z = 0;
    Color color = {};
    std::uint8_t padding = 0;

    friend bool operator==(const GroundPoint&, const GroundPoint&) = default;
};

/// Draw it at `own * (1 - morph) + parent * morph`. At a morph of 1 a tile has its parent's shape.
struct HeightVertex {
    float x = 0;  ///< From the corner of the tile's `area`.
    float z = 0;
    GroundPoint own;
    GroundPoint parent;

    friend bool operator==(const HeightVertex&, const HeightVertex&) = default;
};
static_assert(sizeof(HeightVertex) == 32);

/// The water's y at a vertex. Where the ground is dry it is at or under the ground.
struct WaterVertex {
    float own = 0;
    float parent = 0;

    friend bool operator==(const WaterVertex&, const WaterVertex&) = default;
};

struct HeightTile {
    PieceKey key;
    Area area;   ///< The whole square.
    Box bounds;  ///< In the world. Holds the ground and the open water at any morph, but not the scatter.
    /// `cells + 1` rows of as many, x fastest. Those outside the world's bounds are moved onto them.
    std::vector<HeightVertex> vertices;
    std::vector<WaterVertex> water;  ///< One for each vertex, or none in a dry tile.
    std::vector<Instance> scatter;

    [[nodiscard]] std::size_t bytes() const;
};

/// How a tile meets the eight around it, each of which must be within one level of it.
struct Borders {
    enum Bit : std::uint8_t {
        west = 1,
        east = 2,
        north = 4,
        south = 8,
        north_west = 16,
        north_east = 32,
        south_west = 64,
        south_east = 128,
    };

    std::uint8_t coarser = 0;
    std::uint8_t finer = 0;

    /// The morph that keeps a vertex joined: 1 if it touches a coarser tile, 0 if a finer, and otherwise `wanted`.
    [[nodiscard]] float morph_at(int column, int row, int cells, float wanted) const;

    friend bool operator==(const Borders&, const Borders&) = default;
};

/// Triangles that need no special shader. They run counter-clockwise as seen from above.
struct PlainMesh {
    std::vector<std::array<float, 3>> positions;  ///< x and z are from the corner of the tile's `area`.
    std::vector<std::array<float, 3>> normals;
    std::vector<Color> colors;  ///< Empty for water.
    std::vector<std::uint32_t> indices;
};

/// A world's `height` as tiles at every level. Immutable, cheap to copy and safe to share between threads.
///
/// Level 0 has full detail, and the others leave out features smaller than their cells. Tiles of one level have
/// the same bits along the sides that they share.
class HeightMesher {
  public:
    [[nodiscard]] static Result<HeightMesher> create(const World& world, const HeightMeshOptions& options = {});

    [[nodiscard]] const Quadtree& quadtree() const;
    /// Works on the calling thread. Fails unless the quadtree has `key`, and where `World::surface` would.
    [[nodiscard]] Result<HeightTile> tile(const PieceKey& key) const;

    /// Triangles for any tile, counter-clockwise from above. There are 16 lists, told apart by `borders.coarser % 16`
    /// and valid while this mesher is.
    [[nodiscard]] std::span<const std::uint16_t> indices(Borders borders = {}) const;

    // These take a tile that this mesher made.

    /// Those triangles that have water above the ground at some morph.
    [[nodiscard]] std::vector<std::uint16_t> water_indices(const HeightTile& tile, Borders borders = {}) const;
    /// The tile joined to its neighbours, with no empty triangle or unused vertex. Give all tiles the same `morph`.
    [[nodiscard]] PlainMesh ground(const HeightTile& tile, Borders borders = {}, float morph = 0) const;
    [[nodiscard]] PlainMesh water(const HeightTile& tile, Borders borders = {}, float morph = 0) const;

  private:
    struct State;
    explicit HeightMesher(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

}  // namespace drumlin
