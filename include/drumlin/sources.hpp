#pragma once

// What a `Streamer` can load. Bad options are reported when it takes the source.

#include <drumlin/height_mesh.hpp>
#include <drumlin/streamer.hpp>
#include <drumlin/tile_map.hpp>
#include <drumlin/voxel_world.hpp>
#include <functional>
#include <memory>

namespace drumlin {

struct RingOptions {
    /// From 2 to 16: a tile gives way to its four children within this many of its own sides of the focus.
    double sharpness = 2.5;
    /// The most to use. With 1, every tile has the finest cells.
    int levels = Quadtree::kLevels;
};

/// Rings of tiles that coarsen with distance. The visible ones never overlap and always join without a crack.
[[nodiscard]] StreamSource<HeightTile> source_of(const HeightMesher& mesher, const RingOptions& options = {});

/// Pages at the zoom that `Focus::cell` asks for, after three coarser levels. Draw the visible ones in their order:
/// while pages are missing, finer ones lie over coarser.
[[nodiscard]] StreamSource<TilePage> source_of(const TileMap& map);

struct ChunkStreamOptions {
    /// Every chunk this near the focus is loaded, however deep. At most 512.
    double reach = 96;
    /// Farther off, the surface is loaded at any height, with the edited chunks and this many blocks beneath it.
    /// At most 8192.
    int depth = 0;
    VoxelMeshOptions mesh = {};
    /// Unless 0, chunks farther than this come in rings this wide, each filled by going round it. Neighbours share
    /// much of their work, so a wide radius then loads about twice as fast as strictly from the nearest.
    double ring = 0;
};

/// Meshes of chunks, which follow the edits to `voxels`. Empty ones are not delivered.
[[nodiscard]] StreamSource<ChunkMesh> source_of(const VoxelWorld& voxels, const ChunkStreamOptions& options = {});
[[nodiscard]] inline ChunkPos chunk_of(const PieceKey& key) { return {key.x, key.y, key.z}; }

/// What the survey of a column of chunks found.
struct ChunkColumn {
    std::int64_t x = 0;
    std::int64_t z = 0;
    std::int64_t lowest = 0;           ///< Chunks beneath this are buried.
    std::vector<std::int64_t> chunks;  ///< Those from it up that may hold more than air, rising. All are loaded.
};
/// The level of a column's key. A chunk's is 0.
inline constexpr int kColumnLevel = 1;

namespace streaming {

struct Made {
    std::shared_ptr<const void> piece;
    std::size_t bytes = 0;                   ///< A piece of 0 bytes is not for the host.
    std::shared_ptr<const void> notes = {};  ///< What the streamer keeps for its own plans.
};
using Maker = std::function<Result<Made>(const PieceKey&)>;

template <class Piece>
[[nodiscard]] Made made_of(Piece piece) {
    const std::size_t bytes = piece.bytes();
    return {std::make_shared<const Piece>(std::move(piece)), bytes};
}

template <class Piece>
[[nodiscard]] Maker maker_of(std::function<Result<Piece>(const PieceKey&)> make) {
    return [typed = std::move(make)](const PieceKey& key) { return typed(key).map(made_of<Piece>); };
}

[[nodiscard]] std::shared_ptr<const Form> pages_of(const Quadtree& quadtree, Maker make);
[[nodiscard]] std::shared_ptr<const Form> rings_of(const Quadtree& quadtree, const RingOptions& options, Maker make);
[[nodiscard]] std::shared_ptr<const Form> columns_of(const VoxelWorld& voxels, const ChunkStreamOptions& options,
                                                     Maker make_chunk,
                                                     std::function<Result<Made>(const ChunkColumn&)> make_column);

}  // namespace streaming

// Pieces of the host's own kind, which has a positive `bytes()`. Several threads may call `make` at once. What it
// throws is reported as a failure.

/// Loaded as a tile map's pages are.
template <class Page>
[[nodiscard]] StreamSource<Page> page_source(const Quadtree& quadtree,
                                             std::function<Result<Page>(const PieceKey&)> make) {
    return {streaming::pages_of(quadtree, streaming::maker_of(std::move(make)))};
}

/// Loaded as a height mesh's tiles are.
template <class Tile>
[[nodiscard]] StreamSource<Tile> ring_source(const Quadtree& quadtree, const RingOptions& options,
                                             std::function<Result<Tile>(const PieceKey&)> make) {
    return {streaming::rings_of(quadtree, options, streaming::maker_of(std::move(make)))};
}

/// Loaded as the meshes of chunks are, but `options.mesh` is not read, and every chunk and column has a piece. So a
/// host can tell when it has all of a column. `visible()` lists none of them.
template <class Piece>
[[nodiscard]] StreamSource<Piece> chunk_source(const VoxelWorld& voxels, const ChunkStreamOptions& options,
                                               std::function<Result<Piece>(const PieceKey&)> make_chunk,
                                               std::function<Result<Piece>(const ChunkColumn&)> make_column) {
    return {streaming::columns_of(voxels, options, streaming::maker_of(std::move(make_chunk)),
                                  [typed = std::move(make_column)](const ChunkColumn& column) {
                                      return typed(column).map(streaming::made_of<Piece>);
                                  })};
}

}  // namespace drumlin
