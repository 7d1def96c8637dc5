#pragma once

#include <drumlin/block_textures.hpp>
#include <drumlin/world.hpp>

#include "gl/objects.hpp"

namespace drumlin::viewer::blocks {

/// How one kind of block is drawn.
struct Style {
    enum class Body : std::uint8_t { opaque, leaves, glass, plant, lava, water };

    /// A tint of this strength is none, and has a white tile multiplied by the colour.
    static constexpr std::uint8_t kDyed = 15;

    Body body = Body::opaque;
    std::array<std::uint16_t, 3> tiles = {};  ///< For the sides, top and bottom.
    std::uint8_t tint = 0;                    ///< In tenths.
    bool is_foliage = false;
    bool has_turf = false;  ///< Its top hangs over its sides.
    Color color = {};       ///< What the tint replaces, or a liquid's own.

    [[nodiscard]] std::uint32_t tile(Face face) const {
        return tiles[face == Face::up ? 1 : face == Face::down ? 2 : 0];
    }
};

/// A world's blocks as tiles on the graphics card.
struct Palette {
    std::shared_ptr<const std::vector<Style>> styles;  ///< By id.
    /// Alpha is 0 in holes if a block may have them, and otherwise how much a texel is tinted.
    gl::TextureArray tiles;

    [[nodiscard]] static Result<std::shared_ptr<const Palette>> create(const World& world);
    /// Whether one palette serves both.
    [[nodiscard]] static bool is_shared(const World& a, const World& b);
};

}  // namespace drumlin::viewer::blocks
