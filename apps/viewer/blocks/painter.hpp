#pragma once

#include "blocks/shot.hpp"
#include "outdoors/outdoors.hpp"

namespace drumlin::viewer::blocks {

/// Liquids are drawn this much lower than their blocks, so that a shore has an edge.
inline constexpr float kLiquidDrop = 0.12F;

/// How a liquid looks from within.
[[nodiscard]] Murk murk_of(const Style& liquid, float daylight);

/// Makes the blocks' draw calls, in a frame that the outdoors has begun. There is one for each program and shadow map.
class Painter {
  public:
    explicit Painter(Outdoors& outdoors);

    /// After the map's other casters, since it changes the polygon offset.
    void cast(const Shot& shot, const Shadows::Casting& casting);
    /// In this order. Other solid things go before the insides, and the backdrop before the water.
    void draw_solids(const Shot& shot, const Shadows& shadows);
    /// Closes the ground where it is not loaded, or ends at the world's bounds.
    void draw_insides(const Shot& shot);
    void draw_water(const Shot& shot, const Shadows& shadows);
    void draw_marker(const Outlook& outlook, const BlockPos& block);
    void draw_bounds(const Shot& shot);

    /// Since `draw_solids` began.
    [[nodiscard]] std::size_t quads() const { return quads_; }

  private:
    /// Gives a bit for each `Run` of a chunk to draw.
    using Choice = std::function<unsigned(const Shot::Seen&)>;

    const gl::Program& use(const Shot& shot, const Shaders& shaders, const glm::mat4& projection);
    void draw_pass(const Shot& shot, const Shaders& shaders, const Shadows* shadows, const Choice& choose);
    void add(const ShownChunk& chunk, unsigned runs);
    void flush();

    Outdoors& outdoors_;
    gl::Buffer indices_;
    gl::VertexArray array_;
    std::vector<GLsizei> counts_;  ///< These three are the batch that `flush` draws.
    std::vector<GLint> bases_;
    std::vector<const void*> offsets_;
    std::size_t quads_ = 0;
};

}  // namespace drumlin::viewer::blocks
