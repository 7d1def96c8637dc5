#pragma once

#include <functional>

#include "gl/objects.hpp"
#include "mesh/profile.hpp"

namespace drumlin::viewer::mesh {

/// Draws at another size or with more samples than the bound framebuffer has, as a profile asks.
class Canvas {
  public:
    /// Gets the number of rows in the viewport.
    using Paint = std::function<Result<void>(int rows)>;

    /// `has_lines` keeps the size, since lines are always one pixel wide.
    [[nodiscard]] Result<void> draw(glm::ivec2 size, const Profile& profile, bool has_lines, const Paint& paint);

  private:
    std::optional<gl::Framebuffer> sampled_;
    std::optional<gl::Framebuffer> plain_;
};

}  // namespace drumlin::viewer::mesh
