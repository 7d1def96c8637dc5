#pragma once

#include <drumlin/simd.hpp>
#include <span>
#include <vector>

#include "base/operand.hpp"
#include "erosion/geometry.hpp"

namespace drumlin::erosion {

/// A square window on the world's lattice of one spacing, which is a power of two.
struct Raster {
    /// The positions of the columns and the rows, each with room for a vector past its end.
    struct Axes {
        std::size_t side;
        std::vector<double> both;

        [[nodiscard]] std::span<const double> x() const { return {both.data(), side}; }
        [[nodiscard]] std::span<const double> z() const { return {both.data() + side, side}; }
    };

    Raster() = default;
    Raster(double west_edge, double north_edge, float step, std::size_t points, float fill = 0)
        : west(west_edge), north(north_edge), spacing(step), side(points), values(side * side + kMaxLanes, fill) {}

    /// The lattice points that enclose a square zone, and `margin` more on each side.
    [[nodiscard]] static Raster around(const Zone& zone, float spacing, std::size_t margin);
    [[nodiscard]] Raster filled(float fill) const { return {west, north, spacing, side, fill}; }
    /// Without this many points on each side.
    [[nodiscard]] Raster trimmed(std::size_t margin) const;
    /// The same spline on a lattice of half the spacing. Both start one point before the square that they describe.
    [[nodiscard]] Raster subdivided() const;

    [[nodiscard]] Zone zone() const { return Zone::square(west, north, spacing * static_cast<double>(side - 1)); }
    [[nodiscard]] Axes axes() const;
    [[nodiscard]] std::size_t bytes() const { return values.capacity() * sizeof(float); }
    [[nodiscard]] float& operator[](std::size_t index) { return values[index]; }
    [[nodiscard]] const float& operator[](std::size_t index) const { return values[index]; }

    double west = 0;
    double north = 0;
    float spacing = 1;
    std::size_t side = 0;
    std::vector<float> values;  ///< Row by row, with room for a vector past the end.
};

/// A triangular blur. Points within `radius` of the edge become meaningless.
void blur(Raster& raster, std::size_t radius, Simd simd);

/// Fills `to` from the cubic B-spline of `from`, which is coarser, and reaches two points past it on every side.
void resample(const Raster& from, Raster& to, Simd simd);

/// A line, thickened. `rank` settles ties, so that the order of a list does not matter.
struct Capsule : Line {
    float radius = 0;
    std::int32_t rank = 0;
};

/// For each point of a square lattice: the distance outside the nearest capsule, and that one's index.
struct Nearest {
    std::vector<float> gap;           ///< At most the `sight` asked for.
    std::vector<std::int32_t> index;  ///< -1 if none is nearer than that.
};

/// Each point lies in its own cell of the lattice, whose corner is at (0, 0). `x` and `z` are padded as a raster is.
[[nodiscard]] Nearest find_nearest(const Raster& x, const Raster& z, std::span<const Capsule> capsules, float sight,
                                   Simd simd);

}  // namespace drumlin::erosion
