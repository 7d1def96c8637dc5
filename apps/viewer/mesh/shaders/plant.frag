#include "light.glsl"

uniform sampler2D grain;

in vec3 position;
in vec3 normal;
in vec3 albedo;
in vec3 in_shadow;
in vec3 kept;
in vec3 added;

out vec4 color;

void main() {
    vec3 facing = normalize(normal);
    float speckle = 1.0;
#if RICH
    vec3 at = in_pattern(position, 16.0);
    vec3 lean = abs(facing);
    vec4 leaves = 2.0 * textureLod(grain, lean.y > max(lean.x, lean.z) ? at.xz : lean.x > lean.z ? at.zy : at.xy, 0.0) - 1.0;
    leaves /= 1.0 + length(position) * pixel_angle * 5.0;
    facing = normalize(facing + 0.7 * leaves.xyz);
    speckle += 0.6 * leaves.a;
#endif
    // Leaves let light through, so it wraps around them.
    float sun = sun_share(in_shadow) * max(0.62 * dot(facing, to_sun) + 0.2, 0.0);
    color = to_screen(speckle * albedo * (kSunlight * sun + 1.1 * ambient_light(facing)) * kept + added);
}
