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

void replace(std::span<const Replacement> rules, BlockId* blocks) {
    std::array<std::uint32_t, kSlabRows> unchanged;
    unchanged.fill(~0U);
    std::array<std::uint16_t, kSlabRows> rows;
    for (const auto& [rule, words] : rules) {
        // Listed first, because whether a row has work cannot be predicted.
        std::size_t count = 0;
        for (std::size_t row = 0; row < kSlabRows; ++row) {
            rows[count] = static_cast<std::uint16_t>(row);
            count += (words[row] & unchanged[row]) != 0 ? 1 : 0;
        }
        const auto block = hn::Set(kIds, rule->block);
        for (const BlockId sought : rule->replace) {
            for (const std::size_t row : std::span(rows).first(count)) {
                const std::uint32_t word = words[row] & unchanged[row];
                std::uint32_t changed = 0;
                unroll<kRowVectors>([&](auto v) DRUMLIN_LAMBDA {
                    BlockId* at = blocks + row * kFootprintSide + v * kIdLanes;
                    const auto old = hn::LoadU(kIds, at);
                    const auto changes = hn::And(mask_of(word, v), old == hn::Set(kIds, sought));
                    hn::StoreU(hn::IfThenElse(changes, block, old), kIds, at);
                    std::array<std::uint8_t, 8> bytes{};
                    hn::StoreMaskBits(kIds, changes, bytes.data());
                    std::uint32_t bits = 0;
                    std::memcpy(&bits, bytes.data(), sizeof(bits));
                    changed |= bits << (v * kIdLanes);
                });
                unchanged[row] &= ~changed;
            }
        }
    }
}

SlabKernels kernels() { return {fill, replace}; }

}  // namespace
}  // namespace drumlin::world::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::world {

SlabKernels slab_kernels(Simd simd) { return DRUMLIN_FOR_SIMD(simd, kernels)(); }

}  // namespace drumlin::world
#endif
