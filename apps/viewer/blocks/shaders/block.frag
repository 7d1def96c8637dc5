#include "block_surface.glsl"

uniform sampler2D grain;

out vec4 color;

#if RICH
// Breaks up the repeats: each block has its own shade, and grass has broad patches.
float variety(float tinted) {
    vec3 block = floor(256.0 * in_pattern(position - 0.5 * normal, 256.0));
    float own = texelFetch(grain, ivec2(block.xz * vec2(37.0, 59.0) + block.yy * vec2(101.0, 23.0) + block.zx * 16.0) & 127, 0).a;
    float patches = texture(billows, in_pattern(position, 64.0).zx).b - 0.5;
#ifdef PLANT
    own = 0.5;
#endif
    return 1.0 + 0.16 * (own - 0.5) / (1.0 + length(position) * pixel_angle) + (0.1 + 0.35 * tinted) * patches;
}
#endif

void main() {
    vec4 texel = tile_texel();
#ifdef CUT_OUT
    float tinted = 1.0;
#else
    texel = mix(texel, vec4(0.88 * paint.rgb, 1.0), overgrowth);
    float tinted = paint.a == 0.0 ? 1.0 : texel.a;
#endif
#if RICH
    vec3 albedo = to_linear(texel.rgb * mix(vec3(1.0), tint * tint_at(position, paint.rgb, paint.a), tinted));
    albedo *= variety(tinted * min(paint.a, 1.0));
#else
    vec3 albedo = to_linear(texel.rgb * mix(vec3(1.0), tint, tinted));
#endif
    float depth = depth_at(position + 0.5 * normal);
    float daylight = daylight_at(depth);
    float sun = sunniness * sun_share(in_shadow) * sunlight_at(depth);
#ifdef CUT_OUT
    if (texel.a < 0.5) discard;
#ifndef PLANT
    if (!gl_FrontFacing) albedo *= 0.6;
#endif
#endif
#ifdef SUNK
    // Waves gather the sunlight into a moving net.
    vec2 net = vec2(texture(billows, in_pattern(position, 16.0).xz + 5.0 * phase).b,
                    texture(billows, in_pattern(position, 16.0).zx - 7.0 * phase).b);
    sun *= 0.55 + 1.1 * max(1.0 - 14.0 * abs(net.x - net.y), 0.0);
#endif
    vec3 light = openness * mix(lamp_light(), ambient, daylight) + kSunlight * (sun * (0.4 + 0.6 * openness));
    vec3 kept;
    vec3 added;
    haze_in(daylight, kept, added);
    color = to_screen(albedo * light * kept + added);
}
