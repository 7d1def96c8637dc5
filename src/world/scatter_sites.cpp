// Poisson-disc corner tiles (Lagae and Dutré, "An Alternative for Wang Tiles", 2006). Each corner of a square lattice
// draws a colour. The points near a corner depend on its colour, those along an edge on its two, and the rest of a tile
// on its four, so any two neighbours fit. A site then costs a look-up, wherever it is.

#include "world/scatter_sites.hpp"

#include <array>
#include <cmath>

#include "base/dice.hpp"
#include "base/lazy.hpp"
#include "base/operand.hpp"

namespace drumlin::world {
namespace {

constexpr std::size_t kColors = 4;
/// The least distance between points, in a tile's units.
constexpr std::int32_t kApart = 4096;
constexpr std::int32_t kSpacingsInTile = 16;
constexpr std::int32_t kSide = kSpacingsInTile * kApart;
/// Half the widths of an edge's strip and of a corner's square. They keep apart the pieces that know nothing of each
/// other.
constexpr std::int32_t kEdge = kApart / 2;
constexpr std::int32_t kCorner = kApart * 5 / 4;
/// About how many a tile holds.
constexpr double kPointsInTile = 161.6;

struct Spot {
    std::int32_t x;
    std::int32_t z;
};
using Spots = std::vector<Spot>;

/// Tells whether a new point would be too near the others.
class Board {
  public:
    explicit Board(const Patch& window)
        : window_(window), across_(cell_x(window.east) + 1), cells_(across_ * (cell_z(window.south) + 1)) {}

    void add(Spot spot) {
        for (std::int64_t z = cell_z(spot.z - kApart); z <= cell_z(spot.z + kApart); ++z) {
            for (std::int64_t x = cell_x(spot.x - kApart); x <= cell_x(spot.x + kApart); ++x) {
                Cell& cell = cells_[z * across_ + x];
                cell.x.at(cell.count) = static_cast<float>(spot.x + kFar);
                cell.z.at(cell.count++) = static_cast<float>(spot.z + kFar);
            }
        }
    }

    [[nodiscard]] bool has_room(Spot spot) const {
        const Cell& cell = cells_[cell_z(spot.z) * across_ + cell_x(spot.x)];
        // Exact wherever it matters, and with no branch, so that the compiler makes vectors of it.
        std::int32_t too_near = 0;
#pragma GCC unroll 1
        for (std::size_t i = 0; i < kMostNear; ++i) {
            const float x = static_cast<float>(spot.x + kFar) - cell.x[i];
            const float z = static_cast<float>(spot.z + kFar) - cell.z[i];
            too_near += x * x + z * z < kApart * kApart ? 1 : 0;
        }
        return too_near == 0;
    }

  private:
    /// As many as fit in the square of three spacings around a cell.
    static constexpr std::size_t kMostNear = 16;
    /// Added to each coordinate, which puts the unused zeros out of reach.
    static constexpr std::int32_t kFar = 2 * kSide;

    struct Cell {
        std::array<float, kMostNear> x{};
        std::array<float, kMostNear> z{};
        std::size_t count = 0;
    };

    [[nodiscard]] static std::int64_t cell(std::int64_t at, std::int64_t low, std::int64_t high) {
        return (std::clamp(at, low, high) - low) / kApart;
    }
    [[nodiscard]] std::int64_t cell_x(std::int64_t x) const { return cell(x, window_.west, window_.east); }
    [[nodiscard]] std::int64_t cell_z(std::int64_t z) const { return cell(z, window_.north, window_.south); }

    Patch window_;
    std::int64_t across_;
    std::vector<Cell> cells_;
};

// Throws one dart into each small square of `window`, in random order, and gives those that stick within `kept`.
// Points crowd along a free border, so a shared piece is cut from the middle of a wider window.
Spots throw_darts(const Patch& window, const Patch& kept, const Spots& fixed, std::uint64_t seed) {
    constexpr std::int64_t kSquare = kApart / 5;
    Board board(window);
    for (const Spot spot : fixed) {
        if (window.grown(kApart).holds(spot.x, spot.z)) board.add(spot);
    }
    Spots squares;
    for (std::int64_t z = window.north; z + kSquare <= window.south; z += kSquare) {
        for (std::int64_t x = window.west; x + kSquare <= window.east; x += kSquare)
            squares.push_back({static_cast<std::int32_t>(x), static_cast<std::int32_t>(z)});
    }
    Dice dice(seed);
    Spots stuck;
    for (; !squares.empty(); squares.pop_back()) {
        std::swap(squares[dice.below(std::ssize(squares))], squares.back());
        const auto within = static_cast<std::uint32_t>(dice.below(kSquare * kSquare));
        const Spot dart{squares.back().x + static_cast<std::int32_t>(within % kSquare),
                        squares.back().z + static_cast<std::int32_t>(within / kSquare)};
        if (!board.has_room(dart)) continue;
        board.add(dart);
        if (kept.holds(dart.x, dart.z)) stuck.push_back(dart);
    }
    return stuck;
}

void add_moved(const Spots& spots, Spot by, Spots& out) {
    for (const Spot spot : spots) out.push_back({spot.x + by.x, spot.z + by.z});
}

/// The pieces that tiles share.
struct Frame {
    Frame() {
        constexpr std::int64_t kMargin = 2 * kApart;
        const Patch square = Patch{}.grown(kCorner);
        std::uint64_t seed = 0;
        for (Spots& corner : corners) corner = throw_darts(square.grown(kMargin), square, {}, seed++);
        for (std::size_t south = 0; south < edges.size(); ++south) {
            const Patch strip = south != 0 ? Patch{-kEdge, kCorner, kEdge, kSide - kCorner}
                                           : Patch{kCorner, -kEdge, kSide - kCorner, kEdge};
            const Patch between = south != 0 ? Patch{-kSide, strip.north, kSide, strip.south}
                                             : Patch{strip.west, -kSide, strip.east, kSide};
            for (std::size_t colors = 0; colors < kColors * kColors; ++colors) {
                Spots ends = corners[colors / kColors];
                add_moved(corners[colors % kColors], south != 0 ? Spot{0, kSide} : Spot{kSide, 0}, ends);
                edges[south][colors] = throw_darts(strip.grown(kMargin).within(between), strip, ends, seed++);
            }
        }
    }

    std::array<Spots, kColors> corners;
    std::array<std::array<Spots, kColors * kColors>, 2> edges;  ///< Those that run east, and south.
};

/// North-west, north-east, south-west and south-east.
using Colors = std::array<std::size_t, 4>;

struct Tile {
    Tile(const Colors& colors, std::size_t number) {
        static const Frame frame;
        for (std::int32_t i = 0; i < 4; ++i) add_moved(frame.corners[colors[i]], {i % 2 * kSide, i / 2 * kSide}, spots);
        for (std::int32_t i = 0; i < 2; ++i) {
            add_moved(frame.edges[0][colors[2 * i] * kColors + colors[2 * i + 1]], {0, i * kSide}, spots);
            add_moved(frame.edges[1][colors[i] * kColors + colors[i + 2]], {i * kSide, 0}, spots);
        }
        const Patch whole{0, 0, kSide, kSide};
        add_moved(throw_darts(whole.grown(-kEdge), whole, spots, ~number), {0, 0}, spots);
        std::erase_if(spots, [&](Spot spot) { return !whole.holds(spot.x, spot.z); });
        std::ranges::sort(spots, {}, [](Spot spot) { return std::pair(spot.z, spot.x); });
        spots.shrink_to_fit();
    }

    Spots spots;  ///< From north to south.
};

const Spots& spots_of(Colors colors) {
    static const std::array<Lazy<Tile>, kColors * kColors * kColors * kColors> tiles{};
    const std::size_t number = ((colors[0] * kColors + colors[1]) * kColors + colors[2]) * kColors + colors[3];
    return tiles[number].get(colors, number).spots;
}

}  // namespace

Patch Patch::of(const Area& area) {
    return {ticks_in(area.x), ticks_in(area.z), ticks_in(area.x + area.width), ticks_in(area.z + area.depth)};
}

// Rounding to ticks can bring two sites nearer by less than one and a half.
Sites::Sites(double spacing, std::uint64_t stream)
    : tile_side_(static_cast<std::int64_t>(std::ceil(kSpacingsInTile * (spacing * kTicks + 1.5)))),
      stream_(scramble(stream)),
      shift_x_(Dice(stream).below(tile_side_)),
      shift_z_(Dice(~stream).below(tile_side_)) {}

double Sites::per_square_metre() const { return kPointsInTile / Patch{0, 0, tile_side_, tile_side_}.square_metres(); }

void Sites::list(const Patch& patch, float chance, std::vector<Site>& out) const {
    if (patch.empty()) return;
    const auto hash_of = [&](std::int64_t column, std::int64_t row) {
        return hash_with(stream_ + static_cast<std::uint64_t>(column), static_cast<std::uint64_t>(row));
    };
    const auto ticks = [&](std::int32_t units) { return units * tile_side_ >> 16; };
    static_assert(kSide == 1 << 16);
    const std::int64_t first_column = divide_down(patch.west - shift_x_, tile_side_);
    for (std::int64_t row = divide_down(patch.north - shift_z_, tile_side_); row * tile_side_ + shift_z_ < patch.south;
         ++row) {
        for (std::int64_t column = first_column; column * tile_side_ + shift_x_ < patch.east; ++column) {
            const std::uint64_t hash = hash_of(column, row);
            const Spots& spots = spots_of({hash % kColors, hash_of(column + 1, row) % kColors,
                                           hash_of(column, row + 1) % kColors, hash_of(column + 1, row + 1) % kColors});
            const std::int64_t west = column * tile_side_ + shift_x_;
            const std::int64_t north = row * tile_side_ + shift_z_;
            const auto first_from = [&](std::int64_t z) {
                return std::ranges::partition_point(spots, [&](Spot spot) { return north + ticks(spot.z) < z; }) -
                       spots.begin();
            };
            const std::ptrdiff_t first = first_from(patch.north);
            const std::ptrdiff_t last = first_from(patch.south);
            // Every site is written and the wanted ones are counted, because a branch here could not be predicted.
            std::size_t count = out.size();
            out.resize(count + last - first);
            for (std::ptrdiff_t i = first; i < last; ++i) {
                const Site site{west + ticks(spots[i].x), north + ticks(spots[i].z), scramble(hash + i)};
                out[count] = site;
                count += static_cast<std::size_t>(site.x >= patch.west) &
                         static_cast<std::size_t>(site.x < patch.east) & static_cast<std::size_t>(site.lot() < chance);
            }
            out.resize(count);
        }
    }
}

}  // namespace drumlin::world
