#pragma once

// Space is right-handed and in metres: x east, y up, z south.

#include <cstdint>
#include <drumlin/result.hpp>
#include <optional>

namespace drumlin {

/// Positions reach this far from the origin on each axis: 2^40 m.
inline constexpr double kWorldLimit = 1099511627776.0;

/// Evenly spaced positions: the i-th of `count` lies at `origin + (first + i) * step`.
struct Axis {
    double origin = 0;
    std::int64_t count = 1;
    double step = 1;
    std::int64_t first = 0;

    [[nodiscard]] double position(std::int64_t index) const;
    /// Writes all `count` of them.
    void positions(double* out) const;

    /// A part with exactly the positions of the whole. Moving `origin` instead could round them.
    [[nodiscard]] Axis slice(std::int64_t begin, std::int64_t length) const {
        return {.origin = origin, .count = length, .step = step, .first = first + begin};
    }
};

/// A flat or solid block of samples, stored x fastest, then z (north row first), then y.
struct Grid {
    Axis x;
    Axis z;
    std::optional<Axis> y = {};
};

/// How many samples `grid` has. Fails unless every count and step is positive, every position
/// is within `kWorldLimit`, and the total is at most 2^60.
[[nodiscard]] Result<std::int64_t> sample_count(const Grid& grid);

struct Position {
    double x = 0;
    double y = 0;
    double z = 0;
};

/// The numbers from `low` to `high`, both included.
struct Range {
    double low = 0;
    double high = 0;
};

struct Box {
    Range x;
    Range z;
    Range y = {};
};

/// A rectangle of ground, from its north-west corner.
struct Area {
    double x = 0;
    double z = 0;
    double width = 0;
    double depth = 0;
};

}  // namespace drumlin
