#pragma once

// Where a rule's instances may stand, before the ground has its say.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <drumlin/grid.hpp>
#include <vector>

namespace drumlin::world {

/// Sites lie on a lattice with this many ticks to the metre, which doubles hold exactly throughout the world.
inline constexpr std::int64_t kTicks = 256;

[[nodiscard]] inline std::int64_t ticks_in(double metres) {
    return static_cast<std::int64_t>(std::ceil(metres * kTicks));
}

struct Site {
    std::int64_t x = 0;  ///< In ticks.
    std::int64_t z = 0;
    std::uint64_t bits = 0;  ///< Random.
    std::int32_t y = 0;      ///< The anchor's, once it has been stood on the ground.
    float surface = 0;

    [[nodiscard]] std::int64_t column_x() const { return x >> 8; }
    [[nodiscard]] std::int64_t column_z() const { return z >> 8; }
    /// It is taken if this is below the rule's chance.
    [[nodiscard]] float lot() const { return static_cast<float>(static_cast<std::int32_t>(bits >> 40U)) * 0x1p-24F; }
};

/// A half-open rectangle, in ticks.
struct Patch {
    std::int64_t west = 0;
    std::int64_t north = 0;
    std::int64_t east = 0;
    std::int64_t south = 0;

    /// Holds the same sites as the area.
    [[nodiscard]] static Patch of(const Area& area);
    [[nodiscard]] static Patch of(const Site& site) { return {site.x, site.z, site.x + 1, site.z + 1}; }

    friend bool operator==(const Patch&, const Patch&) = default;

    [[nodiscard]] bool empty() const { return west >= east || north >= south; }
    [[nodiscard]] bool holds(std::int64_t x, std::int64_t z) const {
        return x >= west && x < east && z >= north && z < south;
    }
    [[nodiscard]] double square_metres() const {
        return empty() ? 0 : static_cast<double>(east - west) * static_cast<double>(south - north) / (kTicks * kTicks);
    }
    [[nodiscard]] Patch grown(std::int64_t ticks) const {
        return {west - ticks, north - ticks, east + ticks, south + ticks};
    }
    [[nodiscard]] Patch within(const Patch& limit) const {
        return {std::max(west, limit.west), std::max(north, limit.north), std::min(east, limit.east),
                std::min(south, limit.south)};
    }
    /// The least that holds both.
    [[nodiscard]] Patch with(const Patch& other) const {
        if (empty() || other.empty()) return empty() ? other : *this;
        return {std::min(west, other.west), std::min(north, other.north), std::max(east, other.east),
                std::max(south, other.south)};
    }
};

/// An endless pattern of closely packed sites, no two nearer than a spacing.
class Sites {
  public:
    Sites(double spacing, std::uint64_t stream);

    [[nodiscard]] double per_square_metre() const;
    /// Adds those in the patch whose lot is below `chance`.
    void list(const Patch& patch, float chance, std::vector<Site>& out) const;

  private:
    std::int64_t tile_side_;  ///< In ticks.
    std::uint64_t stream_;
    std::int64_t shift_x_;
    std::int64_t shift_z_;
};

}  // namespace drumlin::world
