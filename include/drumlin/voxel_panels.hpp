#pragma once

// A chunk's quads as vertices that need no special shader. A panel is four of them, counter-clockwise as seen from
// outside: draw the triangles (0, 1, 2) and (0, 2, 3).

#include <array>
#include <cstddef>
#include <cstdint>
#include <drumlin/voxel_mesh.hpp>
#include <span>

namespace drumlin {

/// The share of linear light that a corner keeps.
[[nodiscard]] constexpr float light_of(float occlusion) { return 1 - 0.17F * occlusion; }

/// A texture covers one block, upright on the sides and with north at its top elsewhere. (0, 0) is its top left.
[[nodiscard]] constexpr std::array<float, 2> uv_of(const BlockPos& at, const BlockPos& normal) {
    if (normal.y != 0) return {static_cast<float>(at.x), static_cast<float>(at.z * normal.y)};
    return {static_cast<float>(at.x * normal.z - at.z * normal.x), static_cast<float>(-at.y)};
}

/// One of a plant's two crossed pictures, which are seen from both sides.
struct PlantPanel {
    struct Corner {
        std::array<float, 3> position;  ///< In its block.
        std::array<float, 2> uv;
    };

    std::array<Corner, 4> corners;
    std::array<float, 3> normal;
};

[[nodiscard]] const std::array<PlantPanel, 2>& plant_panels();

struct PanelOptions {
    // Which blocks to take.
    bool opaque = true;
    bool see_through = true;  ///< The solid ones, such as leaves and glass.
    bool plants = false;
    bool liquids = false;
    /// Colours are then only the shade, for multiplying a texture.
    bool textured = false;
};

/// Each is null, and then is left out, or has room for four vertices a panel.
struct PanelArrays {
    float* positions = nullptr;      ///< Three each, from the chunk's origin.
    float* normals = nullptr;        ///< Three each.
    float* uvs = nullptr;            ///< Two each.
    std::uint8_t* colors = nullptr;  ///< Four each: the block's sRGB colour, shaded by its occlusion, and 255.
    BlockId* blocks = nullptr;
};

// `types` must hold every block of the mesh.

[[nodiscard]] std::size_t count_panels(const ChunkMesh& mesh, std::span<const BlockType> types,
                                       const PanelOptions& options = {});
void write_panels(const ChunkMesh& mesh, std::span<const BlockType> types, const PanelOptions& options,
                  const PanelArrays& out);

}  // namespace drumlin
