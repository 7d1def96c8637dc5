#pragma once

#include <drumlin/voxel_world.hpp>
#include <list>
#include <mutex>
#include <unordered_map>

namespace drumlin::voxel {

/// The latest entry for each chunk, in order of revision. `Entry` has an `at` and a `revision`.
template <class Entry>
class Ledger {
  public:
    void put(Entry entry) {
        const auto added = oldest_first_.insert(oldest_first_.end(), std::move(entry));
        const auto [place, is_new] = places_.try_emplace(added->at, added);
        if (!is_new) oldest_first_.erase(std::exchange(place->second, added));
    }

    /// After this, taking `newer` needs no memory, and so cannot fail.
    void make_room(const Ledger& newer) {
        const std::size_t count = places_.size() + newer.places_.size();
        if (count >= places_.bucket_count()) places_.reserve(2 * count);
    }

    void take(Ledger& newer) {
        oldest_first_.splice(oldest_first_.end(), newer.oldest_first_);
        places_.merge(newer.places_);
        for (const auto& [at, entry] : newer.places_) oldest_first_.erase(std::exchange(places_.at(at), entry));
    }

    [[nodiscard]] const Entry* find(const ChunkPos& at) const {
        const auto place = places_.empty() ? places_.end() : places_.find(at);
        return place == places_.end() ? nullptr : &*place->second;
    }

    [[nodiscard]] std::vector<Entry> since(std::uint64_t revision) const {
        auto first = oldest_first_.end();
        while (first != oldest_first_.begin() && std::prev(first)->revision > revision) --first;
        return {first, oldest_first_.end()};
    }

  private:
    std::list<Entry> oldest_first_;
    std::unordered_map<ChunkPos, typename std::list<Entry>::iterator, ChunkPos::Hash> places_;
};

/// The edited chunks and their revisions, for many threads. Its lock is held only to copy handles.
class Edits {
  public:
    /// Makes `chunks` one new revision, unless there are none. `changed` holds the blocks that differ.
    Change commit(std::vector<EditedChunk> chunks, std::span<const BlockBox> changed);

    /// Writes the edit, if any, of each chunk as of one revision, and gives that revision.
    std::uint64_t read(std::span<const ChunkPos> places, std::span<std::optional<Chunk>> out) const;
    [[nodiscard]] std::optional<Chunk> read(const ChunkPos& at) const;
    [[nodiscard]] std::vector<EditedChunk> within(const BlockBox& box) const;

    [[nodiscard]] std::uint64_t revision() const;
    [[nodiscard]] std::vector<EditedChunk> edited_since(std::uint64_t revision) const;
    [[nodiscard]] std::vector<ChunkPos> stale_since(std::uint64_t revision) const;
    [[nodiscard]] std::uint64_t mesh_revision(const ChunkPos& at) const;

  private:
    struct StaleMesh {
        ChunkPos at;
        std::uint64_t revision;
    };

    mutable std::mutex mutex_;
    std::uint64_t revision_ = 0;
    Ledger<EditedChunk> chunks_;
    Ledger<StaleMesh> meshes_;
};

}  // namespace drumlin::voxel
