#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <drumlin/quadtree.hpp>

#include "base/hash.hpp"

namespace drumlin {

std::size_t PieceKey::Hash::operator()(const PieceKey& key) const noexcept {
    const auto word = [](std::int64_t value) { return static_cast<std::uint64_t>(value); };
    return scramble(word(key.x) + (word(key.z) << 20U) + (word(key.y) << 40U) + (word(key.level) << 58U));
}

Result<Quadtree> Quadtree::create(double cell, int cells, const std::optional<Area>& bounds) {
    if (!(cell >= 0x1p-10 && cell <= 0x1p20))
        return fail(fmt::format("a cell must be from 2^-10 to 2^20 m wide, not {}", cell));
    if (cells < 4 || cells > 1024 || !std::has_single_bit(static_cast<unsigned>(cells)))
        return fail(fmt::format("the cells along a side must be a power of two from 4 to 1024, not {}", cells));
    const Area area = bounds.value_or(Area{-kWorldLimit, -kWorldLimit, 2 * kWorldLimit, 2 * kWorldLimit});
    const auto range = [](double low, double size) {
        return Range{std::max(low, -kWorldLimit), std::min(low + size, kWorldLimit)};
    };
    const Box box{range(area.x, area.width), range(area.z, area.depth)};
    if (!(box.x.low < box.x.high && box.z.low < box.z.high)) return fail("the bounds hold no ground");
    return Quadtree(cell, cells, box);
}

bool Quadtree::has(const PieceKey& key) const {
    if (key.level < 0 || key.level >= kLevels || key.y != 0) return false;
    const auto overlaps = [size = side(key.level)](std::int64_t index, Range range) {
        return static_cast<double>(index) * size < range.high && (static_cast<double>(index) + 1) * size > range.low;
    };
    return overlaps(key.x, bounds_.x) && overlaps(key.z, bounds_.z);
}

Area Quadtree::area(const PieceKey& key) const {
    const double size = side(key.level);
    return {static_cast<double>(key.x) * size, static_cast<double>(key.z) * size, size, size};
}

// Counting from the world's origin gives a place the same bits in every square and at every level.
Grid Quadtree::grid(const PieceKey& key) const {
    const auto axis = [&](std::int64_t index) {
        return Axis{.count = cells_, .step = cell(key.level), .first = index * cells_};
    };
    return {axis(key.x), axis(key.z)};
}

}  // namespace drumlin
