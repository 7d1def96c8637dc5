#include "mesh/frame_block.hpp"

namespace drumlin::viewer::mesh {
namespace {

/// The light that the shaders show as about this colour.
glm::vec3 light_of(Color color) {
    const glm::vec3 toned = glm::min(glm::pow(fractions_of(color), glm::vec3(2.2F)), 0.92F);
    return toned / glm::sqrt(1.0F - toned * toned);
}

}  // namespace

FrameBlock frame_block_of(const Shot& shot, int rows) {
    constexpr double kCoarseStep = 64;
    constexpr double kLongestPattern = 1 << 20;
    // Metres of air at sea level that hide about two thirds.
    const double clear_day = std::max(18000.0, shot.reach / 4);
    const Design* design = shot.land != nullptr ? &shot.land->design() : nullptr;
    const View view = design != nullptr ? design->world.view() : View{};
    const double cell = design != nullptr ? design->quadtree().cell(0) : 1;
    const glm::dvec3& eye = shot.pose.eye;
    const glm::dvec3 coarse = glm::floor(eye / kCoarseStep) * kCoarseStep;
    const glm::vec3 zenith =
        view.sky ? glm::vec3(0.45F, 0.6F, 0.8F) * light_of(*view.sky) : glm::vec3(0.05F, 0.21F, 0.62F);
    const glm::vec3 pale(0.72F, 0.98F, 1.35F);
    const float brightness = std::min(1.0F, 2 * std::max({zenith.r, zenith.g, zenith.b}));
    return {.to_sun = direction_of(kSun),
            .pixel_angle = static_cast<float>(glm::radians(kFieldOfView) / rows),
            .zenith = zenith,
            .haze_density = static_cast<float>(1 / std::min(clear_day, 2.5 * view.fog.value_or(clear_day))),
            .horizon = view.sky ? glm::mix(light_of(*view.sky), brightness * pale, 0.55F) : pale,
            .reach = static_cast<float>(shot.reach),
            .eye_coarse = glm::mod(coarse, kLongestPattern),
            .eye_y = static_cast<float>(eye.y),
            .eye_fine = eye - coarse,
            .altitude = static_cast<float>(shot.altitude),
            .eye_in_cell = glm::dvec2(eye.x, eye.z) - eye_cell(eye, cell) * cell,
            .cell = static_cast<float>(cell),
            .sea_level = static_cast<float>(design != nullptr ? design->world.sea_level().value_or(0) : 0)};
}

}  // namespace drumlin::viewer::mesh
