#pragma once

#include "mesh/land.hpp"

namespace drumlin::viewer::mesh {

/// What one frame shows, and from where.
struct Shot {
    Pose pose;
    glm::mat4 projection{1};
    double altitude = 0;
    double reach = 1;  ///< Along the ground.
    const Land* land = nullptr;
    std::vector<const Shown*> in_view;  ///< Nearest first.
};

/// The uniform block of shaders/frame.glsl.
struct FrameBlock {
    glm::vec3 to_sun;
    float pixel_angle;
    glm::vec3 zenith;
    float haze_density;
    glm::vec3 horizon;
    float reach;
    glm::vec3 eye_coarse;
    float eye_y;
    glm::vec3 eye_fine;
    float altitude;
    glm::vec2 eye_in_cell;
    float cell;
    float sea_level;
};

/// For a picture of this many rows.
[[nodiscard]] FrameBlock frame_block_of(const Shot& shot, int rows);

/// Patches are placed in whole cells from the one that holds the eye.
[[nodiscard]] inline glm::dvec2 eye_cell(const glm::dvec3& eye, double cell) {
    return glm::floor(glm::dvec2(eye.x, eye.z) / cell);
}

[[nodiscard]] inline glm::vec3 fractions_of(Color color) {
    return glm::vec3(color.red, color.green, color.blue) / 255.0F;
}

}  // namespace drumlin::viewer::mesh
