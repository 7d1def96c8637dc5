#pragma once

#include <array>
#include <span>
#include <vector>

#include "field/interval.hpp"
#include "field/node.hpp"

namespace drumlin::field {

/// A value's buffer comes from one of three pools, by how many axes it has: none, one, or more.
inline constexpr std::size_t kPools = 3;
[[nodiscard]] constexpr std::size_t pool_of(Axes axes) {
    return (axes != 0 ? 1 : 0) + ((axes & (axes - 1)) != 0 ? 1 : 0);
}

struct Step : Node {
    std::uint32_t slot = 0;  ///< Within its pool; for a constant, within `Tape::constants`.
    bool tight = false;      ///< A decision depends on it, so a close bound is worth its cost.
    bool masks = false;      ///< One argument can make another needless: see masks.hpp.
};

/// A step's value is needless wherever that of `mask` is 0, or 1.
struct Cover {
    NodeId mask = 0;
    bool at_one = false;

    bool operator==(const Cover&) const = default;
};

struct Covers {
    std::array<Cover, 3> list{};
    std::uint8_t count = 0;
    bool reached = false;

    [[nodiscard]] std::span<const Cover> all() const { return {list.data(), count}; }

    template <class Wanted>
    void keep_if(const Wanted& wanted) {
        std::uint8_t kept = 0;
        for (const Cover cover : all()) {
            if (wanted(cover)) list[kept++] = cover;
        }
        count = kept;
    }
};

/// Straight-line code: the steps in the order in which they run.
struct Tape {
    std::vector<Step> steps;
    std::vector<NodeId> outputs;
    std::vector<Splat> constants;
    std::vector<Covers> covers;  ///< For each step, or empty if none masks.
    std::array<std::uint32_t, kPools> slots{};
    bool decides = false;  ///< Some region may need fewer steps.

    /// Whether the only step with a whole tile of values is the last, and has a grid path.
    [[nodiscard]] bool is_one_sampler() const;
};

/// Works on tapes, keeping its buffers from one call to the next.
class TapeEditor {
  public:
    /// Fills in everything that follows from the tape's steps and outputs.
    void finish(Tape& tape);

    /// Each step's interval, valid until the next call. `all_tight` spends the most on every step.
    std::span<const Interval> bound(const Tape& tape, std::span<const Interval> inputs, bool all_tight = false);

    /// A tape that gives the same bits while the inputs stay in these intervals, without the steps
    /// that are then constant or unused. It is `tape` itself, or valid until the next call.
    const Tape& shorten(const Tape& tape, std::span<const Interval> inputs);

    // What these two give is not finished: it can be bounded and edited, but not yet run.

    /// As `shorten`.
    const Tape& prune(const Tape& tape, std::span<const Interval> inputs);
    /// Writes to `out` what some of the tape's steps need. The inputs take these axes, if any are given.
    void narrow(const Tape& tape, std::span<const NodeId> outputs, std::span<const Axes> input_axes, Tape& out);

  private:
    std::vector<Interval> intervals_;
    std::vector<NodeId> same_as_;
    std::vector<NodeId> renumbered_;
    std::vector<NodeId> kept_;
    std::vector<NodeId> last_use_;
    std::array<std::vector<std::uint32_t>, kPools> free_;
    Tape shortened_;
};

}  // namespace drumlin::field
