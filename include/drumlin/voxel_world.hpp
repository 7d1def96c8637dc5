#pragma once

#include <cstddef>
#include <cstdint>
#include <drumlin/chunk.hpp>
#include <drumlin/voxel_mesh.hpp>
#include <drumlin/world.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace drumlin {

/// The most chunks that one edit may touch.
inline constexpr std::size_t kMaxChunksAnEdit = 32768;

struct VoxelOptions {
    /// For generated chunks, which meshes, rays and collision share. Edits are kept apart and never dropped.
    std::size_t cache_bytes = std::size_t{64} << 20U;
    std::optional<Simd> simd = {};  ///< `default_simd()` by default.
};

/// What an edit did.
struct Change {
    std::uint64_t revision = 0;   ///< After it.
    std::vector<ChunkPos> stale;  ///< Chunks to mesh again, sorted. Empty if nothing changed.
};

struct EditedChunk {
    ChunkPos at;
    std::optional<Chunk> blocks;  ///< All of them. Absent if the chunk is back to what the world generates.
    std::uint64_t revision = 0;   ///< Of its last change.
};

/// A world's blocks with edits laid over them. Copies are handles to the same edits and cache.
///
/// Any thread may call any method at any time: each sees an edit whole or not at all. Work is done on the
/// calling thread, and generates whatever chunks it needs. Calls fail where `World::blocks` would.
class VoxelWorld {
  public:
    [[nodiscard]] static Result<VoxelWorld> create(const World& world, const VoxelOptions& options = {});

    [[nodiscard]] const World& world() const;

    [[nodiscard]] Result<BlockId> block(const BlockPos& at) const;
    /// `out` must hold exactly the box.
    [[nodiscard]] Result<void> blocks(const BlockBox& box, std::span<BlockId> out) const;
    [[nodiscard]] Result<Chunk> chunk(const ChunkPos& at) const;
    /// Needs nothing loaded first, and follows the rules of `VoxelMesher`.
    [[nodiscard]] Result<ChunkMesh> mesh(const ChunkPos& at, VoxelMeshOptions options = {}) const;

    // An edit that fails changes nothing. A chunk that comes to equal the generated one is no longer edited.

    /// These fail for a block that the world lacks, or a place outside its bounds.
    [[nodiscard]] Result<Change> set(const BlockPos& at, BlockId block);
    [[nodiscard]] Result<Change> fill(const BlockBox& box, BlockId block);
    /// Puts back what the world generates.
    [[nodiscard]] Result<Change> revert(const BlockPos& at);
    [[nodiscard]] Result<Change> revert(const BlockBox& box);
    /// For loading a save: makes `blocks` the chunk's edit, generating nothing.
    [[nodiscard]] Result<Change> restore(const ChunkPos& at, const Chunk& blocks);

    /// Starts at 0, and goes up by one with each edit that changes something.
    [[nodiscard]] std::uint64_t revision() const;
    /// Every chunk that has an edit, least recently changed first.
    [[nodiscard]] std::vector<EditedChunk> edited_chunks() const;
    /// For saving: those changed after `revision`, in that order, reverted ones included.
    [[nodiscard]] std::vector<EditedChunk> edited_since(std::uint64_t revision) const;
    /// The chunks whose meshes were made stale after `revision`.
    [[nodiscard]] std::vector<ChunkPos> stale_since(std::uint64_t revision) const;
    /// A mesh of this chunk is stale if its own revision is less than this.
    [[nodiscard]] std::uint64_t mesh_revision(const ChunkPos& at) const;

  private:
    struct State;
    explicit VoxelWorld(std::shared_ptr<State> state) : state_(std::move(state)) {}
    std::shared_ptr<State> state_;
};

}  // namespace drumlin
