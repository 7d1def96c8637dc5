#pragma once

// What a tree, a rock or a plant looks like from above.

#include <cstdint>
#include <drumlin/scatter.hpp>
#include <vector>

#include "picture/brush.hpp"

namespace drumlin::picture {

/// How far east, and how far south, a shadow falls for each unit of height.
inline constexpr float kShadowFall = 0.36F;

/// A crown's strokes stay within this multiple of its radius.
inline constexpr float kCrownReach = 1.25F;

/// One instance, in pixels.
struct Crown {
    float east = 0;  ///< From the pixel that it is drawn at.
    float south = 0;
    float radius = 0;
    float height = 0;
    std::uint64_t luck = 0;  ///< Varies its shape and shade.
};

/// How a rule's instances are drawn.
class Look {
  public:
    explicit Look(const ScatterRule& rule);

    [[nodiscard]] const Paint& paint() const { return paint_; }
    /// The area that a crown of this radius hides.
    [[nodiscard]] float crown_area(float radius) const;

    /// Replaces `strokes` with those of the crown's shadow and then of the crown.
    void sketch(const Crown& crown, std::vector<Stroke>& strokes) const;

    struct Shape;

  private:
    const Shape* shape_;
    Paint paint_;
};

}  // namespace drumlin::picture
