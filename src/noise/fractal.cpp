// The point path of every noise, and the table of all paths.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/fractal.cpp"
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "noise/cellular-inl.hpp"
#include "noise/lattice-grid-inl.hpp"
#include "noise/simplex-inl.hpp"
#include "noise/sites-grid-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {
namespace {

// Here the lanes are octaves.
template <class Formula>
HWY_NOINLINE void octave_values(const Octaves& octaves, const double* position, float* out) {
    for (std::size_t k = 0; k < octaves.count; k += kLanes) {
        Place place[Formula::kDimensions];
        unroll<Formula::kDimensions>([&](auto axis) HWY_ATTR {
            const auto half = [&](std::size_t first) HWY_ATTR {
                return locate(splat(position[axis]), load(&octaves.frequency[first]), load(&octaves.shift[axis][first]),
                              load(&octaves.origin[axis][first]));
            };
            place[axis] = join(half(k), half(k + kUpperHalf));
        });
        store(Formula::at(place, load(&octaves.gain[k])), out + k);
    }
}

template <class Formula>
void one_point(const Octaves& octaves, const Operand* in, float* out) {
    double position[Formula::kDimensions];
    for (std::size_t axis = 0; axis < Formula::kDimensions; ++axis) position[axis] = *in[axis].at<double>(0);
    float values[kMaxOctaves];
    octave_values<Formula>(octaves, position, values);
    Floats sum = hn::Zero(kFloat);
    for (std::size_t k = 0; k < octaves.count; ++k) sum = add_octave(octaves.fractal, sum, splat(values[k]));
    store(finish(octaves.fractal, sum), out);
}

template <class Formula>
void points(const void* constants, const Operand* in, std::size_t count, void* results) {
    constexpr std::size_t kN = Formula::kDimensions;
    constexpr std::size_t kBatch = 256;
    const auto& octaves = *static_cast<const Octaves*>(constants);
    const Fractal fractal = octaves.fractal;
    auto* out = static_cast<float*>(results);
    if (count == 1) return one_point<Formula>(octaves, in, out);

    // Locating in a loop of its own halves the chain of dependent operations, so more vectors overlap.
    Places<kBatch> places[kN];
    for (std::size_t begin = 0; begin < count; begin += kBatch, out += kBatch) {
        const std::size_t size = std::min(kBatch, count - begin);
        for (std::size_t i = 0; i < size; i += kLanes) store(hn::Zero(kFloat), out + i);
        for (std::size_t k = 0; k < octaves.count; ++k) {
            for (std::size_t axis = 0; axis < kN; ++axis) {
                places[axis].fill(Locator(octaves, k, axis), in[axis], begin, size);
            }
            const Floats gain = splat(octaves.gain[k]);
            for (std::size_t i = 0; i < size; i += kLanes) {
                Place place[kN];
                unroll<kN>([&](auto axis) HWY_ATTR { place[axis] = places[axis].from(i); });
                store(add_octave(fractal, load(out + i), Formula::at(place, gain)), out + i);
            }
        }
        if (fractal == Fractal::fbm) continue;
        for (std::size_t i = 0; i < size; i += kLanes) store(finish(fractal, load(out + i)), out + i);
    }
}

template <class Formula, template <class> class GridPath>
Paths paths_of() {
    return {points<Formula>, GridPath<Formula>::run, octave_values<Formula>};
}

template <std::size_t N>
Paths paths_in(Kind kind) {
    switch (kind) {
        case Kind::perlin: return paths_of<Lattice<Kind::perlin, N>, LatticeSweep>();
        case Kind::value: return paths_of<Lattice<Kind::value, N>, LatticeSweep>();
        case Kind::simplex: return paths_of<Simplex<N>, SitePatches>();
        case Kind::nearest: return paths_of<Cellular<Kind::nearest, N>, SitePatches>();
        case Kind::second: return paths_of<Cellular<Kind::second, N>, SitePatches>();
        case Kind::difference: return paths_of<Cellular<Kind::difference, N>, SitePatches>();
        case Kind::cell_value: break;
    }
    return paths_of<Cellular<Kind::cell_value, N>, SitePatches>();
}

Paths paths(Kind kind, std::size_t dimensions) { return dimensions == 2 ? paths_in<2>(kind) : paths_in<3>(kind); }

}  // namespace
}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::noise {

Paths paths_for(Simd simd, Kind kind, std::size_t dimensions) {
    return DRUMLIN_FOR_SIMD(simd, paths)(kind, dimensions);
}

}  // namespace drumlin::noise
#endif
