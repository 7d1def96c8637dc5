#include "air.glsl"
#include "clearing.glsl"
#include "light.glsl"
#include "morph.glsl"

layout(location = 0) in vec4 point;   // And whether it is foliage.
layout(location = 1) in vec4 facing;  // And its shade.
layout(location = 2) in vec4 spot;    // The plant's place and heights.
layout(location = 3) in vec4 traits;  // Its size, turn and luck.

uniform vec3 build;  // The rule's radius and height, and the distance by which its plants have gone.
uniform vec3 foliage;
uniform vec3 wood;
uniform mat4 to_shadow;

out vec3 position;
out vec3 normal;
out vec3 albedo;
out vec3 in_shadow;
out vec3 kept;
out vec3 added;
out vec4 plain_color;

void main() {
    vec2 offset = ground_offset(spot.xy);
    // They shrink away one by one, as the ground takes on their colour.
    float last = build.z * (0.72 + 0.28 * traits.z);
    float size = traits.x * clamp((last - length(vec3(offset, altitude))) / (0.1 * build.z), 0.0, 1.0);
#ifdef CLEARED
    if (is_left_out(offset)) size = 0.0;
#endif
    mat2 turn = mat2(cos(traits.y), sin(traits.y), -sin(traits.y), cos(traits.y));
    vec3 body = point.xyz * build.xyx * size * (1.0 + (traits.w - 0.5) * vec3(-0.15, 0.3, 0.15));
    body.xz = turn * (body.xz + 0.1 * body.y * (traits.zw - 0.5));
    position = morphed(offset, spot.zw, morph_at(offset)) + body;
    normal = facing.xyz;
    normal.xz = turn * normal.xz;

    // Each green plant leans its own way towards olive.
    vec3 leaves = to_linear(foliage);
    leaves = mix(leaves, leaves.g * vec3(0.75, 0.85, 0.16), (0.12 + 0.36 * traits.z * traits.z) * step(foliage.r + 0.05, foliage.g));
    albedo = facing.w * mix(to_linear(wood), leaves * (0.68 + 0.45 * traits.w), point.w);
    // Looked up from a little nearer the sun, or a crown would shade itself in blotches.
    in_shadow = (to_shadow * vec4(position + (0.3 * build.x * size) * (to_sun + 0.4 * normal), 1.0)).xyz;
    haze(position, kept, added);
#if !RICH
    plain_color = to_screen(albedo * light_on_plant(normal, in_shadow) * kept + added);
#endif
    gl_Position = projection * vec4(position, 1.0);
}
