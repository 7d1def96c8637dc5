#pragma once

#include "outdoors/geometry.hpp"

namespace drumlin::viewer {

/// A liquid, as seen from within.
struct Murk {
    glm::vec3 light;       ///< What it shows where nothing else can be seen.
    glm::vec3 extinction;  ///< For each metre.
    glm::vec3 tint;        ///< Of the daylight in it.
};

/// Where one frame is seen from, and through what.
struct Outlook {
    Pose pose;
    glm::mat4 projection{1};
    double altitude = 0;
    double reach = 1;              ///< Along the ground.
    const World* world = nullptr;  ///< The one that is shown, if any.
    double cell = 1;               ///< The finest of its height mesh.
    double seconds = 0;            ///< Moves the waves.
    std::optional<Murk> murk = {};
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
    glm::vec3 extinction;
    float sun_glow;
    glm::vec3 light_tint;
    float phase;
};

/// For a picture of this many rows.
[[nodiscard]] FrameBlock frame_block_of(const Outlook& outlook, int rows);

/// Patches are placed in whole cells from the one that holds the eye.
[[nodiscard]] inline glm::dvec2 eye_cell(const glm::dvec3& eye, double cell) {
    return glm::floor(glm::dvec2(eye.x, eye.z) / cell);
}

[[nodiscard]] inline glm::vec3 fractions_of(Color color) {
    return glm::vec3(color.red, color.green, color.blue) / 255.0F;
}

}  // namespace drumlin::viewer
