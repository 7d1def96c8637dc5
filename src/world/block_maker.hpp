#pragma once

#include "recipe/resolve.hpp"
#include "world/scatterer.hpp"
#include "world/slab_kernels.hpp"

namespace drumlin::world {

/// Makes a world's blocks. Safe to share between threads. Its methods throw a `Failure`, and take checked boxes.
class BlockMaker {
  public:
    /// `resolved` must have a ground. All three must outlive it.
    BlockMaker(const recipe::Resolved& resolved, const Survey& survey, const Scatterer& scatterer);

    void fill(const BlockBox& box, BlockId* out, Threads threads) const;
    [[nodiscard]] std::optional<BlockId> uniform(const BlockBox& box) const;
    /// The box's y is ignored.
    [[nodiscard]] Layers surface_layers(const BlockBox& box, Threads threads) const;

  private:
    /// Calls `visit(footprint, its planting, its corner, its part of the box)` for the parts within the world's bounds.
    template <class Visit>
    void for_each_footprint(const BlockBox& box, Threads threads, const Visit& visit) const;

    std::span<const BlockType> types_;
    const Survey& survey_;
    const Scatterer& scatterer_;
    BlockBox bounds_;
    SlabKernels kernels_;
};

}  // namespace drumlin::world
