#include "light.glsl"

uniform sampler2D skin;

in vec2 uv;
#if !CASTER
in vec3 albedo;
in vec3 normal;
in vec3 in_shadow;
in vec3 kept;
in vec3 added;

out vec4 color;
#endif

void main() {
#if TEXTURED
    vec4 texel = texture(skin, uv);
    // Mipmaps blur holes into their edges, and would leave far leaves bare.
    vec2 texels = fwidth(uv) * vec2(textureSize(skin, 0));
    if (texel.a * (1.0 + 0.3 * log2(max(max(texels.x, texels.y), 1.0))) < 0.5) discard;
    vec3 skin_color = to_linear(texel.rgb / texel.a);
#else
    vec3 skin_color = vec3(1.0);
#endif
#if !CASTER
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    bool is_mapped = all(lessThan(abs(in_shadow - 0.5), vec3(0.5)));
    float sun = mix(1.0, sun_share(in_shadow), is_mapped) * max(dot(facing, to_sun), 0.0);
    color = to_screen(skin_color * albedo * (0.85 * sun * kSunlight + 1.25 * ambient_light(facing)) * kept + added);
#endif
}
