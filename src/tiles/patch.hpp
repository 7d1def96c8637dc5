#pragma once

// The ground under a rectangle of tiles, and around it as far as a tile's choice looks.

#include <algorithm>
#include <cstdint>
#include <drumlin/grid.hpp>
#include <vector>

#include "tiles/wang.hpp"

namespace drumlin::tiles {

struct Patch {
    static constexpr std::int64_t kMargin = 6;

    Grid grid;  ///< Without the margin.
    /// Number its first tile as a map from the world's origin would.
    std::uint32_t column = 0;
    std::uint32_t row = 0;
    std::uint32_t salt = 0;

    // With the margin.
    std::vector<TerrainId> terrain = {};
    std::vector<float> height = {};  ///< Empty, as `depth` is, in a world with no ground.
    std::vector<float> depth = {};   ///< Of the water; not above 0 on dry land.
    std::vector<std::uint8_t> wet = {};

    [[nodiscard]] std::int64_t width() const { return grid.x.count; }
    [[nodiscard]] std::int64_t rows() const { return grid.z.count; }
    [[nodiscard]] std::int64_t stride() const { return width() + 2 * kMargin; }
    [[nodiscard]] std::int64_t at(std::int64_t x, std::int64_t y) const {
        return (y + kMargin) * stride() + x + kMargin;
    }
    [[nodiscard]] std::uint32_t luck(std::int64_t x, std::int64_t y) const {
        return luck_at(salt, column + static_cast<std::uint32_t>(x), row + static_cast<std::uint32_t>(y));
    }

    /// Calls `work(x, y)` for each tile, and for those within `margin` of them.
    template <class Work>
    void each(std::int64_t margin, const Work& work) const {
        for (std::int64_t y = -margin; y < rows() + margin; ++y) {
            for (std::int64_t x = -margin; x < width() + margin; ++x) work(x, y);
        }
    }
};

/// From a tile to its neighbour at each place of its rim.
inline constexpr std::array<int, 8> kEast{0, 1, 1, 1, 0, -1, -1, -1};
inline constexpr std::array<int, 8> kSouth{-1, -1, 0, 1, 1, 1, 0, -1};

/// What a set that matches `places` sees of the samples about one, which are in rows `stride` apart. A corner set has
/// a sample at each corner. In the others a sample fills its tile, and a place has the lowest of those that touch it.
template <class Sample>
[[nodiscard]] Rim rim_about(const Sample* here, std::int64_t stride, unsigned places) {
    if (places == kCornerPlaces) return {0, here[1], 0, here[stride + 1], 0, here[stride], 0, here[0]};
    Rim rim{};
    for (unsigned i = 0; i < rim.size(); ++i) {
        if ((places >> i & 1U) == 0) continue;
        rim[i] = std::min({here[0], here[kEast[i]], here[kSouth[i] * stride], here[kSouth[i] * stride + kEast[i]]});
    }
    return rim;
}

/// The places of `rim` that hold `terrain`.
[[nodiscard]] inline unsigned places_with(const Rim& rim, TerrainId terrain) {
    unsigned places = 0;
    for (unsigned i = 0; i < rim.size(); ++i) places |= (rim[i] == terrain ? 1U : 0U) << i;
    return places;
}

}  // namespace drumlin::tiles
