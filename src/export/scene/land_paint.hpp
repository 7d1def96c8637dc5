#pragma once

// The textures: the ground's colours, the normals of the relief that its triangles leave out, and the sea's depths.

#include "export/scene/land.hpp"

namespace drumlin::exporting::scene {

/// The texels that cover a grid.
struct Texels {
    Texels(const Grid& vertices, double count_per_cell);

    /// As fine as is of use, and no more than a graphics card takes.
    [[nodiscard]] static Texels for_ground(const Grid& vertices);
    [[nodiscard]] static Texels for_sea(const Grid& vertices) { return {vertices, for_ground(vertices).per_cell / 8}; }

    /// Those of the tile with these samples.
    [[nodiscard]] Window of_tile(const Window& samples) const;

    double per_cell;  ///< A power of two.
    Grid grid;        ///< Their centres.
};

struct TilePictures {
    Window window;
    std::vector<Color> colors;
    std::vector<Color> normals;  ///< As glTF has them, in the frames of the tile's vertices.
};

/// `shares` is how many of each rule's instances the scene has. The ground takes the colour of the rest.
[[nodiscard]] TilePictures paint_tile(const Job& job, const Texels& texels, const Relief& relief, const LandTile& tile,
                                      std::span<const float> shares);

/// Water is this where it is shallow.
inline constexpr Bitmap::Texel kClearWater{{39, 112, 140}, 100};

/// It thickens with depth, so that one cannot see past the edge of its bed.
[[nodiscard]] std::vector<Bitmap::Texel> paint_sea(const Texels& texels, const Relief& relief, float sea);

}  // namespace drumlin::exporting::scene
