#pragma once

#include <functional>

#include "base/shared_cache.hpp"
#include "recipe/resolve.hpp"
#include "world/slab_kernels.hpp"

namespace drumlin::world {

/// Makes a world's blocks. Safe to share between threads. Its methods throw a `Failure`, and take checked boxes.
class BlockMaker {
  public:
    /// Gives the structures that reach into an area, in an order that does not depend on the area.
    using Planter = std::function<std::vector<Planted>(const Area&)>;

    /// `resolved` must have a ground, and outlive it. `planter` may be empty.
    BlockMaker(const recipe::Resolved& resolved, Planter planter);

    void fill(const BlockBox& box, BlockId* out, Threads threads) const;
    [[nodiscard]] std::optional<BlockId> uniform(const BlockBox& box) const;
    /// The box's y is ignored.
    [[nodiscard]] Layers surface_layers(const BlockBox& box, Threads threads) const;

  private:
    class Shaft;

    /// Calls `visit(footprint, its corner, its part of the box)` for the parts within the world's bounds.
    template <class Visit>
    void for_each_footprint(const BlockBox& box, Threads threads, const Visit& visit) const;

    const recipe::Ground& ground_;
    std::span<const BlockType> types_;
    Planter planter_;
    BlockBox bounds_;
    Survey survey_;
    SlabKernels kernels_;
    SharedCache<Footprint> footprints_;
};

}  // namespace drumlin::world
