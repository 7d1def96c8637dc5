#pragma once

// Tiles for 2D maps, as Tiled's TSX files hold them. `standard_decoders().tileset` reads one.

#include <array>
#include <cstdint>
#include <drumlin/color.hpp>
#include <drumlin/model.hpp>
#include <memory>
#include <string>
#include <vector>

namespace drumlin {

struct Tileset {
    struct Tile {
        std::uint32_t id = 0;
        std::string name = {};   ///< Its class in Tiled.
        double probability = 1;  ///< Its weight among the tiles that could take its place.
        std::shared_ptr<const Bitmap> image = {};
        // Its part of that image.
        int x = 0;
        int y = 0;
        int width = 0;
        int height = 0;
    };

    struct Terrain {
        std::string name;
        Color color = {};
        bool collides = false;
    };

    /// Which places of a tile's rim a Wang set matches. A blob set is a mixed one.
    enum class Match : std::uint8_t { corner, edge, mixed };

    struct WangTile {
        std::uint32_t tile = 0;  ///< Indexes `tiles`.
        /// Clockwise from the top edge, edges and corners in turn. 1 is the set's first terrain, and 0 is none.
        std::array<std::uint8_t, 8> rim = {};
    };

    struct WangSet {
        std::string name;
        Match match = Match::corner;
        std::vector<Terrain> terrains = {};
        std::vector<WangTile> tiles = {};
    };

    /// How its tiles may be turned to make others.
    struct Turns {
        bool mirror_x = false;
        bool mirror_y = false;
        bool rotate = false;
        bool only_if_needed = false;
    };

    std::string name;
    /// The TSX file and then its images, by the paths that `Assets` was asked for. None if it is generated.
    std::vector<std::string> files = {};
    int tile_width = 0;  ///< Of a map's cell, in pixels.
    int tile_height = 0;
    std::vector<Tile> tiles = {};  ///< By rising id. Never empty.
    std::vector<WangSet> wang_sets = {};
    Turns turns = {};
    /// The point of a tile that an object's position names, as shares of its size from the top left.
    std::array<double, 2> object_anchor = {0, 1};
};

}  // namespace drumlin
