#include "world/slab_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/slab_kernels.cpp"
#include <hwy/foreach_target.h>

#include <bit>

#include "base/bits-inl.hpp"
#include "base/dispatch.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::world::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

constexpr hn::CappedTag<BlockId, kFootprintSide> kIds;
constexpr std::size_t kIdLanes = hn::MaxLanes(kIds);
using Ids = hn::Vec<decltype(kIds)>;
using Levels = hn::Vec<decltype(kInt)>;

HWY_INLINE Levels level(std::int32_t y) { return hn::Set(kInt, y); }
HWY_INLINE Words every_layer_if(hn::Mask<decltype(kInt)> holds) {
    return hn::BitCast(kWord, hn::VecFromMask(kInt, holds));
}
HWY_INLINE Levels load_levels(const std::uint16_t* from) {
    return hn::PromoteTo(kInt, hn::LoadU(hn::Rebind<std::uint16_t, decltype(kInt)>{}, from));
}

// What a footprint's heights are measured from. They are far smaller than the limit, so it changes no answer.
HWY_INLINE Levels base_of(const Band& band) {
    return level(static_cast<std::int32_t>(std::clamp<std::int64_t>(band.y, -(1 << 30), 1 << 30)));
}

HWY_INLINE Words layers_under(Levels y) {
    const Words shift = hn::BitCast(kWord, hn::Min(hn::Max(y, level(0)), level(31)));
    return ((splat(1U) << shift) - splat(1U)) | every_layer_if(y > level(31));
}

HWY_INLINE void flip(Words where, unsigned flips, std::size_t column, Band& band) {
    for (; flips != 0; flips &= flips - 1) {
        std::uint32_t* words = &band.planes[std::countr_zero(flips)][column];
        store(load(words) ^ where, words);
    }
}

void fill(const Footprint& footprint, const std::uint32_t* solid, BlockId rock, Band& band) {
    static_assert(kAir == 0 && kWater == 1);
    const std::size_t first = band.first;
    const std::size_t columns = band.columns;
    for (std::size_t plane = 0; plane < 8 * band.id_bytes; ++plane) {
        const Words set = splat(0U - (rock >> plane & 1U));
        for (std::size_t i = 0; i < columns; i += kLanes) store(load(solid + first + i) & set, &band.planes[plane][i]);
    }
    for (std::size_t i = 0; i < columns; i += kLanes) store(hn::Zero(kWord), &band.changed[i]);
    if (!overlap({band.y, band.y + field::kSlabLayers}, footprint.water)) return;
    const Levels base = base_of(band);
    for (std::size_t i = 0; i < columns; i += kLanes) {
        const Words dry = layers_under(load(&footprint.floor[first + i]) - base) | load(solid + first + i);
        flip(hn::AndNot(dry, layers_under(load(&footprint.water_top[first + i]) - base)), kWater, i, band);
    }
}

// Lays soil on `rock`, down from a face whose first open layer is `above`.
HWY_INLINE void lay(const Footprint& footprint, std::span<const Survey::Layer> soil, Levels above, Words rock,
                    BlockId rock_id, std::size_t i, Band& band) {
    const std::size_t column = band.first + i;
    const Levels y = above + base_of(band);
    const Words wet =
        every_layer_if(hn::AndNot(y < load(&footprint.floor[column]), y < load(&footprint.water_top[column])));
    rock = rock & layers_under(above);
    for (const Survey::Layer& layer : soil) {
        above = above - (layer.varying ? load_levels(&footprint.depths[*layer.varying][column]) : level(layer.depth));
        const Words laid = hn::AndNot(layers_under(above), rock);
        rock = rock ^ laid;
        flip(laid, rock_id ^ layer.block, i, band);
        flip(laid & wet, layer.block ^ layer.under_water, i, band);
    }
}

void cover(const Survey& survey, const Footprint& footprint, const std::uint32_t* solid, const std::int32_t* overhead,
           BlockId rock, Band& band) {
    for (std::size_t i = 0; i < band.columns; i += kLanes) {
        const std::size_t column = band.first + i;
        const Levels biomes = load_levels(&footprint.biome[column]);
        // Neighbours nearly always share a biome, so this seldom goes round twice.
        for (auto waiting = hn::RebindMask(kInt, load(solid + column) != hn::Zero(kWord));
             !hn::AllFalse(kInt, waiting);) {
            const std::uint16_t biome = footprint.biome[column + hn::FindKnownFirstTrue(kInt, waiting)];
            const Survey::Soil& soil = survey.soil_of(biome);
            Words rest = load(solid + column) & every_layer_if(biomes == level(biome));
            waiting = hn::AndNot(biomes == level(biome), waiting);
            if (!soil.all_surfaces) {
                const Levels top = load(&footprint.top[column]);
                const Levels above = hn::IfThenZeroElse(top == level(field::kNoTop), top + level(1) - base_of(band));
                lay(footprint, soil.layers, above, rest, rock, i, band);
                continue;
            }
            // Here soil ends at the first gap. Adding a run's lowest bit to it carries to the layer above it.
            while (!hn::AllTrue(kWord, rest == hn::Zero(kWord))) {
                const Words carried = rest + (rest & (hn::Zero(kWord) - rest));
                const Levels above =
                    hn::IfThenElse(hn::BitCast(kInt, carried) == level(0), load(overhead + column) + level(32),
                                   hn::BitCast(kInt, lowest_bit(carried)));
                lay(footprint, soil.layers, above, hn::AndNot(carried, rest), rock, i, band);
                rest = rest & carried;
            }
        }
    }
}

void seek(BlockId kind, Band& band) {
    const std::size_t columns = band.columns;
    for (std::size_t byte = 0; byte < band.id_bytes; ++byte) {
        Words sought[8];
        for (std::size_t bit = 0; bit < 8; ++bit) sought[bit] = splat(0U - (kind >> (8 * byte + bit) & 1U));
        for (std::size_t i = 0; i < columns; i += kLanes) {
            Words others = byte == 0 ? load(&band.changed[i]) : hn::Not(load(&band.candidates[i]));
            unroll<8>([&](auto bit)
                          DRUMLIN_LAMBDA { others = others | (load(&band.planes[8 * byte + bit][i]) ^ sought[bit]); });
            store(hn::Not(others), &band.candidates[i]);
        }
    }
}

void change(const std::uint32_t* where, BlockId flips, Band& band) {
    where += band.first;
    for (std::size_t i = 0, columns = band.columns; i < columns; i += kLanes) {
        const Words chosen = load(where + i) & load(&band.candidates[i]);
        store(load(&band.candidates[i]) ^ chosen, &band.candidates[i]);
        store(load(&band.changed[i]) | chosen, &band.changed[i]);
        flip(chosen, flips, i, band);
    }
}

// The lower or the upper halves of as many words as there are lanes.
HWY_INLINE Ids halves_of(const std::uint32_t* words, bool upper) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(kIds, static_cast<BlockId>(*words >> (upper ? 16U : 0U)));
#else
    const Ids first = hn::BitCast(kIds, load(words));
    const Ids second = hn::BitCast(kIds, load(words + kLanes));
    return upper ? hn::ConcatOdd(kIds, second, first) : hn::ConcatEven(kIds, second, first);
#endif
}

// Transposes squares of eight planes by eight layers.
template <bool Upper>
HWY_INLINE void gather_bytes(std::size_t byte, Band& band) {
    for (std::size_t i = 0, columns = band.columns; i < columns; i += kIdLanes) {
        Ids rows[8];
        unroll<8>([&](auto bit) DRUMLIN_LAMBDA { rows[bit] = halves_of(&band.planes[8 * byte + bit][i], Upper); });
        swap_bit_blocks<4, 4>(rows);
        swap_bit_blocks<2, 2>(rows);
        swap_bit_blocks<1, 1>(rows);
        unroll<8>([&](auto y) DRUMLIN_LAMBDA {
            hn::StoreU(rows[y], kIds, &band.pairs[(16 * byte + (Upper ? 8 : 0) + y) * Band::kMostColumns + i]);
        });
    }
}

// Writes `ids(i)`, which gives those from the ith on, to rows that start 32 apart in it.
template <class Source>
HWY_INLINE void write_layer(const Source& ids, const BlockPos& size, BlockId* out, std::int64_t stride,
                            std::int64_t ahead) {
    for (std::int64_t z = 0; z < size.z; ++z, out += stride) {
        // The rows of a large box lie too far apart for the processor to see them coming.
        prefetch_past(out, ahead);
        prefetch_past(out, ahead + size.x - 1);
        std::array<BlockId, kFootprintSide> row;
        BlockId* to = size.x == kFootprintSide ? out : row.data();
        unroll<kFootprintSide / kIdLanes>([&](auto v) DRUMLIN_LAMBDA {
            hn::StoreU(ids(z * kFootprintSide + v * kIdLanes), kIds, to + v * kIdLanes);
        });
        if (to != out) std::copy_n(row.data(), size.x, out);
    }
}

void deliver(Band& band, const BlockBox& part, BlockArray out) {
    for (std::size_t byte = 0; byte < band.id_bytes; ++byte) {
        if (part.origin.y < 16) gather_bytes<false>(byte, band);
        if (part.end().y > 16) gather_bytes<true>(byte, band);
    }
    const BlockPos size = part.size;
    for (std::int64_t y = part.origin.y, end = part.end().y; y < end; ++y, out.first += out.layer_stride) {
        // A few layers on, or else in the next band.
        const std::int64_t ahead =
            4 * out.layer_stride + (y + 4 < end ? 0 : size.z * out.row_stride - size.y * out.layer_stride);
        const auto byte_at = [pairs = &band.pairs[(y / 16 * 8 + y % 8) * Band::kMostColumns + part.origin.x],
                              shift = static_cast<int>(y & 8)](std::size_t i) DRUMLIN_LAMBDA {
            return hn::ShiftRightSame(hn::LoadU(kIds, pairs + i), shift) & hn::Set(kIds, 255);
        };
        const auto id_at = [&](std::size_t i) DRUMLIN_LAMBDA {
            return byte_at(i) | hn::ShiftLeft<8>(byte_at(i + 16 * Band::kMostColumns));
        };
        if (band.id_bytes == 1) write_layer(byte_at, size, out.first, out.row_stride, ahead);
        if (band.id_bytes == 2) write_layer(id_at, size, out.first, out.row_stride, ahead);
    }
}

void deliver_same(BlockId block, const BlockPos& size, BlockArray out) {
    for (std::int64_t y = 0; y < size.y; ++y, out.first += out.layer_stride) {
        write_layer([block](std::size_t /*i*/) DRUMLIN_LAMBDA { return hn::Set(kIds, block); }, BlockPos(size),
                    out.first, out.row_stride, out.layer_stride);
    }
}

SlabKernels kernels() { return {fill, cover, seek, change, deliver, deliver_same}; }

}  // namespace
}  // namespace drumlin::world::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::world {

SlabKernels slab_kernels(Simd simd) { return DRUMLIN_FOR_SIMD(simd, kernels)(); }

}  // namespace drumlin::world
#endif
