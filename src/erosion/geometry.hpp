#pragma once

// Within a tile, positions are floats measured from its corner. They are multiples of a 1024th of the level's
// spacing, so their differences are exact, and the same whichever tile they are measured from.

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>

namespace drumlin::erosion {

struct Point {
    float x = 0;
    float z = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.z + b.z}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.z - b.z}; }
    friend Point operator*(Point a, float factor) { return {a.x * factor, a.z * factor}; }
    // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads the comparison with 0 that this implies.
    friend auto operator<=>(const Point&, const Point&) = default;
};

[[nodiscard]] inline float cross(Point a, Point b) { return a.x * b.z - a.z * b.x; }
[[nodiscard]] inline float dot(Point a, Point b) { return a.x * b.x + a.z * b.z; }
[[nodiscard]] inline float length(Point a) { return std::sqrt(a.x * a.x + a.z * a.z); }
[[nodiscard]] inline Point direction(Point a) { return a * (1 / (length(a) + 1e-6F)); }

/// One branch, where those of `&&` could not be predicted.
template <class... Floats>
[[nodiscard]] bool all_negative(Floats... values) {
    return std::max({values...}) < 0;
}

/// A rectangle within a tile, edges included.
struct Rect {
    Point low;
    Point high;

    [[nodiscard]] Rect grown(float by) const { return {low - Point{by, by}, high + Point{by, by}}; }
    [[nodiscard]] Rect with(Point p) const {
        return {{std::min(low.x, p.x), std::min(low.z, p.z)}, {std::max(high.x, p.x), std::max(high.z, p.z)}};
    }
    [[nodiscard, gnu::always_inline]] bool touches(const Rect& other) const {
        // One branch, since none of four comparisons could be predicted.
        return std::max(std::max(low.x - other.high.x, other.low.x - high.x),
                        std::max(low.z - other.high.z, other.low.z - high.z)) <= 0;
    }
};

struct Line {
    Point from;
    Point to;

    [[nodiscard]] Point span() const { return to - from; }
    [[nodiscard, gnu::always_inline]] Rect box() const { return Rect{from, from}.with(to); }
    /// Positive on one side, negative on the other.
    [[nodiscard]] float side_of(Point p) const { return cross(span(), p - from); }
    /// Lines that only touch, as at a shared end, do not cross.
    [[nodiscard]] bool crosses(const Line& other) const {
        return all_negative(side_of(other.from) * side_of(other.to), other.side_of(from) * other.side_of(to));
    }
    /// To `p` from the nearest point on the line.
    [[nodiscard]] Point offset_of(Point p) const {
        return p - from - span() * std::clamp(dot(p - from, span()) / (dot(span(), span()) + 1e-9F), 0.0F, 1.0F);
    }
    /// Whether they cross, or an end that they do not share is within `gap` of the other line.
    [[nodiscard]] bool meets(const Line& other, float gap) const {
        const auto grazes = [&](const Line& line, Point end) {
            return end != line.from && end != line.to && length(line.offset_of(end)) < gap;
        };
        return crosses(other) || grazes(*this, other.from) || grazes(*this, other.to) || grazes(other, from) ||
               grazes(other, to);
    }
};

/// A straight border between two lines that do not cross. It is the same one, whichever of them asks.
class Border {
  public:
    Border(const Line& own, const Line& other) {
        // Between lines with an end in common, it halves the angle.
        for (const Line& a : {own, Line{own.to, own.from}}) {
            for (const Line& b : {other, Line{other.to, other.from}}) {
                if (a.from != b.from) continue;
                end_ = a.from;
                inwards_ = direction(direction(a.span()) - direction(b.span()));
                return;
            }
        }
        // Otherwise it halves the shortest way from one to the other.
        float least = std::numeric_limits<float>::infinity();
        const auto offer = [&](const Line& line, Point end, float sign) {
            const Point way = line.offset_of(end) * sign;
            if (length(way) >= least) return;
            least = length(way);
            end_ = end;
            inwards_ = direction(way);
            depth_of_end_ = sign * least / 2;
        };
        for (const Point end : {own.from, own.to}) offer(other, end, 1);
        for (const Point end : {other.from, other.to}) offer(own, end, -1);
    }

    /// How far `p` lies on the first line's side of it.
    [[nodiscard]] float depth_of(Point p) const { return dot(p - end_, inwards_) + depth_of_end_; }

  private:
    Point end_;
    Point inwards_;
    float depth_of_end_ = 0;
};

/// A rectangle of the world, edges included.
struct Zone {
    double west = 0;
    double north = 0;
    double east = 0;
    double south = 0;

    [[nodiscard]] static Zone square(double west, double north, double side) {
        return {west, north, west + side, north + side};
    }
    [[nodiscard]] Zone grown(double by) const { return {west - by, north - by, east + by, south + by}; }
    [[nodiscard]] Zone with(const Zone& other) const {
        return {std::min(west, other.west), std::min(north, other.north), std::max(east, other.east),
                std::max(south, other.south)};
    }
    [[nodiscard]] bool touches(const Zone& other) const {
        return west <= other.east && other.west <= east && north <= other.south && other.north <= south;
    }
    /// This zone, measured from the corner of `frame`.
    [[nodiscard]] Rect within(const Zone& frame) const {
        return {{static_cast<float>(west - frame.west), static_cast<float>(north - frame.north)},
                {static_cast<float>(east - frame.west), static_cast<float>(south - frame.north)}};
    }
};

/// Rounds down, faster than the library does without SSE4.
[[nodiscard]] inline std::int64_t whole_below(double value) {
    const auto truncated = static_cast<std::int64_t>(value);
    return truncated - (static_cast<double>(truncated) > value ? 1 : 0);
}

/// The items from `first` to `last` of a row, both included.
struct Cells {
    std::int64_t first = 0;
    std::int64_t last = -1;

    /// Those of `count` cells, each 1 / `density` wide, that the span from `low` to `high` touches.
    [[nodiscard, gnu::always_inline]] static Cells under(float low, float high, float density, std::size_t count) {
        return {std::max<std::int64_t>(whole_below(low * density), 0),
                std::min(whole_below(high * density), static_cast<std::int64_t>(count) - 1)};
    }
};

[[nodiscard]] inline float mix(float a, float b, float share) { return a + share * (b - a); }

[[nodiscard]] inline float smoothstep(float low, float high, float value) {
    const float t = std::clamp((value - low) / (high - low), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

/// One of four numbers from 0 up to 1 that a hash holds.
[[nodiscard]] inline float fraction(std::uint64_t hash, unsigned which) {
    return static_cast<float>((hash >> (16 * which)) & 0xFFFFU) * 0x1p-16F;
}

}  // namespace drumlin::erosion
