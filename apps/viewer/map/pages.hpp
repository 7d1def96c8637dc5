#pragma once

// The squares of picture that a map is made of.

#include <drumlin/quadtree.hpp>
#include <drumlin/streamer.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "map/relief_styles.hpp"
#include "scene/scene.hpp"

namespace drumlin::viewer {

/// Behind a map, and outside its world's bounds.
inline constexpr Color kBackdrop{0x14, 0x17, 0x1c};

inline constexpr int kPageCells = 128;

/// A page of tiles has any number of square texels. Any other has one for each corner of its cells, so that pages blend
/// where they meet.
struct Page {
    int side = 0;
    std::vector<Color> colors = {};
    std::vector<float> values = {};  ///< A field's, in place of colours.
    std::optional<Range> range = {};

    [[nodiscard]] std::size_t bytes() const { return colors.size() * sizeof(Color) + values.size() * sizeof(float); }
};

struct PageSource {
    Quadtree quadtree;
    StreamSource<Page> stream;
    bool depends_on_y = false;
};

/// `wanted` if the world has it, or else the layer that suits the world best.
[[nodiscard]] Layer choose_layer(const World& world, const std::optional<Layer>& wanted);

[[nodiscard]] Result<PageSource> page_source_of(const World& world, const Layer& layer,
                                                const std::shared_ptr<ReliefStyles>& styles);

}  // namespace drumlin::viewer
