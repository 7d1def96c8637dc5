#pragma once

#include <drumlin/grid.hpp>
#include <memory>

#include "field/graph.hpp"
#include "field/kernels.hpp"
#include "field/tape.hpp"

namespace drumlin::field {

/// One value of a graph, compiled. Immutable.
struct Program {
    Program(std::shared_ptr<const Graph> source, NodeId root);

    [[nodiscard]] const Kernels& kernels(Type type) const { return kernels_by_type[static_cast<std::size_t>(type)]; }
    [[nodiscard]] Interval bound(const Box& box) const;

    std::shared_ptr<const Graph> graph;  ///< Owns the samplers.
    std::array<Kernels, 2> kernels_by_type;
    Tape whole;
    /// `whole` in two stages, for grids with layers. `flat` is all that does not depend on y, and runs
    /// once for a column; its outputs are the inputs of `tall`, after the coordinates.
    Tape flat;
    Tape tall;
    /// The result is one sampler's and is finite everywhere, so it can be written straight to the caller.
    bool direct = false;
};

}  // namespace drumlin::field
