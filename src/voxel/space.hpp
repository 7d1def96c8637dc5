#pragma once

// Arithmetic on boxes of blocks and chunks.

#include <algorithm>
#include <array>
#include <cmath>
#include <drumlin/chunk.hpp>
#include <drumlin/grid.hpp>
#include <optional>

#include "world/bounds.hpp"

namespace drumlin::voxel {

/// Blocks run from minus this up to, but not at, this.
inline constexpr auto kBlockLimit = static_cast<std::int64_t>(kWorldLimit);
inline constexpr std::array<char, 3> kAxisNames = {'x', 'y', 'z'};

template <class Point>
[[nodiscard]] constexpr auto axes_of(const Point& at) {
    return std::array{at.x, at.y, at.z};
}

[[nodiscard]] inline bool within_limit(const ChunkPos& at) {
    constexpr std::int64_t kLimit = kBlockLimit / kChunkSide;
    return std::min({at.x, at.y, at.z}) >= -kLimit && std::max({at.x, at.y, at.z}) < kLimit;
}

/// These throw a `Failure` for what lies past the world's limit. A box may be empty.
void check_limit(const ChunkPos& at);
void check_limit(const BlockBox& box);

[[nodiscard]] inline BlockBox between(const BlockPos& low, const BlockPos& past) {
    const auto side = [](std::int64_t length) { return std::max<std::int64_t>(length, 0); };
    return {low, {side(past.x - low.x), side(past.y - low.y), side(past.z - low.z)}};
}

[[nodiscard]] inline BlockBox overlap(const BlockBox& a, const BlockBox& b) {
    const BlockPos a_end = a.end();
    const BlockPos b_end = b.end();
    return between(
        {std::max(a.origin.x, b.origin.x), std::max(a.origin.y, b.origin.y), std::max(a.origin.z, b.origin.z)},
        {std::min(a_end.x, b_end.x), std::min(a_end.y, b_end.y), std::min(a_end.z, b_end.z)});
}

[[nodiscard]] inline bool is_empty(const BlockBox& box) { return std::min({box.size.x, box.size.y, box.size.z}) <= 0; }

/// Where blocks can be: those whose corner is in `bounds`, at any height.
[[nodiscard]] inline BlockBox blocks_within(const std::optional<Area>& bounds) {
    const BlockBox columns = world::columns_within(bounds);
    const BlockPos past = columns.end();
    return between({columns.origin.x, -kBlockLimit, columns.origin.z},
                   {std::min(past.x, kBlockLimit), kBlockLimit, std::min(past.z, kBlockLimit)});
}

/// The chunks that `box` touches, as a box in units of chunks.
[[nodiscard]] inline BlockBox chunks_under(const BlockBox& box) {
    if (is_empty(box)) return {};
    const BlockPos end = box.end();
    const ChunkPos first = ChunkPos::of(box.origin);
    const ChunkPos last = ChunkPos::of({end.x - 1, end.y - 1, end.z - 1});
    return between({first.x, first.y, first.z}, {last.x + 1, last.y + 1, last.z + 1});
}

/// Calls `visit` with the first block of each row along x.
template <class Visit>
void for_each_row(const BlockBox& box, const Visit& visit) {
    if (is_empty(box)) return;
    const BlockPos end = box.end();
    for (std::int64_t y = box.origin.y; y < end.y; ++y) {
        for (std::int64_t z = box.origin.z; z < end.z; ++z) visit(BlockPos{box.origin.x, y, z});
    }
}

template <class Visit>
void for_each_chunk(const BlockBox& box, const Visit& visit) {
    const BlockBox chunks = chunks_under(box);
    for_each_row(chunks, [&](const BlockPos& row) {
        for (std::int64_t i = 0; i < chunks.size.x; ++i) visit(ChunkPos{row.x + i, row.y, row.z});
    });
}

}  // namespace drumlin::voxel
