#pragma once

#include <drumlin/quadtree.hpp>

#include "gl/program.hpp"
#include "outdoors/geometry.hpp"

namespace drumlin::viewer::mesh {

/// The squares of ground that something else draws, so that the mesh must leave them out.
class Clearing {
  public:
    /// Sets of these are their bitwise or.
    enum Ground : std::uint8_t {
        kOpen = 1,
        kRim = 2,  ///< Cleared, and touching an open square.
        kInner = 4
    };

    /// Squares are `side` metres wide, and counted from the world's origin. They must lie near one another.
    Clearing(std::span<const PieceKey> squares, double side);

    [[nodiscard]] unsigned ground_under(const Bounds& bounds) const;
    /// Has the program in use, which includes clearing.glsl, keep only to one kind of ground.
    void bind(const gl::Program& program, const glm::dvec3& eye, Ground kept) const;

  private:
    [[nodiscard]] std::uint8_t& at(int x, int z) { return ground_[z * size_.x + x]; }

    double side_;
    glm::dvec2 corner_{0};  ///< In squares. The outermost are all open.
    glm::ivec2 size_{1};
    std::vector<std::uint8_t> ground_;
    std::optional<gl::Texture> texture_;
};

}  // namespace drumlin::viewer::mesh
