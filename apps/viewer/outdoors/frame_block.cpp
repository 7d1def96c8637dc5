#include "outdoors/frame_block.hpp"

namespace drumlin::viewer {
namespace {

/// The light that the shaders show as about this colour.
glm::vec3 light_of(Color color) {
    const glm::vec3 toned = glm::min(glm::pow(fractions_of(color), glm::vec3(2.2F)), 0.92F);
    return toned / glm::sqrt(1.0F - toned * toned);
}

FrameBlock in_air(const Outlook& outlook, int rows) {
    constexpr double kCoarseStep = 64;
    constexpr double kLongestPattern = 1 << 20;
    constexpr double kLongestCycle = 512;
    // Metres of air at sea level that hide about two thirds.
    const double clear_day = std::max(18000.0, outlook.reach / 4);
    const World* world = outlook.world;
    const View view = world != nullptr ? world->view() : View{};
    const double cell = outlook.cell;
    const glm::dvec3& eye = outlook.pose.eye;
    const glm::dvec3 coarse = glm::floor(eye / kCoarseStep) * kCoarseStep;
    const glm::vec3 zenith =
        view.sky ? glm::vec3(0.45F, 0.6F, 0.8F) * light_of(*view.sky) : glm::vec3(0.05F, 0.21F, 0.62F);
    const glm::vec3 pale(0.72F, 0.98F, 1.35F);
    const float brightness = std::min(1.0F, 2 * std::max({zenith.r, zenith.g, zenith.b}));
    // Clear air scatters blue the most. A fog does not, or brown ground would turn mauve.
    const auto thinness = static_cast<float>(std::min(view.fog.value_or(clear_day) / 4000, 1.0));
    return {.to_sun = direction_of(kSun),
            .pixel_angle = static_cast<float>(glm::radians(outlook.pose.field_of_view) / rows),
            .zenith = zenith,
            .haze_density = static_cast<float>(1 / std::min(clear_day, 2.5 * view.fog.value_or(clear_day))),
            .horizon = view.sky ? glm::mix(light_of(*view.sky), brightness * pale, 0.55F) : pale,
            .reach = static_cast<float>(outlook.reach),
            .eye_coarse = glm::mod(coarse, kLongestPattern),
            .eye_y = static_cast<float>(eye.y),
            .eye_fine = eye - coarse,
            .altitude = static_cast<float>(outlook.altitude),
            .eye_in_cell = glm::dvec2(eye.x, eye.z) - eye_cell(eye, cell) * cell,
            .cell = static_cast<float>(cell),
            .sea_level = static_cast<float>(world != nullptr ? world->sea_level().value_or(0) : 0),
            .extinction = glm::mix(glm::vec3(0.8F, 0.8F, 0.7F), glm::vec3(0.66F, 0.95F, 1.35F), thinness),
            .sun_glow = 1,
            .light_tint = glm::vec3(1),
            .phase = static_cast<float>(glm::fract(outlook.seconds / kLongestCycle))};
}

}  // namespace

FrameBlock frame_block_of(const Outlook& outlook, int rows) {
    FrameBlock block = in_air(outlook, rows);
    if (const std::optional<Murk>& murk = outlook.murk) {
        // A liquid is a thick haze that does not thin with height.
        block.zenith = 2.5F * murk->light;
        block.horizon = murk->light;
        block.haze_density = 1;
        block.sea_level = static_cast<float>(kWorldLimit);
        block.extinction = murk->extinction;
        block.sun_glow = 0;
        block.light_tint = murk->tint;
    }
    return block;
}

}  // namespace drumlin::viewer
