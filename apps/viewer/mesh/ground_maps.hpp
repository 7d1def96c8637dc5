#pragma once

// A patch's light and colour, as textures several times finer than its triangles.

#include <array>
#include <glm/gtc/type_precision.hpp>
#include <vector>

#include "mesh/design.hpp"

namespace drumlin::viewer::mesh {

/// A square of texels, north row first.
struct GroundMap {
    int side = 0;
    /// The ground's colour in sRGB, and how much of that is treetops.
    std::vector<glm::u8vec4> cover;
    /// The normal's x and z, the depth of water (below the middle on dry land), and how open it is to the sky.
    std::vector<glm::u8vec4> shape;
    bool has_water = false;
    bool has_land = false;
};

/// A patch's own map, and then its parent's view of the same ground: a mipmap that morphs as the triangles do.
/// That one is empty without rich shading.
[[nodiscard]] Result<std::array<GroundMap, 2>> make_ground_maps(const Design& design, const PieceKey& key);

}  // namespace drumlin::viewer::mesh
