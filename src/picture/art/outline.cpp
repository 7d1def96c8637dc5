#include "picture/art/outline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace drumlin::art {

double Outline::depth(double x, double y) const {
    if (corners == kAllCorners) return kSide;
    x = std::clamp<double>(x, 0, kSide);
    y = std::clamp<double>(y, 0, kSide);
    // Between a circle's and a diamond's, so that a staircase of corners runs nearly straight.
    const auto from = [&](unsigned corner) {
        const double across = corner == 1 || corner == 2 ? kSide - x : x;
        const double down = corner >= 2 ? kSide - y : y;
        const double round = std::sqrt(across * across + down * down);
        return round + 0.4 * (across + down - round);
    };
    double depth = kSide;
    if (std::has_single_bit(corners)) {
        depth = kHalf - from(std::countr_zero(corners));
    } else if (corners % 3 == 0) {
        depth = corners == 3 ? kHalf - y : corners == 12 ? y - kHalf : corners == 9 ? kHalf - x : x - kHalf;
    } else {
        for (unsigned corner = 0; corner < 4; ++corner)
            depth = (corners >> corner & 1U) != 0 ? depth : std::min(depth, from(corner) - kHalf);
    }
    const double inset = std::min({x, y, kSide - x, kSide - y, 5.0}) / 5;
    return depth + winding * inset * cloud(seed, x + 3, y + 1, 6.5);
}

}  // namespace drumlin::art
