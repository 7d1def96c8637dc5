#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <drumlin/blocks.hpp>
#include <drumlin/result.hpp>
#include <drumlin/simd.hpp>
#include <memory>
#include <optional>
#include <span>

namespace drumlin {

class World;
namespace voxel {
struct Packed;
}

inline constexpr int kChunkSide = 32;
inline constexpr std::size_t kChunkVolume = std::size_t{kChunkSide} * kChunkSide * kChunkSide;

/// Chunk (x, y, z) starts at block 32·(x, y, z). Each runs from -2^35 up to, but not at, 2^35.
struct ChunkPos {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t z = 0;

    [[nodiscard]] static ChunkPos of(const BlockPos& block) { return {block.x >> 5, block.y >> 5, block.z >> 5}; }
    [[nodiscard]] BlockPos origin() const { return {x * kChunkSide, y * kChunkSide, z * kChunkSide}; }
    [[nodiscard]] BlockBox box() const { return {origin(), {kChunkSide, kChunkSide, kChunkSide}}; }

    // NOLINTNEXTLINE(modernize-use-nullptr): the compiler compares the result with a literal 0.
    friend auto operator<=>(const ChunkPos&, const ChunkPos&) = default;

    struct Hash {
        std::size_t operator()(const ChunkPos& at) const;
    };
};

/// A cube of blocks. Immutable, cheap to copy and safe to share between threads.
/// One of a single kind allocates nothing. One of n kinds takes ceil(log2 n) bits a block, and an eighth more.
class Chunk {
  public:
    Chunk() = default;
    explicit Chunk(BlockId everywhere) : first_(everywhere) {}

    /// `blocks` must hold `kChunkVolume` ids: x fastest, then z, then y.
    [[nodiscard]] static Result<Chunk> pack(std::span<const BlockId> blocks, std::optional<Simd> simd = {});
    /// The world's own blocks, made on the calling thread. `VoxelWorld` adds edits and a cache.
    [[nodiscard]] static Result<Chunk> generate(const World& world, const ChunkPos& at, std::optional<Simd> simd = {});

    /// `out` must hold `kChunkVolume` ids.
    [[nodiscard]] Result<void> unpack(std::span<BlockId> out, std::optional<Simd> simd = {}) const;
    /// Takes each coordinate modulo 32, so a position in the world will do.
    [[nodiscard]] BlockId at(const BlockPos& block) const;

    [[nodiscard]] bool is_uniform() const { return packed_ == nullptr; }
    /// The kinds that occur, in order of first appearance. Valid while this object is.
    [[nodiscard]] std::span<const BlockId> palette() const;
    /// Including this object.
    [[nodiscard]] std::size_t bytes() const;

    /// Whether the blocks are the same.
    friend bool operator==(const Chunk& a, const Chunk& b);

  private:
    friend struct voxel::Packed;
    std::shared_ptr<const voxel::Packed> packed_;
    BlockId first_ = kAir;
};

}  // namespace drumlin
