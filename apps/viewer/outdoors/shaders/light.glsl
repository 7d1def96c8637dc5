#include "frame.glsl"

uniform sampler2DShadow shadow_map;
uniform sampler2D billows;

float sun_share(vec3 in_map) {
#if RICH
    vec2 texel = 0.6 / vec2(textureSize(shadow_map, 0));
    return 0.25 * (texture(shadow_map, in_map + vec3(texel.x, 0.4 * texel.y, 0.0)) +
                   texture(shadow_map, in_map + vec3(-texel.x, -0.4 * texel.y, 0.0)) +
                   texture(shadow_map, in_map + vec3(0.4 * texel.x, -texel.y, 0.0)) +
                   texture(shadow_map, in_map + vec3(-0.4 * texel.x, texel.y, 0.0)));
#else
    return texture(shadow_map, in_map);
#endif
}

// Blue from above, and warm from the sunlit ground.
vec3 ambient_light(vec3 normal) {
    vec3 sky = 0.27 * (zenith + horizon) + vec3(0.06, 0.05, 0.02);
    return mix(vec3(0.17, 0.15, 0.11), sky, 0.5 + 0.5 * normal.y) * (1.0 + 0.2 * dot(normal, to_sun));
}

// Leaves let light through, so it wraps around them.
vec3 light_on_plant(vec3 normal, vec3 in_map) {
    return kSunlight * (sun_share(in_map) * max(0.62 * dot(normal, to_sun) + 0.2, 0.0)) + 1.1 * ambient_light(normal);
}
