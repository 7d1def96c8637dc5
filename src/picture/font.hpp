#pragma once

#include <drumlin/color.hpp>
#include <string_view>

#include "picture/plane.hpp"

namespace drumlin::picture {

inline constexpr std::int64_t kTextHeight = 18;

/// Writes one line of UTF-8 from the top left of `place`, which lies in the image and is `kTextHeight` high.
/// A character beyond ASCII shows as its code, such as <E9>, and text that is too long loses its middle.
void draw_text(std::string_view text, const Window& place, Color ink, Image<Color>& image);

}  // namespace drumlin::picture
