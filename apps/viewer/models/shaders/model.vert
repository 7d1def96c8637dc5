#include "air.glsl"
#include "light.glsl"

layout(location = 0) in vec3 point;
layout(location = 1) in vec3 facing;
layout(location = 2) in vec2 in_skin;
layout(location = 3) in vec3 paint;
layout(location = 4) in vec4 placed;  // The model's place from the eye, and its size.
layout(location = 5) in float turn;

uniform mat4 projection;
uniform mat4 to_shadow;  // All 0 where there is no map.
uniform float roughness;

out vec2 uv;
#if !CASTER
out vec3 albedo;
out vec3 normal;
out vec3 in_shadow;
out vec3 kept;
out vec3 added;
#endif

void main() {
    mat3 turning = mat3(cos(turn), 0.0, sin(turn), 0.0, 1.0, 0.0, -sin(turn), 0.0, cos(turn));
    vec3 position = placed.xyz + turning * (point * placed.w);
    uv = in_skin;
#if !CASTER
    albedo = to_linear(paint);
    normal = turning * facing;
    // The map's texels are coarse, and it may hold another version. So it is read a little off the sunny side.
    vec3 across = vec3(length(transpose(to_shadow)[0].xyz), length(transpose(to_shadow)[1].xyz), 1e-9);
    float texel = 1.0 / (max(min(across.x, across.y), across.z) * float(max(textureSize(shadow_map, 0).x, 1)));
    vec3 lift = (1.2 * texel + 0.5 * roughness * placed.w) * (to_sun + sign(dot(normal, to_sun)) * normal);
    in_shadow = (to_shadow * vec4(position + lift, 1.0)).xyz;
    haze(position, kept, added);
#endif
    gl_Position = projection * vec4(position, 1.0);
}
