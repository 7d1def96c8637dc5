#include "structure/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace drumlin::structure {
namespace {

std::int64_t nearest(double value) { return static_cast<std::int64_t>(std::floor(value + 0.5)); }
BlockPos block_at(Point at) { return {nearest(at.x), nearest(at.y), nearest(at.z)}; }
Point middle_of(const BlockPos& at) {
    return {static_cast<double>(at.x), static_cast<double>(at.y), static_cast<double>(at.z)};
}

// Follows a diamond, whose angle is within a few degrees of the circle's and needs no trigonometry.
Point heading(double turns) {
    const double quarters = 4 * (turns - std::floor(turns));
    const double x = std::abs(quarters - 2) - 1;
    const Point corner{x, 0, (quarters < 2 ? 1 : -1) * (1 - std::abs(x))};
    return 1 / std::sqrt(dot(corner, corner)) * corner;
}

BlockBox box_around(const std::vector<BlockPos>& blocks) {
    BlockPos low;
    BlockPos high;
    for (const BlockPos& at : blocks) {
        low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
        high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
    }
    return {low, {high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1}};
}

}  // namespace

Sketch::Sketch(std::int64_t reach, std::int64_t height, std::uint64_t seed)
    : box_{{-reach, -kDeepestRoot, -reach}, {2 * reach + 1, height + kDeepestRoot, 2 * reach + 1}},
      parts_(box_.volume()),
      dice_(seed) {}

std::vector<Point> Sketch::directions(std::size_t count) {
    const double first = between(0, 1);
    std::vector<Point> all;
    for (std::size_t i = 0; i < count; ++i)
        all.push_back(heading(first + (static_cast<double>(i) + between(0, 0.4)) / static_cast<double>(count)));
    return all;
}

void Sketch::put(const BlockPos& at, Part part) {
    // Only roots go deeper than the ground's top block, so nothing hangs from the roof of a cave.
    if (at.y >= -1 && box_.contains(at)) parts_[box_.index_of(at)] = std::max(parts_[box_.index_of(at)], part);
}

void Sketch::line(Point from, Point to, Part part) {
    const Point span = to - from;
    const auto steps = static_cast<std::int64_t>(4 * std::sqrt(dot(span, span))) + 1;
    BlockPos at = block_at(from);
    put(at, part);
    for (std::int64_t step = 1; step <= steps; ++step) {
        const BlockPos next =
            block_at(step == steps ? to : from + static_cast<double>(step) / static_cast<double>(steps) * span);
        for (std::int64_t BlockPos::*axis : {&BlockPos::y, &BlockPos::x, &BlockPos::z}) {
            at.*axis = next.*axis;
            put(at, part);
        }
    }
}

Point Sketch::trunk(double height, std::int64_t width) {
    const std::int64_t first = (1 - width) / 2;
    for (std::int64_t z = first; z < first + width; ++z) {
        for (std::int64_t x = first; x < first + width; ++x)
            line(middle_of({x, 0, z}), middle_of({x, nearest(height), z}), Part::body);
    }
    const double middle = width % 2 == 0 ? 0.5 : 0;
    return {middle, static_cast<double>(nearest(height)), middle};
}

void Sketch::fill(Point middle, Point radii, const std::function<Part(Point)>& part_at) {
    const BlockPos low = block_at(middle - radii);
    const BlockPos high = block_at(middle + radii);
    for (std::int64_t y = low.y; y <= high.y; ++y) {
        for (std::int64_t z = low.z; z <= high.z; ++z) {
            for (std::int64_t x = low.x; x <= high.x; ++x) put({x, y, z}, part_at(middle_of({x, y, z}) - middle));
        }
    }
}

void Sketch::clump(Point middle, double radius, double rise) {
    fill(middle, {radius, rise, radius}, [&](Point offset) {
        const Point scaled{offset.x, offset.y * radius / (offset.y < 0 ? 0.7 * rise : rise), offset.z};
        return std::sqrt(dot(scaled, scaled)) < radius + between(-0.15, 0.3) ? Part::cover : Part::none;
    });
}

std::vector<BlockPos> Sketch::grow_roots() {
    std::vector<BlockPos> foot;
    std::int64_t widest = 0;
    for (std::int64_t z = box_.origin.z; z < box_.end().z; ++z) {
        for (std::int64_t x = box_.origin.x; x < box_.end().x; ++x) {
            if (parts_[box_.index_of({x, 0, z})] != Part::body) continue;
            foot.push_back({x, 0, z});
            widest = std::max({widest, std::abs(x), std::abs(z)});
        }
    }
    if (widest == 0) return {};
    const std::int64_t depth = root_depth(widest);
    for (BlockPos& at : foot) {
        for (; at.y >= -depth; --at.y) parts_[box_.index_of(at)] = Part::body;
    }
    return foot;
}

std::vector<BlockPos> Sketch::joined_to_anchor() const {
    std::vector<BlockPos> joined{{0, 0, 0}};
    std::vector<Part> unseen = parts_;
    unseen[box_.index_of(joined[0])] = Part::none;
    for (std::size_t i = 0; i < joined.size(); ++i) {
        const auto [x, y, z] = joined[i];
        for (const BlockPos& next :
             {BlockPos{x - 1, y, z}, {x + 1, y, z}, {x, y - 1, z}, {x, y + 1, z}, {x, y, z - 1}, {x, y, z + 1}}) {
            if (box_.contains(next) && std::exchange(unseen[box_.index_of(next)], Part::none) != Part::none)
                joined.push_back(next);
        }
    }
    return joined;
}

Specimen Sketch::finish(const std::array<BlockId, 2>& body_and_cover) && {
    put({0, 0, 0}, Part::body);
    Specimen specimen{.supports = grow_roots()};
    const std::vector<BlockPos> joined = joined_to_anchor();
    auto& [box, blocks] = specimen.structure;
    box = box_around(joined);
    blocks.assign(box.volume(), kAir);
    for (const BlockPos& at : joined)
        blocks[box.index_of(at)] = body_and_cover[parts_[box_.index_of(at)] == Part::body ? 0 : 1];
    return specimen;
}

}  // namespace drumlin::structure
