#include "world/block_maker.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "world/errors.hpp"
#include "world/shaft.hpp"

namespace drumlin::world {
namespace {

BlockBox with_sides_within(BlockBox box, const BlockBox& limit) {
    const BlockPos high{std::min(box.end().x, limit.end().x), 0, std::min(box.end().z, limit.end().z)};
    box.origin.x = std::max(box.origin.x, limit.origin.x);
    box.origin.z = std::max(box.origin.z, limit.origin.z);
    box.size.x = std::max<std::int64_t>(high.x - box.origin.x, 0);
    box.size.z = std::max<std::int64_t>(high.z - box.origin.z, 0);
    return box;
}

}  // namespace

BlockMaker::BlockMaker(const recipe::Resolved& resolved, const Survey& survey, const Scatterer& scatterer)
    : types_(resolved.blocks.types),
      survey_(survey),
      scatterer_(scatterer),
      bounds_(survey.bounds()),
      kernels_(slab_kernels(resolved.graph->simd())) {}

template <class Visit>
void BlockMaker::for_each_footprint(const BlockBox& box, Threads threads, const Visit& visit) const {
    const BlockBox live = with_sides_within(box, bounds_);
    if (live.size.x == 0 || live.size.z == 0) return;
    const TileKey first{divide_down(live.origin.x, kFootprintSide), divide_down(live.origin.z, kFootprintSide)};
    const std::int64_t across = divide_down(live.end().x - 1, kFootprintSide) - first.x + 1;
    const std::int64_t down = divide_down(live.end().z - 1, kFootprintSide) - first.z + 1;
    share_out_in_order(static_cast<std::size_t>(across * down), threads.count, [&](std::size_t job) {
        const TileKey key{first.x + static_cast<std::int64_t>(job) % across,
                          first.z + static_cast<std::int64_t>(job) / across};
        const BlockPos corner{key.x * kFootprintSide, 0, key.z * kFootprintSide};
        const auto footprint = survey_.footprint(key);  // First, so that its error is the one given.
        visit(*footprint, *scatterer_.planting(key), corner,
              with_sides_within(live, {corner, {kFootprintSide, 1, kFootprintSide}}));
    });
}

void BlockMaker::fill(const BlockBox& box, BlockId* out, Threads threads) const {
    if (with_sides_within(box, bounds_).size != box.size) std::fill_n(out, box.volume(), kAir);
    for_each_footprint(
        box, threads, [&](const Footprint& footprint, const Planting& planting, const BlockPos& corner, BlockBox part) {
            const BlockArray to{out + box.index_of(part.origin), box.size.x, box.size.x * box.size.z};
            part.origin.x -= corner.x;
            part.origin.z -= corner.z;
            Shaft(survey_, kernels_, footprint).make(part, to);
            planting.stamp(types_, part, to);
        });
}

std::optional<BlockId> BlockMaker::uniform(const BlockBox& box) const {
    constexpr std::int64_t kWidestTried = 1024;
    const BlockBox live = with_sides_within(box, bounds_);
    if (live.size.x == 0 || live.size.z == 0) return kAir;
    if (std::max(live.size.x, live.size.z) > kWidestTried) return {};
    std::optional<BlockId> block;
    if (live.size != box.size) block = kAir;
    bool mixed = false;
    for_each_footprint(box, {1},
                       [&](const Footprint& footprint, const Planting& planting, const BlockPos& /*corner*/,
                           const BlockBox& /*part*/) {
                           if (mixed) return;
                           const Layers layers{box.origin.y, box.end().y};
                           const std::optional<BlockId> here =
                               overlap(layers, planting.layers()) ? std::nullopt
                                                                  : Shaft(survey_, kernels_, footprint).uniform(layers);
                           mixed = !here || (block && block != here);
                           block = here;
                       });
    return mixed ? std::nullopt : block;
}

Layers BlockMaker::surface_layers(const BlockBox& box, Threads threads) const {
    std::mutex mutex;
    Extremes all;
    for_each_footprint(
        box, threads,
        [&](const Footprint& footprint, const Planting& planting, const BlockPos& /*corner*/,
            const BlockBox& /*part*/) {
            const std::lock_guard lock(mutex);
            for (const Layers layers : {Layers{footprint.surface}, Layers{footprint.water}, planting.layers()})
                all.include(layers);
        });
    // Rock below and air above.
    return all.low < all.high ? Layers{all.low - 1, all.high + 1} : Layers{0, 1};
}

}  // namespace drumlin::world
