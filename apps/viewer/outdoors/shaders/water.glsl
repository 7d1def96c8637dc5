#include "air.glsl"
#include "light.glsl"

const vec3 kDeepWater = vec3(0.008, 0.06, 0.125);
const vec3 kAbsorption = vec3(0.7, 0.15, 0.115);  // For each metre of depth.

// Shallows glow with the light that their bed sends back into the water. `through` is the share that they let by.
vec3 water_body(vec3 through, float sun) { return (kDeepWater + vec3(0.0, 0.1, 0.22) * through.g) * (0.7 + 0.3 * sun); }

// What the surface mirrors, and the share of the light from under it that comes up.
vec3 water_sheen(vec3 position, vec3 view, float sun, out float clear) {
    vec4 swell = 2.0 * texture(billows, in_pattern(position, 256.0).xz + phase * vec2(1.0, 1.0)) - 1.0;
    vec2 tilt = 0.09 * swell.xy;
#if RICH
    vec2 ripples = 2.0 * texture(billows, in_pattern(position, 64.0).zx + phase * vec2(4.0, -3.0)).yx - 1.0;
    float breeze = 2.0 * texture(billows, in_pattern(position, 4096.0).xz).a - 1.0;
    tilt = (tilt + 0.16 * ripples) * (0.9 + 0.9 * breeze);
#else
    float breeze = 0.0;
    tilt *= min(-6.0 * view.y, 1.0);  // There are no mipmaps to calm the distance.
#endif
    // At a glance one sees mostly the near sides of waves.
    vec3 normal = normalize(vec3(tilt.x, 1.0, tilt.y) - (0.09 + 0.04 * breeze) * vec3(view.x, 0.0, view.z));
    vec3 mirrored = reflect(view, normal);
    float glancing = 1.0 - clamp(-dot(view, normal), 0.0, 1.0);
    float square = glancing * glancing;
    float fresnel = 0.03 + 0.9 * square * square * glancing;
    clear = (1.0 - fresnel) * (1.0 + 1.3 * dot(tilt, to_sun.xz) + 1.4 * dot(tilt, -view.xz));
    float off_sun = 1.0 - dot(mirrored, to_sun);
    float glint = 1.0 / (1.0 + 70.0 * off_sun);
    return fresnel * sky_gradient(mirrored.y) + kSunlight * (sun * 12.0 * fresnel * glint * glint * glint);
}

// `below` is the light that comes up from under the surface.
vec3 water_surface(vec3 position, vec3 view, vec3 below, float sun) {
    float clear;
    vec3 sheen = water_sheen(position, view, sun, clear);
    return sheen + clear * below;
}
