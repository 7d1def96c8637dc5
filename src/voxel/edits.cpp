#include "voxel/edits.hpp"

#include "voxel/space.hpp"

namespace drumlin::voxel {
namespace {

// A block decides the faces and the occlusion of the 26 around it.
std::vector<ChunkPos> meshes_near(std::span<const BlockBox> changed) {
    std::vector<ChunkPos> near;
    for (const BlockBox& box : changed) {
        const auto [low, size] = box;
        const BlockBox grown{{low.x - 1, low.y - 1, low.z - 1}, {size.x + 2, size.y + 2, size.z + 2}};
        for_each_chunk(overlap(grown, blocks_within({})), [&](const ChunkPos& at) { near.push_back(at); });
    }
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    return near;
}

}  // namespace

Change Edits::commit(std::vector<EditedChunk> chunks, std::span<const BlockBox> changed) {
    std::vector<ChunkPos> stale = meshes_near(changed);
    const std::lock_guard lock(mutex_);
    if (chunks.empty()) return {revision_, {}};
    Ledger<EditedChunk> edited;
    Ledger<StaleMesh> spoilt;
    for (EditedChunk& chunk : chunks) edited.put({chunk.at, std::move(chunk.blocks), revision_ + 1});
    for (const ChunkPos& at : stale) spoilt.put({at, revision_ + 1});
    chunks_.make_room(edited);
    meshes_.make_room(spoilt);
    chunks_.take(edited);
    meshes_.take(spoilt);
    ++revision_;
    return {revision_, std::move(stale)};
}

std::uint64_t Edits::read(std::span<const ChunkPos> places, std::span<std::optional<Chunk>> out) const {
    const std::lock_guard lock(mutex_);
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (const EditedChunk* edit = chunks_.find(places[i])) out[i] = edit->blocks;
    }
    return revision_;
}

std::optional<Chunk> Edits::read(const ChunkPos& at) const {
    std::optional<Chunk> edit;
    read({&at, 1}, {&edit, 1});
    return edit;
}

std::vector<EditedChunk> Edits::within(const BlockBox& box) const {
    std::vector<EditedChunk> found;
    const std::lock_guard lock(mutex_);
    for_each_chunk(box, [&](const ChunkPos& at) {
        if (const EditedChunk* edit = chunks_.find(at)) found.push_back(*edit);
    });
    return found;
}

std::uint64_t Edits::revision() const {
    const std::lock_guard lock(mutex_);
    return revision_;
}

std::vector<EditedChunk> Edits::edited_since(std::uint64_t revision) const {
    const std::lock_guard lock(mutex_);
    return chunks_.since(revision);
}

std::vector<ChunkPos> Edits::stale_since(std::uint64_t revision) const {
    std::vector<ChunkPos> stale;
    const std::lock_guard lock(mutex_);
    for (const StaleMesh& mesh : meshes_.since(revision)) stale.push_back(mesh.at);
    return stale;
}

std::uint64_t Edits::mesh_revision(const ChunkPos& at) const {
    const std::lock_guard lock(mutex_);
    const StaleMesh* mesh = meshes_.find(at);
    return mesh == nullptr ? 0 : mesh->revision;
}

}  // namespace drumlin::voxel
