#include "world/shaft.hpp"

#include <algorithm>
#include <bit>

namespace drumlin::world {
namespace {

using field::Holds;
using field::kSlabLayers;
using field::Mask;

const std::uint32_t* words_of(const Mask& mask) {
    static constexpr Footprint::Each<std::uint32_t> kNone{};
    return mask.any == 0 ? kNone.data() : mask.words.data();
}

bool within(Layers inner, Layers outer) { return inner.low >= outer.low && inner.high <= outer.high; }

bool replaces(const recipe::Ground::Rule& rule, BlockId block) {
    return std::ranges::find(rule.replace, block) != rule.replace.end();
}

}  // namespace

// The block that fills these layers before rules, if there is one.
std::optional<BlockId> Shaft::natural(Layers layers, Holds solid) const {
    if (solid == Holds::everywhere && !overlap(layers, footprint_.surface)) return ground_.rock;
    if (solid != Holds::nowhere) return {};
    if (!overlap(layers, footprint_.water)) return kAir;
    return within(layers, footprint_.all_water) ? std::optional(kWater) : std::nullopt;
}

std::optional<BlockId> Shaft::uniform(Layers layers) const {
    const Holds solid = within(layers, footprint_.all_open)
                            ? Holds::nowhere
                            : footprint_.solid.foresee({layers.low, layers.high + footprint_.deepest_on_all_surfaces});
    const std::optional<BlockId> block = natural(layers, solid);
    const auto applies = [&](const recipe::Ground::Rule& rule) { return replaces(rule, *block); };
    if (!block || std::ranges::none_of(ground_.rules, applies)) return block;
    std::vector<Holds>& verdicts = scratch_.verdicts;
    verdicts.resize(ground_.rules.size());
    footprint_.rules.foresee(layers, verdicts);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        if (verdicts[i] == Holds::nowhere || !applies(ground_.rules[i])) continue;
        return verdicts[i] == Holds::everywhere ? std::optional(ground_.rules[i].block) : std::nullopt;
    }
    return block;
}

const Mask& Shaft::solid_at(std::int64_t y) {
    if (const auto kept = footprint_.slabs.find(y); kept != footprint_.slabs.end()) return kept->second;
    const auto [place, added] = tested_.try_emplace(y);
    const std::uint32_t wanted = field::bits_of(needed_, y) & ~field::bits_of(footprint_.all_open, y);
    if (added && wanted != 0) footprint_.solid.test({y, slab_.first_row, slab_.rows}, wanted, place->second);
    return place->second;
}

// Tests each rule where it may find a block to replace, and tells whether any holds.
bool Shaft::test_rules(std::uint32_t layers, std::uint32_t solid, std::optional<BlockId> plain) {
    std::vector<std::uint32_t>& wanted = scratch_.wanted;
    wanted.clear();
    for (const recipe::Ground::Rule& rule : ground_.rules) {
        const bool anywhere = plain ? replaces(rule, *plain) : replaces(rule, kAir) || replaces(rule, kWater);
        wanted.push_back(anywhere ? layers : plain ? 0 : solid);
    }
    if (std::ranges::all_of(wanted, std::logical_not())) return false;
    if (scratch_.masks.size() < wanted.size()) scratch_.masks.resize(wanted.size());
    const std::span masks = std::span(scratch_.masks).first(wanted.size());
    footprint_.rules.test(slab_, wanted, masks);
    return std::ranges::any_of(masks, &Mask::any);
}

void Shaft::count_overhead() {
    scratch_.overhead.fill(0);
    for (std::int64_t above = 0; above < footprint_.deepest_on_all_surfaces; above += kSlabLayers) {
        const std::uint32_t* solid = words_of(solid_at(slab_.y + kSlabLayers + above));
        for (std::size_t i = slab_.first_row * kFootprintSide; i < (slab_.first_row + slab_.rows) * kFootprintSide; ++i)
            scratch_.overhead[i] += scratch_.overhead[i] == above ? std::countr_one(solid[i]) : 0;
    }
}

// A block that has been changed is out of play, so the rules all see the blocks as they were.
void Shaft::apply_rules() {
    std::optional<BlockId> sought;
    for (std::size_t i = 0; i < ground_.rules.size(); ++i) {
        if (scratch_.masks[i].any == 0) continue;
        for (const BlockId kind : ground_.rules[i].replace) {
            if (!survey_.occurs(kind)) continue;
            if (std::exchange(sought, kind) != kind) kernels_.seek(kind, scratch_.band);
            kernels_.change(scratch_.masks[i].words.data(), kind ^ ground_.rules[i].block, scratch_.band);
        }
    }
}

void Shaft::make_slab(const BlockBox& part, BlockArray out) {
    const Layers layers{part.origin.y, part.end().y};
    const std::uint32_t wanted = field::bits_of(layers, slab_.y);
    const Mask& solid = solid_at(slab_.y);
    const Holds holds = (solid.any & wanted) == 0    ? Holds::nowhere
                        : (~solid.all & wanted) == 0 ? Holds::everywhere
                                                     : Holds::somewhere;
    const bool may_have_faces = holds != Holds::nowhere && footprint_.deepest_on_all_surfaces > 0;
    const std::optional<BlockId> plain = may_have_faces ? std::nullopt : natural(layers, holds);
    const bool ruled = test_rules(wanted, solid.any & wanted, plain);
    if (plain && !ruled) return kernels_.deliver_same(*plain, part.size, out);

    if (may_have_faces) count_overhead();
    const bool covered = may_have_faces || (holds != Holds::nowhere && overlap(layers, footprint_.surface));
    Band& band = scratch_.band;
    band.id_bytes = survey_.id_bytes();
    band.y = slab_.y;
    for (std::int64_t z = 0; z < part.size.z; z += Band::kMostRows) {
        const std::int64_t rows = std::min<std::int64_t>(Band::kMostRows, part.size.z - z);
        band.first = (part.origin.z + z) * kFootprintSide;
        band.columns = rows * kFootprintSide;
        kernels_.fill(footprint_, words_of(solid), ground_.rock, band);
        if (covered) kernels_.cover(survey_, footprint_, words_of(solid), scratch_.overhead.data(), ground_.rock, band);
        if (ruled) apply_rules();
        kernels_.deliver(band, {{part.origin.x, layers.low - slab_.y, 0}, {part.size.x, part.size.y, rows}},
                         {out.first + z * out.row_stride, out.row_stride, out.layer_stride});
    }
}

void Shaft::make(const BlockBox& part, BlockArray out) {
    needed_ = {part.origin.y, part.end().y + footprint_.deepest_on_all_surfaces};
    slab_ = {field::slab_of(part.origin.y), static_cast<std::size_t>(part.origin.z),
             static_cast<std::size_t>(part.size.z)};
    for (BlockBox piece = part; slab_.y < part.end().y; slab_.y += kSlabLayers) {
        piece.origin.y = std::max(slab_.y, part.origin.y);
        piece.size.y = std::min(slab_.y + kSlabLayers, part.end().y) - piece.origin.y;
        make_slab(piece, out);
        tested_.erase(slab_.y);
        if (piece.end().y < part.end().y) out.first += piece.size.y * out.layer_stride;
    }
}

}  // namespace drumlin::world
