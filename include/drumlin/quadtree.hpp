#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <drumlin/grid.hpp>
#include <drumlin/result.hpp>
#include <optional>

namespace drumlin {

/// Names a square of a `Quadtree`, or a chunk. Pieces are counted from the world's origin, each level in its own size.
struct PieceKey {
    std::int64_t x = 0;
    std::int64_t z = 0;
    int level = 0;       ///< 0 is the finest. Each next one has cells twice as wide.
    std::int64_t y = 0;  ///< Only a chunk has one.

    [[nodiscard]] PieceKey parent() const { return {x >> 1, z >> 1, level + 1}; }
    /// From 0 to 3: north-west, north-east, south-west, south-east.
    [[nodiscard]] PieceKey child(int index) const { return {2 * x + index % 2, 2 * z + index / 2, level - 1}; }

    // NOLINTNEXTLINE(modernize-use-nullptr): the check mistakes the 0 that the compiler compares with.
    friend auto operator<=>(const PieceKey&, const PieceKey&) = default;

    struct Hash {
        std::size_t operator()(const PieceKey& key) const noexcept;
    };
};

/// Cuts the ground into squares that have the same number of cells at every level.
class Quadtree {
  public:
    static constexpr int kLevels = 32;

    /// `cell` is the width of the finest cell, from 2^-10 to 2^20 m. `cells` along a side is a power of two from 4
    /// to 1024. Without `bounds` the squares reach the limit of the world.
    [[nodiscard]] static Result<Quadtree> create(double cell, int cells, const std::optional<Area>& bounds = {});

    [[nodiscard]] int cells() const { return cells_; }
    [[nodiscard]] double cell(int level) const { return cell_ * static_cast<double>(std::int64_t{1} << level); }
    [[nodiscard]] double side(int level) const { return cell(level) * cells_; }
    /// Its `y` means nothing.
    [[nodiscard]] const Box& bounds() const { return bounds_; }

    /// Whether `key` names a square with some ground inside the bounds.
    [[nodiscard]] bool has(const PieceKey& key) const;
    /// The whole square, even where the bounds cut it.
    [[nodiscard]] Area area(const PieceKey& key) const;
    /// The north-west corner of each of its cells.
    [[nodiscard]] Grid grid(const PieceKey& key) const;

  private:
    Quadtree(double cell, int cells, const Box& bounds) : cell_(cell), cells_(cells), bounds_(bounds) {}

    double cell_;
    int cells_;
    Box bounds_;
};

}  // namespace drumlin
