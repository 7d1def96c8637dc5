#include "world/stamp.hpp"

#include <algorithm>

namespace drumlin::world {

void Planting::add(const Structure& structure, const BlockPos& anchor, bool in_water) {
    const auto& [origin, size] = structure.box;
    const BlockPos low{anchor.x + origin.x - corner_.x, anchor.y + origin.y, anchor.z + origin.z - corner_.z};
    if (low.x >= kFootprintSide || low.z >= kFootprintSide || low.x + size.x <= 0 || low.z + size.z <= 0) return;
    planted_.push_back({&structure, static_cast<std::int32_t>(low.y), static_cast<std::int32_t>(low.x),
                        static_cast<std::int32_t>(low.z), in_water});
    layers_.include({low.y, low.y + size.y});
}

// Calls `place(structure's block, world's block)` wherever the structure has something.
template <class Place>
void Planting::for_each_part(const Planted& planted, const BlockBox& slab, BlockId* blocks, const Place& place) {
    const BlockBox from{{planted.x, planted.y - slab.origin.y, planted.z}, planted.structure->box.size};
    const BlockPos low{std::max<std::int64_t>(from.origin.x, 0), std::max<std::int64_t>(from.origin.y, 0),
                       std::max<std::int64_t>(from.origin.z, 0)};
    const BlockPos high{std::min(from.end().x, kFootprintSide), std::min(from.end().y, slab.size.y),
                        std::min(from.end().z, kFootprintSide)};
    for (std::int64_t y = low.y; y < high.y; ++y) {
        for (std::int64_t z = low.z; z < high.z; ++z) {
            const BlockId* parts = &planted.structure->blocks[from.index_of({low.x, y, z})];
            BlockId* row = blocks + (y * kFootprintSide + z) * kFootprintSide + low.x;
            for (std::int64_t i = 0; i < high.x - low.x; ++i) {
                if (parts[i] != kAir) place(parts[i], row[i]);
            }
        }
    }
}

void Planting::stamp(std::span<const BlockType> types, const BlockBox& slab, BlockId* blocks) const {
    for (const Planted& one : planted_) {
        for_each_part(one, slab, blocks, [&](BlockId part, BlockId& block) {
            if (!types[part].see_through && !types[block].solid) block = part;
        });
    }
    for (const Planted& one : planted_) {
        for_each_part(one, slab, blocks, [&](BlockId part, BlockId& block) {
            if (block == kAir || (block == kWater && one.in_water)) block = part;
        });
    }
}

}  // namespace drumlin::world
