// The point path of every noise.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/points.cpp"
#include <hwy/foreach_target.h>

#include <memory>
#include <numeric>

#include "base/dispatch.hpp"
#include "noise/clusters-inl.hpp"
#include "noise/formulas-inl.hpp"
#include "noise/lane-tables-inl.hpp"
#include "noise/scattered-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::noise::HWY_NAMESPACE {
namespace {

constexpr auto kVectorNumbers = [] {
    std::array<std::uint8_t, kBlockVectors> numbers{};
    std::iota(numbers.begin(), numbers.end(), std::uint8_t{0});
    return numbers;
}();

HWY_INLINE Floats total(Floats value) { return value; }
template <bool Sloped>
HWY_INLINE Floats total(const Passage<Sloped>& passage) {
    return passage.value();
}

HWY_INLINE Floats lane_of(const Floats& values, std::size_t lane) { return splat(hn::ExtractLane(values, lane)); }
template <bool Sloped>
HWY_INLINE Passage<Sloped> lane_of(const Passage<Sloped>& all, std::size_t lane) {
    const auto one = [&](const Floats& values) DRUMLIN_LAMBDA { return lane_of(values, lane); };
    return {one(all.start), one(all.rise), one(all.faded), one(all.lean), one(all.t)};
}

// Here the lanes are the octaves from `first` on.
template <class Formula>
HWY_INLINE ValueOf<Formula> across_octaves(const Octaves& octaves, std::size_t first, const double* position) {
    Place place[Formula::kDimensions];
    unroll<Formula::kDimensions>([&](auto axis) DRUMLIN_LAMBDA {
        const auto half = [&](std::size_t k) DRUMLIN_LAMBDA {
            return locate(splat(position[axis]), load(&octaves.frequency[k]), load(&octaves.to_fixed[axis][k]),
                          load(&octaves.origin[axis][k]));
        };
        place[axis] = in_order(weave(half(first), half(first + kUpperHalf)));
    });
    typename Formula::Prepared prepared;
    Formula::prepare(place, prepared);
    return Formula::complete(place, prepared, load(&octaves.weight[first]));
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
    SumOf<Formula> sum = empty_sum<Formula>();
    for (std::size_t k = 0; k < octaves.count; k += kLanes) {
        const ValueOf<Formula> values = across_octaves<Formula>(octaves, k, position);
        for (std::size_t lane = 0; lane < std::min(kLanes, octaves.count - k); ++lane) {
            sum = add_octave(octaves.fractal != Fractal::fbm, sum, lane_of(values, lane));
        }
    }
    store(finish(octaves.fractal, sum), out);
}

/// Sums octaves one at a time, until the pipeline would do better. Gives their number.
template <class Formula>
HWY_INLINE std::size_t add_octaves(const Octaves& octaves, Block<Formula>& block, bool close, const float* out) {
    if (kPipelined<Formula> && !close) return 0;
    block.clear_sums();
    if constexpr (kLaneTabled<Formula>) {
        return LaneTables<Formula>::add_octaves(octaves, block);
    } else {
        thread_local const auto clusters = std::make_unique<Clusters<Formula>>();
        if (close) clusters->survey(block);
        block.read(octaves);
        const std::span all(kVectorNumbers.data(), block.vectors());
        for (std::size_t k = 0; k < octaves.count; ++k) {
            const bool framed = close && clusters->frame(octaves, k, block);
            if (kPipelined<Formula> && !framed) return k;
            const std::span strays = framed ? clusters->add(octaves, k, block) : all;
            if (!strays.empty()) add_scattered(octaves, k, block, strays, out);
        }
        return octaves.count;
    }
}

template <class Formula>
void points(const void* constants, const Operand* in, std::size_t count, void* results) {
    const auto& octaves = *static_cast<const Octaves*>(constants);
    auto* out = static_cast<float*>(results);
    if (count == 1) return one_point<Formula>(octaves, in, out);

    const Fractal fractal = octaves.fractal;
    // Too large for the stack of every host's threads.
    thread_local const auto room = std::make_unique<Block<Formula>>();
    Block<Formula>& block = *room;
    for (std::size_t begin = 0; begin < count; begin += block.size) {
        for (std::size_t a = 0; a < Formula::kDimensions; ++a)
            block.in[a] = {in[a].at<double>(begin), in[a].index_mask};
        block.size = std::min(kBlockVectors * kLanes, count - begin);
        const bool close = Formula::kClusters && kLanes > 1 && block.is_close(octaves);
        // Scattered points go in smaller blocks, which stay in the first-level cache through all the octaves.
        if (!close && !kPipelined<Formula>) block.size = std::min(block.size, kScatteredBatch * kLanes);
        const std::size_t done = add_octaves(octaves, block, close, out + begin);
        if constexpr (kPipelined<Formula>) {
            if (done < octaves.count) finish_by_pipeline(octaves, done, block, out + begin);
        }
        const std::size_t summed = done == octaves.count ? block.vectors() : 0;
        for (std::size_t v = 0; v < summed; ++v)
            store(unwoven(finish(fractal, block.sums[v])), out + begin + v * kLanes);
    }
}

PointPaths point_paths_of(Kind kind, std::size_t dimensions) {
    return choose_by_formula(kind, dimensions, []<class Formula>(Formula) {
        return PointPaths{points<Formula>, octave_values<Formula>, Formula::kGainUnit};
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
