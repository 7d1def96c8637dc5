#pragma once

// Sampling the squares of a quadtree, for tile maps and height meshes alike.

#include <algorithm>
#include <cmath>
#include <drumlin/quadtree.hpp>
#include <drumlin/world.hpp>

namespace drumlin::tiles {

/// Throws a `Failure` unless the quadtree has it.
void check_key(const Quadtree& quadtree, const PieceKey& key);

[[nodiscard]] inline Detail detail_of(const Quadtree& quadtree, int level) {
    return {level == 0 ? 0 : std::min(quadtree.cell(level), kWorldLimit)};
}

[[nodiscard]] inline Range half_open(Range range) { return {range.low, std::nextafter(range.high, range.low)}; }

/// The samples of `axis` that lie within `limits`. There may be none.
[[nodiscard]] Axis part_within(const Axis& axis, Range limits);

/// `World::surface` on the calling thread, with each position outside `limits` moved onto them. It gives no weights,
/// and throws a `Failure`.
void sample_within(const World& world, const Grid& grid, const Box& limits, const Surface& out, Detail detail);

}  // namespace drumlin::tiles
