#pragma once

#include <algorithm>
#include <cstdint>
#include <drumlin/blocks.hpp>

#include "base/operand.hpp"

namespace drumlin::exporting {

/// The world makes whole cubes of this side, so boxes are best cut where those meet.
inline constexpr std::int64_t kCube = 32;

/// The cuts along one axis. Unless a single part holds it all, they are at multiples of `side`.
struct Cuts {
    std::int64_t origin;
    std::int64_t size;
    std::int64_t side;

    [[nodiscard]] std::int64_t count() const {
        return size <= side ? 1 : divide_down(origin + size - 1, side) - divide_down(origin, side) + 1;
    }
    [[nodiscard]] std::int64_t start(std::int64_t part) const {
        if (part == count()) return origin + size;
        return std::max((divide_down(origin, side) + part) * side, origin);
    }
};

/// A box cut into smaller ones, which are numbered x fastest, then z, then y.
class Parts {
  public:
    Parts(const BlockBox& box, const BlockPos& most)
        : x_{box.origin.x, box.size.x, most.x},
          y_{box.origin.y, box.size.y, most.y},
          z_{box.origin.z, box.size.z, most.z} {}

    [[nodiscard]] std::int64_t count() const { return x_.count() * y_.count() * z_.count(); }
    [[nodiscard]] BlockBox operator[](std::int64_t index) const {
        const BlockPos part{index % x_.count(), index / x_.count() / z_.count(), index / x_.count() % z_.count()};
        const BlockPos low{x_.start(part.x), y_.start(part.y), z_.start(part.z)};
        return {low, {x_.start(part.x + 1) - low.x, y_.start(part.y + 1) - low.y, z_.start(part.z + 1) - low.z}};
    }

  private:
    Cuts x_;
    Cuts y_;
    Cuts z_;
};

}  // namespace drumlin::exporting
