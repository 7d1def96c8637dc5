#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <drumlin/blocks.hpp>
#include <span>
#include <vector>

#include "field/circuit.hpp"

namespace drumlin::field {

/// Some layers, cut into at most 32 rungs of `step` each. A word has a bit for each rung.
struct Ladder {
    Layers layers;
    std::int64_t step = 1;

    [[nodiscard]] Layers rungs(Layers some) const {
        return {layers.low + some.low * step, std::min(layers.low + some.high * step, layers.high)};
    }
    [[nodiscard]] std::uint32_t all() const;
};

/// The bits of these layers in the word whose first is `first`.
[[nodiscard]] constexpr std::uint32_t bits_of(Layers layers, std::int64_t first = 0) {
    const auto below = [&](std::int64_t y) {
        return (std::uint64_t{1} << (std::clamp(y, first, first + 32) - first)) - 1;
    };
    return static_cast<std::uint32_t>(below(layers.high) & ~below(layers.low));
}

/// The least run of bits that holds all that are set. There must be one.
[[nodiscard]] constexpr Layers hull_of(std::uint32_t bits) {
    return {std::countr_zero(bits), 32 - std::countl_zero(bits)};
}

/// What bounds tell of a circuit's gates on each rung of a ladder. Keeps its buffers from one call to the next.
class Estimate {
  public:
    struct Odds {
        std::uint32_t surely = 0;
        std::uint32_t maybe = ~0U;
        std::uint32_t needed = 0;  ///< Where it is open, and a wanted output may depend on it.
    };

    /// `wanted` has the rungs that matter for each output. Without `bounds`, every test stays open.
    void make(const Circuit& circuit, const Ladder& ladder, std::span<const std::uint32_t> wanted, bool bounds);

    [[nodiscard]] const Odds& operator[](std::size_t gate) const { return odds_[gate]; }
    [[nodiscard]] std::uint32_t needed(const Circuit::Group& group) const;
    /// The group's inputs in these layers, valid until the next call.
    [[nodiscard]] std::span<const Interval> inputs(const Circuit::Group& group, Layers layers);

  private:
    [[nodiscard]] Odds odds_of(const Circuit::Edge& edge) const;
    void propagate(const Circuit& circuit, std::span<const std::uint32_t> wanted);
    void judge(const Circuit::Group& group, Layers rungs);
    bool settles(const Circuit::Group& group, Layers rungs);

    Ladder ladder_;
    std::vector<Odds> odds_;
    std::vector<Interval> inputs_;
    TapeEditor editor_;
};

}  // namespace drumlin::field
