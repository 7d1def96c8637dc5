#include "noise/noise.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/hash.hpp"

namespace drumlin::noise {
namespace {

// Covers the rounding of 32 octaves in float, several times over. Gains are this much too small,
// so that no sum leaves -1..1, and sqrt(1 - abs(noise)) is known never to be NaN.
constexpr double kRounding = 0x1p-15;

// How far keeping 24 bits of each fraction can move two positions apart, in cells.
constexpr double kCellBlur = 0x1p-23;

double periods_per_cell(Kind kind) { return kind == Kind::simplex ? 3 : 1; }

Octaves lay_out(const Settings& settings) {
    Octaves octaves{.count = settings.octaves, .fractal = settings.fractal};
    Octaves::Each<double> amplitude{};
    double total = 0;
    double period = settings.period;
    for (std::size_t k = 0; k < octaves.count; ++k) {
        amplitude[k] = k == 0 ? 1 : amplitude[k - 1] * settings.persistence;
        total += amplitude[k];
        octaves.frequency[k] = 1 / (period * periods_per_cell(settings.kind));
        period /= settings.lacunarity;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::uint64_t place = hash_with(settings.stream, 3 * k + axis);
            octaves.origin[axis][k] = static_cast<double>(place >> 32U);
            octaves.to_fixed[axis][k] = static_cast<std::uint32_t>(place) * 0x1p-32 + kToFixed;
        }
    }
    const auto doubles = [](double before, double next) { return std::isnormal(before) && next == 2 * before; };
    const std::span frequencies(octaves.frequency.data(), octaves.count);
    octaves.doubling =
        octaves.count > 1 && std::ranges::adjacent_find(frequencies, std::not_fn(doubles)) == frequencies.end();
    for (std::size_t k = 0; k < octaves.count; ++k) {
        const std::uint32_t halvings = octaves.doubling ? k : 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            octaves.to_near[axis][k] = std::ldexp(octaves.to_fixed[axis][k], -static_cast<int>(halvings));
            octaves.to_cell[axis][k] =
                static_cast<std::uint32_t>(octaves.origin[axis][k]) - kFixedZero + (halvings << 20U);
        }
    }
    const double span = (settings.fractal == Fractal::fbm ? 1 : 2) * (1 - kRounding);
    for (std::size_t k = 0; k < octaves.count; ++k) octaves.gain[k] = static_cast<float>(span * amplitude[k] / total);
    return octaves;
}

}  // namespace

Noise::Noise(const Settings& settings, Simd simd)
    : octaves_(lay_out(settings)),
      paths_(point_paths(simd, settings.kind, settings.dimensions)),
      grid_(grid_path(simd, settings.kind, settings.dimensions)),
      periods_per_cell_(periods_per_cell(settings.kind)),
      steepest_(limits_of(settings.kind, settings.dimensions).steepest * periods_per_cell_) {
    for (std::size_t k = 0; k < octaves_.count; ++k)
        octaves_.weight[k] = static_cast<float>(octaves_.gain[k] / paths_.gain_unit);
}

double Noise::drop_octaves_under(double period) {
    double dropped = 0;
    while (octaves_.count > 1 && octaves_.frequency[octaves_.count - 1] * periods_per_cell_ * period > 1)
        dropped += octaves_.gain[--octaves_.count];
    return octaves_.fractal == Fractal::fbm ? dropped : dropped / 2;
}

bool Noise::can_reach(double distance) const {
    return distance * std::max(octaves_.frequency[0], octaves_.frequency[octaves_.count - 1]) < 1e300;
}

Range Noise::bounds(std::span<const Range> box) const {
    std::array<double, 3> centre{};
    double radius = 0;
    double blur = 0;  // How far rounding can move a position.
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
        const double half = box[axis].high / 2 - box[axis].low / 2;
        centre[axis] = box[axis].low + half;
        radius += half * half;
        blur += (std::abs(centre[axis]) + half) * 0x1p-49;
    }
    radius = std::sqrt(radius) + blur;
    if (!(steepest_ * radius * std::min(octaves_.frequency[0], octaves_.frequency[octaves_.count - 1]) < 2)) {
        return bounds();
    }

    // Each octave lies within its steepest slope of its value at the centre.
    Octaves::Each<float> middle;
    paths_.octave_values(octaves_, centre.data(), middle.data());
    Range sum;
    for (std::size_t k = 0; k < octaves_.count; ++k) {
        const double gain = octaves_.gain[k];
        const double reach = gain * steepest_ * (radius * octaves_.frequency[k] + kCellBlur);
        const bool folded = octaves_.fractal != Fractal::fbm;
        const double value = folded ? std::abs(middle[k]) : middle[k];
        sum.low += std::max(value - reach, folded ? 0 : -gain);
        sum.high += std::min(value + reach, gain);
    }
    if (octaves_.fractal == Fractal::ridged) sum = {1 - sum.high, 1 - sum.low};
    if (octaves_.fractal == Fractal::billow) sum = {sum.low - 1, sum.high - 1};
    return {std::max(sum.low - kRounding, -1.0), std::min(sum.high + kRounding, 1.0)};
}

}  // namespace drumlin::noise
