// It gives its own light. Plates of crust drift on it, and the seams between them are hottest.
#include "block_surface.glsl"

out vec4 color;

void main() {
    vec3 at = floor(in_pattern(position - 0.01 * normal, 32.0) * 512.0) / 512.0;
    vec2 place = at.xz + vec2(0.6, 0.8) * (at.y + 3.0 * phase * (1.0 - normal.y));
    float flow = texture(billows, place + phase * vec2(2.0, 1.0)).b + texture(billows, 2.0 * place.yx - 3.0 * phase).a - 1.0;
    vec3 texel = to_linear(tile_texel().rgb * (paint.a > 10.5 ? paint.rgb : vec3(1.0)));
    float heat = clamp(0.4 + 1.5 * flow + 3.5 * (texel.g - to_linear(paint.rgb).g), 0.0, 1.0);
    vec3 light = mix(texel * vec3(0.16, 0.05, 0.1), texel * vec3(2.6, 1.3, 0.7), smoothstep(0.05, 0.5, heat));
    light += vec3(1.2, 0.6, 0.05) * smoothstep(0.55, 1.0, heat);
    vec3 kept;
    vec3 added;
    haze_in(0.0, kept, added);
    color = to_screen(light * kept + added);
}
