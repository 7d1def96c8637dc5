#include "stream/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace drumlin::streaming {
namespace {

constexpr double kMostSquares = 1 << 18;

// The indexes of the squares that come within `radius` of `centre` along one axis, and inside the bounds.
Range indexes_near(double centre, double radius, Range bounds, double side) {
    return {std::floor(std::max(centre - radius, bounds.low) / side),
            std::floor(std::min(centre + radius, bounds.high) / side)};
}

}  // namespace

Result<void> Layout::check(const Focus& focus) const {
    const double side = quadtree_.side(widest_level(focus));
    const auto count = [&](double centre, Range bounds) {
        const Range indexes = indexes_near(centre, focus.radius, bounds, side);
        return std::max(indexes.high - indexes.low, 0.0);
    };
    const double across = count(focus.at.x, quadtree_.bounds().x);
    const double down = count(focus.at.z, quadtree_.bounds().z);
    if (std::max(across, 1.0) * std::max(down, 1.0) <= kMostSquares) return {};
    return fail(fmt::format("a radius of {} m takes in more than 2^18 squares of {} m", focus.radius, side),
                "use a smaller radius, or larger pieces");
}

bool Layout::serves(const Focus& focus) const {
    const auto squared = [](double length) { return length * length; };
    const double strayed = squared(focus.at.x - focus_.at.x) + squared(focus.at.y - focus_.at.y) +
                           squared(focus.at.z - focus_.at.z) + squared(focus.altitude - focus_.altitude);
    return std::sqrt(strayed) <= slack_ && focus.radius == focus_.radius && focus.cell == focus_.cell &&
           focus.width == focus_.width && focus.depth == focus_.depth;
}

void Layout::plan(const Focus& focus, const Want& want, const Find& find) {
    focus_ = focus;
    slack_ = slack(focus);
    want_all(want, find);
}

bool Layout::covers(const Position& place, double radius, const Find& /*find*/) const {
    return std::hypot(place.x - focus_.at.x, place.z - focus_.at.z) + radius <= range();
}

double Layout::distance(const PieceKey& key, const Position& from) const {
    const Area area = quadtree_.area(key);
    const double dx = std::max({area.x - from.x, from.x - (area.x + area.width), 0.0});
    const double dz = std::max({area.z - from.z, from.z - (area.z + area.depth), 0.0});
    return std::sqrt(dx * dx + dz * dz);
}

std::vector<PieceKey> Layout::squares_in_range(int level) const {
    const Range x = indexes_near(focus_.at.x, range(), quadtree_.bounds().x, quadtree_.side(level));
    const Range z = indexes_near(focus_.at.z, range(), quadtree_.bounds().z, quadtree_.side(level));
    const auto whole = [](double index) { return static_cast<std::int64_t>(index); };
    std::vector<PieceKey> squares;
    for (PieceKey key{0, whole(z.low), level}; key.z <= whole(z.high); ++key.z) {
        for (key.x = whole(x.low); key.x <= whole(x.high); ++key.x) {
            if (distance(key) <= range() && quadtree_.has(key)) squares.push_back(key);
        }
    }
    return squares;
}

}  // namespace drumlin::streaming
