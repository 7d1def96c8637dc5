#pragma once

// Pictures and triangle models, as a recipe's files hold them.

#include <array>
#include <cstdint>
#include <drumlin/color.hpp>
#include <drumlin/grid.hpp>
#include <memory>
#include <string>
#include <vector>

namespace drumlin {

struct Bitmap {
    /// In sRGB. The colour is not multiplied by the alpha.
    struct Texel {
        Color color = {};
        std::uint8_t alpha = 255;

        friend bool operator==(const Texel&, const Texel&) = default;
    };

    int width = 0;
    int height = 0;
    std::vector<Texel> texels;  ///< Top row first.
};

/// In metres, with y up and its front towards +z. Its origin is what stands on the ground.
struct Model {
    struct Vertex {
        std::array<float, 3> position = {};
        std::array<float, 3> normal = {};  ///< Of length 1.
        std::array<float, 2> uv = {};      ///< (0, 0) is the texture's top left, and it repeats.
        Color color = {255, 255, 255};     ///< Multiplies the texture.
    };
    /// A run of indices.
    struct Part {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::shared_ptr<const Bitmap> texture = {};  ///< May be null. Alpha below a half is a hole.
    };

    std::string name;
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;  ///< Triangles, counter-clockwise from outside. Never empty.
    std::vector<Part> parts;
    Box bounds;
};

/// One of a recipe's `[[props]]`. It is only seen: it has no blocks, and stops nobody.
struct Prop {
    std::string name;
    std::shared_ptr<const Model> model;
    Position at;
    double scale = 1;
    double turn = 0;            ///< Degrees clockwise, seen from above.
    bool faces_player = false;  ///< A viewer turns its front to the eye instead.
};

/// A user's block textures: square cells, counted along the rows from 0.
struct Atlas {
    std::shared_ptr<const Bitmap> bitmap;
    int cell = 16;  ///< A cell's side, in pixels. It divides both of the bitmap's.
};

}  // namespace drumlin
