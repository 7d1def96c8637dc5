// The cut through the ground at a world's bounds.
#include "light.glsl"

in vec3 position;
in vec3 in_maps;  // The first is the y of the wall's top.
in vec3 kept;
in vec3 added;

out vec4 color;

void main() {
    vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
    vec3 at = in_pattern(position, 256.0);
    float beds = texture(billows, vec2(0.25 * (at.x + at.z), 4.0 * at.y)).a;
    vec3 albedo = mix(vec3(0.17, 0.1, 0.055), vec3(0.24, 0.21, 0.18), smoothstep(1.5, 5.0, in_maps.x - position.y));
    vec3 light = (0.5 + beds) * albedo * (0.6 * kSunlight * max(dot(normal, to_sun), 0.0) + 1.5 * ambient_light(normal));
    color = to_screen(light * kept + added);
}
