#pragma once

// The chunks of one world that are on the graphics card, or waiting their turn to be.

#include <unordered_map>
#include <unordered_set>

#include "blocks/arena.hpp"
#include "blocks/column_maps.hpp"
#include "blocks/plan.hpp"
#include "mesh/clearing.hpp"

namespace drumlin::viewer::blocks {

struct ShownChunk {
    ChunkPos at;
    ChunkFacts facts;
    std::uint32_t first = 0;  ///< Of its quads in the arena.
    std::uint8_t caps = 0;    ///< A bit for each `Face` beyond which the ground is not loaded.
    bool is_sunless = false;

    [[nodiscard]] std::uint32_t quads() const { return facts.starts.back(); }
    [[nodiscard]] Bounds box() const;
};

class Terrain {
  public:
    /// The box is kept at hand, so that culling reads no more of most chunks.
    struct Listed {
        Bounds box;
        const ShownChunk* chunk;
    };

    Terrain(VoxelWorld voxels, std::shared_ptr<const Palette> palette, double radius);

    /// The pieces wait to be revealed, except those of the `edited` chunks, which are sorted.
    void take(const Update<Piece>& update, std::span<const ChunkPos> edited);
    /// Shows at most `most` more chunks that have faces, nearest first. A column's surface waits until all of it is
    /// there.
    void reveal(const glm::dvec3& eye, std::size_t most);
    /// Brings what follows up to date.
    void settle(double radius);

    [[nodiscard]] const VoxelWorld& voxels() const { return voxels_; }
    [[nodiscard]] const Palette& palette() const { return *palette_; }
    [[nodiscard]] const Arena& arena() const { return arena_; }
    [[nodiscard]] const ColumnMaps& maps() const { return maps_; }
    /// As `land_floats`. Daylight then comes from all round, and nothing is dark.
    [[nodiscard]] bool is_afloat() const { return is_afloat_; }
    /// The columns whose surface is shown.
    [[nodiscard]] const mesh::Clearing& clearing() const { return clearing_; }
    /// Those that have faces.
    [[nodiscard]] std::span<const Listed> chunks() const { return listed_; }

    /// Goes up whenever the picture changes.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// Whether the last `reveal` left out chunks that were ready.
    [[nodiscard]] bool has_backlog() const { return has_backlog_; }
    [[nodiscard]] const std::optional<Error>& error() const { return error_; }

    [[nodiscard]] bool shows(const Position& place, double radius) const;
    /// The style of the liquid at a point, if it is in one that is shown.
    [[nodiscard]] const Style* liquid_at(const glm::dvec3& point) const;
    /// From 0 to 1.
    [[nodiscard]] float daylight_at(const glm::dvec3& point) const;

  private:
    struct Column {
        std::optional<ColumnPiece> piece;
        std::map<std::int64_t, std::shared_ptr<const Piece>> waiting;  ///< These two are by y.
        std::map<std::int64_t, ShownChunk> chunks;
        bool is_shown = false;
        std::optional<Heights> tops;
        Heights daylight = {};
        float lowest_daylight = 0;

        [[nodiscard]] bool is_buried(std::int64_t y) const { return piece && y < piece->survey.lowest; }
        [[nodiscard]] Heights find_tops() const;
    };
    using Keys = std::unordered_set<PieceKey, PieceKey::Hash>;

    [[nodiscard]] const Column* find(std::int64_t x, std::int64_t z) const;
    void remove(const PieceKey& key);
    void show(Column& column, const ChunkPos& at, const ChunkPiece& piece);
    /// False if `allowance` ran out first.
    [[nodiscard]] bool reveal_in(const PieceKey& key, std::size_t& allowance);
    void light(const PieceKey& key, Column& column);
    void close(const PieceKey& key, Column& column) const;
    void list();

    VoxelWorld voxels_;
    std::shared_ptr<const Palette> palette_;
    bool is_afloat_ = land_floats(voxels_.world());
    Arena arena_;
    ColumnMaps maps_;
    mesh::Clearing clearing_{{}, kChunkSide};
    std::unordered_map<PieceKey, Column, PieceKey::Hash> columns_;
    std::vector<Listed> listed_;
    Keys arrived_;  ///< Columns that may have something to reveal.
    Keys changed_;  ///< Columns to settle.
    bool needs_list_ = false;
    bool needs_clearing_ = false;
    bool has_backlog_ = false;
    std::uint64_t revision_ = 0;
    std::optional<Error> error_;
};

}  // namespace drumlin::viewer::blocks
