#include "world/stamp.hpp"

#include <algorithm>

namespace drumlin::world {
namespace {

// Calls `place(structure's block, world's block)` wherever the structure has something.
template <class Place>
void for_each_part(const Planted& planted, const BlockBox& box, BlockId* blocks, const Place& place) {
    const BlockBox& from = planted.box;
    const BlockPos low{std::max(from.origin.x, box.origin.x), std::max(from.origin.y, box.origin.y),
                       std::max(from.origin.z, box.origin.z)};
    const BlockPos high{std::min(from.end().x, box.end().x), std::min(from.end().y, box.end().y),
                        std::min(from.end().z, box.end().z)};
    if (low.x >= high.x) return;
    for (std::int64_t y = low.y; y < high.y; ++y) {
        for (std::int64_t z = low.z; z < high.z; ++z) {
            const BlockId* parts = &planted.structure->blocks[from.index_of({low.x, y, z})];
            BlockId* row = blocks + box.index_of({low.x, y, z});
            for (std::int64_t i = 0; i < high.x - low.x; ++i) {
                if (parts[i] != kAir) place(parts[i], row[i]);
            }
        }
    }
}

}  // namespace

void stamp(std::span<const Planted> planted, std::span<const BlockType> types, const BlockBox& box, BlockId* blocks) {
    for (const Planted& one : planted) {
        for_each_part(one, box, blocks, [&](BlockId part, BlockId& block) {
            if (!types[part].see_through && !types[block].solid) block = part;
        });
    }
    for (const Planted& one : planted) {
        for_each_part(one, box, blocks, [&](BlockId part, BlockId& block) {
            if (block == kAir || (block == kWater && one.in_water)) block = part;
        });
    }
}

}  // namespace drumlin::world
