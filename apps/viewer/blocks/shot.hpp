#pragma once

#include "blocks/plan.hpp"
#include "blocks/terrain.hpp"
#include "outdoors/frame_block.hpp"

namespace drumlin::viewer::blocks {

/// What one frame shows of the blocks.
struct Shot {
    struct Seen {
        const ShownChunk* chunk = nullptr;
        Bounds bounds = {};
        double distance = 0;
        int shadow_map = 0;
        bool is_sunless = false;
        bool has_faces_in_view = false;  ///< If not, only its caps may be.
    };

    const Outlook* outlook = nullptr;
    const Terrain* terrain = nullptr;
    Spending spending = {};
    std::optional<double> mesh_from = {};  ///< The distance at which the height mesh takes over, if there is one.
    bool is_rich = false;
    std::vector<Seen> in_view;  ///< Nearest first.

    void cull(const Frustum& frustum);
    /// For the chunks and props in view.
    [[nodiscard]] Shadows::Needs shadow_needs(const Frustum& frustum, std::span<const Box> props, double radius) const;
    [[nodiscard]] bool has_liquid() const;
};

/// Whether the shaders can tell a chunk from those far above or below it.
[[nodiscard]] inline bool is_in_reach(const ShownChunk& chunk, const glm::dvec3& eye) {
    return std::abs(chunk.facts.bounds.centre.y - eye.y) < (kChunksInReach - 1) * kChunkSide;
}

}  // namespace drumlin::viewer::blocks
