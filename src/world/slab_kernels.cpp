#include "world/slab_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/slab_kernels.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "base/dispatch.hpp"
#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::world::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

constexpr hn::CappedTag<BlockId, kFootprintSide> kIds;
constexpr hn::RebindToSigned<decltype(kIds)> kLevels;
constexpr std::size_t kIdLanes = hn::MaxLanes(kIds);
constexpr std::size_t kRowVectors = kFootprintSide / kIdLanes;

HWY_INLINE auto mask_of(std::uint32_t word, std::size_t vector) {
    const std::uint64_t bits = word >> (vector * kIdLanes);
    std::array<std::uint8_t, 8> bytes{};
    std::memcpy(bytes.data(), &bits, sizeof(bits));
    return hn::LoadMaskBits(kIds, bytes.data());
}

void fill(const std::uint32_t* solid, const std::int16_t* water, BlockId rock, BlockId* out) {
    for (std::size_t row = 0; row < kSlabRows; ++row) {
        const auto layer = hn::Set(kLevels, static_cast<std::int16_t>(row / kFootprintSide));
        unroll<kRowVectors>([&](auto v) DRUMLIN_LAMBDA {
            auto open = hn::Zero(kIds);
            if (water != nullptr) {
                const std::int16_t* first = water + row % kFootprintSide * kFootprintSide + v * kIdLanes;
                const auto wet = hn::AndNot(layer < hn::LoadU(kLevels, first),
                                            layer < hn::LoadU(kLevels, first + kFootprintColumns));
                open = hn::IfThenElseZero(hn::RebindMask(kIds, wet), hn::Set(kIds, kWater));
            }
            hn::StoreU(hn::IfThenElse(mask_of(solid[row], v), hn::Set(kIds, rock), open), kIds,
                       out + row * kFootprintSide + v * kIdLanes);
        });
    }
}

void find(const BlockId* blocks, BlockId sought, SlabBits& found) {
    for (std::size_t row = 0; row < kSlabRows; ++row) {
        unroll<kRowVectors>([&](auto v) DRUMLIN_LAMBDA {
            std::array<std::uint8_t, 8> bytes{};
            hn::StoreMaskBits(kIds,
                              hn::LoadU(kIds, blocks + row * kFootprintSide + v * kIdLanes) == hn::Set(kIds, sought),
                              bytes.data());
            std::uint32_t bits = 0;
            std::memcpy(&bits, bytes.data(), sizeof(bits));
            found[row] |= bits << (v * kIdLanes);
        });
    }
}

void paint(const SlabBits& where, BlockId block, BlockId* blocks) {
    // Listed first, because whether a row has work cannot be predicted.
    std::array<std::uint16_t, kSlabRows> rows;
    std::size_t count = 0;
    for (std::size_t row = 0; row < kSlabRows; ++row) {
        rows[count] = static_cast<std::uint16_t>(row);
        count += where[row] != 0 ? 1 : 0;
    }
    for (const std::size_t row : std::span(rows).first(count)) {
        const std::uint32_t word = where[row];
        unroll<kRowVectors>([&](auto v) DRUMLIN_LAMBDA {
            BlockId* at = blocks + row * kFootprintSide + v * kIdLanes;
            hn::StoreU(hn::IfThenElse(mask_of(word, v), hn::Set(kIds, block), hn::LoadU(kIds, at)), kIds, at);
        });
    }
}

SlabKernels kernels() { return {fill, find, paint}; }

}  // namespace
}  // namespace drumlin::world::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::world {

SlabKernels slab_kernels(Simd simd) { return DRUMLIN_FOR_SIMD(simd, kernels)(); }

}  // namespace drumlin::world
#endif
