#include "export/blocks/block_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "export/blocks/block_kernels.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "base/dispatch.hpp"
#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::exporting::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using simd::HWY_NAMESPACE::kLong;
using simd::HWY_NAMESPACE::kWord;
using simd::HWY_NAMESPACE::load;
using simd::HWY_NAMESPACE::store;

/// Terrain is mostly runs of one block, so tables are read once for this many where they can be.
constexpr std::size_t kRun = kMapblockSide;
constexpr std::size_t kRowWords = kShaftSide / 64;
constexpr hn::CappedTag<BlockId, kRun> kIds;
constexpr std::size_t kIdLanes = hn::MaxLanes(kIds);

HWY_INLINE bool is_run(const BlockId* blocks, std::size_t length = kRun) {
    const auto first = hn::Set(kIds, blocks[0]);
    auto differs = hn::Zero(kIds);
    for (std::size_t i = 0; i < length; i += kIdLanes) differs = differs | (hn::LoadU(kIds, blocks + i) ^ first);
    return hn::AllTrue(kIds, differs == hn::Zero(kIds));
}

template <class Vector>
HWY_INLINE bool has_bits(Vector words) {
    return !hn::AllTrue(kLong, words == hn::Zero(kLong));
}

std::size_t list_voxels(std::span<const BlockId> row, std::uint32_t first, std::uint32_t* out) {
    const std::size_t lanes = hn::Lanes(kWord);
    std::size_t count = 0;
    const auto one_by_one = [&](std::size_t from, std::size_t to) {
        for (std::size_t x = from; x < to; ++x) {
            out[count] = (first + static_cast<std::uint32_t>(x)) | std::uint32_t{row[x]} << 24U;
            count += row[x] != kAir ? 1 : 0;
        }
    };
    auto places = hn::Iota(kWord, first);
    std::size_t x = 0;
    for (; x + lanes <= row.size(); x += lanes) {
        const auto ids = hn::PromoteTo(kWord, hn::LoadU(hn::Rebind<BlockId, decltype(kWord)>(), &row[x]));
        // Few vectors are part air, and Highway's CompressStore copies a table for each call.
        const auto is_air = ids == hn::Zero(kWord);
        if (hn::AllFalse(kWord, is_air)) {
            store(places | hn::ShiftLeft<24>(ids), out + count);
            count += lanes;
        } else if (!hn::AllTrue(kWord, is_air)) {
            one_by_one(x, x + lanes);
        }
        places = places + hn::Set(kWord, static_cast<std::uint32_t>(lanes));
    }
    one_by_one(x, row.size());
    return count;
}

void translate(std::span<const BlockId> blocks, const std::uint8_t* table, std::uint8_t* out) {
    std::size_t i = 0;
    for (; i + kRun <= blocks.size(); i += kRun) {
        if (is_run(&blocks[i])) {
            std::memset(out + i, table[blocks[i]], kRun);
        } else {
            for (std::size_t j = i; j < i + kRun; ++j) out[j] = table[blocks[j]];
        }
    }
    for (; i < blocks.size(); ++i) out[i] = table[blocks[i]];
}

/// What 64 blocks are like.
struct Stretch {
    std::array<std::uint64_t, 3> sets = {};  ///< As in `LayerOptics`.
    std::uint64_t in_some_id = 0;
    std::uint64_t in_all_ids = 0;
};

HWY_INLINE Stretch stretch_at(const BlockId* blocks, const std::uint64_t* table) {
    Stretch stretch;
    if (is_run(blocks, 64)) {
        for (std::size_t set = 0; set < 3; ++set) stretch.sets[set] = 0 - (table[blocks[0]] >> (kRun * set) & 1U);
        stretch.in_some_id = stretch.in_all_ids = blocks[0] * std::uint64_t{0x0001000100010001};
        return stretch;
    }
    for (std::size_t run = 0; run < 64; run += kRun) {
        std::uint64_t fields = 0;
        if (is_run(blocks + run)) {
            fields = table[blocks[run]] * 0xffff;
            stretch.in_some_id |= std::uint64_t{blocks[run]} << run;
            stretch.in_all_ids |= std::uint64_t{blocks[run]} << run;
        } else {
            for (std::size_t i = 0; i < kRun; ++i) fields |= table[blocks[run + i]] << i;
            stretch.in_some_id |= std::uint64_t{0xffff} << run;
        }
        for (std::size_t set = 0; set < 3; ++set) stretch.sets[set] |= (fields >> (kRun * set) & 0xffff) << run;
    }
    return stretch;
}

void classify(const BlockId* layer, const std::uint64_t* table, const LayerBits& sun, LayerOptics& out) {
    std::uint64_t any_sun = 0;
    std::uint64_t any_shade = 0;
    std::uint64_t any_glow = 0;
    out.in_some_id.fill(0);
    out.in_all_ids.fill(~std::uint64_t{0});
    for (std::size_t word = 0; word < sun.words.size(); ++word) {
        const Stretch stretch = stretch_at(layer + 64 * word, table);
        const std::uint64_t sunlit = stretch.sets[1] & sun.words[word];
        out.passes.words[word] = stretch.sets[0];
        any_sun |= out.sunlit.words[word] = sunlit;
        any_shade |= stretch.sets[0] & ~sunlit;
        any_glow |= out.glows.words[word] = stretch.sets[2];
        const std::size_t squares = word / (kRowWords * kMapblockSide) * kRowWords + word % kRowWords;
        out.in_some_id[squares] |= stretch.in_some_id;
        out.in_all_ids[squares] &= stretch.in_all_ids;
    }
    out.has_sun = any_sun != 0;
    out.has_shade = any_shade != 0;
    out.has_glow = any_glow != 0;
}

bool flood(const Flood& given) {
    static_assert((kShaftSide - 2) * kRowWords % hn::MaxLanes(kLong) == 0);
    const Flood step = given;  // A copy, which the stores cannot change.
    bool any = false;
    for (std::size_t i = kRowWords; i < step.dark->words.size() - kRowWords; i += hn::Lanes(kLong)) {
        const auto dark = load(&step.dark->words[i]);
        const std::uint64_t* here = &step.from[1]->words[i];
        const auto along = hn::ShiftLeft<1>(load(here)) | hn::ShiftRight<63>(load(here - 1)) |
                           hn::ShiftRight<1>(load(here)) | hn::ShiftLeft<63>(load(here + 1));
        const auto lit =
            dark & (along | load(here - kRowWords) | load(here + kRowWords) | load(&step.from[0]->words[i]) |
                    load(&step.from[2]->words[i]) | load(&step.sources->words[i]));
        store(lit, &step.lit->words[i]);
        if (!has_bits(lit)) continue;
        any = true;
        store(dark ^ lit, &step.dark->words[i]);
        if (step.levels == nullptr) continue;
        for (unsigned bit = 0; bit < 4; ++bit) {
            std::uint64_t* plane = &(*step.levels)[bit].words[i];
            if ((step.level >> bit & 1U) != 0) store(load(plane) | lit, plane);
        }
    }
    return any;
}

void gather(const BlockId* corner, FreshWater fresh, std::uint16_t* out, std::vector<BlockId>& kinds) {
    kinds.clear();
    for (std::int64_t y = 0; y < kMapblockSide; ++y) {
        const auto water = hn::Set(kIds, y < fresh.from ? kWater : fresh.block);
        for (std::int64_t z = 0; z < kMapblockSide; ++z) {
            const BlockId* row = corner + (y * kShaftSide + z) * kShaftSide;
            std::uint16_t* to = out + ((kMapblockSide - 1 - z) * kMapblockSide + y) * kMapblockSide;
            for (std::size_t x = 0; x < kRun; x += kIdLanes) {
                auto ids = hn::LoadU(kIds, row + x);
                ids = hn::IfThenElse(ids == hn::Set(kIds, kWater), water, ids);
                hn::StoreU(hn::ShiftLeft<8>(ids) | hn::ShiftRight<8>(ids), kIds, to + x);
                auto known = hn::FirstN(kIds, 0);
                for (const BlockId kind : kinds) known = hn::Or(known, ids == hn::Set(kIds, kind));
                if (hn::AllTrue(kIds, known)) continue;
                std::array<BlockId, kIdLanes> lanes;
                hn::StoreU(ids, kIds, lanes.data());
                for (const BlockId id : lanes) {
                    if (std::find(kinds.begin(), kinds.end(), id) == kinds.end()) kinds.push_back(id);
                }
            }
        }
    }
}

BlockKernels all_block_kernels() { return {list_voxels, translate, classify, flood, gather}; }

}  // namespace
}  // namespace drumlin::exporting::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::exporting {

BlockKernels block_kernels(Simd simd) { return DRUMLIN_FOR_SIMD(simd, all_block_kernels)(); }

}  // namespace drumlin::exporting
#endif
