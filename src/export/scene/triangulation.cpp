// Lawson's insertion: a new point is joined to the sides around it, and then sides are flipped until all are legal.

#include "export/scene/triangulation.hpp"

namespace drumlin::exporting::scene {
namespace {

int next_side(int side) { return side % 3 == 2 ? side - 2 : side + 1; }
int previous_side(int side) { return side % 3 == 0 ? side + 2 : side - 1; }

bool is_in_circle(const std::array<Point, 3>& corners, const Point& point) {
    std::int64_t sum = 0;
    for (int i = 0; i < 3; ++i) {
        const std::int64_t dx = corners[i].x - point.x;
        const std::int64_t dz = corners[i].z - point.z;
        sum += (dx * dx + dz * dz) * winding(corners[(i + 1) % 3], corners[(i + 2) % 3], point);
    }
    return sum > 0;
}

}  // namespace

Triangulation::Triangulation(const std::array<Point, 4>& corners) : points_(corners.begin(), corners.end()) {
    set(0, {{{0, -1}, {2, -1}, {1, -1}}});
    set(1, {{{1, 1}, {2, -1}, {3, -1}}});
}

bool Triangulation::is_wet(int triangle) const { return std::ranges::any_of(corners_of(triangle), &Point::is_wet); }

void Triangulation::set(int triangle, const std::array<Side, 3>& sides) {
    if (triangle == triangles()) {
        corners_.resize(corners_.size() + 3);
        twins_.resize(corners_.size());
    } else {
        wet_ -= is_wet(triangle) ? 1 : 0;
    }
    for (int index = 3 * triangle; const auto& [from, twin] : sides) {
        corners_[index] = from;
        twins_[index] = twin;
        if (twin >= 0) twins_[twin] = index;
        ++index;
    }
    wet_ += is_wet(triangle) ? 1 : 0;
    changed_.push_back(triangle);
}

int Triangulation::locate(double x, double z, int near) const {
    // In a Delaunay triangulation, stepping over any side that hides the place never goes round in circles.
    int side = 3 * near;
    for (int passed = 0; passed < 3;) {
        const bool hides = winding(points_[corners_[side]], points_[corners_[next_side(side)]], Spot{x, z}) < 0;
        const bool steps = hides && twins_[side] >= 0;
        passed = steps ? 1 : passed + 1;
        side = next_side(steps ? twins_[side] : side);
    }
    return side / 3;
}

void Triangulation::insert(const Point& point, int near) {
    const int home = locate(point.x, point.z, near >= 0 ? near : changed_.back());
    changed_.clear();
    const auto added = static_cast<std::uint32_t>(points_.size());
    points_.push_back(point);

    // The sides to join it to, in order, and the triangles that they free.
    int first = 3 * home;
    bool is_on_side = false;
    for (int index = 3 * home; index < 3 * home + 3; ++index) {
        if (winding(points_[corners_[index]], points_[corners_[next_side(index)]], point) != 0) continue;
        first = index;
        is_on_side = true;
    }
    const int across = is_on_side ? twins_[first] : -1;
    std::array<Side, 4> ring{side(next_side(first)), side(previous_side(first)), side(first), side(first)};
    if (across >= 0) {
        ring[2] = side(next_side(across));
        ring[3] = side(previous_side(across));
    }
    const int count = across >= 0 ? 4 : is_on_side ? 2 : 3;
    const int spare = triangles();
    const std::array slots{home, spare, spare + 1, across / 3};

    for (int i = 0; i < count; ++i) {
        const int to = count == 2 ? i + 1 : (i + 1) % count;
        const int after = to == 0 ? 3 * slots[0] + 2 : -1;
        const int before = i > 0 ? 3 * slots[i - 1] + 1 : -1;
        set(slots[i], {ring[i], {ring[to].from, after}, {added, before}});
    }
    for (int i = 0; i < count; ++i) make_legal(3 * slots[i]);
}

// Each doubtful side is the first of its triangle, whose last corner is the new point.
void Triangulation::make_legal(int first_side) {
    doubtful_ = {first_side};
    while (!doubtful_.empty()) {
        const int own = doubtful_.back();
        doubtful_.pop_back();
        const int other = twins_[own];
        if (other < 0 || !is_in_circle(corners_of(own / 3), points_[corners_[previous_side(other)]])) continue;
        const Side near_first = side(own + 1);
        const Side near_second = side(own + 2);
        const Side far_first = side(next_side(other));
        const Side far_second = side(previous_side(other));
        set(own / 3, {far_first, {far_second.from, -1}, near_second});
        set(other / 3, {far_second, near_first, {near_second.from, own + 1}});
        doubtful_.insert(doubtful_.end(), {own, other / 3 * 3});
    }
}

}  // namespace drumlin::exporting::scene
