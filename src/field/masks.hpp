#pragma once

// Masks. In `peaks * mask`, `mix(a, b, mask)` and `if`, a value is needless wherever the mask is 0 (or 1).
// Bounds prove that only for whole tiles well clear of the mask's edge. So the mask is computed first, and the
// noises that it hides are left out of every stretch of samples where its own values allow.

#include <span>
#include <vector>

#include "field/tape.hpp"

namespace drumlin::field {

/// Marks the steps that mask an argument, and orders the tape so that each mask comes before what it hides.
/// `intervals` are those of the steps over the whole world. The tape is not finished.
void plan_masks(Tape& tape, std::span<const Interval> intervals);

/// Fills in `Tape::covers`.
void find_covers(Tape& tape);

/// The stretches of a run of samples in which a step's value is needed.
class NeededStretches {
  public:
    static constexpr std::size_t kLength = kMaxLanes;

    /// `values` are those of the earlier steps, each with `count` samples if it has the axes of step `id`.
    /// With `any_will_do`, one needed stretch counts as all.
    void find(const Tape& tape, NodeId id, std::span<const void* const> values, std::size_t count, bool any_will_do);

    /// Whether leaving out the others would save little or nothing.
    [[nodiscard]] bool nearly_all() const { return nearly_all_; }

    /// Runs a sampler of doubles on them. The others take its first sample's value: any that is within the
    /// step's bounds will do, since then all that follows from it is within its own, and the mask discards it.
    void run(const Step& step, std::span<const Operand> in, std::size_t count, float* out);

  private:
    std::vector<std::size_t> starts_;
    std::vector<Splat> packed_;
    bool nearly_all_ = true;
};

}  // namespace drumlin::field
