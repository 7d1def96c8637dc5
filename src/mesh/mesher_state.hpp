#pragma once

#include <drumlin/height_mesh.hpp>

namespace drumlin {

namespace mesh {
/// Indexed by the sides that face a coarser tile.
using Patterns = std::array<std::vector<std::uint16_t>, 16>;
[[nodiscard]] Patterns patterns_for(int cells);
}  // namespace mesh

struct HeightMesher::State {
    World world;
    Quadtree quadtree;
    int scatter_levels;
    Simd simd;
    mesh::Patterns patterns;
};

}  // namespace drumlin
