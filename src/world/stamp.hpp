#pragma once

#include <drumlin/scatter.hpp>
#include <span>

namespace drumlin::world {

/// A structure in its place.
struct Planted {
    const Structure* structure;
    BlockBox box;  ///< The structure's, in the world.
    bool in_water = false;
};

/// Adds the parts of structures that lie in `box` to its blocks. They never replace a solid block. Opaque parts
/// go first, so that no trunk is lost in another tree's leaves; the rest take only air, or water if meant for it.
void stamp(std::span<const Planted> planted, std::span<const BlockType> types, const BlockBox& box, BlockId* blocks);

}  // namespace drumlin::world
