// The same water as the height mesh's, but the bed is what was drawn behind it.
#include "block_surface.glsl"
#include "water.glsl"

layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 let_through;

const vec3 kUsualColor = vec3(58.0, 118.0, 196.0) / 255.0;
const vec3 kUsualBed = vec3(0.42, 0.38, 0.3);

void main() {
    vec3 view = normalize(position);
    float depth = depth_at(position - 0.5 * (normal - vec3(0.0, normal.y, 0.0)));
    float daylight = daylight_at(depth);
    vec3 kept;
    vec3 added;
    haze_in(daylight, kept, added);
#ifdef SUNK
    // The sky shows in a window overhead. Outside that, the surface mirrors the depths.
    vec2 tilt = texture(billows, in_pattern(position, 32.0).xz + phase * vec2(8.0, -6.0)).xy - 0.5;
    float window = smoothstep(0.3, 0.75, abs(dot(view, normal)) + 0.3 * dot(tilt, view.xz));
    vec3 own = mix(horizon * (2.4 + 2.0 * tilt.x), vec3(0.9, 1.15, 1.3) * daylight * (1.0 + tilt.y), window);
    vec3 share = vec3(0.6 * window);
#else
    float sun = sun_share(in_shadow) * sunlight_at(depth);
    // A bed under a roof is not in the map. Rivers and lakes are murkier than the sea, as in the mesh.
    float deep = (depth < 0.0 ? -depth : 1.0 + min(depth, 2.0)) * (1.0 + 0.75 * clamp(eye_y + position.y - sea_level, 0.0, 2.0));
    vec3 dye = max(to_linear(paint.rgb), 0.004) / to_linear(kUsualColor);
    vec3 through = exp(-(deep + 0.9) * max(kAbsorption - 0.22 * log(dye), 0.06));
    float clear;
    vec3 sheen = daylight * water_sheen(position, view, sun, clear);
    vec3 ripple = tile_texel().rgb / max(paint.rgb, 0.05);
    vec3 body = water_body(through, sun) * dye * (0.1 + 0.9 * daylight) * (paint.a > 10.5 ? vec3(1.0) : 0.6 + 0.4 * ripple);
    vec3 own = sheen + clear * body * (1.0 - through);
    vec3 share = 0.85 * clear * through;
#endif
    // Blending comes after the tone curve, so it is made right for black and for a usual bed.
    color = to_screen(own * kept + added);
    let_through = (to_screen((own + share * kUsualBed) * kept + added) - color) / to_screen(kUsualBed);
}
