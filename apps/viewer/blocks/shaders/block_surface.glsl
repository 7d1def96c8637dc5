// What block.vert hands on, and what its fragment shaders share.
#include "daylight.glsl"
#include "light.glsl"

uniform sampler2DArray tiles;

in vec3 position;
in vec2 uv;
in vec3 in_shadow;
in vec3 tint;
in float openness;
in float overgrowth;
in vec3 vertex_kept;
in vec3 vertex_added;
flat in vec3 normal;
flat in vec3 ambient;
flat in float sunniness;
flat in vec3 tile;
flat in vec4 paint;

vec4 tile_texel() {
#if RICH
    // Texels stay square, and blend only over the pixel in which they meet.
    float side = float(textureSize(tiles, 0).x);
    vec2 seam = floor(uv * side + 0.5);
    vec2 sharp = seam + clamp((uv * side - seam) / clamp(side * fwidth(uv), 1e-3, 1.0), -0.5, 0.5);
    // A quad's edge must not blend with the far side of its tile.
    vec2 within = clamp(sharp, vec2(0.5), side * tile.xy - 0.5) / side;
    return textureGrad(tiles, vec3(within, tile.z), 0.7 * dFdx(uv), 0.7 * dFdy(uv));
#else
    return texture(tiles, vec3(uv, tile.z));
#endif
}

// Haze is lit by the day, so there is none between two places underground.
void haze_in(float daylight, out vec3 kept, out vec3 added) {
#ifdef PIXEL_HAZE
    haze(position, kept, added);
#else
    kept = vertex_kept;
    added = vertex_added;
#endif
#ifndef SUNK
    added *= max(daylight, eye_daylight);
#endif
}

// The visitor carries a lamp, so that the dark can be explored.
vec3 lamp_light() {
    float square = dot(position, position);
    float facing = 0.45 + 0.55 * abs(dot(normal, position)) * inversesqrt(square);
    return vec3(0.016, 0.018, 0.026) + vec3(1.15, 0.9, 0.6) * (facing / (1.0 + square / 56.0));
}
