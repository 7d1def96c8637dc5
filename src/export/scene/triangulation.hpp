#pragma once

// A Delaunay triangulation of some of a lattice's points, in exact arithmetic.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace drumlin::exporting::scene {

struct Point {
    int x = 0;
    int z = 0;
    bool is_wet = false;
};

class Triangulation {
  public:
    /// The corners of a rectangle with sides under 4096: north-west, north-east, south-west, south-east.
    explicit Triangulation(const std::array<Point, 4>& corners);

    /// A new point within the rectangle or on its edge. It is found sooner the nearer it is to the last, or to the
    /// triangle `near`.
    void insert(const Point& point, int near = -1);
    /// A triangle that holds the place.
    [[nodiscard]] int locate(double x, double z, int near) const;

    [[nodiscard]] std::span<const Point> points() const { return points_; }
    /// Three for each triangle, counter-clockwise from above.
    [[nodiscard]] std::span<const std::uint32_t> indices() const { return corners_; }
    [[nodiscard]] int triangles() const { return static_cast<int>(corners_.size() / 3); }
    /// Those with a wet corner.
    [[nodiscard]] int wet_triangles() const { return wet_; }
    [[nodiscard]] bool is_wet(int triangle) const;
    [[nodiscard]] std::array<Point, 3> corners_of(int triangle) const {
        const std::uint32_t* corners = &corners_[3 * static_cast<std::size_t>(triangle)];
        return {points_[corners[0]], points_[corners[1]], points_[corners[2]]};
    }
    /// The triangles that the last insertion made or changed, with repeats.
    [[nodiscard]] std::span<const int> changed() const { return changed_; }

  private:
    /// The side of a triangle that starts at a corner, and the side of its neighbour that runs back along it.
    struct Side {
        std::uint32_t from;
        int twin;
    };

    [[nodiscard]] Side side(int index) const { return {corners_[index], twins_[index]}; }
    /// With `triangles()` it adds one.
    void set(int triangle, const std::array<Side, 3>& sides);
    void make_legal(int first_side);

    std::vector<Point> points_;
    std::vector<std::uint32_t> corners_;
    std::vector<int> twins_;  ///< -1 on the rectangle's edge.
    std::vector<int> changed_;
    std::vector<int> doubtful_;
    int wet_ = 0;
};

/// Twice the area of a triangle, which is positive if it runs counter-clockwise from above.
template <class A, class B>
[[nodiscard]] auto winding(const A& a, const A& b, const B& c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

struct Spot {
    double x;
    double z;
};

/// Calls `visit(x, z, weights)` at every whole position in a triangle or on its sides. The weights are its corners'.
template <class Visit>
void rasterise(const std::array<Spot, 3>& corners, const Visit& visit) {
    const auto& [a, b, c] = corners;
    const double per_area = 1 / winding(a, b, c);
    const auto [west, east] = std::minmax({a.x, b.x, c.x});
    const auto [north, south] = std::minmax({a.z, b.z, c.z});
    const auto first = [](double low) { return static_cast<int>(std::ceil(low)); };
    for (int z = first(north); z <= south; ++z) {
        const Spot start{static_cast<double>(first(west)), static_cast<double>(z)};
        std::array areas{winding(b, c, start), winding(c, a, start), winding(a, b, start)};
        bool has_entered = false;
        for (int x = first(west); x <= east; ++x) {
            const bool is_inside = areas[0] >= 0 && areas[1] >= 0 && areas[2] >= 0;
            if (is_inside) visit(x, z, std::array{areas[0] * per_area, areas[1] * per_area, areas[2] * per_area});
            if (has_entered && !is_inside) break;
            has_entered = is_inside;
            areas = {areas[0] + (c.z - b.z), areas[1] + (a.z - c.z), areas[2] + (b.z - a.z)};
        }
    }
}

}  // namespace drumlin::exporting::scene
