#pragma once

#include <map>

#include "blocks/piece.hpp"

namespace drumlin::viewer::blocks {

/// One buffer for the quads of every chunk, so that one call can draw any number of them. It grows as needed.
class Arena {
  public:
    /// Makes room for about this many at once, since growing copies them all.
    void reserve(std::size_t count);
    /// Gives the index of the first. Fails if the driver can address no more.
    [[nodiscard]] Result<std::uint32_t> add(std::span<const DrawnQuad> quads);
    void remove(std::uint32_t first, std::uint32_t count);

    void bind(int unit) const { texture_.bind(unit, buffer_); }
    [[nodiscard]] std::size_t bytes_used() const { return used_ * sizeof(DrawnQuad); }

  private:
    [[nodiscard]] bool grow(std::size_t more);
    void release(std::uint32_t first, std::uint32_t count);

    gl::Buffer buffer_;
    gl::BufferTexture texture_;
    std::map<std::uint32_t, std::uint32_t> gaps_;  ///< Their lengths, by their starts. No two touch.
    std::size_t used_ = 0;
};

}  // namespace drumlin::viewer::blocks
