#pragma once

#include <drumlin/grid.hpp>
#include <memory>

#include "field/graph.hpp"
#include "field/kernels.hpp"
#include "field/tape.hpp"

namespace drumlin::field {

/// Soil and structures look a little past the world's limit.
inline constexpr Interval kAnyLayer{-2 * kWorldLimit, 2 * kWorldLimit, false};

/// Some values of a graph, compiled. Immutable. The graph owns the samplers, and must outlive it.
struct Program {
    /// `detail` is as in `Detail`. The flat nodes in `given` are inputs after the coordinates.
    /// It must never be run on an x or z that is beyond `reach`, or NaN, unless all its results are then thrown away.
    Program(const Graph& graph, const std::vector<NodeId>& roots, double detail = 0, std::span<const NodeId> given = {},
            double reach = kWorldLimit);

    [[nodiscard]] const Kernels& kernels(Type type) const { return kernels_by_type[static_cast<std::size_t>(type)]; }
    /// For a program that is given nothing.
    [[nodiscard]] Interval bound(const Box& box, std::size_t output = 0) const;

    Simd simd;
    bool optimised;
    std::size_t inputs;  ///< Coordinates and given values.
    std::vector<Type> given_types;
    std::array<Kernels, 2> kernels_by_type;
    Tape whole;
    std::vector<std::shared_ptr<const Sampler>> coarse_samplers;
    /// `whole` in two stages, for grids with layers. `flat` is all that does not depend on y, and runs
    /// once for a column; its outputs are further inputs of `tall`.
    Tape flat;
    Tape tall;
    /// The result is one sampler's and is finite everywhere, so it can be written straight to the caller.
    bool direct = false;
};

}  // namespace drumlin::field
