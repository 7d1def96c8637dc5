#pragma once

// What workers make of chunks, and of their columns.

#include <drumlin/sources.hpp>
#include <variant>

#include "blocks/palette.hpp"
#include "outdoors/geometry.hpp"

namespace drumlin::viewer::blocks {

/// One texel of the buffer that shaders/quad.glsl reads.
struct DrawnQuad {
    std::uint32_t shape;  ///< As in `Quad`. Faces 6 and 7 are a plant's two pictures.
    /// From bit 0: 12 bits of tile, 4 of tint, and two for each vertex of occlusion and then of which corner it is.
    std::uint32_t look;
    std::uint32_t chunk;  ///< Ten bits each of x, y and z.
    std::uint32_t color;  ///< Red, green and blue, and then a bit for leaves and one for a side that turf hangs over.
};

/// Chunks are told apart only within this many of the eye's.
inline constexpr std::int64_t kChunksInReach = 511;

/// The runs of a chunk's quads, in order. The first three are each six runs, by `Face`. Within one, the quads
/// that may hide others come first.
enum Run : std::uint8_t {
    kCutOutRuns = 0,  ///< Crowns hide much of the ground, so they come first.
    kOpaqueRuns = 6,
    /// A whole side that has rock beyond it. It closes the caves there while that chunk is not loaded.
    kCapRuns = 12,
    kPlantRun = 18,
    kLavaRun,
    kWaterRun,
    kRuns
};

inline constexpr std::size_t kChunkArea = std::size_t{kChunkSide} * kChunkSide;

/// All of a chunk's piece but its quads.
struct ChunkFacts {
    std::array<std::uint32_t, kRuns + 1> starts = {};
    Bounds bounds;  ///< Of all but the caps.
    /// One past the highest opaque block whose top shows, or 0, with x fastest. Empty if all are 0.
    std::vector<std::uint8_t> tops;
    bool is_air = false;
    bool has_glass = false;
    bool has_liquid = false;
};

struct ChunkPiece {
    ChunkFacts facts;
    std::vector<DrawnQuad> quads;
};

inline constexpr int kTintsAcross = 8;

struct ColumnPiece {
    ChunkColumn survey;
    /// The colour of the ground's cover, and how much of it blocks take.
    std::array<glm::u8vec4, std::size_t{kTintsAcross}* kTintsAcross> tints = {};
};

struct Piece {
    std::variant<ChunkPiece, ColumnPiece> part;

    [[nodiscard]] std::size_t bytes() const;
};

[[nodiscard]] StreamSource<Piece> piece_source(const VoxelWorld& voxels, const Palette& palette, double cave_reach);

}  // namespace drumlin::viewer::blocks
