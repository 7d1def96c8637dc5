// What the maps of the columns say of a place. See column_maps.hpp.
#include "air.glsl"

uniform sampler2D tint_map;
uniform sampler2D daylight_map;
uniform vec3 in_column_maps;  // The eye's place in both, and their share of a metre.
uniform float eye_daylight;
uniform float afloat;  // 1 where the land floats, and has daylight all round; otherwise 0.

const float kDaylightDepth = 16.0;
const float kSunlightDepth = 40.0;

vec2 in_maps(vec3 position) { return in_column_maps.xy + in_column_maps.z * position.xz; }

// How far a place is below the open air. Over open water it is the bed's depth, made negative.
float depth_at(vec3 position) { return textureLod(daylight_map, in_maps(position), 0.0).r - eye_y - position.y; }

float daylight_at(float depth) {
    float share = clamp(1.0 - depth / kDaylightDepth, afloat, 1.0);
    return share * share;
}

// Far under the ground, what would shade a place may not be loaded.
float sunlight_at(float depth) { return clamp((kSunlightDepth - depth) / 16.0, afloat, 1.0); }

// What multiplies the texels of a block whose own colour is `color`.
vec3 tint_at(vec3 position, vec3 color, float tenths) {
    vec4 cover = textureLod(tint_map, in_maps(position), 0.0);
    vec3 change = min(cover.rgb / max(color, 0.02), 2.5);
    return tenths > 10.5 ? color : mix(vec3(1.0), change, 0.1 * tenths * cover.a);
}
