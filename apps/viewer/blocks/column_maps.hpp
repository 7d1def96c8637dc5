#pragma once

#include "blocks/piece.hpp"
#include "gl/program.hpp"

namespace drumlin::viewer::blocks {

/// A height for each column of blocks in a column of chunks, with x fastest.
using Heights = std::array<float, kChunkArea>;

/// The top of a column of blocks that has none.
inline constexpr float kNoTop = 4 * static_cast<float>(kWorldLimit);

/// Daylight has all gone this far below its height, and sunlight this far. They match shaders/daylight.glsl.
inline constexpr float kDaylightDepth = 16;
inline constexpr float kSunlightDepth = 40;

/// The height down to which full daylight reaches: a column's top, or less if light comes in from a lower one nearby.
/// It is also the bed of open water. `tops` are of the nine around, x fastest, and all but the middle one may be null.
[[nodiscard]] Heights daylight_heights(const std::array<const Heights*, 9>& tops);

/// Tints and daylight for the ground around the eye, in textures that wrap round as it moves.
class ColumnMaps {
  public:
    /// The side, in chunks, that keeps all the columns within `radius` of one place apart.
    [[nodiscard]] static int side_for(double radius);
    explicit ColumnMaps(int side);

    void set_tints(const ColumnPiece& column);
    void set_daylight(const PieceKey& column, const Heights& heights);

    [[nodiscard]] int side() const { return side_; }
    /// For the program in use.
    void bind(const gl::Program& program, const glm::dvec3& eye, bool is_smooth) const;

  private:
    [[nodiscard]] glm::ivec2 place_of(std::int64_t x, std::int64_t z) const {
        return {(x % side_ + side_) % side_, (z % side_ + side_) % side_};
    }

    int side_;
    gl::Texture tints_;
    gl::Texture daylight_;
};

}  // namespace drumlin::viewer::blocks
