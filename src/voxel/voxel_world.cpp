#include <fmt/format.h>

#include <drumlin/voxel_world.hpp>

#include "base/choose_simd.hpp"
#include "base/failure.hpp"
#include "base/float_mode.hpp"
#include "base/lease.hpp"
#include "base/shared_cache.hpp"
#include "voxel/edits.hpp"
#include "voxel/packing.hpp"
#include "voxel/space.hpp"

namespace drumlin {
namespace {

BlockBox box_of(const BlockPos& at) { return {at, {1, 1, 1}}; }

// Copies `part` of a chunk into an array over `box`, and gives the least box around the blocks that this changed.
BlockBox paste(const Chunk& chunk, const BlockBox& part, Simd simd, const BlockBox& box, std::span<BlockId> out) {
    const Lease<voxel::DenseChunk> source;
    voxel::unpack(simd, chunk, source.get().ids.data());
    const BlockBox whole = ChunkPos::of(part.origin).box();
    BlockPos low = part.end();
    BlockPos past = part.origin;
    voxel::for_each_row(part, [&](const BlockPos& row) {
        const BlockId* from = &source.get().ids[whole.index_of(row)];
        BlockId* to = &out[box.index_of(row)];
        if (std::equal(from, from + part.size.x, to)) return;
        std::int64_t begin = 0;
        std::int64_t end = part.size.x;
        while (from[begin] == to[begin]) ++begin;
        while (from[end - 1] == to[end - 1]) --end;
        std::copy(from + begin, from + end, to + begin);
        low = {std::min(low.x, row.x + begin), std::min(low.y, row.y), std::min(low.z, row.z)};
        past = {std::max(past.x, row.x + end), std::max(past.y, row.y + 1), std::max(past.z, row.z + 1)};
    });
    return voxel::between(low, past);
}

void check_edit_size(const BlockBox& box) {
    const BlockPos size = voxel::chunks_under(box).size;
    const double chunks = static_cast<double>(size.x) * static_cast<double>(size.y) * static_cast<double>(size.z);
    if (chunks > kMaxChunksAnEdit)
        refuse(fmt::format("this edit touches {:.0f} chunks; the limit is {}", chunks, kMaxChunksAnEdit),
               "make it in parts");
}

}  // namespace

struct VoxelWorld::State {
    World world;
    Simd simd;
    VoxelMesher mesher;
    BlockBox bounds;
    SharedCache<Chunk> cache;
    voxel::Edits edits = {};
    std::mutex editing = {};  // Held through a whole edit, which readers never wait for.

    /// Without `waits`, it is absent if another thread is making it.
    [[nodiscard]] std::optional<Chunk> generated(const ChunkPos& at, bool waits) const {
        const TileKey key{.x = at.x, .z = at.z, .level = at.y};
        const auto make = [&] { return or_throw(Chunk::generate(world, at, simd)); };
        const std::shared_ptr<const Chunk> chunk = waits ? cache.get(key, make) : cache.get_unless_begun(key, make);
        return chunk ? std::optional(*chunk) : std::nullopt;
    }
    [[nodiscard]] Chunk generated(const ChunkPos& at) const { return *generated(at, true); }

    [[nodiscard]] Chunk current(const ChunkPos& at) const {
        voxel::check_limit(at);
        std::optional<Chunk> edit = edits.read(at);
        return edit ? std::move(*edit) : generated(at);
    }

    void check_known(BlockId block) const {
        const std::size_t count = world.block_types().size();
        if (block >= count) refuse(fmt::format("there is no block {}: this world's ids end at {}", block, count - 1));
    }

    // Without a block, it puts back what is generated.
    Change write(const BlockBox& box, std::optional<BlockId> block) {
        check_edit_size(box);
        const std::lock_guard lock(editing);
        std::vector<EditedChunk> chunks;
        std::vector<BlockBox> changed;
        const Lease<voxel::DenseChunk> lease;
        const std::span<BlockId> dense = lease.get().ids;
        voxel::for_each_chunk(box, [&](const ChunkPos& at) {
            const std::optional<Chunk> edit = edits.read(at);
            if (!block && !edit) return;
            const Chunk original = generated(at);
            voxel::unpack(simd, edit.value_or(original), dense.data());
            const BlockBox differs =
                paste(block ? Chunk(*block) : original, voxel::overlap(box, at.box()), simd, at.box(), dense);
            if (voxel::is_empty(differs)) {
                if (!block && edit == original) chunks.push_back({at, std::nullopt});
                return;
            }
            const Chunk after = or_throw(Chunk::pack(dense, simd));
            chunks.push_back({at, after == original ? std::nullopt : std::optional(after)});
            changed.push_back(differs);
        });
        return edits.commit(std::move(chunks), changed);
    }
};

Result<VoxelWorld> VoxelWorld::create(const World& world, const VoxelOptions& options) {
    const StandardFloatMode mode;
    return catching_failure([&] {
        const Simd simd = or_throw(choose_simd(options.simd));
        // A state holds locks, so it cannot be moved into place.
        return VoxelWorld(std::shared_ptr<State>(
            new State{world, simd, or_throw(VoxelMesher::create(world.block_types(), world.bounds(), simd)),
                      voxel::blocks_within(world.bounds()), SharedCache<Chunk>(options.cache_bytes)}));
    });
}

const World& VoxelWorld::world() const { return state_->world; }

Result<BlockId> VoxelWorld::block(const BlockPos& at) const {
    return catching_failure([&] {
        voxel::check_limit(box_of(at));
        return state_->current(ChunkPos::of(at)).at(at);
    });
}

Result<void> VoxelWorld::blocks(const BlockBox& box, std::span<BlockId> out) const {
    return catching_failure([&] {
        or_throw(state_->world.blocks(box, out, Threads{1}));
        for (const EditedChunk& edit : state_->edits.within(box)) {
            if (edit.blocks) paste(*edit.blocks, voxel::overlap(box, edit.at.box()), state_->simd, box, out);
        }
    });
}

Result<Chunk> VoxelWorld::chunk(const ChunkPos& at) const {
    return catching_failure([&] { return state_->current(at); });
}

Result<ChunkMesh> VoxelWorld::mesh(const ChunkPos& at, VoxelMeshOptions options) const {
    return catching_failure([&] {
        voxel::check_limit(at);
        std::array<ChunkPos, 27> places;
        for (int i = 0; i < 27; ++i) places[i] = {at.x + i % 3 - 1, at.y + i / 9 - 1, at.z + i / 3 % 3 - 1};
        std::array<std::optional<Chunk>, 27> chunks;
        const std::uint64_t revision = state_->edits.read(places, chunks);

        Neighbourhood around{.centre = at};
        const auto fetch = [&](std::size_t i, bool waits) {
            std::optional<Chunk>& chunk = chunks[i];
            if (!chunk) chunk = voxel::within_limit(places[i]) ? state_->generated(places[i], waits) : Chunk();
            return around.chunks[i] = chunk ? &*chunk : nullptr;
        };
        ChunkMesh mesh;
        if (*fetch(Neighbourhood::index_of(0, 0, 0), true) != Chunk(kAir)) {
            // Threads that mesh side by side need the same chunks, so each first makes those that no other has begun.
            for (const bool waits : {false, true}) {
                for (std::size_t i = 0; i < 27; ++i) {
                    const auto [x, y, z] = places[i];
                    const bool beside = std::abs(x - at.x) + std::abs(y - at.y) + std::abs(z - at.z) == 1;
                    if (beside || options.ambient_occlusion) fetch(i, waits);
                }
            }
            mesh = state_->mesher.mesh(around, options);
        }
        mesh.revision = revision;
        return mesh;
    });
}

Result<Change> VoxelWorld::set(const BlockPos& at, BlockId block) { return fill(box_of(at), block); }

Result<Change> VoxelWorld::fill(const BlockBox& box, BlockId block) {
    return catching_failure([&] {
        voxel::check_limit(box);
        state_->check_known(block);
        if (!voxel::is_empty(box) && voxel::overlap(box, state_->bounds).size != box.size) {
            refuse(fmt::format("the edit at ({}, {}, {}) reaches outside the world's bounds", box.origin.x,
                               box.origin.y, box.origin.z));
        }
        return state_->write(box, block);
    });
}

Result<Change> VoxelWorld::revert(const BlockPos& at) { return revert(box_of(at)); }

Result<Change> VoxelWorld::revert(const BlockBox& box) {
    return catching_failure([&] {
        voxel::check_limit(box);
        return state_->write(box, std::nullopt);
    });
}

Result<Change> VoxelWorld::restore(const ChunkPos& at, const Chunk& blocks) {
    return catching_failure([&] {
        voxel::check_limit(at);
        state_->check_known(std::ranges::max(blocks.palette()));
        const std::lock_guard lock(state_->editing);
        if (state_->edits.read(at) == blocks) return state_->edits.commit({}, {});
        return state_->edits.commit({{at, blocks}}, std::array{at.box()});
    });
}

std::uint64_t VoxelWorld::revision() const { return state_->edits.revision(); }

std::vector<EditedChunk> VoxelWorld::edited_chunks() const {
    std::vector<EditedChunk> chunks = edited_since(0);
    std::erase_if(chunks, [](const EditedChunk& chunk) { return !chunk.blocks; });
    return chunks;
}

std::vector<EditedChunk> VoxelWorld::edited_since(std::uint64_t revision) const {
    return state_->edits.edited_since(revision);
}

std::vector<ChunkPos> VoxelWorld::stale_since(std::uint64_t revision) const {
    return state_->edits.stale_since(revision);
}

std::uint64_t VoxelWorld::mesh_revision(const ChunkPos& at) const { return state_->edits.mesh_revision(at); }

}  // namespace drumlin
