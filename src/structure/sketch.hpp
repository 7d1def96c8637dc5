#pragma once

#include <array>
#include <cstdint>
#include <drumlin/blocks.hpp>
#include <functional>
#include <vector>

#include "base/dice.hpp"
#include "base/vector3.hpp"
#include "structure/stock.hpp"

namespace drumlin::structure {

/// In blocks from the middle of the anchor.
using Point = Vector3<double>;

/// A later one is drawn over an earlier.
enum class Part : std::uint8_t { none, cover, body };

/// Draws one structure from two kinds of block: a body, such as wood, and a cover, such as leaves.
class Sketch {
  public:
    /// What lies more than `reach` to any side of the anchor, or `height` above it, is cut off.
    Sketch(std::int64_t reach, std::int64_t height, std::uint64_t seed);

    double between(double low, double high) { return dice_.between(low, high); }
    /// `count` level directions of length 1, spread about evenly round the compass.
    [[nodiscard]] std::vector<Point> directions(std::size_t count);

    /// A run of blocks that meet face to face.
    void line(Point from, Point to, Part part);
    /// An upright one, `width` blocks square, from the anchor up to `height`. Gives the middle of its top.
    Point trunk(double height, std::int64_t width);
    /// Offers each block within `radii` of `middle` on all axes, as an offset from there.
    void fill(Point middle, Point radii, const std::function<Part(Point)>& part_at);
    /// A ball of cover with a ragged edge and a flattened underside.
    void clump(Point middle, double radius, double rise);

    /// Drops what is not joined to the anchor, and gives roots to a foot of more than one column.
    [[nodiscard]] Specimen finish(const std::array<BlockId, 2>& body_and_cover) &&;

  private:
    void put(const BlockPos& at, Part part);
    [[nodiscard]] std::vector<BlockPos> grow_roots();
    [[nodiscard]] std::vector<BlockPos> joined_to_anchor() const;

    BlockBox box_;
    std::vector<Part> parts_;
    Dice dice_;
};

}  // namespace drumlin::structure
