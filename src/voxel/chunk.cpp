#include <algorithm>
#include <drumlin/chunk.hpp>
#include <drumlin/world.hpp>

#include "base/choose_simd.hpp"
#include "base/failure.hpp"
#include "base/hash.hpp"
#include "base/lease.hpp"
#include "voxel/packing.hpp"
#include "voxel/space.hpp"
#include "world/errors.hpp"

namespace drumlin {

std::size_t ChunkPos::Hash::operator()(const ChunkPos& at) const {
    const auto bits = [](std::int64_t number) { return static_cast<std::uint64_t>(number); };
    return hash_with(hash_with(bits(at.x), bits(at.y)), bits(at.z));
}

Result<Chunk> Chunk::pack(std::span<const BlockId> blocks, std::optional<Simd> simd) {
    if (blocks.size() != kChunkVolume) return world::wrong_size(blocks.size(), kChunkVolume);
    return catching_failure([&] {
        voxel::Packed packed = voxel::pack(or_throw(choose_simd(simd)), blocks.data());
        Chunk chunk(blocks[0]);
        if (packed.bits > 0) chunk.packed_ = std::make_shared<const voxel::Packed>(std::move(packed));
        return chunk;
    });
}

Result<Chunk> Chunk::generate(const World& world, const ChunkPos& at, std::optional<Simd> simd) {
    return catching_failure([&] {
        voxel::check_limit(at);
        if (const std::optional<BlockId> only = or_throw(world.uniform_block(at.box()))) return Chunk(*only);
        const Lease<voxel::DenseChunk> dense;
        or_throw(world.blocks(at.box(), dense.get().ids, Threads{1}));
        return or_throw(pack(dense.get().ids, simd));
    });
}

Result<void> Chunk::unpack(std::span<BlockId> out, std::optional<Simd> simd) const {
    if (out.size() != kChunkVolume) return world::wrong_size(out.size(), kChunkVolume);
    return catching_failure([&] { voxel::unpack(or_throw(choose_simd(simd)), *this, out.data()); });
}

BlockId Chunk::at(const BlockPos& block) const {
    if (is_uniform()) return first_;
    const std::span<const std::uint32_t> words = packed_->planes();
    std::size_t index = 0;
    unsigned bit = 0;
    for (std::size_t word = (block.y & 31) * 32 + (block.z & 31); word < words.size(); word += voxel::kPlaneWords)
        index |= (words[word] >> (block.x & 31) & 1U) << bit++;
    return packed_->palette[index];
}

std::span<const BlockId> Chunk::palette() const {
    if (is_uniform()) return {&first_, 1};
    return packed_->palette;
}

std::size_t Chunk::bytes() const {
    if (is_uniform()) return sizeof(Chunk);
    const std::size_t words = packed_->bits * (voxel::kPlaneWords + voxel::Packed::kWallWords);
    return sizeof(Chunk) + sizeof(voxel::Packed) + palette().size_bytes() + words * sizeof(std::uint32_t);
}

// The palette's order follows from the blocks, so equal chunks are packed alike.
bool operator==(const Chunk& a, const Chunk& b) {
    return std::ranges::equal(a.palette(), b.palette()) && std::ranges::equal(voxel::planes_of(a), voxel::planes_of(b));
}

}  // namespace drumlin
