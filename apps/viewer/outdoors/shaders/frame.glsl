// What is the same for a whole frame. Positions are in metres from the eye. Must match FrameBlock in frame_block.hpp.
layout(std140) uniform Frame {
    vec3 to_sun;
    float pixel_angle;
    vec3 zenith;
    float haze_density;
    vec3 horizon;
    float reach;  // Nothing farther along the ground can be told from the sky.
    vec3 eye_coarse;
    float eye_y;
    vec3 eye_fine;
    float altitude;
    vec2 eye_in_cell;
    float cell;
    float sea_level;
    vec3 extinction;
    float sun_glow;
    vec3 light_tint;
    float phase;  // Runs from 0 to 1 in 512 seconds, and starts again.
};

const vec3 kSunlight = vec3(2.3, 1.95, 1.45);

// The place in a pattern that repeats after `period` metres, a power of two. The eye comes in two exact parts, so the
// pattern holds still anywhere in the world.
vec3 in_pattern(vec3 position, float period) {
    float scale = 1.0 / period;
    return (position + eye_fine) * scale + fract(eye_coarse * scale);
}

vec3 to_linear(vec3 color) { return color * color * (0.3 * color + 0.7); }

// A gentle toe and shoulder, and then nearly sRGB.
vec4 to_screen(vec3 light) {
    vec3 toned = light * inversesqrt(1.0 + light * light);
    toned *= 0.74 + toned * (0.62 - 0.36 * toned);
    return vec4(1.14 * sqrt(toned) - 0.14 * toned, 1.0);
}
