#include "daylight.glsl"
#include "light.glsl"
#include "quad.glsl"

uniform mat4 projection;
uniform mat4 to_shadow;
uniform float shadow_texel;
uniform float liquid_drop;
uniform float turf_reach;
uniform float merge_reach;

out vec3 position;
out vec2 uv;
out vec3 in_shadow;
out vec3 tint;
out float openness;
out float overgrowth;
out vec3 vertex_kept;
out vec3 vertex_added;
flat out vec3 normal;
flat out vec3 ambient;
flat out float sunniness;
flat out vec3 tile;  // The quad's size, and the tile's index.
flat out vec4 paint;  // The block's colour, and the strength of its tint.

// Where a long edge meets short ones, rounding leaves pinholes. So each edge moves out by a sliver of a pixel, which
// is farther the more the quad is seen edge on.
vec3 sealed(Vertex vertex) {
    vec3 at = vertex.position;
    float height = abs(dot(at, vertex.normal)) + 1e-4;
    vec2 aside = vec2(dot(at, vertex.along), dot(at, vertex.across));
    vec2 growth = min(0.02 * pixel_angle * length(at) / height * (height + abs(aside)), 0.06);
    return at + growth.x * vertex.along + growth.y * vertex.across;
}

void main() {
    Vertex vertex = read_vertex();
#ifdef LIQUID
    // Water is blended, so an overlap would show as much as a gap.
    position = vertex.position - vec3(0.0, liquid_drop, 0.0);
#else
    position = sealed(vertex);
#endif
    uv = vertex.uv;
    tile = vec3(vertex.size, vertex.tile);
    paint = vec4(vertex.color, vertex.tint);
    overgrowth = 0.85 * vertex.turf * smoothstep(0.15 * turf_reach, turf_reach, length(position));
    normal = vertex.normal;
    openness = 1.0 - vertex.occlusion * (0.27 - 0.02 * vertex.occlusion);
    // Sunlight bounces into the shade, where each way of facing has a light of its own.
    ambient = ambient_light(normal) * (1.15 + 0.15 * abs(normal.z)) + kSunlight * (0.062 - 0.01 * normal.y) * sun_glow;
    ambient += afloat * (0.24 - 0.2 * normal.y) * horizon;
    sunniness = max(dot(normal, to_sun), 0.0);
    vec3 lift = (RICH == 1 ? 1.5 : 1.0) * shadow_texel * normal;
#ifdef PLANT
    sunniness = 0.5;
    openness = 0.8 + 0.25 * (1.0 - uv.y);
    lift = (0.5 + shadow_texel) * to_sun + shadow_texel * normal;
#endif
    in_shadow = (to_shadow * vec4(position + lift, 1.0)).xyz;
    // Crowns lean towards olive, each its own way, as the mesh's trees do.
    float own = textureLod(billows, in_pattern(position, 64.0).xz, 0.0).a - 0.5;
    tint = 1.0 + vertex.foliage * (vec3(0.1, -0.05, -0.02) + own * vec3(1.1, 0.5, 0.1));
    // Near their end, blocks take on the colour that the mesh will go on with.
    float merged = 0.85 * smoothstep(0.5 * merge_reach, 1.05 * merge_reach, length(position));
    vec3 cover = textureLod(tint_map, in_maps(position), 0.0).rgb;
    if (vertex.tint == 0.0) tint *= mix(vec3(1.0), min(cover / max(vertex.color, 0.02), 3.0), merged);
#if !RICH
    tint *= tint_at(position, vertex.color, vertex.tint);
#endif
#ifndef PIXEL_HAZE
    haze(position, vertex_kept, vertex_added);
#endif
    gl_Position = projection * vec4(position, 1.0);
}
