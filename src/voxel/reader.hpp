#pragma once

#include <fmt/format.h>

#include <drumlin/collision.hpp>

#include "base/position.hpp"
#include "voxel/space.hpp"
#include "world/errors.hpp"

namespace drumlin::voxel {

/// Reads nearby blocks for one query on one thread, without a lock for each. Past the world's limit is air.
/// It throws a `Failure` if a chunk cannot be made.
class Reader {
  public:
    explicit Reader(const VoxelWorld& voxels) : voxels_(voxels), types_(voxels.world().block_types()) {}

    [[nodiscard]] BlockId at(const BlockPos& block) { return chunk(ChunkPos::of(block)).at(block); }
    [[nodiscard]] bool is_solid(BlockId id) const { return id != kAir && types_[id].solid; }
    [[nodiscard]] bool is_liquid(BlockId id) const { return types_[id].liquid; }

    [[nodiscard]] bool any_solid(const BlockBox& box) {
        return any(box, [&](BlockId id) { return is_solid(id); });
    }
    [[nodiscard]] bool any_liquid(const BlockBox& box) {
        return any(box, [&](BlockId id) { return is_liquid(id); });
    }

  private:
    struct Slot {
        std::optional<ChunkPos> at;
        Chunk chunk;
    };

    const Chunk& chunk(const ChunkPos& at) {
        Slot& slot = slots_[(at.x & 1) + 2 * (at.y & 1) + 4 * (at.z & 1)];
        if (slot.at != at) slot = {at, within_limit(at) ? or_throw(voxels_.chunk(at)) : Chunk()};
        return slot.chunk;
    }

    template <class Test>
    bool any(const BlockBox& box, const Test& test) {
        bool found = false;
        for_each_chunk(box, [&](const ChunkPos& at) {
            if (found) return;
            const Chunk& blocks = chunk(at);
            const BlockBox part = overlap(box, at.box());
            if (blocks.palette().size() <= 4 * part.volume() && std::ranges::none_of(blocks.palette(), test)) return;
            for_each_row(part, [&](const BlockPos& row) {
                for (std::int64_t i = 0; i < part.size.x && !found; ++i)
                    found = test(blocks.at({row.x + i, row.y, row.z}));
            });
        });
        return found;
    }

    const VoxelWorld& voxels_;
    std::span<const BlockType> types_;
    std::array<Slot, 8> slots_;
};

inline void check_position(const Position& at) { or_throw(check_in_world(at.x, at.y, at.z)); }

inline void check_reach(double metres, std::string_view what) {
    if (!(metres >= 0 && metres <= kMaxReach))
        refuse(fmt::format("{} is {} m; it must be from 0 to {} m", what, metres, kMaxReach));
}

}  // namespace drumlin::voxel
