out vec4 color;

#if RICH
#include "light.glsl"

uniform sampler2D grain;

in vec3 position;
in vec3 normal;
in vec3 albedo;
in vec3 in_shadow;
in vec3 kept;
in vec3 added;

void main() {
    vec3 at = in_pattern(position, 16.0);
    vec3 lean = abs(normal);
    vec4 leaves = 2.0 * texture(grain, lean.y > max(lean.x, lean.z) ? at.xz : lean.x > lean.z ? at.zy : at.xy) - 1.0;
    leaves /= 1.0 + length(position) * pixel_angle * 5.0;
    vec3 facing = normalize(normalize(normal) + 0.7 * leaves.xyz);
    color = to_screen((1.0 + 0.6 * leaves.a) * albedo * light_on_plant(facing, in_shadow) * kept + added);
}
#else
in vec4 plain_color;

void main() { color = plain_color; }
#endif
