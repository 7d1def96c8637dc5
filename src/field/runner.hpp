#pragma once

#include <array>
#include <span>
#include <vector>

#include "field/kernels.hpp"
#include "field/masks.hpp"
#include "field/tape.hpp"
#include "noise/noise.hpp"

namespace drumlin::field {

/// How many samples a tile has along each axis. A value is stored compactly over the axes that it has.
using Extent = std::array<std::size_t, kAxisCount>;

[[nodiscard]] inline std::size_t sample_count(Axes axes, const Extent& extent) {
    std::size_t count = 1;
    for (std::size_t axis = 0; axis < kAxisCount; ++axis) count *= (axes & bit_of(axis)) != 0 ? extent[axis] : 1;
    return count;
}

/// A tile's place in the caller's array. Strides are in floats, and the first is 1.
struct Destination {
    float* data;
    Extent stride;
};

/// Runs tapes on tiles that fit the cache, keeping its buffers from one call to the next.
/// Inputs must be readable for `kMaxLanes` past their ends.
class Runner {
  public:
    /// Every input holds one value for each point. If `direct` is given, the last step writes there.
    void run_points(const Tape& tape, std::span<const void* const> inputs, std::size_t count, float* direct = nullptr);

    /// If `direct` is given and the last step has a grid path for the whole tile, that step writes there,
    /// and the result is true.
    bool run_grid(const Tape& tape, std::span<const void* const> inputs, const Extent& extent,
                  const Destination* direct = nullptr);

    /// An output of the last run, valid until the next.
    [[nodiscard]] const void* value(NodeId step) const { return values_[step]; }
    [[nodiscard]] Operand operand(const Tape& tape, NodeId id) const;

    /// Copies an output of the last `run_grid` to every sample of the tile. False if any is not finite.
    [[nodiscard]] bool emit(const Tape& tape, NodeId output, const Kernels& kernels, const Destination& to) const;

    /// Likewise to a compact array of the output's own type, unchecked.
    void spread(const Tape& tape, NodeId output, void* out) const;

  private:
    void reserve(const Tape& tape, std::size_t line, std::size_t block);
    [[nodiscard]] void* buffer_of(const Step& step) {
        return &memory_[first_[pool_of(step.axes)] + step.slot * stride_[pool_of(step.axes)]];
    }
    [[nodiscard]] bool plan_grid(const Tape& tape, const Step& step, noise::GridJob& job) const;
    /// Runs a sampler with a grid path where it is needed, in one call. False if that would gain nothing.
    [[nodiscard]] bool run_needed(const Tape& tape, NodeId id, bool on_grid, void* out);
    void run_rows(const Tape& tape, const Step& step, void* out) const;

    Extent extent_{};
    Axes long_axes_ = 0;  ///< Those with more than one sample.
    std::vector<const void*> values_;
    std::vector<Splat> memory_;
    std::vector<Splat> spread_;  ///< Arguments that lack some of their sampler's axes, given them.
    NeededStretches needed_;
    std::array<std::size_t, kPools> first_{};
    std::array<std::size_t, kPools> stride_{};
};

}  // namespace drumlin::field
