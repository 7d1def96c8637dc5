#pragma once

#include <span>

#include "field/nested.hpp"
#include "field/program.hpp"

namespace drumlin::erosion {

/// A flat expression that erosion reads, on the calling thread. The graph must outlive it.
class Source {
  public:
    Source(const field::Graph& graph, field::NodeId node, double detail = 0)
        : graph_(&graph), node_(node), program_(graph, {node}, detail, {}, field::kNestedReach) {}

    [[nodiscard]] Source coarser(double detail) const { return {*graph_, node_, detail}; }

    /// Every combination of the coordinates, in rows `stride` floats apart.
    void grid(std::span<const double> x, std::span<const double> z, float* out, std::size_t stride) const;
    void points(const double* x, const double* z, std::size_t count, float* out) const;
    /// Of the floats that those give.
    [[nodiscard]] field::Interval bound(Range x, Range z) const;

  private:
    const field::Graph* graph_;
    field::NodeId node_;
    field::Program program_;
};

}  // namespace drumlin::erosion
