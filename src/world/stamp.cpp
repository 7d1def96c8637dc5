#include "world/stamp.hpp"

#include <algorithm>

namespace drumlin::world {

void Planting::add(const structure::Specimen& specimen, const BlockPos& anchor, bool in_water) {
    const BlockPos low = specimen.structure.box.origin;
    const BlockPos high = specimen.structure.box.end();
    const auto x = static_cast<std::int32_t>(anchor.x - corner_.x);
    const auto z = static_cast<std::int32_t>(anchor.z - corner_.z);
    if (x + low.x >= kFootprintSide || z + low.z >= kFootprintSide || x + high.x <= 0 || z + high.z <= 0) return;
    planted_.push_back({&specimen, x, static_cast<std::int32_t>(anchor.y), z, in_water});
    layers_.include({anchor.y + low.y, anchor.y + high.y});
}

template <class Place>
void Planting::for_each_part(std::span<const BlockType> types, bool see_through, const BlockBox& slab, BlockId* blocks,
                             const Place& place) const {
    for (const Planted& one : planted_) {
        const BlockBox& box = one.specimen->structure.box;
        const std::int64_t base = one.y - slab.origin.y;
        if (base + box.end().y <= 0 || base + box.origin.y >= slab.size.y) continue;
        for (const structure::Run& run : one.specimen->runs) {
            const std::int64_t y = base + run.y;
            const std::int64_t z = one.z + run.z;
            if (types[run.block].see_through != see_through || y < 0 || y >= slab.size.y || z < 0 ||
                z >= kFootprintSide)
                continue;
            BlockId* row = blocks + (y * kFootprintSide + z) * kFootprintSide;
            const std::int64_t end = std::min<std::int64_t>(one.x + run.x + run.length, kFootprintSide);
            for (std::int64_t x = std::max(one.x + run.x, 0); x < end; ++x) place(one, run.block, row[x]);
        }
    }
}

void Planting::stamp(std::span<const BlockType> types, const BlockBox& slab, BlockId* blocks) const {
    for_each_part(types, false, slab, blocks, [&](const Planted& /*planted*/, BlockId part, BlockId& block) {
        block = types[block].solid ? block : part;
    });
    static_assert(kAir == 0 && kWater == 1);
    for_each_part(types, true, slab, blocks, [](const Planted& planted, BlockId part, BlockId& block) {
        block = block <= (planted.in_water ? kWater : kAir) ? part : block;
    });
}

}  // namespace drumlin::world
