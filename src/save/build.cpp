#include "save/build.hpp"

#include "base/failure.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "voxel/space.hpp"

namespace drumlin::save {
namespace {

constexpr std::string_view kStandIn = "clay";

}  // namespace

Build::Build(const World& world, Threads threads)
    : voxels_(or_throw(VoxelWorld::create(world))),
      threads_(threads),
      names_(std::make_shared<const Names>(names_of(world.block_types()))) {
    for (std::size_t id = 0; id < names_->size(); ++id) ids_.emplace((*names_)[id], id);
}

Chunk Build::as_shown(const NamedChunk& chunk) const {
    std::vector<BlockId> palette;
    for (const BlockId id : chunk.blocks.palette()) {
        const auto known = ids_.find(chunk.names->at(id));
        palette.push_back(known == ids_.end() ? ids_.at(kStandIn) : known->second);
    }
    return with_palette(chunk.blocks, palette);
}

std::set<std::string> Build::put(const std::vector<NamedChunk>& chunks) {
    std::vector<Chunk> shown(chunks.size());
    share_out_in_order(chunks.size(), threads_.count, [&](std::size_t i) { shown[i] = as_shown(chunks[i]); });
    std::set<std::string> lacking;
    for (std::size_t i = 0; i < chunks.size(); ++i) {
        const NamedChunk& chunk = chunks[i];
        or_throw(voxels_.restore(chunk.at, shown[i]));
        strange_.erase(chunk.at);
        for (const BlockId id : chunk.blocks.palette()) {
            if (ids_.contains(chunk.names->at(id))) continue;
            lacking.insert(chunk.names->at(id));
            strange_.emplace(chunk.at, chunk);
        }
    }
    return lacking;
}

// A block that looks as it did when it was put still has the name that it had then.
NamedChunk Build::named(const ChunkPos& at, const Chunk& shown) const {
    const auto strange = strange_.find(at);
    if (strange == strange_.end()) return {at, shown, names_};
    Glossary glossary;
    Glossary::Blocks blocks = glossary.spread(strange->second);
    const Glossary::Blocks then = glossary.spread({at, as_shown(strange->second), names_});
    const Glossary::Blocks now = glossary.spread({at, shown, names_});
    for (std::size_t i = 0; i < kChunkVolume; ++i) blocks[i] = now[i] == then[i] ? blocks[i] : now[i];
    return glossary.gather(at, blocks);
}

NamedChunk Build::generated(const ChunkPos& at) const {
    return {at, or_throw(Chunk::generate(voxels_.world(), at)), names_};
}

ChunkChanges Build::changed_since(std::uint64_t revision) const {
    ChunkChanges changes;
    for (const EditedChunk& edit : voxels_.edited_since(revision)) {
        std::optional<NamedChunk>& change = changes[edit.at];
        // With its stand-ins, a chunk can equal the generated one and yet have something to keep.
        if (edit.blocks || strange_.contains(edit.at))
            change = named(edit.at, edit.blocks ? *edit.blocks : generated(edit.at).blocks);
    }
    return changes;
}

std::vector<NamedChunk> Build::all() const {
    std::vector<NamedChunk> chunks;
    for (auto& [at, chunk] : changed_since(0)) {
        if (chunk) chunks.push_back(std::move(*chunk));
    }
    return chunks;
}

std::optional<NamedChunk> Build::carry(const NamedChunk& after, const NamedChunk& before, CarryReport& report) const {
    const ChunkPos at = after.at;
    Glossary glossary;
    const Glossary::Blocks theirs = glossary.spread(after);
    const Glossary::Blocks their_ground = glossary.spread(before);
    const Glossary::Blocks our_ground = glossary.spread(generated(at));
    Glossary::Blocks ours = glossary.spread(named(at, or_throw(voxels_.chunk(at))));
    const BlockBox inside = voxel::blocks_within(voxels_.world().bounds());
    const BlockBox box = at.box();
    bool changed = false;
    voxel::for_each_row(box, [&](const BlockPos& row) {
        for (BlockPos place = row; place.x < box.end().x; ++place.x) {
            const std::size_t i = box.index_of(place);
            if (theirs[i] == their_ground[i]) continue;
            const bool fits = inside.contains(place) && (ours[i] == our_ground[i] || ours[i] == theirs[i]);
            ++(fits ? report.carried : report.left);
            if (fits && std::exchange(ours[i], theirs[i]) != theirs[i]) changed = true;
        }
    });
    return changed ? std::optional(glossary.gather(at, ours)) : std::nullopt;
}

std::vector<NamedChunk> Build::carried_from(const Build& other, CarryReport& report) const {
    const std::vector<NamedChunk> theirs = other.all();
    std::vector<std::optional<NamedChunk>> results(theirs.size());
    std::vector<CarryReport> reports(theirs.size());
    share_out_in_order(theirs.size(), threads_.count, [&](std::size_t i) {
        results[i] = carry(theirs[i], other.generated(theirs[i].at), reports[i]);
    });
    std::vector<NamedChunk> chunks;
    for (std::size_t i = 0; i < theirs.size(); ++i) {
        report.carried += reports[i].carried;
        report.left += reports[i].left;
        if (std::optional<NamedChunk>& chunk = results[i]) chunks.push_back(std::move(*chunk));
    }
    return chunks;
}

}  // namespace drumlin::save
