#pragma once

#include <array>
#include <cstdint>
#include <drumlin/model.hpp>

namespace drumlin::structure {

/// The corners run counter-clockwise.
void add_quad(const std::array<std::uint32_t, 4>& corners, Model& model);

/// Sets its bounds and, if it has no parts, makes one of it all. It must have a triangle.
void finish_model(Model& model);

/// As seen from above: by area, with its textures.
[[nodiscard]] Color mean_color(const Model& model);

}  // namespace drumlin::structure
