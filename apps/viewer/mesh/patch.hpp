#pragma once

// All that is drawn of one square of ground, as a worker makes it.

#include <glm/glm.hpp>
#include <memory>

#include "mesh/ground_maps.hpp"

namespace drumlin::viewer::mesh {

/// On the ground or the water, whichever is higher: one surface serves both, and the maps say which it is.
struct PatchVertex {
    /// Marks the foot of a wall.
    static constexpr std::uint32_t kFoot = 256;

    glm::vec2 place;      ///< From the patch's corner, in the finest cells, so that neighbours agree exactly.
    glm::vec2 heights;    ///< Its own, and its parent's.
    std::uint32_t marks;  ///< The `Borders` that it touches.
};

struct Plant {
    glm::vec2 place;
    glm::vec2 heights;
    float size;
    float turn;      ///< In radians.
    glm::vec2 luck;  ///< From 0 to 1, to vary its look.
};

/// A run of plants from one scatter rule.
struct Stand {
    std::uint32_t rule;
    int first;
    int count;
};

struct Patch {
    /// What is needed only until it is uploaded.
    struct Bulk {
        std::array<GroundMap, 2> maps;
        std::vector<Plant> plants;
    };

    PieceKey key;
    Area area;
    Box bounds;  ///< Holds the plants too.
    int cells = 0;
    float roughness = 0;  ///< The most that any vertex is off the surface through every other one, in metres.
    /// The rows of the grid, and then the triangles of the walls that close the world's bounds.
    std::vector<PatchVertex> vertices;
    std::vector<Stand> stands;
    bool has_land = true;
    bool has_water = false;
    std::unique_ptr<Bulk> bulk;

    [[nodiscard]] int grid_vertices() const { return (cells + 1) * (cells + 1); }
    /// Of the triangles at a place in the world: their own height, and their parent's.
    [[nodiscard]] glm::vec2 heights_at(double x, double z) const;
    [[nodiscard]] std::size_t bytes() const;
};

[[nodiscard]] Result<Patch> make_patch(const Design& design, const PieceKey& key);

}  // namespace drumlin::viewer::mesh
