#pragma once

#include <functional>

#include "gl/objects.hpp"
#include "outdoors/profile.hpp"

namespace drumlin::viewer {

/// Draws at another size or with more samples than the bound framebuffer has, as a profile asks.
class Canvas {
  public:
    /// Gets the number of rows in the viewport.
    using Paint = std::function<Result<void>(int rows)>;

    struct Picture {
        glm::ivec2 size;
        bool has_lines;  ///< Keeps the size, since lines are always one pixel wide.
        bool is_changing;
        bool may_repeat;  ///< The last picture will do.
    };

    [[nodiscard]] Result<void> draw(const Picture& picture, const Profile& profile, const Paint& paint);

  private:
    std::optional<gl::Framebuffer> sampled_;
    std::optional<gl::Framebuffer> plain_;
    glm::ivec2 last_size_{0};
};

}  // namespace drumlin::viewer
