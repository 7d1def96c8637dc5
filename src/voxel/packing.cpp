// Ids <-> one byte or two of palette index a block <-> bit planes.

#include "voxel/packing.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/lease.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "voxel/packing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dispatch.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::voxel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint8_t, 32> kByte;
constexpr std::size_t kByteLanes = hn::MaxLanes(kByte);
using Bytes = hn::Vec<decltype(kByte)>;

struct alignas(64) Indexes {
    std::array<std::uint8_t, kChunkVolume> low;
    std::array<std::uint8_t, kChunkVolume> high;  // Only for palettes of more than 256.
};

struct alignas(16) ByteTable {
    std::array<std::uint8_t, 256> entries = {};
};

#if HWY_TARGET != HWY_SCALAR
constexpr hn::Repartition<BlockId, decltype(kByte)> kId;

// 0 for a key from `used` on.
HWY_INLINE Bytes look_up(const ByteTable& table, std::size_t used, Bytes keys) {
    const Bytes within = keys & hn::Set(kByte, 15);
    const Bytes part = keys ^ within;
    Bytes found = hn::Zero(kByte);
    for (std::size_t first = 0; first < used; first += 16) {
        const Bytes entries = hn::TableLookupBytes(hn::LoadDup128(kByte, &table.entries[first]), within);
        found = found | hn::IfThenElseZero(part == hn::Set(kByte, static_cast<std::uint8_t>(first)), entries);
    }
    return found;
}
#endif

// Numbers kinds as it meets them. Runs of blocks whose ids are small and already met take the vector path.
class Indexer {
  public:
    void index(const BlockId* blocks, Indexes& out) {
        for (const BlockId id : palette_) number_of_[id] = 0;
        palette_.clear();
        small_ = {};
        small_used_ = 0;
        for (std::size_t i = 0; i < kChunkVolume; i += kByteLanes) {
#if HWY_TARGET != HWY_SCALAR
            const auto capped = [&](std::size_t at) HWY_ATTR {
                return hn::BitCast(kByte, hn::Min(hn::LoadU(kId, blocks + at), hn::Set(kId, kNotSmall)));
            };
            const Bytes ids = hn::ConcatEven(kByte, capped(i + kByteLanes / 2), capped(i));
            const Bytes numbers = look_up(small_, small_used_, ids);
            if (HWY_LIKELY(hn::AllFalse(kByte, numbers == hn::Zero(kByte)))) {
                hn::Store(numbers - hn::Set(kByte, 1), kByte, &out.low[i]);
                continue;
            }
#endif
            for (std::size_t at = i; at < i + kByteLanes; ++at) index_one(blocks[at], at, out);
        }
    }

    [[nodiscard]] const std::vector<BlockId>& palette() const { return palette_; }

  private:
    static constexpr BlockId kNotSmall = 255;

    void index_one(BlockId id, std::size_t at, Indexes& out) {
        if (HWY_UNLIKELY(number_of_[id] == 0)) {
            palette_.push_back(id);
            number_of_[id] = static_cast<std::uint16_t>(palette_.size());
            if (id < kNotSmall && palette_.size() < 256) {
                small_.entries[id] = static_cast<std::uint8_t>(palette_.size());
                small_used_ = std::max<std::size_t>(small_used_, id + 1);
            }
            if (palette_.size() == 257) out.high.fill(0);
        }
        const unsigned index = number_of_[id] - 1U;
        out.low[at] = static_cast<std::uint8_t>(index);
        if (index > 255) out.high[at] = static_cast<std::uint8_t>(index >> 8U);
    }

    std::vector<BlockId> palette_;
    std::array<std::uint16_t, 65536> number_of_ = {};  // The index plus 1, or 0.
    ByteTable small_;                                  // The same.
    std::size_t small_used_ = 0;
};

void slice(const std::uint8_t* indexes, std::size_t bits, std::uint32_t* planes) {
    for (std::size_t bit = 0; bit < bits; ++bit) {
        const Bytes wanted = hn::Set(kByte, static_cast<std::uint8_t>(1U << bit));
        for (std::size_t word = 0; word < kPlaneWords; ++word) {
            std::uint32_t row = 0;
            for (std::size_t x = 0; x < 32; x += kByteLanes) {
                std::array<std::uint8_t, 8> mask = {};
                hn::StoreMaskBits(kByte, hn::TestBit(hn::Load(kByte, indexes + word * 32 + x), wanted), mask.data());
                row |= static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(mask)) << x;
            }
            planes[bit * kPlaneWords + word] = row;
        }
    }
}

void copy_walls(const Packed& packed, std::size_t bit) {
    const hn::CappedTag<std::uint32_t, 32> tag;
    const std::uint32_t* plane = &packed.planes()[bit * kPlaneWords];
    for (std::size_t z = 0; z < 32; z += hn::Lanes(tag)) {
        auto west = hn::Zero(tag);
        auto east = hn::Zero(tag);
        for (std::size_t y = 0; y < 32; ++y) {
            const auto rows = hn::LoadU(tag, plane + 32 * y + z);
            west = hn::ShiftRight<1>(west) | hn::ShiftLeft<31>(rows);
            east = hn::ShiftRight<1>(east) | (rows & hn::Set(tag, 1U << 31U));
        }
        hn::StoreU(west, tag, packed.wall(0, false) + 32 * bit + z);
        hn::StoreU(east, tag, packed.wall(0, true) + 32 * bit + z);
    }
    for (std::size_t y = 0; y < 32; ++y) {
        packed.wall(2, false)[32 * bit + y] = plane[32 * y];
        packed.wall(2, true)[32 * bit + y] = plane[32 * y + 31];
    }
}

void unslice(const std::uint32_t* planes, std::size_t bits, std::uint8_t* indexes) {
    for (std::size_t i = 0; i < kChunkVolume; i += kByteLanes) {
        Bytes index = hn::Zero(kByte);
        for (std::size_t bit = bits; bit-- > 0;) {
            const std::uint64_t row = planes[bit * kPlaneWords + i / 32] >> (i % 32);
            const auto set = hn::LoadMaskBits(kByte, reinterpret_cast<const std::uint8_t*>(&row));
            index = index + index - hn::VecFromMask(kByte, set);
        }
        hn::Store(index, kByte, indexes + i);
    }
}

// False if the palette is not one that vectors can look up in.
bool name_by_vectors([[maybe_unused]] std::span<const BlockId> palette, [[maybe_unused]] const Indexes& indexes,
                     [[maybe_unused]] BlockId* out) {
#if HWY_TARGET == HWY_SCALAR
    return false;
#else
    if (palette.size() > 256) return false;
    ByteTable low;
    ByteTable high;
    for (std::size_t i = 0; i < palette.size(); ++i) {
        low.entries[i] = static_cast<std::uint8_t>(palette[i]);
        high.entries[i] = static_cast<std::uint8_t>(palette[i] >> 8U);
    }
    const std::size_t high_used = std::ranges::max(palette) > 255 ? palette.size() : 0;
    for (std::size_t i = 0; i < kChunkVolume; i += kByteLanes) {
        const Bytes index = hn::Load(kByte, &indexes.low[i]);
        hn::StoreInterleaved2(look_up(low, palette.size(), index), look_up(high, high_used, index), kByte,
                              reinterpret_cast<std::uint8_t*>(out + i));
    }
    return true;
#endif
}

}  // namespace

Packed pack(const BlockId* blocks) {
    const Lease<Indexer> indexer;
    const Lease<Indexes> indexes;
    indexer.get().index(blocks, indexes.get());
    const std::size_t bits = std::bit_width(indexer.get().palette().size() - 1);
    if (bits == 0) return {};
    Packed packed{bits, indexer.get().palette(), {}};
    const std::size_t bytes = bits * (kPlaneWords + Packed::kWallWords) * sizeof(std::uint32_t);
    packed.words.reset(static_cast<std::uint32_t*>(::operator new(bytes, Packed::kAlignment)));
    slice(indexes.get().low.data(), std::min<std::size_t>(bits, 8), packed.planes().data());
    if (bits > 8) slice(indexes.get().high.data(), bits - 8, &packed.planes()[8 * kPlaneWords]);
    for (std::size_t bit = 0; bit < bits; ++bit) copy_walls(packed, bit);
    return packed;
}

void unpack(const Chunk& chunk, BlockId* out) {
    const std::span<const BlockId> palette = chunk.palette();
    if (chunk.is_uniform()) return static_cast<void>(std::fill_n(out, kChunkVolume, palette[0]));
    const Lease<Indexes> lease;
    Indexes& indexes = lease.get();
    const std::size_t bits = planes_of(chunk).size() / kPlaneWords;
    unslice(planes_of(chunk).data(), std::min<std::size_t>(bits, 8), indexes.low.data());
    if (name_by_vectors(palette, indexes, out)) return;
    if (bits > 8) unslice(&planes_of(chunk)[8 * kPlaneWords], bits - 8, indexes.high.data());
    for (std::size_t i = 0; i < kChunkVolume; ++i)
        out[i] = palette[indexes.low[i] + (bits > 8 ? indexes.high[i] * 256U : 0)];
}

}  // namespace drumlin::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::voxel {

static_assert(std::endian::native == std::endian::little);

Packed pack(Simd simd, const BlockId* blocks) { return DRUMLIN_FOR_SIMD(simd, pack)(blocks); }

void unpack(Simd simd, const Chunk& chunk, BlockId* out) { DRUMLIN_FOR_SIMD(simd, unpack)(chunk, out); }

}  // namespace drumlin::voxel
#endif
