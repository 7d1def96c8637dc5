#include "export/blocks/luanti_light.hpp"

#include <algorithm>
#include <cstring>

namespace drumlin::exporting {
namespace {

constexpr unsigned kSunLevel = 15;
constexpr unsigned kLavaLevel = 13;

/// Each bit of the index, as a byte.
constexpr std::array<std::uint64_t, 256> kBitsAsBytes = [] {
    std::array<std::uint64_t, 256> table{};
    for (std::uint64_t bits = 0; bits < table.size(); ++bits) {
        for (unsigned bit = 0; bit < 8; ++bit) table[bits] |= (bits >> bit & 1U) << (8 * bit);
    }
    return table;
}();

/// The sixteen bits that start at `first`.
std::uint64_t sixteen_at(std::span<const std::uint64_t> words, std::int64_t first) {
    return words[first / 64] >> (first % 64) & 0xffff;
}

}  // namespace

ShaftLight::ShaftLight(const BlockKernels& kernels, std::span<const std::uint64_t> optics)
    : kernels_(kernels), optics_(optics) {
    everywhere_.words.fill(~std::uint64_t{0});
}

void ShaftLight::begin() { has_slab_ = false; }

void ShaftLight::add(const BlockId* slab, std::int64_t outside) {
    lowest_ = kCube - lowest_;
    for (std::int64_t y = kCube - 1; y >= 0; --y) {
        const bool under_sky = y < outside || (y == kCube - 1 && !has_slab_);
        kernels_.classify(slab + y * kShaftColumns, optics_.data(), under_sky ? everywhere_ : layer(y + 1).sunlit,
                          layers_[lowest_ + y]);
    }
    has_slab_ = true;
}

void ShaftLight::shine() {
    flood(day_, true);
    flood(night_, false);
}

void ShaftLight::flood(Bank& bank, bool by_day) {
    using Front = std::array<const LayerBits*, kLayers>;
    Front front;
    for (std::int64_t y = 0; y < kLayers; ++y) front[y] = by_day && layer(y).has_sun ? &layer(y).sunlit : &nowhere_;
    std::array<bool, kLayers> is_begun{};
    bank.is_used.fill(false);
    const auto begin_layer = [&](std::int64_t y, bool is_middle) {
        std::ranges::transform(layer(y).passes.words, (by_day ? layer(y).sunlit : nowhere_).words,
                               dark_[y].words.begin(), std::bit_xor<>());
        if (!is_middle) return;
        for (LayerBits& plane : bank.levels[y - kMapblockSide]) plane.words.fill(0);
        bank.is_used[y - kMapblockSide] = true;
    };
    for (unsigned level = kSunLevel - 1; level > 0; --level) {
        Front next;
        next.fill(&nowhere_);
        // Light of this level any further out would fade before it came to the middle.
        const std::int64_t reach = level - 1;
        for (std::int64_t y = kMapblockSide - reach; y < kMapblockSide + kCube + reach; ++y) {
            const bool is_middle = y >= kMapblockSide && y < kMapblockSide + kCube;
            const Flood step{.from = {front[y - 1], front[y], front[y + 1]},
                             .sources = level == kLavaLevel && layer(y).has_glow ? &layer(y).glows : &nowhere_,
                             .dark = &dark_[y],
                             .lit = &fronts_[level % 2 * kLayers + y],
                             .levels = is_middle ? &bank.levels[y - kMapblockSide] : nullptr,
                             .level = level};
            const bool has_light = step.sources != &nowhere_ || std::ranges::count(step.from, &nowhere_) < 3;
            if (!has_light || (by_day && !layer(y).has_shade)) continue;
            if (!std::exchange(is_begun[y], true)) begin_layer(y, is_middle);
            if (kernels_.flood(step)) next[y] = step.lit;
        }
        front = next;
    }
}

std::optional<BlockId> ShaftLight::plain_block(const BlockPos& corner) const {
    const std::int64_t square = corner.z / kMapblockSide * kShaftSide + corner.x;
    std::uint64_t some = 0;
    std::uint64_t all = 0xffff;
    std::uint64_t sunlit = 0xffff;
    bool may_glow = false;
    for (std::int64_t i = 0; i < kMapblockSide; ++i) {
        some |= sixteen_at(layer(corner.y + i).in_some_id, square);
        all &= sixteen_at(layer(corner.y + i).in_all_ids, square);
        sunlit &= sixteen_at(layer(corner.y).sunlit.words, (corner.z + i) * kShaftSide + corner.x);
        may_glow = may_glow || night_.is_used[corner.y + i - kMapblockSide];
    }
    if (some != all || (optics_[all] != 0 && (sunlit != 0xffff || may_glow))) return {};
    return static_cast<BlockId>(all);
}

ShaftLight::Summary ShaftLight::write(const BlockPos& corner, std::uint8_t* out) const {
    std::uint64_t sun = 0;
    std::uint64_t changes = 0;
    for (std::int64_t y = 0; y < kMapblockSide; ++y) {
        const std::int64_t middle = corner.y + y - kMapblockSide;
        for (std::int64_t z = 0; z < kMapblockSide; ++z) {
            const std::int64_t first = (corner.z + z) * kShaftSide + corner.x;
            const auto bits_of = [&](const LayerBits& bits) { return sixteen_at(bits.words, first); };
            std::array<std::uint64_t, 2> row{};
            const auto add_bits = [&](std::uint64_t bits, std::uint64_t worth) {
                row[0] |= kBitsAsBytes[bits & 0xff] * worth;
                row[1] |= kBitsAsBytes[bits >> 8] * worth;
            };
            const std::uint64_t sunlit = bits_of(layer(corner.y + y).sunlit);
            add_bits(sunlit, kSunLevel);
            if (day_.is_used[middle] && sunlit != 0xffff) {
                for (unsigned bit = 0; bit < 4; ++bit) add_bits(bits_of(day_.levels[middle][bit]), 1U << bit);
            }
            if (night_.is_used[middle]) {
                for (unsigned bit = 0; bit < 4; ++bit) add_bits(bits_of(night_.levels[middle][bit]), 16U << bit);
            }
            std::memcpy(out + ((kMapblockSide - 1 - z) * kMapblockSide + y) * kMapblockSide, row.data(), sizeof(row));
            sun |= sunlit;

            changes |= (row[0] ^ row[0] >> 4) | (row[1] ^ row[1] >> 4);
        }
    }
    return {.has_sun = sun != 0, .changes_at_night = (changes & 0x0f0f0f0f0f0f0f0f) != 0};
}

}  // namespace drumlin::exporting
