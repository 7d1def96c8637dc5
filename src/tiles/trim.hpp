#pragma once

// What is laid over the terrains: light and shade, cliffs, depths and shores.

#include <drumlin/world.hpp>

#include "tiles/patch.hpp"

namespace drumlin::tiles {

/// A tile for each of a patch's, x fastest; or none at all.
using TileLayer = std::vector<TileRef>;

/// `terrain` over the samples that are 1 in `inside`, which has the patch's margin.
[[nodiscard]] TileLayer cover(const WangIndex& index, TerrainId terrain, const Patch& patch,
                              const std::vector<std::uint8_t>& inside);

/// 1 for each sample that has water all round it, and is at least `depth` under it. `wet` is such a plane too.
[[nodiscard]] std::vector<std::uint8_t> open_water(const Patch& patch, const std::vector<std::uint8_t>& wet,
                                                   float depth);

/// A patch's heights, smoothed.
class Relief {
  public:
    /// The patch must have heights.
    explicit Relief(const Patch& patch);

    /// 1 for each sample that climbs by at least `climb` metres a tile to the south-east; if that is negative, to the
    /// north-west.
    [[nodiscard]] std::vector<std::uint8_t> facing(double climb) const;

    /// Lines of cliffs every `rise` metres, starting half of that above `base`. They are only where the ground is
    /// steep, and have gaps to climb through. Odd and even lines have a layer each, so that two can cross one tile.
    [[nodiscard]] std::array<TileLayer, 2> cliffs(const WangIndex& index, TerrainId terrain, double base,
                                                  double rise) const;

  private:
    /// In metres a tile, to the east and to the south, over up to 3 tiles each way.
    [[nodiscard]] std::pair<double, double> climb_at(std::int64_t at, int reach) const;
    [[nodiscard]] std::vector<std::uint8_t> steep_for(double rise) const;

    const Patch& patch_;
    std::vector<double> smooth_;
};

/// The slope that three quarters of the land stays below, at this step. It does not depend on the region.
[[nodiscard]] double usual_slope(const World& world, double step, const Box& limits);

}  // namespace drumlin::tiles
