#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gl/program.hpp"
#include "map/camera.hpp"
#include "map/pages.hpp"

namespace drumlin::viewer {

/// The pages of one layer of one world, on the graphics card.
struct Sheet {
    struct Loaded {
        gl::Texture texture;
        std::optional<Range> range;
        int side = 0;
    };

    World world;
    Layer layer;
    PageSource source;
    std::map<PieceKey, Loaded> pages = {};
    std::vector<PieceKey> drawn = {};  ///< Some of those, the coarsest first.
    std::optional<Range> heat = {};    ///< The values at the ends of the ramp.

    void add(const PieceKey& key, const Page& page);
};

class PagePainter {
  public:
    [[nodiscard]] static Result<PagePainter> create();

    /// Fills the picture, with only the backdrop if there is no sheet.
    void draw(const Sheet* sheet, const MapView& view, bool outline_pages) const;

  private:
    PagePainter(gl::Program colors, gl::Program heat);

    gl::Program colors_;
    gl::Program heat_;
    gl::Texture ramp_;
    gl::VertexArray no_attributes_;
};

}  // namespace drumlin::viewer
