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
void Planting::for_each_part(std::span<const BlockType> types, bool see_through, const BlockBox& box, BlockArray blocks,
                             const Place& place) const {
    const BlockPos size = box.size;
    for (const Planted& one : planted_) {
        const BlockPos base{one.x - box.origin.x, one.y - box.origin.y, one.z - box.origin.z};
        const BlockPos low = one.specimen->structure.box.origin;
        const BlockPos high = one.specimen->structure.box.end();
        if (base.y + high.y <= 0 || base.y + low.y >= size.y || base.z + high.z <= 0 || base.z + low.z >= size.z ||
            base.x + high.x <= 0 || base.x + low.x >= size.x)
            continue;
        for (const structure::Run& run : one.specimen->runs) {
            const std::int64_t y = base.y + run.y;
            const std::int64_t z = base.z + run.z;
            if (types[run.block].see_through != see_through || y < 0 || y >= size.y || z < 0 || z >= size.z) continue;
            BlockId* row = blocks.first + y * blocks.layer_stride + z * blocks.row_stride;
            const std::int64_t end = std::min(base.x + run.x + run.length, size.x);
            for (std::int64_t x = std::max<std::int64_t>(base.x + run.x, 0); x < end; ++x)
                place(one, run.block, row[x]);
        }
    }
}

void Planting::stamp(std::span<const BlockType> types, const BlockBox& part, BlockArray blocks) const {
    if (!overlap({part.origin.y, part.end().y}, layers_)) return;
    for_each_part(types, false, part, blocks, [&](const Planted& /*planted*/, BlockId own, BlockId& block) {
        block = types[block].solid ? block : own;
    });
    static_assert(kAir == 0 && kWater == 1);
    for_each_part(types, true, part, blocks, [](const Planted& planted, BlockId own, BlockId& block) {
        block = block <= (planted.in_water ? kWater : kAir) ? own : block;
    });
}

}  // namespace drumlin::world
