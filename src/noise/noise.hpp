#pragma once

// Fractal noise. Axes are numbered in storage order: 0 is x, 1 is z and 2 is y.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <drumlin/grid.hpp>
#include <drumlin/simd.hpp>
#include <limits>
#include <span>

#include "base/operand.hpp"

namespace drumlin::noise {

inline constexpr std::size_t kMaxOctaves = 32;

enum class Kind : std::uint8_t { perlin, value, simplex, nearest, second, difference, cell_value };
enum class Fractal : std::uint8_t { fbm, ridged, billow };

struct Settings {
    Kind kind = Kind::perlin;
    std::size_t dimensions = 2;
    Fractal fractal = Fractal::fbm;
    std::size_t octaves = 1;
    double period = 1;
    double persistence = 0.5;
    double lacunarity = 2;
    std::uint64_t stream = 0;
};

/// One octave's natural scale, found from its worst case: the gradients or feature points that are
/// least favourable, at the least favourable position. A test derives the figures again.
struct Limits {
    double peak;      ///< The greatest size of the raw formula; dividing by it gives -1..1.
    double steepest;  ///< The greatest slope of that quotient, per period. Infinite if it jumps.
};

[[nodiscard]] constexpr Limits limits_of(Kind kind, std::size_t dimensions) {
    const bool flat = dimensions == 2;
    // With one point in each cell, a corner is farthest from the nearest; in 2D a centre is from the second.
    const double nearest = flat ? 1.41422 : 1.73206;
    const double second = flat ? 1.58114 : 1.73206;
    switch (kind) {
        case Kind::perlin: return flat ? Limits{88.732, 2.95} : Limits{102.001, 3.28};
        case Kind::simplex: return flat ? Limits{1.25008, 7.54} : Limits{1.17767, 7.7};
        case Kind::value: return {1.00001, 3.75};
        case Kind::nearest: return {nearest, 2 / nearest};
        case Kind::second: return {second, 2 / second};
        case Kind::difference: return {second, 4 / second};
        case Kind::cell_value: break;
    }
    return {1, std::numeric_limits<double>::infinity()};
}

/// Sixteen gradients of length 127, by axis. Each set sums to zero, spreads evenly in every
/// direction, and has none along an axis or a diagonal, where streaks would show.
using GradientTable = std::array<std::int8_t, 16>;
alignas(16) inline constexpr std::array<GradientTable, 2> kGradients2{{
    {125, 106, 71, 25, -25, -71, -106, -125, -125, -106, -71, -25, 25, 71, 106, 125},
    {25, 71, 106, 125, 125, 106, 71, 25, -25, -71, -106, -125, -125, -106, -71, -25},
}};
alignas(16) inline constexpr std::array<GradientTable, 3> kGradients3{{
    {74, -31, -74, 31, 47, -114, -47, 114, 114, -47, -114, 47, 31, -74, -31, 74},
    {31, 74, -31, -74, 114, 47, -114, -47, 47, 114, -47, -114, 74, 31, -74, -31},
    {99, 99, 99, 99, 32, 32, 32, 32, -32, -32, -32, -32, -99, -99, -99, -99},
}};

/// A simplex vertex reaches sqrt(1/2); a little less leaves room for rounding at the simplex's faces.
inline constexpr double kSimplexReachSquared = 0.4999;

/// Adding this to fewer than `kFixedReach` cells rounds them to fixed point. The sum's low word is then the fraction,
/// and its high word is the cell plus `kFixedZero`.
inline constexpr double kToFixed = 0x1.8p20;
inline constexpr double kFixedReach = 0x1p19 - 2;
inline constexpr std::uint32_t kFixedZero = std::bit_cast<std::uint64_t>(kToFixed) >> 32U;

/// What the kernels read. Octave k samples the one endless lattice at cell
/// `origin[a][k] + position * frequency[k] + shift`: a stream is just a set of far-apart places in it.
struct Octaves {
    template <class T>
    using Each = std::array<T, kMaxOctaves>;

    std::size_t count = 0;
    Fractal fractal = Fractal::fbm;
    Each<double> frequency{};
    std::array<Each<double>, 3> origin{};    ///< Whole cells, below 2^32.
    std::array<Each<double>, 3> to_fixed{};  ///< The shift, which is within a cell, plus `kToFixed`.
    Each<float> gain{};                      ///< Doubled for ridged and billow noise.
    Each<float> weight{};                    ///< The gain in the formula's own unit.

    /// Each frequency is twice the last. A position in cells of the first octave then serves them all: adding
    /// `to_fixed` / 2^k to it leaves the same digits as adding `to_fixed` to 2^k times it.
    bool doubling = false;
    std::array<Each<double>, 3> to_near{};         ///< That quotient, or else `to_fixed`.
    std::array<Each<std::uint32_t>, 3> to_cell{};  ///< What makes the sum's high word a cell.

    [[nodiscard]] double coarsest() const { return std::min(frequency[0], frequency[count - 1]); }
    [[nodiscard]] double finest() const { return std::max(frequency[0], frequency[count - 1]); }
};

/// Every combination of the coordinates along each axis; a 2D noise has one on the third.
struct GridJob {
    std::array<const double*, 3> coordinates{};  ///< Each readable for `kMaxLanes` past its end.
    std::array<std::size_t, 3> count{1, 1, 1};
    float* out = nullptr;                  ///< Written exactly: it needs no padding.
    std::array<std::size_t, 3> stride{1};  ///< In floats; the first is 1.
};

// Every path gives the same bits for the same position, never -0, and NaN if a coordinate is not finite.

struct PointPaths {
    /// Reads one operand of doubles for each axis. Its constants are the `Octaves`.
    Kernel points;
    /// Each octave's value at one position, times its gain and before any ridge is folded in.
    void (*octave_values)(const Octaves&, const double* position, float* out);
    /// The formula takes an octave's gain divided by this, as its weight.
    double gain_unit;
};
using GridPath = void (*)(const Octaves&, const GridJob&);

[[nodiscard]] PointPaths point_paths(Simd simd, Kind kind, std::size_t dimensions);
[[nodiscard]] GridPath grid_path(Simd simd, Kind kind, std::size_t dimensions);

class Noise {
  public:
    Noise(const Settings& settings, Simd simd);

    [[nodiscard]] const Octaves& octaves() const { return octaves_; }
    [[nodiscard]] Kernel points_kernel() const { return paths_.points; }
    void grid(const GridJob& job) const { grid_(octaves_, job); }

    /// Leaves out the last octaves whose periods are under `period`, but never the first. The others keep their
    /// weights. Gives the share of the whole that was left out.
    double drop_octaves_under(double period);

    /// Holds every value.
    [[nodiscard]] static Range bounds() { return {-1, 1}; }
    /// Holds every value in a finite box, at about the cost of one sample.
    [[nodiscard]] Range bounds(std::span<const Range> box) const;
    /// Whether coordinates up to this size stay finite in every octave.
    [[nodiscard]] bool can_reach(double distance) const;

  private:
    Octaves octaves_;
    PointPaths paths_;
    GridPath grid_;
    double periods_per_cell_;
    double steepest_;  ///< Per cell.
};

}  // namespace drumlin::noise
