// The point path of every noise.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/points.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "base/dispatch.hpp"
#include "noise/formulas-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {
namespace {

// One octave's value, or a sum of them: a `Layer` or plain `Floats`.
template <class Formula>
using SumOf = decltype(Formula::complete({}, Floats{}));

HWY_INLINE Floats total(Floats value) { return value; }
HWY_INLINE Floats total(const Layer& value) { return value.base + value.rest; }

HWY_INLINE Floats lane_of(const Floats& values, std::size_t lane) { return splat(hn::ExtractLane(values, lane)); }
HWY_INLINE Layer lane_of(const Layer& values, std::size_t lane) {
    return {lane_of(values.base, lane), lane_of(values.rest, lane)};
}

// Here the lanes are the octaves from `first` on.
template <class Formula>
HWY_INLINE SumOf<Formula> across_octaves(const Octaves& octaves, std::size_t first, const double* position) {
    Place place[Formula::kDimensions];
    unroll<Formula::kDimensions>([&](auto axis) DRUMLIN_LAMBDA {
        const auto half = [&](std::size_t k) DRUMLIN_LAMBDA {
            return locate(splat(position[axis]), load(&octaves.frequency[k]), load(&octaves.shift[axis][k]),
                          load(&octaves.origin[axis][k]));
        };
        place[axis] = join(half(first), half(first + kUpperHalf));
    });
    typename Formula::Prepared prepared;
    Formula::prepare(place, load(&octaves.gain[first]), prepared);
    return Formula::complete(prepared, load(&octaves.gain[first]));
}

template <class Formula>
void octave_values(const Octaves& octaves, const double* position, float* out) {
    for (std::size_t k = 0; k < octaves.count; k += kLanes)
        store(total(across_octaves<Formula>(octaves, k, position)), out + k);
}

template <class Formula>
HWY_NOINLINE void one_point(const Octaves& octaves, const Operand* in, float* out) {
    double position[Formula::kDimensions];
    for (std::size_t axis = 0; axis < Formula::kDimensions; ++axis) position[axis] = *in[axis].at<double>(0);
    SumOf<Formula> sum{};
    for (std::size_t k = 0; k < octaves.count; k += kLanes) {
        const SumOf<Formula> values = across_octaves<Formula>(octaves, k, position);
        for (std::size_t lane = 0; lane < std::min(kLanes, octaves.count - k); ++lane) {
            sum = add_octave(octaves.fractal != Fractal::fbm, sum, lane_of(values, lane));
        }
    }
    store(finish(octaves.fractal, sum), out);
}

// The caller's points come from main memory, in bursts too short to set off its own prefetcher.
// The address may be past their end, which is harmless here but not as pointer arithmetic.
HWY_INLINE void prefetch_after(const double* data, std::size_t bytes) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(data) + bytes;
    hwy::Prefetch(reinterpret_cast<const char*>(address));  // NOLINT(performance-no-int-to-ptr)
}

template <class Formula>
void points(const void* constants, const Operand* in, std::size_t count, void* out) {
    constexpr std::size_t kN = Formula::kDimensions;
    constexpr std::size_t kBatch = 256;
    const auto& octaves = *static_cast<const Octaves*>(constants);
    const Fractal fractal = octaves.fractal;
    if (count == 1) return one_point<Formula>(octaves, in, static_cast<float*>(out));

    const Operand operands[] = {in[0], in[1], in[kN - 1]};
    Places<kBatch> places[kN];
    SumOf<Formula> sums[kBatch / kLanes];
    for (std::size_t begin = 0; begin < count; begin += kBatch) {
        const std::size_t size = std::min(kBatch, count - begin);
        const std::size_t vectors = divide_up(size, kLanes);

        for (std::size_t k = 0; k < octaves.count; ++k) {
            for (std::size_t axis = 0; axis < kN; ++axis)
                places[axis].fill(Locator(octaves, k, axis), in[axis], begin, size);
            for_each_value<Formula>(
                vectors, splat(octaves.gain[k]),
                [&](std::size_t v, std::size_t axis) DRUMLIN_LAMBDA {
                    prefetch_after(operands[axis].template at<double>(begin + v * kLanes), kBatch * sizeof(double));
                    return places[axis].from(v * kLanes);
                },
                [&](std::size_t v, const SumOf<Formula>& value) DRUMLIN_LAMBDA {
                    sums[v] = add_octave(fractal != Fractal::fbm, k == 0 ? SumOf<Formula>{} : sums[v], value);
                });
        }
        for (std::size_t v = 0; v < vectors; ++v)
            store(finish(fractal, sums[v]), static_cast<float*>(out) + begin + v * kLanes);
    }
}

PointPaths point_paths_of(Kind kind, std::size_t dimensions) {
    return choose_by_formula(kind, dimensions, []<class Formula>(Formula) {
        return PointPaths{points<Formula>, octave_values<Formula>};
    });
}

}  // namespace
}  // namespace drumlin::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::noise {

PointPaths point_paths(Simd simd, Kind kind, std::size_t dimensions) {
    return DRUMLIN_FOR_SIMD(simd, point_paths_of)(kind, dimensions);
}

}  // namespace drumlin::noise
#endif
