// Land, water or both. Water is a colour on the same surface, through which the bed shows.
#include "clearing.glsl"
#include "water.glsl"

uniform sampler2D cover_map;
uniform sampler2D shape_map;
uniform sampler2D grain;
uniform vec4 sizes;

in vec3 position;
in vec3 in_maps;
in vec3 in_shadow;
in vec3 kept;
in vec3 added;

out vec4 color;

// On whichever side of a cube the ground faces most. Rock is bedded, so its pattern is flattened.
vec4 grain_at(vec3 facing, float period) {
    vec3 at = in_pattern(position, period);
    vec2 uv = facing.y > 0.0 ? at.xz : vec2(dot(at.zx, facing.xz), 2.0 * at.y);
    return 2.0 * texture(grain, uv) - 1.0;
}

// Adds what is too small for the maps. The grain's scale follows the distance, so that it is always a few pixels.
void roughen(float range, float canopy, float dry, inout vec3 albedo, inout vec3 normal) {
    vec3 lean = abs(normal);
    vec3 facing = lean.y > 1.15 * max(lean.x, lean.z) ? vec3(0, 1, 0) : lean.x > lean.z ? vec3(1, 0, 0) : vec3(0, 0, 1);
#if RICH
    float octave = log2(range * (0.25 + 300.0 * pixel_angle));
    float period = exp2(floor(octave));
    float blend = fract(octave);
    vec4 detail = mix(grain_at(facing, period), grain_at(facing, 2.0 * period), blend) * (1.0 + 1.6 * blend * (1.0 - blend));
#else
    vec4 detail = grain_at(facing, 2.0 * sizes.x);
#endif
    detail *= dry * (0.5 + 1250.0 / (2500.0 + range));

    float green = clamp(6.0 * (albedo.g - max(albedo.r, albedo.b)) / (albedo.g + 0.02), 0.0, 1.0);
    float snow = smoothstep(0.55, 0.8, albedo.b);
    float rock = (1.0 - smoothstep(0.76, 0.94, normal.y)) * (1.0 - 0.8 * green) * (1.0 - 0.6 * snow) * (1.0 - canopy);
    vec3 tilt = facing.y > 0.0 ? vec3(detail.x, 0.0, detail.y) : vec3(facing.z * detail.x, detail.y, facing.x * detail.x);
    normal = normalize(normal + (0.09 + 0.75 * rock) * tilt);
    albedo *= max(1.0 + (0.1 + 0.55 * rock) * detail.b + (0.1 + 0.17 * green + 1.1 * canopy * canopy) * detail.a, 0.1);
#if RICH
    float patches = texture(billows, in_pattern(position, 512.0).xz).a + texture(billows, in_pattern(position, 64.0).zx).b - 1.0;
    albedo *= 1.0 + dry * patches * mix(vec3(0.2 - 0.17 * snow), vec3(0.6, 0.3, 0.15), green);
#endif
}

void main() {
    LEAVE_OUT_CLEARING(position);
#if RICH
    vec4 cover = textureLod(cover_map, in_maps.xy, in_maps.z);
    vec4 shape = textureLod(shape_map, in_maps.xy, in_maps.z);
#else
    vec4 cover = texture(cover_map, in_maps.xy);
    vec4 shape = texture(shape_map, in_maps.xy);
#endif
    vec3 tilt_and_depth = shape.xyz * (255.0 / 127.0) - 128.0 / 127.0;
    vec3 normal = vec3(tilt_and_depth.x, sqrt(max(1.0 - dot(tilt_and_depth.xy, tilt_and_depth.xy), 0.0)), tilt_and_depth.y);
    vec3 albedo = to_linear(cover.rgb);
    float range = length(position);
    float sun = sun_share(in_shadow);
#if WATER
    float depth = sizes.z * tilt_and_depth.z / max(1.0 - abs(tilt_and_depth.z), 0.01);
    // A biome under the sea may be blue, but its bed is not.
    albedo = mix(albedo, vec3(0.5, 0.44, 0.3), 0.3 * smoothstep(0.0, 1.0, depth));
#else
    float depth = -1.0;
#endif
#if LAND
    roughen(range, cover.a, 1.0 - smoothstep(0.1, 0.9, depth), albedo, normal);
#endif
    float open = 2.0 * shape.a;
    vec3 sunlight = kSunlight * (sun * max(dot(normal, to_sun), 0.0) * (0.8 + 0.2 * open));
    vec3 light = albedo * (sunlight + ambient_light(normal) * (0.35 + 0.65 * open));

#if WATER
    vec3 through = exp(-(max(depth, 0.0) + 0.9) * kAbsorption);
    vec3 below = mix(water_body(through, sun), 0.85 * light, through);
    vec3 water = water_surface(position, position / range, below, sun);
#if LAND
    float surf = 1.0 - smoothstep(0.05, 0.35, depth);
#if RICH
    surf *= smoothstep(0.35, 0.65, texture(billows, in_pattern(position, 32.0).xz).b + 0.15 * sin(24.0 * depth));
#endif
    water = mix(water, vec3(0.35, 0.4, 0.45) + 0.3 * sun * kSunlight, (RICH == 1 ? 0.4 : 0.15) * surf);
    light *= 1.0 - 0.3 * smoothstep(-0.35, 0.0, depth);
    light = mix(light, water, smoothstep(-0.02, 0.1, depth));
#else
    light = water;
#endif
#endif
    color = to_screen(light * kept + added);
}
