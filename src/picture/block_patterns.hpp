#pragma once

// The generated textures of blocks, a texel at a time.

#include <drumlin/color.hpp>
#include <optional>
#include <string_view>

namespace drumlin::picture {

inline constexpr Color kSoilColor{128, 89, 58};

struct Dab {
    Color color;
    double light = 0;    ///< How much lighter than `color`, as a share of it.
    bool is_own = true;  ///< Whether it has the block's colour, and not that of the soil or rock around.
    bool is_hole = false;
};

/// Takes a texel's column and row, and the block's colour.
using Pattern = Dab (*)(int x, int y, Color color);

[[nodiscard]] std::optional<Pattern> find_pattern(std::string_view name);

}  // namespace drumlin::picture
