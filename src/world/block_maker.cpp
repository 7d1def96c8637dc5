#include "world/block_maker.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/lease.hpp"
#include "base/parallel.hpp"
#include "world/errors.hpp"

namespace drumlin::world {
namespace {

using field::kSlabLayers;
using field::Mask;
using Holds = Mask::Holds;

struct SlabScratch {
    alignas(64) std::array<BlockId, kSlabBlocks> blocks;
    std::array<std::int16_t, 2 * kFootprintColumns> water;
    std::vector<std::size_t> rules;  // As outputs of the columns.
    std::vector<Holds> verdicts;
    std::vector<Mask> masks;
};

const std::uint32_t* words_of(const Mask& mask) {
    static constexpr std::array<std::uint32_t, kSlabRows> kNone{};
    static const std::vector<std::uint32_t> all(kSlabRows, ~0U);
    if (mask.holds == Holds::somewhere) return mask.words.data();
    return mask.holds == Holds::everywhere ? all.data() : kNone.data();
}

bool within(Layers inner, Layers outer) { return inner.low >= outer.low && inner.high <= outer.high; }
bool replaces(const recipe::Ground::Rule& rule, BlockId block) {
    return std::ranges::find(rule.replace, block) != rule.replace.end();
}
std::int64_t slab_of(std::int64_t y) { return divide_down(y, kSlabLayers) * kSlabLayers; }

BlockBox with_sides_within(BlockBox box, const BlockBox& limit) {
    const BlockPos high{std::min(box.end().x, limit.end().x), 0, std::min(box.end().z, limit.end().z)};
    box.origin.x = std::max(box.origin.x, limit.origin.x);
    box.origin.z = std::max(box.origin.z, limit.origin.z);
    box.size.x = std::max<std::int64_t>(high.x - box.origin.x, 0);
    box.size.z = std::max<std::int64_t>(high.z - box.origin.z, 0);
    return box;
}

// Copies `part` from the blocks of one box to those of another. With no source, fills it with `same`.
void deliver(const BlockId* source, BlockId same, const BlockBox& from, const BlockBox& part, const BlockBox& to,
             BlockId* out) {
    std::array<BlockId, kFootprintSide> uniform_row;
    uniform_row.fill(same);
    const std::int64_t step = source == nullptr ? 0 : kFootprintSide;
    for (BlockPos at = part.origin; at.y < part.end().y; ++at.y) {
        const BlockId* row = source == nullptr ? uniform_row.data() : source + from.index_of(at);
        BlockId* target = out + to.index_of(at);
        // The rows of a large box lie too far apart for the processor to see them coming.
        const std::int64_t ahead = at.y + 1 < to.end().y ? to.size.x * to.size.z : 0;
        for (std::int64_t z = 0; z < part.size.z; ++z) {
            hwy::Prefetch(target + z * to.size.x + ahead);
            hwy::Prefetch(target + z * to.size.x + ahead + part.size.x - 1);
            if (part.size.x == kFootprintSide) {
                std::memcpy(target + z * to.size.x, row + z * step, sizeof(uniform_row));
            } else {
                std::copy_n(row + z * step, part.size.x, target + z * to.size.x);
            }
        }
    }
}

}  // namespace

/// One thread's work on the slabs of one footprint.
class BlockMaker::Shaft {
  public:
    Shaft(const BlockMaker& maker, const Footprint& footprint, const Planting& planting)
        : maker_(maker), footprint_(footprint), planting_(planting), scratch_(lease_.get()) {}

    /// The block that fills these layers, if bounds can tell.
    [[nodiscard]] std::optional<BlockId> uniform(Layers layers) {
        Holds solid = Holds::nowhere;
        if (!within(layers, footprint_.all_open)) {
            footprint_.columns.foresee(std::array{Survey::kSolid},
                                       {layers.low, layers.high + footprint_.deepest_on_all_surfaces}, {&solid, 1});
        }
        std::optional<BlockId> block = natural(layers, solid);
        if (!block || overlap(layers, planting_.layers())) return {};
        list_rules(layers, solid, block);
        if (scratch_.rules.empty()) return block;
        return scratch_.verdicts[0] == Holds::everywhere ? std::optional(rule_of(scratch_.rules[0]).block)
                                                         : std::nullopt;
    }

    /// Gives the block that fills the slab, or else leaves its blocks in `blocks()`.
    [[nodiscard]] std::optional<BlockId> make(const BlockBox& slab) {
        const std::int64_t y = slab.origin.y;
        const Layers layers{y, y + kSlabLayers};
        tested_.erase(tested_.begin(), tested_.lower_bound(y));
        const Mask& solid = solid_at(y);
        const bool may_have_faces = solid.holds != Holds::nowhere && footprint_.deepest_on_all_surfaces > 0;
        const std::optional<BlockId> plain = may_have_faces ? std::nullopt : natural(layers, solid.holds);
        list_rules(layers, solid.holds, plain);
        const bool built_on = overlap(layers, planting_.layers());
        if (plain && scratch_.rules.empty() && !built_on) return plain;

        maker_.kernels_.fill(words_of(solid), water_in(layers), maker_.ground_.rock, blocks());
        const bool has_tops = solid.holds != Holds::nowhere && overlap(layers, footprint_.surface);
        const bool covered = has_tops || may_have_faces;
        if (has_tops) cover_tops(y, words_of(solid));
        if (may_have_faces) cover_every_face(y);
        if (!scratch_.rules.empty()) apply_rules(y, covered ? nullptr : words_of(solid));
        if (built_on) planting_.stamp(maker_.types_, slab, blocks());
        return {};
    }

    [[nodiscard]] BlockId* blocks() const { return scratch_.blocks.data(); }

  private:
    [[nodiscard]] const recipe::Ground::Rule& rule_of(std::size_t output) const {
        return maker_.ground_.rules[output - Survey::kSolid - 1];
    }

    const Mask& solid_at(std::int64_t y) {
        if (const auto kept = footprint_.solid.find(y); kept != footprint_.solid.end()) return kept->second;
        const auto [place, added] = tested_.try_emplace(y);
        if (added && !within({y, y + kSlabLayers}, footprint_.all_open))
            footprint_.columns.test(std::array{Survey::kSolid}, y, {&place->second, 1});
        return place->second;
    }

    // The block that fills these layers before rules and structures, if there is one.
    [[nodiscard]] std::optional<BlockId> natural(Layers layers, Holds solid) const {
        if (solid == Holds::everywhere && !overlap(layers, footprint_.surface)) return maker_.ground_.rock;
        if (solid != Holds::nowhere) return {};
        if (!overlap(layers, footprint_.water)) return kAir;
        return within(layers, footprint_.all_water) ? std::optional(kWater) : std::nullopt;
    }

    // Keeps the rules that may find a block to replace, and whose condition may hold.
    void list_rules(Layers layers, Holds solid, std::optional<BlockId> plain) {
        std::vector<std::size_t>& rules = scratch_.rules;
        std::vector<Holds>& verdicts = scratch_.verdicts;
        rules.clear();
        for (std::size_t i = 0; i < maker_.ground_.rules.size(); ++i) {
            const recipe::Ground::Rule& rule = maker_.ground_.rules[i];
            const bool finds = plain ? replaces(rule, *plain)
                                     : solid != Holds::nowhere || replaces(rule, kAir) || replaces(rule, kWater);
            if (finds) rules.push_back(Survey::kSolid + 1 + i);
        }
        if (rules.empty()) return;
        verdicts.resize(rules.size());
        footprint_.columns.foresee(rules, layers, verdicts);
        std::size_t kept = 0;
        for (std::size_t i = 0; i < rules.size(); ++i) {
            rules[kept] = rules[i];
            verdicts[kept] = verdicts[i];
            kept += verdicts[i] == Holds::nowhere ? 0 : 1;
        }
        rules.resize(kept);
    }

    // `rock` tells where the rock is, if that is known.
    void apply_rules(std::int64_t y, const std::uint32_t* rock) {
        const std::size_t count = scratch_.rules.size();
        if (scratch_.masks.size() < count) scratch_.masks.resize(count);
        footprint_.columns.test(scratch_.rules, y, std::span(scratch_.masks).first(count));
        // A block that has been changed is out of play, so the rules all see the blocks as they were.
        SlabBits unchanged;
        SlabBits replaceable;
        SlabBits changes;
        unchanged.fill(~0U);
        std::span<const BlockId> sought;
        for (std::size_t i = 0; i < count; ++i) {
            if (scratch_.masks[i].holds == Holds::nowhere) continue;
            const recipe::Ground::Rule& rule = rule_of(scratch_.rules[i]);
            if (!std::ranges::equal(sought, rule.replace)) find(sought = rule.replace, rock, replaceable);
            const std::uint32_t* holds = words_of(scratch_.masks[i]);
            for (std::size_t row = 0; row < kSlabRows; ++row) {
                changes[row] = holds[row] & replaceable[row] & unchanged[row];
                unchanged[row] &= ~changes[row];
            }
            maker_.kernels_.paint(changes, rule.block, blocks());
        }
    }

    void find(std::span<const BlockId> sought, const std::uint32_t* rock, SlabBits& found) const {
        found.fill(0);
        for (const BlockId block : sought) {
            if (rock != nullptr && block == maker_.ground_.rock && block > kWater) {
                std::transform(found.begin(), found.end(), rock, found.begin(), std::bit_or<>());
            } else {
                maker_.kernels_.find(blocks(), block, found);
            }
        }
    }

    const std::int16_t* water_in(Layers layers) {
        if (!overlap(layers, footprint_.water)) return nullptr;
        const auto layer_of = [first = static_cast<std::int32_t>(layers.low)](std::int32_t y) {
            return static_cast<std::int16_t>(std::clamp<std::int32_t>(y - first, 0, kSlabLayers));
        };
        std::ranges::transform(footprint_.water_top,
                               std::ranges::transform(footprint_.floor, scratch_.water.begin(), layer_of).out,
                               layer_of);
        return scratch_.water.data();
    }

    // Lays a column's soil on the solid blocks of the slab from `face` down to `lowest`.
    void cover(std::size_t column, std::int64_t face, std::int64_t lowest, std::int64_t slab,
               const std::uint32_t* solid) {
        const bool wet = face + 1 >= footprint_.floor[column] && face + 1 < footprint_.water_top[column];
        const std::uint32_t* words = solid + column / kFootprintSide;
        std::int64_t next = face - slab;
        for (const Survey::Layer& layer : maker_.survey_.layers_of(footprint_.biome[column])) {
            const BlockId block = wet ? layer.under_water : layer.block;
            const std::int64_t last = std::max(next - layer.depth_at(footprint_, column) + 1, lowest - slab);
            for (std::int64_t y = std::min(next, kSlabLayers - 1); y >= last; --y) {
                if ((words[y * kFootprintSide] >> (column % kFootprintSide) & 1U) != 0)
                    scratch_.blocks[y * kFootprintColumns + column] = block;
            }
            next = last - 1;
        }
    }

    void cover_tops(std::int64_t slab, const std::uint32_t* solid) {
        for (std::size_t column = 0; column < kFootprintColumns; ++column) {
            const bool top_only =
                (footprint_.all_surfaces[column / kFootprintSide] >> (column % kFootprintSide) & 1U) == 0;
            if (footprint_.top[column] >= slab && footprint_.top[column] != Footprint::kNoTop && top_only)
                cover(column, footprint_.top[column], slab, slab, solid);
        }
    }

    // Here soil ends at the first gap, beneath which a new surface begins.
    void cover_every_face(std::int64_t slab) {
        const std::int64_t reach = kSlabLayers + footprint_.deepest_on_all_surfaces;
        std::vector<const std::uint32_t*> slabs;
        for (std::int64_t y = 0; y < reach; y += kSlabLayers) slabs.push_back(words_of(solid_at(slab + y)));
        const auto word = [&](std::int64_t y, std::size_t row) {
            return slabs[y / kSlabLayers][y % kSlabLayers * kFootprintSide + row];
        };
        for (std::int64_t face = 0; face + 1 < reach; ++face) {
            for (std::size_t row = 0; row < kFootprintSide; ++row) {
                std::uint32_t faces = word(face, row) & ~word(face + 1, row) & footprint_.all_surfaces[row];
                for (; faces != 0; faces &= faces - 1) {
                    const int x = std::countr_zero(faces);
                    std::int64_t lowest = face;
                    while (lowest > 0 && (word(lowest - 1, row) >> x & 1U) != 0) --lowest;
                    cover(row * kFootprintSide + x, slab + face, slab + lowest, slab, slabs[0]);
                }
            }
        }
    }

    const BlockMaker& maker_;
    const Footprint& footprint_;
    const Planting& planting_;
    Lease<SlabScratch> lease_;
    SlabScratch& scratch_;
    std::map<std::int64_t, Mask> tested_;
};

BlockMaker::BlockMaker(const recipe::Resolved& resolved, const Survey& survey, const Scatterer& scatterer)
    : ground_(ground_of(resolved)),
      types_(resolved.blocks.types),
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
        visit(*survey_.footprint(key), *scatterer_.planting(key), corner,
              with_sides_within(live, {corner, {kFootprintSide, 1, kFootprintSide}}));
    });
}

void BlockMaker::fill(const BlockBox& box, BlockId* out, Threads threads) const {
    if (with_sides_within(box, bounds_).size != box.size) std::fill_n(out, box.volume(), kAir);
    for_each_footprint(
        box, threads, [&](const Footprint& footprint, const Planting& planting, const BlockPos& corner, BlockBox part) {
            Shaft shaft(*this, footprint, planting);
            for (std::int64_t y = slab_of(box.origin.y); y < box.end().y; y += kSlabLayers) {
                const BlockBox slab{{corner.x, y, corner.z}, {kFootprintSide, kSlabLayers, kFootprintSide}};
                part.origin.y = std::max(y, box.origin.y);
                part.size.y = std::min(slab.end().y, box.end().y) - part.origin.y;
                const std::optional<BlockId> same = shaft.make(slab);
                deliver(same ? nullptr : shaft.blocks(), same.value_or(kAir), slab, part, box, out);
            }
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
    for_each_footprint(
        box, {1},
        [&](const Footprint& footprint, const Planting& planting, const BlockPos& /*corner*/,
            const BlockBox& /*part*/) {
            if (mixed) return;
            const std::optional<BlockId> here = Shaft(*this, footprint, planting).uniform({box.origin.y, box.end().y});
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
