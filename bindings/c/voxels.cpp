// Chunks and edits.

#include "handles.hpp"

using namespace drumlin;
using namespace drumlin::c;

DrumlinVoxelOptions drumlin_default_voxel_options() { return {VoxelOptions().cache_bytes, kReserved}; }

DrumlinStatus drumlin_voxels_create(const DrumlinWorld* world, const DrumlinVoxelOptions* options,
                                    DrumlinVoxels** voxels, DrumlinError* error) {
    return creating(voxels, "voxels", error, [&] {
        const DrumlinVoxelOptions given = options_or(options, drumlin_default_voxel_options, "voxel");
        return DrumlinVoxels{or_throw(VoxelWorld::create(need(world, "world").world, {given.cache_bytes}))};
    });
}

void drumlin_voxels_destroy(DrumlinVoxels* voxels) { delete voxels; }

DrumlinStatus drumlin_voxels_block(const DrumlinVoxels* voxels, DrumlinBlockPos at, DrumlinBlock* block,
                                   DrumlinError* error) {
    return answering(block, "block", error, [&] { return or_throw(need(voxels, "voxels").voxels.block(from_c(at))); });
}

DrumlinStatus drumlin_voxels_blocks(const DrumlinVoxels* voxels, DrumlinBlockBox box, DrumlinBlock* out,
                                    size_t capacity, DrumlinError* error) {
    return guarded(error, [&] {
        or_throw(need(voxels, "voxels").voxels.blocks(from_c(box), room_for(from_c(box), out, capacity)));
    });
}

DrumlinStatus drumlin_voxels_chunk(const DrumlinVoxels* voxels, DrumlinChunkPos at, DrumlinBlock* out, size_t capacity,
                                   DrumlinError* error) {
    return guarded(error, [&] {
        const std::span blocks = room_for(kChunkVolume, out, capacity);
        or_throw(or_throw(need(voxels, "voxels").voxels.chunk(from_c(at))).unpack(blocks));
    });
}

DrumlinStatus drumlin_voxels_set(DrumlinVoxels* voxels, DrumlinBlockPos at, DrumlinBlock block, DrumlinError* error) {
    return guarded(error, [&] { or_throw(need(voxels, "voxels").voxels.set(from_c(at), block)); });
}

DrumlinStatus drumlin_voxels_fill(DrumlinVoxels* voxels, DrumlinBlockBox box, DrumlinBlock block, DrumlinError* error) {
    return guarded(error, [&] { or_throw(need(voxels, "voxels").voxels.fill(from_c(box), block)); });
}

DrumlinStatus drumlin_voxels_revert(DrumlinVoxels* voxels, DrumlinBlockBox box, DrumlinError* error) {
    return guarded(error, [&] { or_throw(need(voxels, "voxels").voxels.revert(from_c(box))); });
}

DrumlinStatus drumlin_voxels_restore(DrumlinVoxels* voxels, DrumlinChunkPos at, const DrumlinBlock* blocks,
                                     size_t count, DrumlinError* error) {
    return guarded(error, [&] {
        const Chunk chunk = or_throw(Chunk::pack(array_of(blocks, count, "blocks")));
        or_throw(need(voxels, "voxels").voxels.restore(from_c(at), chunk));
    });
}

DrumlinStatus drumlin_voxels_revision(const DrumlinVoxels* voxels, uint64_t* revision, DrumlinError* error) {
    return answering(revision, "revision", error, [&] { return need(voxels, "voxels").voxels.revision(); });
}

DrumlinStatus drumlin_voxels_edited_since(const DrumlinVoxels* voxels, uint64_t revision, DrumlinChunkPos* out,
                                          size_t capacity, size_t* count, DrumlinError* error) {
    const auto edited = [&] { return need(voxels, "voxels").voxels.edited_since(revision); };
    return listing(out, capacity, count, error, edited, [](const EditedChunk& chunk) { return to_c(chunk.at); });
}

DrumlinStatus drumlin_voxels_stale_since(const DrumlinVoxels* voxels, uint64_t revision, DrumlinChunkPos* out,
                                         size_t capacity, size_t* count, DrumlinError* error) {
    const auto stale = [&] { return need(voxels, "voxels").voxels.stale_since(revision); };
    return listing(out, capacity, count, error, stale, kToC);
}
