// The sky's colour and the haze. Both change slowly, so they are worked out for each vertex.
#include "frame.glsl"

vec3 sky_gradient(float up) {
    float low = 1.0 - max(up, 0.0);
    low *= low;
    low *= low;
    return mix(zenith, horizon, low * (0.45 + 0.55 * low * low));
}

vec3 sky_light(vec3 direction) {
    float sunward = 0.5 + 0.5 * dot(direction, to_sun);
    float glow = 0.13 * pow(sunward, 4.0) + 0.22 * pow(sunward, 40.0);
    return sky_gradient(direction.y) + sun_glow * glow * kSunlight;
}

// What is seen at `position` arrives as `light * kept + added`.
void haze(vec3 position, out vec3 kept, out vec3 added) {
    const float kThinning = 1.0 / 2200.0;
    float range = length(position);
    vec3 direction = position / range;
    vec3 heights = max(eye_y - sea_level + vec3(0.0, 0.5, 1.0) * position.y, 0.0);
    float depth = haze_density * range * (1.0 - 0.6 * exp(-6.0 * haze_density * range)) * dot(exp(-kThinning * heights), vec3(1.0, 4.0, 1.0) / 6.0);
    float clear = 1.0 - smoothstep(0.72 * reach, reach, length(position.xz));
    kept = exp(-depth * extinction) * clear;
    added = mix(sky_light(direction), sky_light(vec3(direction.x, 0.0, direction.z)), clear * 0.7) * (1.0 - kept);
    kept *= light_tint;
}
