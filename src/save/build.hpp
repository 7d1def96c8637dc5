#pragma once

#include <drumlin/save.hpp>
#include <map>
#include <set>

#include "save/named_chunk.hpp"

namespace drumlin::save {

/// Absent for a chunk that is back to what the world generates.
using ChunkChanges = std::map<ChunkPos, std::optional<NamedChunk>>;

/// A world's edits by block name, including names that the world lacks. Whatever fails throws a `Failure`.
class Build {
  public:
    Build(const World& world, Threads threads);

    [[nodiscard]] const VoxelWorld& voxels() const { return voxels_; }
    /// Makes these the edits of their chunks. Gives the names in them that the world lacks.
    std::set<std::string> put(const std::vector<NamedChunk>& chunks);
    [[nodiscard]] ChunkChanges changed_since(std::uint64_t revision) const;
    [[nodiscard]] std::vector<NamedChunk> all() const;

    /// The chunks to `put` so that this has the blocks that `other` has changed.
    [[nodiscard]] std::vector<NamedChunk> carried_from(const Build& other, CarryReport& report) const;

  private:
    /// `shown` is what `voxels_` has there.
    [[nodiscard]] NamedChunk named(const ChunkPos& at, const Chunk& shown) const;
    [[nodiscard]] NamedChunk generated(const ChunkPos& at) const;
    [[nodiscard]] Chunk as_shown(const NamedChunk& chunk) const;
    [[nodiscard]] std::optional<NamedChunk> carry(const NamedChunk& after, const NamedChunk& before,
                                                  CarryReport& report) const;

    VoxelWorld voxels_;
    Threads threads_;
    std::shared_ptr<const Names> names_;
    std::unordered_map<std::string_view, BlockId> ids_;
    /// The chunks that had names which the world lacks, as they were put.
    std::map<ChunkPos, NamedChunk> strange_;
};

}  // namespace drumlin::save
